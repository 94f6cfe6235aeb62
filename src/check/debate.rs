//! TED's steps: four stages of searches and turns, the Synthesis Agent's report, and the verdict.

use anyhow::Result;
use futures_util::future::join_all;

use super::plan::{Judge, Plan};
use super::research::Shelves;
use super::run::Run;
use super::verdict::decide;
use crate::methods::{baseline, debate};
use crate::session::{Outcome, Side, Stage, Step};

/// The debate as far as the last search, after which the ledger is complete.
pub async fn through_the_searches(run: &Run, shelves: &Shelves<'_>) -> Result<()> {
    for stage in Stage::all() {
        // A resumed debate may be past this search.
        let has_spoken = Side::BOTH.into_iter().any(|side| run.recorder.is_done(Step::Turn(stage, side)));
        if stage.has_searches() && !has_spoken {
            join_all(Side::BOTH.map(|side| shelves.search(run, stage, side))).await;
        }
        if !Stage::all().any(|later| later > stage && later.has_searches()) {
            break;
        }
        both_turns(run, stage).await?;
    }
    Ok(())
}

/// Goes on from any turns that have been taken.
pub async fn verdict(run: &Run, plan: &Plan) -> Result<()> {
    if plan.debates {
        for stage in Stage::all() {
            both_turns(run, stage).await?;
        }
        if plan.reports {
            report(run).await?;
        }
    }
    let judge = |check, ask| async move {
        match plan.judge {
            Judge::Analyst(depth) => decide(run, check, plan.reading, depth, &ask).await.map(Outcome::Verdict),
            Judge::ChatModel => baseline::judge(run.prompts(), &check, &ask).await.map(Outcome::Opinion),
        }
    };
    run.step(Step::Verdict, judge).await
}

/// One side's failure does not cut off the other's turn.
async fn both_turns(run: &Run, stage: Stage) -> Result<()> {
    let turns = Side::BOTH.map(|side| turn(run, stage, side));
    join_all(turns).await.into_iter().collect()
}

async fn turn(run: &Run, stage: Stage, side: Side) -> Result<()> {
    let speak =
        |check, ask| async move { debate::turn(run.prompts(), stage, side, &check, &ask).await.map(Outcome::Speech) };
    run.step(Step::Turn(stage, side), speak).await
}

async fn report(run: &Run) -> Result<()> {
    let write = |check, ask| async move { debate::synthesise(run.prompts(), &check, &ask).await.map(Outcome::Speech) };
    run.step(Step::Synthesis, write).await
}
