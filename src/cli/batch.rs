//! `crossexam batch`: many headlines, each a saved check and a row of results.

use std::collections::HashMap;
use std::io::{Seek, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::output::{Meter, check_writable, keep_safe, remark, save, say};
use crate::base::cache::Cache;
use crate::base::hashing::fingerprint;
use crate::base::progress::Reporter;
use crate::base::storage::{extension, read_all, read_bytes};
use crate::base::text::{count, decode, explain};
use crate::check::{self, Draft, Job, Toolkits};
use crate::config::Settings;
use crate::desk::batch::{self, Order, Row};
use crate::report::{json, table};
use crate::session::{Check, Claim, Recording};

const MAX_BYTES: u64 = 100_000_000;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// CSV, TSV, JSON Lines, or one headline a line; - reads standard input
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
}

struct Runner<'a> {
    settings: &'a Settings,
    toolkits: Toolkits,
    /// Each begun row's session.
    ledger: Cache,
    progress: Reporter,
    stop: CancellationToken,
}

impl Runner<'_> {
    /// The check, its session, and whether an earlier run had finished it.
    async fn check(&self, draft: Draft, key: &str) -> Result<(Check, Option<PathBuf>, bool)> {
        let begun =
            self.ledger.get::<PathBuf>(&[key]).and_then(|path| Some((Recording::read(&path).ok()?.check(), path)));
        let job = match begun {
            Some((check, path)) if !check.can_resume() => return Ok((check, Some(path), true)),
            _ if self.stop.is_cancelled() => anyhow::bail!("the batch was stopped before this row"),
            Some((check, path)) => Job::Resume(path, check.claim.text),
            None => {
                let draft = draft.read_links(self.settings).await?;
                Job::New(draft.pick(&draft.claim.text)?)
            }
        };
        let toolkit = self.toolkits.for_claim(job.claim(), self.settings, &self.progress).await?;
        let begun = |path: &std::path::Path| self.ledger.put(&[key], &path);
        let record =
            check::run_noting(&toolkit, self.settings, job, Box::new(|_| ()), begun, self.stop.cancelled()).await?;
        Ok((record.check, record.path, false))
    }

    async fn result(&self, Row { line, id, text, draft }: Row, key: String) -> (Value, bool) {
        let (mut object, was_done) = match async { self.check(draft?, &key).await }.await {
            Ok((check, path, was_done)) => {
                (json::object(&check, path.as_ref().map(|path| path.to_string_lossy()).as_deref()), was_done)
            }
            Err(error) => {
                let mut object =
                    json::object(&Check { claim: Claim { text, ..Claim::default() }, ..Check::default() }, None);
                object["error"] = json!(explain(&error));
                (object, false)
            }
        };
        (object["line"], object["id"]) = (json!(line), json!(id));
        (object, was_done)
    }
}

fn rows(Arguments { file, dates, .. }: &Arguments) -> Result<Vec<Row>> {
    let bytes =
        if file.as_os_str() == "-" { read_all(std::io::stdin(), MAX_BYTES) } else { read_bytes(file, MAX_BYTES) };
    batch::read(&decode(&bytes?), &extension(file), *dates)
}

/// What a row's result depends on. A row that is repeated gets a check of its own.
fn keys(rows: &[Row], arguments: &Arguments, settings: &Settings) -> Vec<String> {
    let Settings { model, search, weights, workflow, decision, offline, .. } = settings;
    let run = format!(
        "{:?} {} {search:?} {weights:?} {workflow:?} {decision:?} {offline}",
        arguments.file.canonicalize().ok(),
        model.describe()
    );
    let mut repeats: HashMap<String, usize> = HashMap::new();
    let key = |row: &Row| {
        let key = fingerprint(&[&run, &format!("{:?}", row.draft.as_ref().ok())]);
        format!("{key} {}", repeats.entry(key.clone()).and_modify(|seen| *seen += 1).or_default())
    };
    rows.iter().map(key).collect()
}

pub async fn run(arguments: Arguments, settings: Settings) -> Result<()> {
    let output = arguments.output.as_deref().filter(|path| path.as_os_str() != "-");
    keep_safe(&arguments.file, output)?;
    let rows =
        rows(&arguments).with_context(|| format!("could not read the headlines in {}", arguments.file.display()))?;
    output.into_iter().try_for_each(check_writable)?;
    if settings.providers().is_empty()
        && !settings.searches_library()
        && rows.iter().all(|row| row.draft.as_ref().is_ok_and(|draft| draft.documents.is_empty()))
    {
        remark(
            "There is no evidence, so every verdict can only be unproven. Add an `evidence` column, or --search web.",
        );
    }
    let (meter, keys, total) = (Meter::new(), keys(&rows, &arguments, &settings), rows.len());
    let ledger = Cache::lasting(&settings.paths.batch_ledger(), arguments.fresh)?;
    let runner = Runner {
        settings: &settings,
        toolkits: Toolkits::default(),
        ledger,
        progress: meter.reporter(),
        stop: CancellationToken::new(),
    };
    // A model that cannot be loaded is no fault of any one row.
    if let Some(row) = rows.iter().find(|row| row.draft.is_ok() && check::check_language(&row.text, &settings).is_ok())
    {
        runner.toolkits.for_claim(&row.text, &settings, &runner.progress).await?;
    }
    let (stop, requested) = (runner.stop.clone(), crate::base::signals::stop_requested());
    tokio::spawn(async move {
        requested.await;
        stop.cancel();
    });

    let as_json = arguments.json || output.is_some_and(|path| extension(path) == "jsonl");
    // Results wait on disk, so that memory does not grow with them and the file is replaced only when whole.
    let mut kept = output.map(|_| tempfile::tempfile()).transpose().context("could not make a temporary file")?;
    // Without the mark, Excel reads a CSV file as Windows-1252.
    kept.iter_mut().filter(|_| !as_json).try_for_each(|file| write!(file, "\u{FEFF}"))?;
    let mut emit = |line: String| match &mut kept {
        Some(file) => {
            writeln!(file, "{line}").context("could not keep a result. Free some space, and run the command again")
        }
        None => meter.aside(|| say(&line)),
    };
    if !as_json {
        emit(table::header()?)?;
    }
    let jobs = arguments.jobs.count(&settings);
    let mut results =
        stream::iter(rows.into_iter().zip(keys)).map(|(row, key)| runner.result(row, key)).buffered(jobs).enumerate();
    let (mut failed, mut reused) = (0, 0);
    runner.progress.steps("Checking", 0, total);
    while let Some((index, (result, was_done))) = results.next().await {
        emit(if as_json { json::text(&result, false)? } else { table::row(&result)? })?;
        runner.progress.steps("Checking", index + 1, total);
        (failed, reused) = (failed + usize::from(result["verdict"].is_null()), reused + usize::from(was_done));
        if let Some(error) = result["error"].as_str().filter(|_| !runner.stop.is_cancelled()) {
            meter.aside(|| remark(&format!("Line {}: {error}", result["line"])));
        }
    }
    drop(meter);
    if let Some((mut results, path)) = kept.zip(output) {
        results.rewind()?;
        save(results, path)?;
    }
    let reused = if reused > 0 {
        format!(" {reused} came from an earlier run; --fresh checks them again.")
    } else {
        String::new()
    };
    remark(&format!("Checked {} of {}.{reused}", total - failed, count(total, "row")));
    ensure!(failed == 0, "there is no verdict for {}. The same command tries only those again", count(failed, "row"));
    Ok(())
}
