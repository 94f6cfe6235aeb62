//! Which step waits for which. Steps that need nothing from each other run at once.

use std::sync::Arc;

use anyhow::{Context, Result};
use futures_util::future::join_all;

use super::Toolkit;
use super::asker::Asker;
use super::recorder::Recorder;
use crate::agents::prompts::Style;
use crate::agents::workflow::{Need, Tool};
use crate::agents::{debate, fact_agent, roe};
use crate::evidence::rank::{self, Room};
use crate::evidence::search::{Search, find_all};
use crate::session::{Check, Document, Evidence, Happening, Label, Outcome, Side, Stage, Step};
use crate::text::explain;

pub struct Steps<'a> {
    pub toolkit: &'a Arc<Toolkit>,
    pub recorder: &'a Recorder,
    pub searches: &'a [Box<dyn Search>],
    pub retrieval_threshold: f32,
}

impl<'a> Steps<'a> {
    /// The verdict needs the evidence and the whole debate. A second opinion that fails costs only itself.
    pub async fn run(&self, brought: Vec<Document>) -> Result<Label> {
        let (label, second_opinions) = if self.searches.is_empty() {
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
                self.recorder.warn(format!("{method} gave no opinion. {}", explain(&error)));
            }
        }
        Ok(label)
    }

    async fn after_evidence(&self, claim_tools: impl Future<Output = ()>) -> Result<(Label, [Result<()>; 2])> {
        let second_opinions = async { Ok(tokio::join!(biased; self.fact_agent(claim_tools), self.roe()).into()) };
        tokio::try_join!(biased; self.verdict(), second_opinions)
    }

    /// Records `work` as `step`. It is given the check so far, and a line to the model.
    async fn step<Work: Future<Output = Result<Outcome>>>(
        &self,
        step: Step,
        work: impl FnOnce(Check, Asker<'a>) -> Work,
    ) -> Result<()> {
        self.recorder.record(Happening::StepStarted { step, attempt: 1 });
        match work(self.recorder.check(), Asker::new(&*self.toolkit.model, self.recorder, step)).await {
            Ok(outcome) => self.recorder.record(Happening::StepFinished { step, outcome }),
            Err(error) => {
                self.recorder.record(Happening::StepFailed { step, reason: explain(&error) });
                return Err(error);
            }
        }
        Ok(())
    }

    /// Runs local models off the threads that serve keys and streams.
    async fn compute<T: Send + 'static>(&self, work: impl FnOnce(&Toolkit) -> Result<T> + Send + 'static) -> Result<T> {
        let toolkit = Arc::clone(self.toolkit);
        tokio::task::spawn_blocking(move || work(&toolkit)).await?
    }

    async fn evidence(&self, brought: Vec<Document>) -> Result<()> {
        let room = match self.toolkit.prompts.style {
            Style::Compact => Room { passages: 6, bytes: 2400 },
            Style::Full => Room { passages: 8, bytes: 5200 },
        };
        let gather = |check: Check, _| async move {
            let (found, searches) = find_all(self.searches, &check.claim.text).await;
            for search in &searches {
                if let Some(failure) = &search.failure {
                    self.recorder.warn(format!("The {} search failed. {failure}", search.provider));
                }
            }
            let evidence = self
                .compute(move |toolkit| rank::choose(&check.claim.text, &brought, &found, room, &toolkit.readers))
                .await?;
            Ok(Outcome::Evidence(Evidence { searches, ..evidence }))
        };
        self.step(Step::Evidence, gather).await
    }

    async fn verdict(&self) -> Result<Label> {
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
        self.step(Step::Synthesis, |check, ask| async move {
            debate::synthesise(prompts, &check, &ask).await.map(Outcome::Speech)
        })
        .await?;
        self.step(Step::Verdict, |check, _| {
            self.compute(move |toolkit| toolkit.analyst.verdict(&check, &toolkit.readers).map(Outcome::Verdict))
        })
        .await?;
        self.recorder.check().verdict().map(|verdict| verdict.label).context("the verdict was not recorded")
    }

    fn tools(&self, wanted: impl Fn(&Tool) -> bool) -> impl Future<Output = Vec<()>> {
        let tools = (0..).zip(&self.toolkit.prompts.workflow.tools).filter(|(_, tool)| wanted(tool));
        join_all(tools.map(|(index, tool)| self.tool(Step::Tool(index), tool)))
    }

    async fn tool(&self, step: Step, tool: &Tool) {
        if let Some(reason) = fact_agent::reason_to_skip(tool, &self.recorder.check()) {
            return self.recorder.record(Happening::StepSkipped { step, reason: reason.into() });
        }
        let prompts = &self.toolkit.prompts;
        // The failure is on record, and the checklist does without this tool.
        self.step(step, |check, ask| async move {
            fact_agent::observe(prompts, tool, &check, &ask).await.map(Outcome::Observation)
        })
        .await
        .ok();
    }

    /// The tools that read only the claim, and so need not wait for a search.
    async fn claim_tools(&self) {
        let prompts = &self.toolkit.prompts;
        let political = async {
            if prompts.workflow.tools.iter().any(|tool| tool.needs.contains(&Need::Political)) {
                self.step(Step::Political, |check, ask| async move {
                    fact_agent::is_political(prompts, &check, &ask).await.map(Outcome::Political)
                })
                .await
                .ok();
            }
            self.tools(|tool| tool.needs.contains(&Need::Political) && !tool.needs.contains(&Need::Evidence)).await
        };
        tokio::join!(
            political,
            self.tools(|tool| !tool.needs.contains(&Need::Political) && !tool.needs.contains(&Need::Evidence))
        );
    }

    async fn fact_agent(&self, claim_tools: impl Future<Output = ()>) -> Result<()> {
        let reading = |political: bool| {
            self.tools(move |tool| {
                tool.needs.contains(&Need::Evidence) && tool.needs.contains(&Need::Political) == political
            })
        };
        tokio::join!(claim_tools, reading(false));
        reading(true).await;
        let prompts = &self.toolkit.prompts;
        self.step(Step::Checklist, |check, ask| async move {
            fact_agent::decide(prompts, &check, &ask).await.map(Outcome::Opinion)
        })
        .await
    }

    async fn roe(&self) -> Result<()> {
        let prompts = &self.toolkit.prompts;
        let analyse = |step| {
            self.step(
                step,
                |check, ask| async move { roe::intuitive(prompts, &check, &ask).await.map(Outcome::Opinion) },
            )
        };
        let analysed = join_all(Step::INTUITIVE.map(analyse)).await;
        if self.recorder.check().intuition().is_none() {
            analysed.into_iter().collect::<Result<()>>()?;
        }
        self.step(Step::Informed, |check, ask| async move {
            roe::informed(prompts, &check, &ask).await.map(Outcome::Opinion)
        })
        .await?;
        let search = |query: String| self.compute(move |toolkit| toolkit.bank.search(&query, &toolkit.readers));
        self.step(Step::Advisor, |check, ask| async move {
            roe::advise(prompts, &check, &ask, self.retrieval_threshold, search).await.map(Outcome::Retrieval)
        })
        .await?;
        self.step(
            Step::Judger,
            |check, ask| async move { roe::judge(prompts, &check, &ask).await.map(Outcome::Judgement) },
        )
        .await
    }
}
