//! What is still done after the screen has closed, so that quitting loses none of a person's work.

use std::io::Write;
use std::pin::pin;
use std::time::Duration;

use anyhow::{Result, bail};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::timeout;

use super::app::App;
use super::messages::{Effect, News};
use super::workers::Workers;
use crate::base::log::Logged;
use crate::desk::archive::trash;

/// How long a cancelled check may be silent before it is left behind.
const LAST_WORD: Duration = Duration::from_secs(2);
/// Saves that take longer than this are waiting for something, and the user is told.
const USUAL_SAVE: Duration = Duration::from_secs(1);

/// Fails if a save did, as there is no longer a screen to say so on.
pub async fn wind_down(app: &mut App, workers: &mut Workers, news: &mut UnboundedReceiver<News>) -> Result<()> {
    let checked = app.live.as_ref().map(|watch| &watch.playback.check.claim);
    app.home.keep_unsent(&app.settings.paths.unsent_form(), checked).or_log("keep the unsent form");

    // What was asked for in the last moment is still saved.
    for effect in std::mem::take(&mut app.effects) {
        if matches!(effect, Effect::Save(_)) {
            workers.perform(effect, &app.settings);
        }
    }
    workers.perform(Effect::Cancel, &app.settings);
    wait_for_saves(workers).await?;
    let saved = hear_the_rest(app, news).await;

    for session in &app.browser.deleted {
        trash::purge(session, &app.settings.paths)?;
    }
    saved
}

async fn wait_for_saves(workers: &Workers) -> Result<()> {
    let mut settled = pin!(workers.saves_settled());
    if timeout(USUAL_SAVE, &mut settled).await.is_ok() {
        return Ok(());
    }

    let remark = "Still saving. Another crossexam may be using the same file; Ctrl-C gives up.";
    writeln!(std::io::stderr(), "{remark}").or_log("say that saves are waiting");
    tokio::select! {
        () = settled => Ok(()),
        Ok(()) = tokio::signal::ctrl_c() => bail!("your last changes were not all saved. Make them again"),
    }
}

/// Takes in how the saves went, and gives the first failure. A running check gets to record how it ended.
async fn hear_the_rest(app: &mut App, news: &mut UnboundedReceiver<News>) -> Result<()> {
    let mut saved = Ok(());
    while app.activity.is_busy() || !news.is_empty() {
        match timeout(LAST_WORD, news.recv()).await {
            Ok(Some(News::Saved(Err(error)))) => saved = saved.and(Err(error)),
            Ok(Some(item)) => app.hear(item),
            Ok(None) | Err(_) => break,
        }
    }
    saved
}
