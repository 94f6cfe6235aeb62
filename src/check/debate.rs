//! TED's steps: four stages of searches and turns, the Synthesis Agent's report, and the verdict.

use anyhow::Result;
use futures_util::future::join_all;

use super::plan::{Judge, Plan, Reading};
use super::reading::Readings;
use super::research::Shelves;
use super::run::Run;
use super::verdict::decide;
use crate::methods::synthesis::comparison::Comparison;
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
        both_turns(run, stage, &[]).await?;
    }
    Ok(())
}

/// Goes on from any turns that have been taken.
pub async fn verdict(run: &Run, plan: &Plan) -> Result<()> {
    let readings = if plan.debates { Some(debate_and_read(run, plan).await?) } else { None };
    let judge = |check, ask| async move {
        let Judge::Analyst(depth) = plan.judge else {
            return baseline::judge(run.prompts(), &check, &ask).await.map(Outcome::Opinion);
        };
        let readings = match readings {
            Some(readings) => readings,
            None => read(run, plan).await,
        };
        decide(run, check, readings, depth, &ask).await.map(Outcome::Verdict)
    };
    run.step(Step::Verdict, judge).await
}

/// The evidence is complete by the rebuttals. A model writes several texts in little more than the time of one.
async fn debate_and_read(run: &Run, plan: &Plan) -> Result<Readings> {
    both_turns(run, Stage::Opening, &[]).await?;
    both_turns(run, Stage::CrossExamination, &[]).await?;
    let rebuttals = both_turns(run, Stage::Rebuttal, &[]);
    let reading = async { Ok(read(run, plan).await) };

    if debate::closings_need_sums(run.prompts(), &run.recorder.check()) {
        let ((), readings) = tokio::try_join!(biased; rebuttals, reading)?;
        close(run, plan, &readings.sums()).await?;
        return Ok(readings);
    }
    let turns = async {
        rebuttals.await?;
        close(run, plan, &[]).await
    };
    tokio::try_join!(biased; turns, reading).map(|((), readings)| readings)
}

async fn read(run: &Run, plan: &Plan) -> Readings {
    // A check may be resumed only to mend a turn or a second opinion.
    let is_needless = plan.judge == Judge::ChatModel || run.recorder.is_done(Step::Verdict);
    let reading = if is_needless { Reading::Left } else { plan.reading };
    Readings::of(run, run.recorder.check(), reading, &run.asker(Step::Verdict)).await
}

async fn close(run: &Run, plan: &Plan, sums: &[&Comparison]) -> Result<()> {
    both_turns(run, Stage::Closing, sums).await?;
    if plan.reports { report(run).await } else { Ok(()) }
}

/// One side's failure does not cut off the other's turn.
async fn both_turns(run: &Run, stage: Stage, sums: &[&Comparison]) -> Result<()> {
    let turns = Side::BOTH.map(|side| turn(run, stage, side, sums));
    join_all(turns).await.into_iter().collect()
}

async fn turn(run: &Run, stage: Stage, side: Side, sums: &[&Comparison]) -> Result<()> {
    let speak = |check, ask| async move {
        debate::turn(run.prompts(), stage, side, &check, sums, &ask).await.map(Outcome::Speech)
    };
    run.step(Step::Turn(stage, side), speak).await
}

async fn report(run: &Run) -> Result<()> {
    let write = |check, ask| async move { debate::synthesise(run.prompts(), &check, &ask).await.map(Outcome::Speech) };
    run.step(Step::Synthesis, write).await
}
