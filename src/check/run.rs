//! What every step of one check works with: its recorder, its models, and a way to be recorded.

use std::sync::Arc;

use anyhow::Result;

use super::Options;
use super::asker::Asker;
use super::recorder::Recorder;
use super::toolkit::Toolkit;
use crate::base::log::Cause;
use crate::base::text::explain;
use crate::methods::prompts::Prompts;
use crate::session::{Check, Happening, Outcome, Stage, Step};

pub struct Run {
    pub options: Arc<Options>,
    pub toolkit: Arc<Toolkit>,
    pub recorder: Recorder,
    /// Of the claim's media, as data URLs.
    pub frames: Vec<Arc<str>>,
}

impl Run {
    pub fn prompts(&self) -> &Prompts {
        &self.toolkit.prompts
    }

    pub fn asker(&self, step: Step) -> Asker<'_> {
        // Pictures cost many tokens, so later turns go by what the openings saw.
        let sees = matches!(step, Step::Intuitive(_) | Step::Informed | Step::Turn(Stage::Opening, _));
        let pictures: &[Arc<str>] = if sees { &self.frames } else { &[] };
        Asker::new(self.toolkit.chat_model().ok(), &self.recorder, step, pictures).checking_with(&self.toolkit)
    }

    /// Records `work` as `step`. It is given the check so far, and a line to the model.
    /// A step that was done before the check was resumed is left as it is.
    pub async fn step<'run, Work: Future<Output = Result<Outcome>>>(
        &'run self,
        step: Step,
        work: impl FnOnce(Check, Asker<'run>) -> Work,
    ) -> Result<()> {
        if self.recorder.is_done(step) {
            return Ok(());
        }
        self.recorder.record(Happening::StepStarted { step, attempt: 1 });
        match work(self.recorder.check(), self.asker(step)).await {
            Ok(outcome) => {
                self.recorder.record(Happening::StepFinished { step, outcome });
                Ok(())
            }
            Err(error) => {
                tracing::warn!(check = self.recorder.number, %step, cause = %Cause(&error), "failed");
                self.recorder.record(Happening::StepFailed { step, reason: explain(&error) });
                Err(error)
            }
        }
    }

    /// As `step`, for one that later steps can do without. Its failure is on record all the same.
    pub async fn optional_step<'run, Work: Future<Output = Result<Outcome>>>(
        &'run self,
        step: Step,
        work: impl FnOnce(Check, Asker<'run>) -> Work,
    ) {
        self.step(step, work).await.unwrap_or_default();
    }

    /// Runs local models off the threads that serve keys and streams.
    pub async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Toolkit) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let toolkit = Arc::clone(&self.toolkit);
        tokio::task::spawn_blocking(move || work(&toolkit)).await?
    }
}
