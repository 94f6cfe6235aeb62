//! Labelled claims, and how well rulings match them.

mod attention;
mod debates;
mod layouts;
mod marked;
mod records;
mod scores;
mod tally;

use anyhow::{Context, Result};
use futures_util::{StreamExt, stream};

pub use self::marked::Marked;
pub use self::records::{Record, Turn};
pub use self::scores::Scores;
pub use self::tally::Tally;
use super::trial::Trial;
use crate::base::progress::Reporter;
use crate::check::Checker;
use crate::methods::analysis::Depth;
use crate::session::{Check, Label};

/// Attention is measured on this many records, from the first, since that doubles the reading.
const EXPLAINED: usize = 50;

/// Runs `trial` on `jobs` records at a time. `keep` is given each record, its ruling and its check.
pub async fn evaluate(
    checker: &Checker,
    trial: &Trial,
    records: &[Record],
    jobs: usize,
    progress: &Reporter,
    mut keep: impl FnMut(&Record, Label, &Check) -> Result<()>,
) -> Result<Tally> {
    const TASK: &str = "Evaluating";
    let run = |(index, record): (usize, &Record)| {
        let depth = if index < EXPLAINED { Depth::Nodes } else { Depth::Label };
        trial.run(checker, record.case(), depth, progress)
    };
    let mut results = stream::iter(records).enumerate().map(run).buffered(jobs);
    let mut tally = Tally::default();
    progress.steps(TASK, 0, records.len());
    for (done, record) in (1..).zip(records) {
        let Some(result) = results.next().await else { break };
        progress.steps(TASK, done, records.len());
        let noted = tally.failures.note(result, records.len());
        if let Some((ruling, check)) = noted.context("the evaluation stopped, and the same command will resume it")? {
            tally.add(ruling, record, &check);
            keep(record, ruling.label, &check)?;
        }
    }
    Ok(tally)
}
