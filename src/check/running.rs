//! A check that has started: its events as they happen, a way to stop it, and how it ended.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::JoinHandle;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::plan::Plan;
use super::run::Run;
use super::{Case, order};
use crate::base::media;
use crate::base::text::explain;
use crate::evidence::Sources;
use crate::session::{Check, Ending, Event, Happening, Label, Warning};

pub struct Record {
    pub check: Check,
    /// `None` if the session could not be saved.
    pub path: Option<PathBuf>,
    /// Whether the file lacks the end of the check, as when the disk filled.
    pub saved_in_part: bool,
}

/// Dropping it cancels the check.
pub struct Running {
    session: Option<PathBuf>,
    events: UnboundedReceiver<Event>,
    task: JoinHandle<Record>,
    cancel_on_drop: DropGuard,
}

impl Running {
    pub(super) fn spawn(run: Run, sources: Sources, case: Case, events: UnboundedReceiver<Event>) -> Self {
        let cancel = CancellationToken::new();
        Self {
            session: run.recorder.path.clone(),
            events,
            task: tokio::spawn(run_to_the_end(run, sources, case, cancel.clone())),
            cancel_on_drop: cancel.drop_guard(),
        }
    }

    /// Its file, unless it cannot be saved.
    pub fn session(&self) -> Option<&Path> {
        self.session.as_deref()
    }

    /// The check then records that it was cancelled, and ends.
    pub fn cancel(&self) {
        self.cancel_on_drop.token().cancel();
    }

    /// Waits for the end, and cancels the check if `stop` completes first. Each event goes to `watch` on the way,
    /// those from before a resumed check was cut off included. If `watch` fails, so does this, once the check ends.
    pub async fn finish(
        mut self,
        stop: impl Future<Output = ()>,
        mut watch: impl FnMut(Event) -> Result<()>,
    ) -> Result<Record> {
        let mut stop = std::pin::pin!(stop);
        let mut watched = Ok(());
        loop {
            tokio::select! {
                () = &mut stop, if !self.cancel_on_drop.token().is_cancelled() => self.cancel(),
                event = self.events.recv() => {
                    let Some(event) = event else { break };
                    watched = watched.and_then(|()| watch(event));
                    if watched.is_err() {
                        self.cancel();
                    }
                }
            }
        }
        let record = self.task.await.context("a fault in crossexam stopped the check")?;
        watched.map(|()| record)
    }
}

async fn run_to_the_end(mut run: Run, sources: Sources, case: Case, cancel: CancellationToken) -> Record {
    let ending = match cancel.run_until_cancelled(work(&mut run, &sources, case)).await {
        Some(Ok(label)) => Ending::Finished { label },
        Some(Err(error)) => Ending::Failed { reason: explain(&error) },
        None => Ending::Cancelled,
    };
    let recorder = run.recorder;
    recorder.record(Happening::CheckEnded { ending });
    Record { check: recorder.check(), saved_in_part: !recorder.is_saving(), path: recorder.path }
}

async fn work(run: &mut Run, sources: &Sources, case: Case) -> Result<Label> {
    let paths = case.claim.media.clone();
    match tokio::task::spawn_blocking(move || media::frames(&paths)).await? {
        Ok(frames) => run.frames = frames,
        Err(error) => run.recorder.warn(Warning::MediaUnseen { reason: explain(&error) }),
    }
    let plan = if run.recorder.check().setup.quick { Plan::quick() } else { Plan::default() };
    order::follow(run, &plan, sources, case).await?;
    run.recorder.check().label().context("the verdict was not recorded")
}
