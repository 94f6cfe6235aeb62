//! FactAgent's steps: each tool as soon as what it needs is known, and then the checklist.

use anyhow::Result;
use futures_util::future::join_all;

use super::steps::Steps;
use crate::evidence::library::{History, Library};
use crate::methods::fact_agent;
use crate::methods::workflow::{Design, Need, Tool};
use crate::session::{Happening, Outcome, Step};

impl Steps<'_> {
    pub async fn fact_agent(&self, claim_tools: impl Future<Output = ()>) -> Result<()> {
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

    /// The tools that read only the claim, and so need not wait for a search.
    pub async fn claim_tools(&self) {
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

    /// One tool, after whatever it waits on.
    pub async fn tool_alone(&self, index: u8) {
        let tool = &self.toolkit.prompts.workflow.tools[usize::from(index)];
        self.plan().await;
        if tool.needs.contains(&Need::Political) {
            self.political().await;
        }
        self.tool(Step::Tool(index), tool).await;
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
}
