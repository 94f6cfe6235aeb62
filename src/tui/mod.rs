//! The terminal interface. Input and news change the `App`, which is then drawn; `Workers` do all I/O.

mod app;
mod bank;
mod browser;
mod bursts;
mod chrome;
mod clipboard;
mod field;
mod home;
mod input;
mod keys;
mod lesson;
mod list;
mod messages;
mod requests;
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

use std::panic::AssertUnwindSafe;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use futures_util::FutureExt;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use self::app::App;
pub use self::app::Start;
pub use self::lesson::Lesson;
use self::messages::{Effect, News};
pub use self::terminal::restore_terminal;
use self::theme::Theme;
use self::workers::Workers;
use crate::check::Record;
use crate::config::Settings;

/// News is drawn no more often than this, so that a fast stream leaves the cores to the model.
const FRAME: Duration = Duration::from_millis(16);

const FAULT: &str = "a fault in crossexam stopped its work. What was done is saved, and `crossexam sessions` lists it";

/// Fails if the chosen theme cannot be used.
pub fn check_theme(settings: &Settings) -> Result<()> {
    let name = settings.theme.as_deref().filter(|name| *name != "auto");
    name.map_or(vec!["dark", "light"], |name| vec![name])
        .iter()
        .try_for_each(|name| Theme::load(name, &settings.paths.config, true).map(drop))
}

/// Gives the result of the last check, if one was asked for.
pub async fn run(start: Start, settings: Settings) -> Result<Option<Result<Record>>> {
    let theme = Theme::choose(settings.theme.as_deref(), &settings.paths.config)?;
    let stop_requested = crate::base::signals::stop_requested();
    let mut screen = terminal::Screen::take(settings.file.mouse.unwrap_or(true))?;
    let (sender, mut news) = unbounded_channel();
    let unsent = settings.paths.unsent_form();
    let (mut app, mut workers) = (App::new(start, settings), Workers::new(sender));
    app.home.find_unsent(&unsent);
    let showing = AssertUnwindSafe(show(&mut app, &mut screen, &theme, &mut workers, &mut news)).catch_unwind();
    let shown = tokio::select! {
        shown = showing => shown.unwrap_or_else(|_| Err(anyhow!(FAULT))),
        () = stop_requested => Ok(()),
    };
    drop(screen);
    // The terminal may be gone, so there is no one to tell if this fails.
    app.home.keep_unsent(&unsent, app.live.as_ref().map(|watch| &watch.playback.check.claim)).ok();
    // What was asked for in the last moment is still saved.
    app.effects.drain(..).filter(Effect::saves).for_each(|effect| workers.perform(effect, &app.settings));
    // A running check gets to record how it ended.
    workers.perform(Effect::Cancel, &app.settings);
    while app.busy
        && let Ok(Some(item)) = tokio::time::timeout(Duration::from_secs(2), news.recv()).await
    {
        app.hear(item);
    }
    app.browser
        .deleted
        .iter()
        .try_for_each(|session| crate::desk::archive::trash::purge(session, &app.settings.paths))?;
    shown.map(|()| app.last)
}

async fn show(
    app: &mut App,
    screen: &mut terminal::Screen,
    theme: &Theme,
    workers: &mut Workers,
    news: &mut UnboundedReceiver<News>,
) -> Result<()> {
    let (mut input, mut suspensions) = (bursts::read()?, crate::base::signals::Suspensions::watch());
    let mut advanced = Instant::now();
    while !app.quitting {
        ensure!(screen.is_ours(), FAULT);
        if std::mem::take(&mut app.suspending) {
            screen.suspend(true)?;
        }
        std::mem::take(&mut app.effects).into_iter().for_each(|effect| workers.perform(effect, &app.settings));
        screen.terminal.draw(|frame| app.draw(frame, theme))?;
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
            () = suspensions.next() => screen.suspend(false)?,
            () = tokio::time::sleep(wake.unwrap_or_default()), if wake.is_some() => {}
        }
        app.advance(std::mem::replace(&mut advanced, Instant::now()).elapsed());
        heard.into_iter().for_each(|item| app.hear(item));
        for event in bursts::join_unmarked_paste(burst) {
            app.handle(event);
            // Outside a field, keys act on what was last drawn, so each needs the one before it laid out.
            if app.field().is_none() {
                screen.terminal.draw(|frame| app.draw(frame, theme))?;
            }
        }
    }
    Ok(())
}
