//! `crossexam calibrate`: measures the chosen chat model as a reader, and keeps its weights.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::meter::Meter;
use super::output::{mention_failures, remark, say_all, say_json};
use crate::base::language::Language;
use crate::base::text::count;
use crate::check::calibration::{Labelled, Measured, Score, Seen, check_enough, measure, shipped_cases};
use crate::check::{Checker, Need};
use crate::config::Settings;
use crate::lab::eval::Record;
use crate::methods::analysis::pooling::Trust;
use crate::report::json::rounded;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Labelled claims with evidence, in any layout that `crossexam eval` reads, in place of the shipped cases
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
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
    fn records(&self) -> Result<Vec<Labelled>> {
        if self.files.is_empty() {
            return shipped_cases();
        }
        let files = self.files.iter().map(|file| Record::read_all(file)).collect::<Result<Vec<_>>>()?;
        Ok(files.iter().flatten().map(Record::labelled).collect())
    }
}

pub async fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let records = arguments.records()?;
    check_enough(records.iter().filter(|record| !record.case.documents.is_empty()).count())?;
    let checker = Checker::for_trials(settings.options(), arguments.fresh);
    remark(&format!("Putting {} to {}.", count(records.len(), "claim"), settings.model.describe()));

    let meter = Meter::new();
    let progress = meter.reporter();
    let toolkit = checker.prepare(Language::English, Need::Everything, &progress).await?;
    let measured = measure(&checker, &records, arguments.jobs.count(settings), &progress).await?;
    let trust = measured.trust();
    let file = checker.keep_trust(trust, &progress).await?;
    drop(meter);
    mention_failures("Left out", &measured.failures);

    let model = toolkit.setup().model;
    if arguments.json {
        return say_json(&object(&measured, &model, trust, &file));
    }
    say_all(lines(&measured, &model, trust, &file))
}

fn object(measured: &Measured, model: &str, trust: Trust, file: &Path) -> Value {
    let case = |Seen { claim, finding, example }: &Seen| {
        json!({
            "claim": claim,
            "acceptable": example.acceptable,
            "network": { "verdict": example.network.label, "odds": example.network.odds.map(rounded) },
            "reader": { "verdict": finding.label, "odds": finding.odds.map(rounded), "reasoning": finding.reasoning },
        })
    };
    json!({
        "model": model,
        "weights": { "network": rounded(trust.network), "reader": rounded(trust.reader), "fade": rounded(trust.fade) },
        "network_alone": measured.network_alone(),
        "reader_alone": measured.reader_alone(),
        "together": measured.together(),
        "skipped": measured.skipped,
        "failed": measured.failures.reasons.len(),
        "tokens": { "read": measured.tokens_read, "written": measured.tokens_written },
        "file": file.to_string_lossy(),
        "cases": Value::from_iter(measured.cases.iter().map(case)),
    })
}

fn lines(measured: &Measured, model: &str, trust: Trust, file: &Path) -> Vec<String> {
    let row = |name: &str, score: Score| format!("{name:28}{:10}{:16}", score.acceptable, score.wrong_rulings);
    let mut lines = vec![
        format!("{:28}acceptable   wrong rulings", format!("Of {}", count(measured.cases.len(), "claim"))),
        row("  the network alone", measured.network_alone()),
        row("  the chat model alone", measured.reader_alone()),
        row("  the two together", measured.together()),
        String::new(),
    ];
    if measured.skipped > 0 {
        lines.push(format!("Left out, with no evidence to read: {}.", count(measured.skipped, "claim")));
    }
    lines.push(if trust.hears_reader() {
        format!("{model}'s reading now has a weight of {:.2}, and the network's {:.2}.", trust.reader, trust.network)
    } else {
        format!("{model}'s reading added nothing, so verdicts will go without it.")
    });
    if trust.hears_reader() && trust.fade > 0.0 {
        lines.push("On a long claim or long evidence, its reading counts for less than that.".into());
    }
    lines.push(format!("Tokens: {} read, {} written.", measured.tokens_read, measured.tokens_written));
    lines.push(format!("Saved in {}.", file.display()));
    lines
}
