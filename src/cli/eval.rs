//! `crossexam eval`: how well a method does on labelled claims.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use serde_json::json;

use super::BadUsage;
use super::meter::Meter;
use super::output::{create, keep_safe, mention_failures, remark, say, say_json};
use crate::base::language::Language;
use crate::base::progress::Reporter;
use crate::base::text::{count, explain};
use crate::check::plan::Lookup;
use crate::check::{Checker, Need};
use crate::config::Settings;
use crate::lab::eval::{Marked, Record, Tally, evaluate};
use crate::lab::trial::{Part, Trial, goal_named};
use crate::methods::workflow::Workflow;
use crate::report::json;
use crate::session::{Check, Label, Setup};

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
    /// Let the first search take up to N passages
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=30))]
    passages: Option<u8>,
    /// Also write each claim with its passages and debate, for `crossexam train`
    #[arg(long, value_name = "FILE")]
    save_debates: Option<PathBuf>,
    /// Also write each claim's check as a line of JSON, with its label, for reading the failures
    #[arg(long, value_name = "FILE")]
    save_checks: Option<PathBuf>,
    /// Ask the language model again, and do not reuse its saved replies
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    jobs: super::Jobs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Arguments {
    fn records(&self) -> Result<Vec<Record>> {
        let limit = self.limit.unwrap_or(usize::MAX).max(1);
        let mut records = Vec::new();
        for file in &self.files {
            records.extend(Record::read_all(file)?.into_iter().take(limit));
        }
        Ok(records)
    }

    fn checker(&self, settings: &Settings) -> Result<Checker> {
        let mut options = settings.options();
        if !self.retrieve {
            if !options.search.providers().is_empty() {
                remark("Using each claim's own evidence. Add --retrieve to search instead.");
            }
            options.search.scope = Default::default();
        }
        let checker = Checker::for_trials(options, self.fresh);
        checker.options().search.check_terms().map_err(BadUsage)?;
        ensure!(
            !self.retrieve || checker.has_anywhere_to_look(),
            BadUsage(anyhow!("--retrieve has nowhere to search. Add to the library, or give --search"))
        );
        Ok(checker)
    }

    /// `model` is `None` if the method asks no chat model.
    fn print(&self, ablated: &[Part], tally: &Tally, model: Option<&str>, device: &str) -> Result<()> {
        if self.json {
            let about = [
                ("method", json!(self.method)),
                ("ablate", json!(ablated)),
                ("retrieval", json!(self.retrieval)),
                ("model", json!(model)),
                ("device", json!(device)),
            ];
            let mut object = tally.json();
            object.extend(about.map(|(field, value)| (field.to_owned(), value)));
            return say_json(&object);
        }
        let without: String = ablated.iter().map(|part| format!(", without {part}")).collect();
        let model = model.unwrap_or("none");
        say(&format!("Method: {}{without}. Language model: {model}.\n\n{}", self.method, tally.tables()))
    }
}

/// Loads the models. If only the reader needs a chat model, and none can be had, the trial goes without the reader.
async fn prepare(checker: &Checker, trial: &mut Trial, language: Language, progress: &Reporter) -> Result<Setup> {
    let plan = trial.plan();
    let error = match checker.prepare(language, plan.need(), progress).await {
        Ok(toolkit) => return Ok(toolkit.setup()),
        Err(error) if plan.is_verdict_alone() && plan.need() == Need::Everything => error,
        Err(error) => return Err(error),
    };
    let setup = checker.prepare(language, Need::Scoring, progress).await?.setup();
    remark(&format!("Going on without the reader. {}", explain(&error)));
    trial.ablated.push(Part::Reader);
    Ok(setup)
}

pub async fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let workflow = Workflow::load(&settings.options().prompts, Language::English)?;
    let mut trial = Trial {
        goal: goal_named(&arguments.method, &workflow).map_err(BadUsage)?,
        ablated: arguments.ablate.clone(),
        lookup: arguments.retrieval,
        retrieves: arguments.retrieve,
        passages: arguments.passages.map(usize::from),
    };
    // A bank that cannot serve this variant is refused before any model is loaded.
    trial.plan().roe.bank(&settings.bank)?;
    let records = arguments.records()?;
    let checker = arguments.checker(settings)?;

    let meter = Meter::new();
    let progress = meter.reporter();
    let setup = prepare(&checker, &mut trial, Language::of(&records[0].claim), &progress).await?;
    let open = |path: &Option<PathBuf>| {
        keep_safe(&arguments.files, path.as_deref())?;
        path.as_deref().map(create).transpose()
    };
    let mut debates = open(&arguments.save_debates)?;
    keep_safe(&arguments.save_debates, arguments.save_checks.as_deref())?;
    let mut checks = open(&arguments.save_checks)?;
    let keep = |record: &Record, ruled: Label, check: &Check| {
        if let Some(file) = &mut debates {
            writeln!(file, "{}", json::line(&Record::of_check(check, record.label))?)?;
        }
        if let Some(file) = &mut checks {
            writeln!(file, "{}", json::line(&Marked::new(record, ruled, check))?)?;
        }
        Ok(())
    };
    let tally = evaluate(&checker, &trial, &records, arguments.jobs.count(settings), &progress, keep).await?;
    drop(meter);

    mention_failures("Left out of the scores", &tally.failures);
    if let Some(first) = tally.unclear_dates.first() {
        let claims = count(tally.unclear_dates.len(), "claim");
        remark(&format!(
            "An unclear date, such as \"{first}\", may have let later evidence in for {claims}. Write it like 2026-05-04."
        ));
    }
    if let Some(first) = tally.unread.first() {
        remark(&format!("Scored without a reading: {}. The first: {first}", count(tally.unread.len(), "claim")));
    }
    let model = (trial.plan().need() == Need::Everything).then_some(setup.model.as_str());
    arguments.print(&trial.ablated, &tally, model, &setup.device)
}
