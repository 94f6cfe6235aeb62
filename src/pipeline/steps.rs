//! Which step waits for which. Steps that need nothing from each other run at once.

use std::sync::Arc;

use anyhow::{Context, Result};
use futures_util::future::join_all;

use super::Toolkit;
use super::asker::Asker;
use super::gather::Sources;
use super::recorder::Recorder;
use super::second_thoughts::Variant;
use crate::agents::workflow::{Design, Need, Tool};
use crate::agents::{debate, fact_agent, intake};
use crate::analysis::Depth;
use crate::config::Settings;
use crate::library::{History, Library};
use crate::session::{Check, Document, Happening, Label, NO_OPINION, Outcome, Side, Stage, Status, Step};
use crate::text::explain;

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

    pub(super) fn asker(&self, step: Step) -> Asker<'_> {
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
    pub(super) async fn step<'s, Work: Future<Output = Result<Outcome>>>(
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
    pub(super) async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Toolkit) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let toolkit = Arc::clone(self.toolkit);
        tokio::task::spawn_blocking(move || work(&toolkit)).await?
    }

    pub(super) async fn evidence(&self, brought: Vec<Document>) -> Result<()> {
        self.step(Step::Evidence, |check, _| async { self.gather(check.claim, brought).await.map(Outcome::Evidence) })
            .await
    }

    async fn verdict(&self) -> Result<Label> {
        self.turns().await?;
        self.synthesis().await?;
        self.analysis(Depth::Sentences).await?;
        self.recorder.check().label().context("the verdict was not recorded")
    }

    pub(super) async fn turns(&self) -> Result<()> {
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

    pub(super) async fn synthesis(&self) -> Result<()> {
        let prompts = &self.toolkit.prompts;
        self.step(Step::Synthesis, |check, ask| async move {
            debate::synthesise(prompts, &check, &ask).await.map(Outcome::Speech)
        })
        .await
    }

    pub(super) async fn analysis(&self, depth: Depth) -> Result<()> {
        let score = |check, _| {
            self.compute(move |toolkit| toolkit.analyst.verdict(&check, &toolkit.readers, depth).map(Outcome::Verdict))
        };
        self.step(Step::Verdict, score).await
    }

    /// One tool, after whatever it waits on.
    pub(super) async fn tool_alone(&self, index: u8) {
        let tool = &self.toolkit.prompts.workflow.tools[usize::from(index)];
        self.plan().await;
        if tool.needs.contains(&Need::Political) {
            self.political().await;
        }
        self.tool(Step::Tool(index), tool).await;
    }

    fn tools(&self, wanted: impl Fn(&Tool) -> bool) -> impl Future<Output = Vec<()>> {
        let tools = (0..).zip(&self.toolkit.prompts.workflow.tools).filter(|(_, tool)| wanted(tool));
        join_all(tools.map(|(index, tool)| self.tool(Step::Tool(index), tool)))
    }

    async fn tool(&self, step: Step, tool: &Tool) {
        let prompts = &self.toolkit.prompts;
        let taken_out = self.without_tools.contains(&tool.name.as_str()).then_some("it was taken out");
        if let Some(reason) =
            taken_out.or_else(|| fact_agent::reason_to_skip(tool, prompts.workflow.design, &self.recorder.check()))
        {
            return self.recorder.record(Happening::StepSkipped { step, reason: reason.into() });
        }
        // The failure is on record, and the checklist does without this tool.
        self.step(step, |check, ask| async move {
            let history = self.history(check.claim.url.as_deref().filter(|_| tool.history))?;
            fact_agent::observe(prompts, tool, &history, &check, &ask).await.map(Outcome::Observation)
        })
        .await
        .ok();
    }

    fn history(&self, address: Option<&str>) -> Result<History> {
        let Some(address) = address else { return Ok(History::default()) };
        Library::existing(&self.settings.paths.library())?
            .map_or(Ok(History::default()), |library| library.history(address))
    }

    async fn plan(&self) {
        let prompts = &self.toolkit.prompts;
        if prompts.workflow.design == Design::SelfDesigned {
            self.step(Step::Plan, |check, ask| async move {
                fact_agent::plan(prompts, &check, &ask).await.map(Outcome::Plan)
            })
            .await
            .ok();
        }
    }

    async fn political(&self) {
        let prompts = &self.toolkit.prompts;
        let waits =
            |tool: &Tool| tool.needs.contains(&Need::Political) && !self.without_tools.contains(&tool.name.as_str());
        if prompts.workflow.design == Design::Expert && prompts.workflow.tools.iter().any(waits) {
            let ask_model = |check, ask| async move {
                fact_agent::is_political(prompts, &check, &ask).await.map(Outcome::Political)
            };
            self.step(Step::Political, ask_model).await.ok();
        }
    }

    /// The tools that read only the claim, and so need not wait for a search.
    pub(super) async fn claim_tools(&self) {
        self.plan().await;
        let political = async {
            self.political().await;
            self.tools(|tool| tool.needs.contains(&Need::Political) && !tool.needs.contains(&Need::Evidence)).await
        };
        tokio::join!(
            political,
            self.tools(|tool| !tool.needs.contains(&Need::Political) && !tool.needs.contains(&Need::Evidence))
        );
    }

    pub(super) async fn fact_agent(&self, claim_tools: impl Future<Output = ()>) -> Result<()> {
        let prompts = &self.toolkit.prompts;
        // Those that wait on the political check or on the plan come second.
        let reading = |second: bool| {
            self.tools(move |tool| {
                let waits = tool.needs.contains(&Need::Political) || prompts.workflow.design == Design::SelfDesigned;
                tool.needs.contains(&Need::Evidence) && waits == second
            })
        };
        tokio::join!(claim_tools, reading(false));
        reading(true).await;
        self.step(Step::Checklist, |check, ask| async move {
            fact_agent::decide(prompts, &check, &ask).await.map(Outcome::Opinion)
        })
        .await
    }
}
