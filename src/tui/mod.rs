//! The terminal interface. Input and news change the `App`, which is then drawn; `Workers` do all I/O.

mod app;
mod bank;
mod browser;
mod chrome;
mod clipboard;
mod field;
mod home;
mod input;
mod keys;
mod lesson;
mod list;
mod messages;
#[cfg(feature = "benchmarks")]
pub mod rig;
mod sheets;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod view;
mod watch;
mod workers;
mod wrap;

use std::io;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossterm::event::{self, Event, MouseEventKind};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use self::app::App;
pub use self::app::Start;
pub use self::lesson::Lesson;
use self::messages::{Effect, News};
pub use self::terminal::restore_terminal;
use self::theme::Theme;
use self::workers::Workers;
use crate::config::Settings;
use crate::pipeline::Record;

/// News is drawn no more often than this, so that a fast stream leaves the cores to the model.
const FRAME: Duration = Duration::from_millis(16);

/// Gives the result of the last check, if one was asked for.
pub async fn run(start: Start, settings: Settings) -> Result<Option<Result<Record>>> {
    let theme = Theme::choose(settings.theme.as_deref(), &settings.paths.config)?;
    let stop_requested = crate::signals::stop_requested();
    let mut screen = terminal::Screen::take(settings.file.mouse.unwrap_or(true))?;
    let (sender, mut news) = unbounded_channel();
    let (mut app, mut workers) = (App::new(start, settings), Workers::new(sender));
    let shown = tokio::select! {
        shown = show(&mut app, &mut screen, &theme, &mut workers, &mut news) => shown,
        () = stop_requested => Ok(()),
    };
    drop(screen);
    // What was asked for in the last moment is still saved.
    app.effects.drain(..).filter(Effect::saves).for_each(|effect| workers.perform(effect, &app.settings));
    // A running check gets to record how it ended.
    workers.perform(Effect::Cancel, &app.settings);
    while app.busy
        && let Ok(Some(item)) = tokio::time::timeout(Duration::from_secs(2), news.recv()).await
    {
        app.hear(item);
    }
    app.browser.deleted.iter().try_for_each(|session| crate::trash::purge(session, &app.settings.paths))?;
    shown.map(|()| app.last)
}

async fn show(
    app: &mut App,
    screen: &mut terminal::Screen,
    theme: &Theme,
    workers: &mut Workers,
    news: &mut UnboundedReceiver<News>,
) -> Result<()> {
    let mut input = read_input()?;
    let mut advanced = Instant::now();
    while !app.quitting {
        std::mem::take(&mut app.effects).into_iter().for_each(|effect| workers.perform(effect, &app.settings));
        screen.0.draw(|frame| app.draw(frame, theme))?;
        let (drawn, wake) = (tokio::time::Instant::now(), app.next_frame());
        let mut burst = Vec::new();
        let mut heard = Vec::new();
        let next_news = async {
            tokio::time::sleep_until(drawn + FRAME).await;
            news.recv_many(&mut heard, usize::MAX).await
        };
        tokio::select! {
            read = input.recv() => burst = read.context("the terminal closed")??,
            _ = next_news => {}
            () = tokio::time::sleep(wake.unwrap_or_default()), if wake.is_some() => {}
        }
        app.advance(std::mem::replace(&mut advanced, Instant::now()).elapsed());
        heard.into_iter().for_each(|item| app.hear(item));
        for event in input::join_unmarked_paste(burst) {
            app.handle(event);
            // Keys act on what was last drawn, so each in a burst needs the one before it laid out.
            if app.screen != app::Screen::Home {
                screen.0.draw(|frame| app.draw(frame, theme))?;
            }
        }
    }
    Ok(())
}

/// Input in bursts: whatever arrives together comes together.
fn read_input() -> io::Result<UnboundedReceiver<io::Result<Vec<Event>>>> {
    let read_burst = || {
        let mut burst = vec![event::read()?];
        while event::poll(Duration::from_millis(2))? {
            burst.push(event::read()?);
        }
        burst.retain(|event| !matches!(event, Event::Mouse(mouse) if matches!(mouse.kind, MouseEventKind::Moved | MouseEventKind::Drag(_))));
        Ok(burst)
    };
    let (sender, receiver) = unbounded_channel();
    std::thread::Builder::new().name("input".into()).spawn(move || {
        loop {
            let burst: io::Result<Vec<Event>> = read_burst();
            let failed = burst.is_err();
            if !burst.as_ref().is_ok_and(Vec::is_empty) && sender.send(burst).is_err() || failed {
                return;
            }
        }
    })?;
    Ok(receiver)
}
