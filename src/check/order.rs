//! Which step waits for which. Steps that need nothing from each other run at once.

use std::pin::pin;

use anyhow::Result;
use futures_util::future::maybe_done;

use super::plan::{Goal, Judge, Plan};
use super::research::Shelves;
use super::run::Run;
use super::{Case, debate, fact_agent, gather, roe, verdict};
use crate::base::text::explain;
use crate::evidence::Sources;
use crate::methods::analysis::Depth;
use crate::methods::{baseline, intake};
use crate::session::{Outcome, SecondOpinion, SourceId, Step, Warning};

/// Runs every step that `plan`'s goal needs. What they find is in the run's recorder.
pub async fn follow(run: &Run, plan: &Plan, sources: &Sources, case: Case) -> Result<()> {
    let has_chat_model = run.toolkit.chat_model().is_ok();
    if has_chat_model && !case.anyway && !is_checkable(run).await {
        return Ok(());
    }
    let brought = if plan.debates && plan.researches { case.documents.clone() } else { Vec::new() };
    let evidence = gather::evidence(run, plan, sources, case.documents);
    let mut claim_tools = pin!(maybe_done(fact_agent::claim_tools(run, plan)));
    let is_whole = plan.goal == Goal::Everything;
    let waits_for_the_web = sources.ids().into_iter().any(SourceId::is_remote);
    // Ranking is quick, and a model that had begun on the tools would hold up the debate.
    beside(evidence, (is_whole && waits_for_the_web).then_some(claim_tools.as_mut())).await?;
    let has_verdict = is_whole || plan.goal == Goal::Verdict;
    if has_verdict && plan.judge == Judge::Analyst(Depth::Sentences) {
        verdict::first_reading(run).await?;
    }

    let shelves = Shelves::after(&run.recorder.check(), plan, sources, brought);
    if let Some(shelves) = shelves.filter(|_| has_verdict) {
        // The second opinions wait for what the teams find.
        beside(debate::through_the_searches(run, &shelves), is_whole.then_some(claim_tools.as_mut())).await?;
    }

    match plan.goal {
        Goal::Everything => everything(run, plan, claim_tools).await,
        Goal::Verdict => debate::verdict(run, plan).await,
        Goal::FactAgent => fact_agent::opinion(run, plan, claim_tools).await,
        Goal::Roe => roe::opinion(run, plan.roe).await,
        Goal::Baseline { reasons_first } => ask_outright(run, reasons_first).await,
        Goal::Tool(index) => {
            fact_agent::one_tool(run, plan, index).await;
            Ok(())
        }
        Goal::Evidence => Ok(()),
    }
}

/// `other` gets as far as it can meanwhile.
async fn beside(work: impl Future<Output = Result<()>>, other: Option<impl Future<Output = ()>>) -> Result<()> {
    let meanwhile = async {
        if let Some(other) = other {
            other.await;
        }
        std::future::pending().await
    };
    tokio::select! {
        biased;
        done = work => done,
        never = meanwhile => never,
    }
}

/// If intake fails, the text is taken for a claim, since checking an opinion costs less than refusing a claim.
async fn is_checkable(run: &Run) -> bool {
    let classify = |check, ask| async move { intake::classify(run.prompts(), &check, &ask).await.map(Outcome::Intake) };
    run.optional_step(Step::Intake, classify).await;
    run.recorder.check().uncheckable().is_none()
}

/// A verdict that fails ends the check. A second opinion that fails costs only itself.
async fn everything(run: &Run, plan: &Plan, claim_tools: impl Future<Output = ()>) -> Result<()> {
    let second_opinions =
        async { Ok(tokio::join!(biased; fact_agent::opinion(run, plan, claim_tools), roe::opinion(run, plan.roe))) };
    let ((), (fact_agent, roe)) = tokio::try_join!(biased; debate::verdict(run, plan), second_opinions)?;
    for (method, result) in [(SecondOpinion::FactAgent, fact_agent), (SecondOpinion::Roe, roe)] {
        if let Err(error) = result {
            run.recorder.warn(Warning::NoOpinion { method, reason: explain(&error) });
        }
    }
    Ok(())
}

async fn ask_outright(run: &Run, reasons_first: bool) -> Result<()> {
    let answer = |check, ask| async move {
        baseline::answer(run.prompts(), reasons_first, &check, &ask).await.map(Outcome::Opinion)
    };
    run.step(Step::Verdict, answer).await
}
