//! `crossexam eval`: how well a method does on labelled claims.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use futures_util::{StreamExt, stream};
use serde_json::json;

use super::BadUsage;
use super::output::{Meter, create, keep_safe, remark, say, say_json};
use crate::base::progress::Reporter;
use crate::base::text::{count, explain};
use crate::check::{Lookup, Purpose, Toolkit, Toolkits};
use crate::config::Settings;
use crate::lab::eval::{Record, Report};
use crate::lab::trial::{Method, Part, Trial};
use crate::methods::workflow::Workflow;

/// This many failures in a row mean that the server is down, and not that some claims are hard.
pub const FAILURES_IN_A_ROW: usize = 3;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Labelled claims: our JSON Lines, or AVeriTeC, FakeNewsNet or DeClarE as published
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// full, analysis, fact-agent, roe, zero-shot, cot, or the name of one of FactAgent's tools
    #[arg(long, value_name = "M", default_value = "full")]
    method: String,
    /// Take a part out; may be repeated
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    ablate: Vec<Part>,
    /// How RoE's experiences are chosen
    #[arg(long, value_name = "HOW", default_value = "advisor")]
    retrieval: Lookup,
    /// Use only the first N claims of each file
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Search for each claim's evidence as --search says, in place of using the file's
    #[arg(long)]
    retrieve: bool,
    /// Also write each claim with its passages and debate, for `crossexam train`
    #[arg(long, value_name = "FILE")]
    save_debates: Option<PathBuf>,
    /// Ask the language model again, and do not reuse its saved replies
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    jobs: super::Jobs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub async fn run(arguments: Arguments, mut settings: Settings) -> Result<()> {
    let workflow = Workflow::load(&settings, crate::base::language::Language::English)?;
    let trial = Trial {
        method: Method::named(&arguments.method, &workflow).map_err(BadUsage)?,
        ablated: arguments.ablate.clone(),
        lookup: arguments.retrieval,
    };
    trial.variant().bank(&settings.bank)?;
    let mut records = Vec::new();
    for file in &arguments.files {
        records.extend(Record::read_all(file)?.into_iter().take(arguments.limit.unwrap_or(usize::MAX).max(1)));
    }
    if !arguments.retrieve {
        if !settings.providers().is_empty() {
            remark("Using each claim's own evidence. Add --retrieve to search instead.");
        }
        settings.search = Default::default();
    } else if settings.providers().is_empty() && !settings.searches_library() {
        bail!(BadUsage(anyhow::anyhow!("--retrieve has nowhere to search. Add to the library, or give --search")));
    }
    let meter = Meter::new();
    let toolkits = Toolkits::new(Purpose::Trials { fresh: arguments.fresh });
    let setup = toolkit(&records[0], &trial, &toolkits, &settings, &meter.reporter()).await?.setup();
    let report = evaluate(&arguments, &records, &trial, &toolkits, &settings, meter).await?;
    if let Some(first) = report.failures.first() {
        remark(&format!(
            "Left out of the scores: {} that failed. Run the command again to retry. The first: {first}",
            count(report.failures.len(), "claim")
        ));
    }
    let model = Some(&setup.model).filter(|_| trial.needs_language_model());
    if arguments.json {
        let mut object = report.json();
        let about = [
            ("method", json!(arguments.method)),
            ("ablate", json!(arguments.ablate)),
            ("retrieval", json!(arguments.retrieval)),
            ("model", json!(model)),
            ("device", json!(setup.device)),
        ];
        object.extend(about.map(|(field, value)| (field.to_owned(), value)));
        return say_json(&object);
    }
    let without: String =
        arguments.ablate.iter().map(|part| format!(", without {}", format!("{part:?}").to_lowercase())).collect();
    say(&format!(
        "Method: {}{without}. Language model: {}.\n\n{}",
        arguments.method,
        model.map_or("none", String::as_str),
        report.tables()
    ))
}

async fn toolkit(
    record: &Record,
    trial: &Trial,
    toolkits: &Toolkits,
    settings: &Settings,
    progress: &Reporter,
) -> Result<Arc<Toolkit>> {
    match trial.needs_language_model() {
        true => toolkits.for_claim(&record.claim, settings, progress).await,
        false => toolkits.for_scoring(&record.claim, settings, progress).await,
    }
}

async fn evaluate(
    arguments: &Arguments,
    records: &[Record],
    trial: &Trial,
    toolkits: &Toolkits,
    settings: &Settings,
    meter: Meter,
) -> Result<Report> {
    let open = |path: &PathBuf| {
        arguments.files.iter().try_for_each(|file| keep_safe(file, Some(path)))?;
        create(path)
    };
    let mut debates = arguments.save_debates.as_ref().map(open).transpose()?;
    let (jobs, progress) = (arguments.jobs.count(settings), meter.reporter());
    let attempt = async |record: &Record| {
        let mut case = record.case();
        case.documents.retain(|_| !arguments.retrieve);
        (
            record.label,
            async { trial.run(&toolkit(record, trial, toolkits, settings, &progress).await?, settings, case).await }
                .await,
        )
    };
    let mut results = stream::iter(records).map(attempt).buffered(jobs).enumerate();
    let (mut report, mut in_a_row) = (Report::default(), 0);
    progress.steps("Evaluating", 0, records.len());
    while let Some((index, (label, result))) = results.next().await {
        progress.steps("Evaluating", index + 1, records.len());
        in_a_row = if result.is_ok() { 0 } else { in_a_row + 1 };
        match result {
            Ok((ruling, check)) => {
                report.add(ruling, label, &check);
                if let Some(file) = &mut debates {
                    writeln!(file, "{}", serde_json::to_string(&Record::of_check(&check, label))?)?;
                }
            }
            Err(error) if in_a_row == FAILURES_IN_A_ROW || report.is_empty() && index + 1 == records.len() => {
                return Err(error.context("the evaluation stopped, and the same command will resume it"));
            }
            Err(error) => report.failures.push(explain(&error)),
        }
    }
    Ok(report)
}
