//! `crossexam batch`: many headlines, each a saved check and a row of results.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use futures_util::StreamExt;
use tokio_util::sync::CancellationToken;

use super::meter::Meter;
use super::output::{check_writable, is_dash, keep_safe, remark, save, say};
use crate::base::day::Order;
use crate::base::signals::stop_requested;
use crate::base::storage::{extension, read_all, read_bytes};
use crate::base::text::count;
use crate::check::{Checker, Options};
use crate::config::Settings;
use crate::desk::batch::{self, Row, Runner};
use crate::evidence::{SearchOptions, Usage};
use crate::llm::Halt;
use crate::report::{RowReport, json, table};

const MAX_BYTES: u64 = 100_000_000;
const TASK: &str = "Checking";

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// CSV, TSV, .xlsx, .ods, JSON Lines, or one headline a line; - reads standard input
    file: PathBuf,
    /// Write one JSON object a line, in place of CSV
    #[arg(long)]
    json: bool,
    /// Where to write the results, in place of standard output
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

/// Where the rows' results go.
struct Results<'a> {
    as_json: bool,
    /// For a file, they wait on disk, so that memory does not grow with them and the file is replaced only when whole.
    waiting: Option<(File, &'a Path)>,
    meter: &'a Meter,
}

impl<'a> Results<'a> {
    fn begin(output: Option<&'a Path>, as_json: bool, meter: &'a Meter) -> Result<Self> {
        let as_json = as_json || output.is_some_and(|path| extension(path) == "jsonl");
        let file = output.map(|_| tempfile::tempfile()).transpose().context("could not make a temporary file")?;
        let mut results = Self { as_json, waiting: file.zip(output), meter };
        if !as_json {
            // Without the mark, Excel reads a CSV file as Windows-1252.
            let mark = if output.is_some() { "\u{FEFF}" } else { "" };
            results.write(&format!("{mark}{}", table::header()?))?;
        }
        Ok(results)
    }

    fn add(&mut self, result: &RowReport<'_>) -> Result<()> {
        let line = if self.as_json { json::line(result)? } else { table::row(result)? };
        self.write(&line)
    }

    fn write(&mut self, line: &str) -> Result<()> {
        let Some((file, _)) = &mut self.waiting else { return self.meter.aside(|| say(line)) };
        writeln!(file, "{line}").context("could not keep a result. Free some space, and run the command again")
    }

    fn finish(self) -> Result<()> {
        let Some((mut file, path)) = self.waiting else { return Ok(()) };
        file.rewind()?;
        save(file, path)
    }
}

#[derive(Default)]
struct Counts {
    rows: usize,
    failed: usize,
    reused: usize,
    unsaved: usize,
}

impl Counts {
    fn conclude(self, halted_by: Option<&str>) -> Result<()> {
        let Self { rows, failed, reused, unsaved } = self;
        let mut summary = format!("Checked {} of {}.", rows - failed, count(rows, "row"));
        if reused > 0 {
            summary += &format!(" {reused} came from an earlier run; --fresh checks them again.");
        }
        remark(&summary);
        if unsaved > 0 {
            let sessions = count(unsaved, "session");
            remark(&format!(
                "{sessions} could not be saved whole. Free some space, or set CROSSEXAM_HOME, and run this again."
            ));
        }
        if let Some(reason) = halted_by {
            bail!("the batch was stopped. {reason} The same command goes on from there");
        }
        let failures = count(failed, "row");
        ensure!(failed == 0, "there is no verdict for {failures}. The same command tries only those again");
        Ok(())
    }
}

fn read_rows(Arguments { file, dates, .. }: &Arguments) -> Result<Vec<Row>> {
    let bytes = if is_dash(file) { read_all(std::io::stdin(), MAX_BYTES)? } else { read_bytes(file, MAX_BYTES)? };
    batch::read(&bytes, file, *dates)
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
    let rows = read_rows(arguments).with_context(|| format!("could not read the headlines in {}", file.display()))?;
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
    let mut results = Results::begin(output, arguments.json, &meter)?;
    let mut checked_rows = pin!(runner.results(rows, arguments.jobs.count(settings)).enumerate());
    progress.steps(TASK, 0, counts.rows);
    while let Some((index, checked)) = checked_rows.next().await {
        let result = checked.report();
        results.add(&result)?;
        progress.steps(TASK, index + 1, counts.rows);
        counts.failed += usize::from(result.report.verdict.is_none());
        counts.unsaved += usize::from(checked.is_unsaved);
        counts.reused += usize::from(checked.is_reused);
        if let Some(error) = result.report.error.filter(|_| !stop.is_cancelled()) {
            meter.aside(|| remark(&format!("Line {}: {error}", checked.line)));
        }
    }
    results.finish()?;
    drop(meter);
    counts.conclude(halt.reason())
}
