//! The one queue that writes down a person's work, in the order that it was asked for.
//!
//! A save may wait a long time for a file that another process holds, so none is made on the drawing task.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;

use super::messages::{Done, News, Save};
use crate::base::storage;
use crate::check::Checker;
use crate::config::{self, Settings};
use crate::desk::archive::trash;
use crate::methods::bank::Bank;

enum Errand {
    Write(Box<dyn FnOnce() -> Result<Done> + Send>),
    /// Answered when its turn comes.
    Mark(oneshot::Sender<()>),
}

#[derive(Clone)]
pub struct Saves {
    queue: UnboundedSender<Errand>,
}

impl Saves {
    pub fn start(news: UnboundedSender<News>) -> Self {
        let (queue, errands) = unbounded_channel();
        tokio::spawn(work_through(errands, news));
        Self { queue }
    }

    /// Returns at once. The save is made with `settings` as they are now, and its result comes as `News::Saved`.
    pub fn push(&self, save: Save, settings: Settings, checker: Checker) {
        self.send(Errand::Write(Box::new(move || write(save, &settings, &checker))));
    }

    /// Completes once every save that was pushed before this call has been made, and reported.
    pub fn settled(&self) -> impl Future<Output = ()> + use<> {
        let (mark, reached) = oneshot::channel();
        self.send(Errand::Mark(mark));
        async move { reached.await.unwrap_or_default() }
    }

    fn send(&self, errand: Errand) {
        if self.queue.send(errand).is_err() {
            tracing::warn!("the queue of saves has stopped");
        }
    }
}

/// A save is made whether or not anyone is still waiting to hear of it.
async fn work_through(mut errands: UnboundedReceiver<Errand>, news: UnboundedSender<News>) {
    while let Some(errand) = errands.recv().await {
        match errand {
            Errand::Write(write) => {
                let written = tokio::task::spawn_blocking(write).await;
                let result = written.unwrap_or_else(|_| Err(anyhow!("a fault in crossexam stopped a save")));
                news.send(News::Saved(result)).ok();
            }
            Errand::Mark(mark) => mark.send(()).unwrap_or_default(),
        }
    }
}

fn write(save: Save, settings: &Settings, checker: &Checker) -> Result<Done> {
    match save {
        Save::Configure(choices) => {
            config::save(&settings.paths.config_file(), &choices)?;
            Ok(Done::Quietly)
        }
        Save::Key(endpoint) => {
            config::keys::save(&settings.paths, &endpoint)?;
            Ok(Done::Quietly)
        }
        Save::Sign(session, signature) => {
            let event = settings.signer().sign(&session, signature)?;
            Ok(Done::Appended(session, event.into()))
        }
        Save::Note { session, text, is_private } => {
            let event = if is_private { checker.private_note(&session, &text) } else { checker.note(&session, &text) }?;
            Ok(Done::Appended(session, event.into()))
        }
        Save::Quote(session, quotations) => {
            let event = checker.quote(&session, quotations)?;
            Ok(Done::Appended(session, event.into()))
        }
        Save::Export { check, session, format, target } => {
            let session = session.as_deref().map(Path::to_string_lossy);
            let content = format.export(&check, session.as_deref(), &settings.export_options(), &target)?;
            Ok(Done::Exported(write_new(&target, &content)?, format.advice(&check)))
        }
        Save::ChangeBank { old, new } => {
            let (bank, ()) = Bank::update(&settings.bank, |bank| bank.swap(old.as_ref(), new.clone()))?;
            Ok(Done::BankChanged(bank.experiences, new))
        }
        Save::Lesson(file, kept) => {
            kept.write(&file)?;
            Ok(Done::Quietly)
        }
        Save::Delete(session) => {
            trash::delete(&session)?;
            Ok(Done::Deleted(session))
        }
        Save::DeleteDownload(model) => {
            checker.options().hub().delete_weights(&model)?;
            Ok(Done::DownloadDeleted)
        }
        Save::Restore(session) => {
            trash::restore(&session)?;
            Ok(Done::Restored)
        }
    }
}

/// Gives the file's whole path.
fn write_new(path: &Path, content: &[u8]) -> Result<PathBuf> {
    let name = path.display();
    match storage::create(path, content).map_err(|error| error.kind()) {
        Ok(()) => Ok(std::path::absolute(path)?),
        Err(ErrorKind::AlreadyExists) => bail!("{name} exists already. Give another name"),
        Err(kind) => bail!("could not write {name}: {kind}. Name a file in a folder that you can write to"),
    }
}
