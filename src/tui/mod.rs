//! The terminal interface. Input and news change the `App`, which is then drawn; `Workers` do all I/O.
//!
//! - The state: `app` and `activity`, with a module for each screen, and `sheets` for what is put over them.
//! - What changes it: `input`, `commands`, `teaching` and `mouse` for the user, and `news` for the workers.
//! - What it asks for: `requests`, `bringing` and `acting` make the effects in `messages`.
//! - What does I/O: `workers`, `saves`, `exit`, `terminal`, `output`, `bursts`, `clipboard` and `opener`.

mod acting;
mod activity;
mod app;
mod bank;
mod bringing;
mod browser;
mod bursts;
mod chrome;
mod clipboard;
mod commands;
mod dropped;
mod exit;
mod field;
mod folder;
mod home;
mod input;
mod keys;
mod lesson;
mod list;
mod messages;
mod mouse;
mod news;
mod opener;
mod output;
mod requests;
#[cfg(feature = "benchmarks")]
pub mod rig;
mod saves;
mod sheets;
mod teaching;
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
use self::messages::News;
pub use self::terminal::restore_terminal;
use self::theme::{Depth, Theme};
use self::workers::Workers;
use crate::base::signals::{self, Suspensions};
use crate::check::Record;
use crate::config::Settings;

/// News is drawn no more often than this, so that a fast stream leaves the cores to the model.
const FRAME: Duration = Duration::from_millis(16);

const FAULT: &str = "a fault in crossexam stopped its work. What was done is saved, and `crossexam sessions` lists it";

/// Fails if the chosen theme cannot be used.
pub fn check_theme(settings: &Settings) -> Result<()> {
    let names = match settings.theme.as_deref() {
        None | Some("auto") => vec!["dark", "light"],
        Some(name) => vec![name],
    };
    for name in names {
        Theme::load(name, &settings.paths.config, Depth::True)?;
    }
    Ok(())
}

/// Gives the result of the last check, if one was asked for.
pub async fn run(start: Start, settings: Settings) -> Result<Option<Result<Record>>> {
    let theme = Theme::choose(settings.theme.as_deref(), &settings.paths.config)?;
    let stop_requested = signals::stop_requested();
    let mut screen = terminal::Screen::take(settings.file.mouse.unwrap_or(true), theme.depth)?;

    let (sender, mut news) = unbounded_channel();
    let mut workers = Workers::new(sender, &settings);
    let mut app = App::new(start, settings);
    app.home.find_unsent(&app.settings.paths.unsent_form());

    let showing = AssertUnwindSafe(show(&mut app, &mut screen, &theme, &mut workers, &mut news)).catch_unwind();
    let shown = tokio::select! {
        shown = showing => shown.unwrap_or_else(|_| Err(anyhow!(FAULT))),
        () = stop_requested => Ok(()),
    };
    drop(screen);

    exit::wind_down(&mut app, &mut workers, &mut news).await?;
    shown?;
    Ok(app.last)
}

/// Draws, waits for something to happen, and hands it to the app, until the user quits.
async fn show(
    app: &mut App,
    screen: &mut terminal::Screen,
    theme: &Theme,
    workers: &mut Workers,
    news: &mut UnboundedReceiver<News>,
) -> Result<()> {
    let mut input = bursts::read()?;
    let mut suspensions = Suspensions::watch();
    let mut advanced = Instant::now();

    while !app.quitting {
        ensure!(screen.is_ours(), FAULT);
        if std::mem::take(&mut app.suspending) {
            screen.suspend(true)?;
        }
        app.look_ahead();
        for effect in std::mem::take(&mut app.effects) {
            workers.perform(effect, &app.settings);
        }
        screen.terminal.draw(|frame| app.draw(frame, theme))?;

        let drawn = tokio::time::Instant::now();
        let wake = app.next_frame();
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

        let now = Instant::now();
        app.advance(now - advanced);
        advanced = now;
        for item in heard {
            app.hear(item);
        }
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
