//! `crossexam batch`: many headlines, each a saved check and a row of results.

mod results;

use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use futures_util::StreamExt;
use tokio_util::sync::CancellationToken;

use self::results::Results;
use super::BadUsage;
use super::meter::Meter;
use super::output::{check_writable, is_dash, keep_safe, remark};
use crate::base::day::Order;
use crate::base::signals::stop_requested;
use crate::base::storage::{read_all, read_bytes};
use crate::base::text::count;
use crate::check::{Checker, Options};
use crate::config::Settings;
use crate::desk::batch::{self, Row, Runner};
use crate::evidence::{SearchOptions, Usage};
use crate::llm::Halt;
use crate::report::table::Table;

const MAX_BYTES: u64 = 100_000_000;
const TASK: &str = "Checking";

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// CSV, TSV, .xlsx, .ods, JSON Lines, or one headline a line; - reads standard input
    file: PathBuf,
    /// Write one JSON object a line, in place of CSV
    #[arg(long)]
    json: bool,
    /// Where to write the results, in place of standard output: .csv, .xlsx, .tsv, .jsonl or .json
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    jobs: super::Jobs,
    /// How to read a date like 04/05/2026, where the other rows do not show it
    #[arg(long, value_name = "ORDER")]
    dates: Option<Order>,
    /// Check every row again, even those that an earlier run finished
    #[arg(long)]
    fresh: bool,
    /// The verdict alone: no debate and no second opinions
    #[arg(long)]
    quick: bool,
}

#[derive(Default)]
struct Counts {
    rows: usize,
    failed: usize,
    /// Those of the failed that must be corrected first.
    unusable: usize,
    partial: usize,
    lost_signatures: usize,
    reused: usize,
    unsaved: usize,
    forgotten: usize,
}

impl Counts {
    fn conclude(self, halted_by: Option<&str>) -> Result<()> {
        let Self { rows, failed, unusable, partial, lost_signatures, reused, unsaved, forgotten } = self;
        let mut summary = format!("Checked {} of {}.", rows - failed, count(rows, "row"));
        if reused > 0 {
            summary += &format!(" {reused} came from an earlier run; --fresh checks them again.");
        }
        remark(&summary);
        if partial > 0 {
            let rows = count(partial, "row");
            remark(&format!(
                "A reading or a second opinion is missing from {rows}. The same command asks for it again."
            ));
        }
        if unsaved > 0 {
            let sessions = count(unsaved, "session");
            remark(&format!(
                "{sessions} could not be saved whole. \
                Make the data folder writable, with room to spare, or set CROSSEXAM_HOME, and run this again."
            ));
        }
        if forgotten > 0 {
            let rows = count(forgotten, "row");
            remark(&format!("The batch's progress could not be saved, so another run would check {rows} again."));
        }
        if lost_signatures > 0 {
            let rows = count(lost_signatures, "row");
            remark(&format!(
                "The file has a signed verdict for {rows} that the results lack. \
                Only a row that is unchanged, and was signed on this machine, keeps it."
            ));
        }
        if let Some(reason) = halted_by {
            bail!("the batch was stopped. {reason} The same command goes on from there");
        }
        let remedy = match unusable {
            0 => "The same command tries only those again".into(),
            _ if unusable == failed => "Correct the file, and run this again".into(),
            _ => format!("Correct {unusable} of them in the file; the same command tries the others again"),
        };
        ensure!(failed == 0, "there is no verdict for {}. {remedy}", count(failed, "row"));
        Ok(())
    }
}

fn read_rows(Arguments { file, dates, .. }: &Arguments) -> Result<Vec<Row>> {
    let bytes = if is_dash(file) { read_all(std::io::stdin(), MAX_BYTES)? } else { read_bytes(file, MAX_BYTES)? };
    batch::read(bytes, file, *dates)
}

fn cancel_on_request(stop: CancellationToken) {
    let requested = stop_requested();
    tokio::spawn(async move {
        requested.await;
        stop.cancel();
    });
}

pub async fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let file = &arguments.file;
    let output = arguments.output.as_deref().filter(|path| !is_dash(path));
    keep_safe([file], output)?;
    let file_type = results::file_type(output, arguments.json).map_err(BadUsage)?;
    let rows = read_rows(arguments).with_context(|| format!("could not read the headlines in {}", file.display()))?;
    let drafts = rows.iter().filter_map(|row| row.draft.as_ref().ok());
    keep_safe(drafts.flat_map(|draft| &draft.brought.places), output)?;
    output.map(check_writable).transpose()?;

    let search = SearchOptions { usage: Usage::Batch, ..settings.search_options() };
    search.check_terms()?;
    let halt = Arc::new(Halt::default());
    let checker =
        Checker::new(Options { quick: arguments.quick, search, halt: Some(Arc::clone(&halt)), ..settings.options() });
    let brings_nothing = |row: &Row| row.draft.as_ref().is_ok_and(|draft| draft.brought.is_empty());
    if !checker.has_anywhere_to_look() && rows.iter().all(brings_nothing) {
        remark(
            "There is no evidence, so every verdict can only be unproven. Add an `evidence` column, or --search web.",
        );
    }
    let meter = Meter::new();
    let progress = meter.reporter();
    let stop = halt.stop.clone();
    let runner = Runner::new(checker, file, arguments.fresh, progress.clone(), stop.clone())?;
    runner.prepare(&rows).await?;
    cancel_on_request(stop.clone());

    let mut counts = Counts { rows: rows.len(), ..Counts::default() };
    let mut results = Results::begin(output, file_type, Table::new(batch::other_columns(&rows)), &meter)?;
    let mut checked_rows = pin!(runner.results(rows, arguments.jobs.count(settings)).enumerate());
    progress.steps(TASK, 0, counts.rows);
    while let Some((index, checked)) = checked_rows.next().await {
        let result = checked.report();
        results.add(&result)?;
        progress.steps(TASK, index + 1, counts.rows);
        counts.failed += usize::from(result.report.verdict.is_none());
        counts.unusable += usize::from(checked.is_unusable);
        counts.partial += usize::from(checked.is_partial());
        counts.lost_signatures += usize::from(checked.has_lost_signature);
        counts.unsaved += usize::from(checked.is_unsaved);
        counts.forgotten += usize::from(checked.is_forgotten);
        counts.reused += usize::from(checked.is_reused);
        if let Some(error) = result.report.error.filter(|_| !stop.is_cancelled()) {
            meter.aside(|| remark(&format!("Line {}: {error}", checked.line)));
        }
    }
    let has_nothing_to_show = stop.is_cancelled() && counts.failed == counts.rows;
    match output.filter(|path| has_nothing_to_show && path.is_file()) {
        Some(earlier) => meter.aside(|| remark(&format!("{} was left as it was.", earlier.display()))),
        None => results.finish()?,
    }
    drop(meter);
    counts.conclude(halt.reason())
}
