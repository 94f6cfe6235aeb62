//! FactAgent's steps: each tool as soon as what it needs is known, and then the checklist.

use anyhow::Result;
use futures_util::future::join_all;

use super::plan::Plan;
use super::run::Run;
use crate::evidence::library::{History, Library};
use crate::methods::fact_agent;
use crate::methods::workflow::{Design, Need, Tool};
use crate::session::{Check, Happening, Outcome, Step};

/// `claim_tools` is the future of that name, which may have begun during the search.
pub async fn opinion(run: &Run, plan: &Plan, claim_tools: impl Future<Output = ()>) -> Result<()> {
    let reads_evidence = |tool: &Tool| tool.needs.contains(&Need::Evidence);
    // These wait on the political check or on the model's choice of tools, which `claim_tools` runs.
    let waits = |tool: &Tool| is_political(tool) || run.prompts().workflow.design == Design::SelfDesigned;
    tokio::join!(claim_tools, tools(run, plan, |tool| reads_evidence(tool) && !waits(tool)));
    tools(run, plan, |tool| reads_evidence(tool) && waits(tool)).await;

    let decide =
        |check, ask| async move { fact_agent::decide(run.prompts(), &check, &ask).await.map(Outcome::Opinion) };
    run.step(Step::Checklist, decide).await
}

/// The tools that read only the claim, and so need not wait for a search.
pub async fn claim_tools(run: &Run, plan: &Plan) {
    let reads_claim = |tool: &Tool| !tool.needs.contains(&Need::Evidence);
    choose_tools(run).await;
    let political = async {
        political_check(run, plan).await;
        tools(run, plan, |tool| reads_claim(tool) && is_political(tool)).await;
    };
    tokio::join!(political, tools(run, plan, |tool| reads_claim(tool) && !is_political(tool)));
}

/// One tool, after whatever it waits on.
pub async fn one_tool(run: &Run, plan: &Plan, index: u8) {
    let tool = &run.prompts().workflow.tools[usize::from(index)];
    choose_tools(run).await;
    if is_political(tool) {
        political_check(run, plan).await;
    }
    use_tool(run, plan, Step::Tool(index), tool).await;
}

fn is_political(tool: &Tool) -> bool {
    tool.needs.contains(&Need::Political)
}

fn is_taken_out(plan: &Plan, tool: &Tool) -> bool {
    plan.without_tools.contains(&tool.name.as_str())
}

async fn choose_tools(run: &Run) {
    if run.prompts().workflow.design == Design::SelfDesigned {
        let choose = |check, ask| async move { fact_agent::plan(run.prompts(), &check, &ask).await.map(Outcome::Plan) };
        run.optional_step(Step::Plan, choose).await;
    }
}

async fn political_check(run: &Run, plan: &Plan) {
    let workflow = &run.prompts().workflow;
    let is_awaited = workflow.tools.iter().any(|tool| is_political(tool) && !is_taken_out(plan, tool));
    if workflow.design == Design::Expert && is_awaited {
        let tell = |check, ask| async move {
            fact_agent::is_political(run.prompts(), &check, &ask).await.map(Outcome::Political)
        };
        run.optional_step(Step::Political, tell).await;
    }
}

async fn tools(run: &Run, plan: &Plan, is_wanted: impl Fn(&Tool) -> bool) {
    let mut uses = Vec::new();
    for (index, tool) in (0..).zip(&run.prompts().workflow.tools) {
        if is_wanted(tool) {
            uses.push(use_tool(run, plan, Step::Tool(index), tool));
        }
    }
    join_all(uses).await;
}

async fn use_tool(run: &Run, plan: &Plan, step: Step, tool: &Tool) {
    let reason_to_skip = if is_taken_out(plan, tool) {
        Some("it was taken out")
    } else {
        fact_agent::reason_to_skip(tool, run.prompts().workflow.design, &run.recorder.check())
    };
    if let Some(reason) = reason_to_skip {
        return run.recorder.record(Happening::StepSkipped { step, reason: reason.into() });
    }
    let observe = |check, ask| async move {
        let history = history(run, tool, &check)?;
        fact_agent::observe(run.prompts(), tool, &history, &check, &ask).await.map(Outcome::Observation)
    };
    run.optional_step(step, observe).await;
}

/// What the library knows of the claim's site, for a tool that asks.
fn history(run: &Run, tool: &Tool, check: &Check) -> Result<History> {
    if tool.history
        && let Some(address) = &check.claim.url
        && let Some(library) = Library::existing(&run.options.paths.library())?
    {
        return library.history(address);
    }
    Ok(History::default())
}
