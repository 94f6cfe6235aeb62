//! `crossexam train`: Analysis Agent weights from labelled claims.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::output::{Meter, say};
use crate::analysis::Analyst;
use crate::analysis::training::{Plan, train};
use crate::config::Settings;
use crate::eval::{Record, Scores};
use crate::models::hub::Hub;
use crate::models::{Memo, ReaderNames, Readers, catalog};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// JSON Lines of {"claim", "label", "evidence": [{"text"}], "turns"?}
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where to save the weights
    #[arg(short, long, value_name = "FILE", default_value = "analysis.safetensors")]
    output: PathBuf,
    /// Labelled claims to report on afterwards; they play no part in training
    #[arg(long, value_name = "FILE")]
    test: Vec<PathBuf>,
    /// Use at most this many claims from each file
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Passes over the claims; the best one on a held-out part is kept
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u16).range(1..))]
    epochs: u16,
    /// Adam's rate in the first pass; it then falls in even steps
    #[arg(long, value_name = "RATE", default_value_t = 0.002)]
    learning_rate: f64,
    /// Fixes the held-out part, the first weights and the order of claims
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A BERT model: OWNER/NAME on the Hugging Face hub, or a folder
    #[arg(long, value_name = "MODEL", default_value = catalog::ENCODER.repo)]
    encoder: String,
    /// A DeBERTa-v3 entailment model: OWNER/NAME, or a folder
    #[arg(long, value_name = "MODEL", default_value = catalog::ENTAILMENT.repo)]
    entailment: String,
}

/// The weights name their readers, so a folder must be found again from anywhere.
fn lasting_name(model: &str) -> String {
    std::fs::canonicalize(model).map_or(model.into(), |folder| folder.to_string_lossy().into_owned())
}

pub async fn run(arguments: Arguments, settings: Settings) -> Result<()> {
    let mut records = Vec::new();
    for file in &arguments.files {
        records.extend(Record::read_all(file)?.into_iter().take(arguments.limit.unwrap_or(usize::MAX)));
    }
    let tests: Vec<Vec<Record>> = arguments.test.iter().map(|file| Record::read_all(file)).collect::<Result<_>>()?;
    let output = std::path::absolute(&arguments.output)?;
    ensure!(
        !output.is_dir() && output.parent().is_some_and(|folder| folder.is_dir()),
        "{} cannot be written. Give -o a file in a folder that exists",
        output.display()
    );
    ensure!(arguments.learning_rate > 0.0, "--learning-rate must be above 0");

    let (meter, device) = (Meter::new(), settings.device.open()?);
    let progress = meter.reporter();
    let names =
        ReaderNames { encoder: lasting_name(&arguments.encoder), entailment: lasting_name(&arguments.entailment) };
    let memo = Memo::open(&settings.paths.cache.join("features.sqlite"))?;
    let readers = Readers::load(&names, memo, &Hub::from_env(settings.offline), &device, &progress).await?;
    let plan = Plan { epochs: arguments.epochs.into(), learning_rate: arguments.learning_rate, seed: arguments.seed };
    let trained = train(&records, plan, &readers, &device, &progress)?;
    trained.weights.save(&output)?;

    let calibration = trained.weights.card.calibration;
    let mut lines = vec![
        format!("Saved {}. Use it with --weights.", arguments.output.display()),
        format!(
            "Kept pass {} of {}; temperature {:.2}, ruling threshold {:.2}.",
            trained.best_epoch, plan.epochs, calibration.temperature, calibration.threshold
        ),
        format!("Held out: {}", trained.held_out),
    ];
    let analyst = Analyst::new(&trained.weights, &device)?;
    for (file, records) in arguments.test.iter().zip(tests) {
        let rule = |(index, record): (usize, &Record)| {
            progress.steps(&format!("Scoring {}", file.display()), index, records.len());
            Ok((analyst.rule_on(record, &readers)?, record.label))
        };
        lines.push(format!(
            "{}: {}",
            file.display(),
            Scores::of(&records.iter().enumerate().map(rule).collect::<Result<Vec<_>>>()?)
        ));
    }
    drop(meter);
    say(&lines.join("\n"))
}
