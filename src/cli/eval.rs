//! `crossexam eval`: how well a method does on labelled claims.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use futures_util::{StreamExt, stream};
use serde_json::json;

use super::BadUsage;
use super::output::{Meter, remark, say, say_json};
use crate::agents::workflow::Workflow;
use crate::config::{ModelChoice, Settings};
use crate::eval::{Record, Report};
use crate::pipeline::{Method, Part, Purpose, Toolkit, Trial};
use crate::text::{count, explain};

/// This many failures in a row mean that the server is down, and not that some claims are hard.
const FAILURES_IN_A_ROW: usize = 3;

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
    /// Claims at a time; 2 on the built-in model and 4 on a server by default
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=64))]
    jobs: Option<u8>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub async fn run(arguments: Arguments, mut settings: Settings) -> Result<()> {
    let workflow = Workflow::load(&settings.paths.config, settings.workflow.as_deref(), settings.decision)?;
    let trial = Trial {
        method: Method::named(&arguments.method, &workflow).map_err(BadUsage)?,
        ablated: arguments.ablate.clone(),
    };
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
    let purpose = Purpose::Trials { with_language_model: trial.needs_language_model(), fresh: arguments.fresh };
    let toolkit = Arc::new(Toolkit::load_for(purpose, &settings, &meter.reporter()).await?);
    let report = evaluate(&arguments, &records, &trial, &toolkit, &settings, meter).await?;
    if let Some(first) = report.failures.first() {
        remark(&format!(
            "Left out of the scores: {} that failed. Run the command again to retry. The first: {first}",
            count(report.failures.len(), "claim")
        ));
    }
    let model = Some(&toolkit.setup.model).filter(|_| trial.needs_language_model());
    if arguments.json {
        let mut object = report.json();
        let about = [
            ("method", json!(arguments.method)),
            ("ablate", json!(arguments.ablate)),
            ("model", json!(model)),
            ("device", json!(toolkit.setup.device)),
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

async fn evaluate(
    arguments: &Arguments,
    records: &[Record],
    trial: &Trial,
    toolkit: &Arc<Toolkit>,
    settings: &Settings,
    meter: Meter,
) -> Result<Report> {
    let create = |path: &PathBuf| {
        let is_input = arguments.files.iter().any(|file| file.canonicalize().ok() == path.canonicalize().ok());
        anyhow::ensure!(
            !is_input,
            "--save-debates would overwrite the claims in {}. Name another file",
            path.display()
        );
        std::fs::File::create(path)
            .with_context(|| format!("could not write {}. Name a file in a folder that exists", path.display()))
    };
    let mut debates = arguments.save_debates.as_ref().map(create).transpose()?;
    let jobs = arguments.jobs.unwrap_or(if matches!(settings.model, ModelChoice::Builtin(_)) { 2 } else { 4 });
    let attempt = async |record: &Record| {
        let mut case = record.case();
        case.documents.retain(|_| !arguments.retrieve);
        (record.label, trial.run(toolkit, settings, case).await)
    };
    let mut results = stream::iter(records).map(attempt).buffered(jobs.into()).enumerate();
    let (mut report, mut in_a_row, progress) = (Report::default(), 0, meter.reporter());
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
