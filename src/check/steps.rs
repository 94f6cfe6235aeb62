//! Which step waits for which. Steps that need nothing from each other run at once.

use std::sync::Arc;

use anyhow::{Context, Result};
use futures_util::future::join_all;

use super::Toolkit;
use super::asker::Asker;
use super::gather::Sources;
use super::recorder::Recorder;
use super::roe::Variant;
use crate::base::text::explain;
use crate::config::Settings;
use crate::methods::analysis::Depth;
use crate::methods::{debate, intake};
use crate::session::{Check, Document, Happening, Label, NO_OPINION, Outcome, Side, Stage, Status, Step};

pub struct Steps<'a> {
    pub toolkit: &'a Arc<Toolkit>,
    pub recorder: &'a Recorder,
    pub settings: &'a Settings,
    pub sources: Sources,
    /// The frames of the claim's media.
    pub frames: Vec<Arc<str>>,
    pub variant: Variant,
    /// Tools that an evaluation takes out.
    pub without_tools: Vec<&'static str>,
}

impl<'a> Steps<'a> {
    /// With nowhere to search, and nothing taken out.
    pub fn new(toolkit: &'a Arc<Toolkit>, recorder: &'a Recorder, settings: &'a Settings) -> Self {
        Self {
            toolkit,
            recorder,
            settings,
            sources: Sources::default(),
            frames: Vec::new(),
            variant: Variant::default(),
            without_tools: Vec::new(),
        }
    }

    pub fn asker(&self, step: Step) -> Asker<'_> {
        let mut asker = Asker::new(self.toolkit.speaker().ok(), self.recorder, step);
        // Pictures cost many tokens, so later turns go by what the openings saw.
        if matches!(step, Step::Intuitive(_) | Step::Informed | Step::Turn(Stage::Opening, _)) {
            asker.pictures = &self.frames;
        }
        asker
    }

    /// The verdict needs the evidence and the whole debate. A second opinion that fails costs only itself.
    pub async fn run(&self, brought: Vec<Document>, anyway: bool) -> Result<Label> {
        if !anyway && !self.is_checkable().await {
            return Ok(Label::NotCheckable);
        }
        let (label, second_opinions) = if self.sources.web.is_none() {
            // Ranking is quick, and a model that had begun on the tools would hold up the debate.
            self.evidence(brought).await?;
            self.after_evidence(self.claim_tools()).await?
        } else {
            let mut claim_tools = std::pin::pin!(futures_util::future::maybe_done(self.claim_tools()));
            let meanwhile = async {
                claim_tools.as_mut().await;
                std::future::pending().await
            };
            tokio::select! { found = self.evidence(brought) => found?, () = meanwhile => {} }
            self.after_evidence(claim_tools).await?
        };
        for (method, result) in ["FactAgent", "RoE"].into_iter().zip(second_opinions) {
            if let Err(error) = result {
                self.recorder.warn(format!("{method}{NO_OPINION}{}", explain(&error)));
            }
        }
        Ok(label)
    }

    /// If intake fails, the text is taken for a claim, since checking an opinion costs less than refusing a claim.
    async fn is_checkable(&self) -> bool {
        let prompts = &self.toolkit.prompts;
        let classify = |check, ask| async move { intake::classify(prompts, &check, &ask).await.map(Outcome::Intake) };
        self.step(Step::Intake, classify).await.is_err() || self.recorder.check().uncheckable().is_none()
    }

    async fn after_evidence(&self, claim_tools: impl Future<Output = ()>) -> Result<(Label, [Result<()>; 2])> {
        let second_opinions = async { Ok(tokio::join!(biased; self.fact_agent(claim_tools), self.roe()).into()) };
        tokio::try_join!(biased; self.verdict(), second_opinions)
    }

    /// Records `work` as `step`. It is given the check so far, and a line to the model.
    /// A step that was done before the check was resumed is left as it is.
    pub async fn step<'s, Work: Future<Output = Result<Outcome>>>(
        &'s self,
        step: Step,
        work: impl FnOnce(Check, Asker<'s>) -> Work,
    ) -> Result<()> {
        if matches!(self.recorder.check().status(step), Some(Status::Done(_))) {
            return Ok(());
        }
        self.recorder.record(Happening::StepStarted { step, attempt: 1 });
        match work(self.recorder.check(), self.asker(step)).await {
            Ok(outcome) => self.recorder.record(Happening::StepFinished { step, outcome }),
            Err(error) => {
                self.recorder.record(Happening::StepFailed { step, reason: explain(&error) });
                return Err(error);
            }
        }
        Ok(())
    }

    /// Runs local models off the threads that serve keys and streams.
    pub async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Toolkit) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let toolkit = Arc::clone(self.toolkit);
        tokio::task::spawn_blocking(move || work(&toolkit)).await?
    }

    pub async fn evidence(&self, brought: Vec<Document>) -> Result<()> {
        self.step(Step::Evidence, |check, _| async { self.gather(check.claim, brought).await.map(Outcome::Evidence) })
            .await
    }

    async fn verdict(&self) -> Result<Label> {
        self.turns().await?;
        self.synthesis().await?;
        self.analysis(Depth::Sentences).await?;
        self.recorder.check().label().context("the verdict was not recorded")
    }

    pub async fn turns(&self) -> Result<()> {
        let prompts = &self.toolkit.prompts;
        for stage in Stage::ALL {
            let speak = |side| {
                self.step(Step::Turn(stage, side), move |check, ask| async move {
                    debate::turn(prompts, stage, side, &check, &ask).await.map(Outcome::Speech)
                })
            };
            // One side's failure does not cut off the other's turn.
            join_all(Side::BOTH.map(speak)).await.into_iter().collect::<Result<()>>()?;
        }
        Ok(())
    }

    pub async fn synthesis(&self) -> Result<()> {
        let prompts = &self.toolkit.prompts;
        self.step(Step::Synthesis, |check, ask| async move {
            debate::synthesise(prompts, &check, &ask).await.map(Outcome::Speech)
        })
        .await
    }

    pub async fn analysis(&self, depth: Depth) -> Result<()> {
        let score = |check, _| {
            self.compute(move |toolkit| toolkit.analyst.verdict(&check, &toolkit.readers, depth).map(Outcome::Verdict))
        };
        self.step(Step::Verdict, score).await
    }
}
