//! `crossexam train`: Analysis Agent weights from labelled claims.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::meter::Meter;
use super::output::{check_writable, keep_safe, say};
use crate::base::language::Language;
use crate::config::Settings;
use crate::lab::eval::Record;
use crate::lab::training::{Plan, Teaches, Trained, train};
use crate::methods::analysis::{Shipped, Weights};
use crate::models::hub::Hub;
use crate::models::{Memo, ReaderNames, Readers, catalog, device};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Labelled claims, in any layout that `crossexam eval` reads
    #[arg(required_unless_present = "signed", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also learn from the sessions that you have signed
    #[arg(long)]
    signed: bool,
    /// Labelled claims whose evidence is too dirty to rule on; they teach only which way to lean
    #[arg(long, value_name = "FILE")]
    lean_only: Vec<PathBuf>,
    /// Where to save the weights
    #[arg(short, long, value_name = "FILE", default_value = "analysis.safetensors")]
    output: PathBuf,
    /// Go on from these weights, or from the `shipped` or `light` ones, with their encoder and entailment model
    /// unless you name others
    #[arg(long, value_name = "FILE|shipped|light", conflicts_with = "fine_tune")]
    from: Option<PathBuf>,
    /// Read at most this many claims from each file; the rest teach only their wording
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// The same, for the --lean-only files
    #[arg(long, value_name = "N")]
    lean_limit: Option<usize>,
    /// Passes over the claims; the best one on a held-out part is kept. With --from, 0 keeps the network, and
    /// fits only the wording and the calibration again
    #[arg(long, value_name = "N", default_value_t = 12)]
    epochs: u16,
    /// Adam's rates to try; each falls in even steps over the passes
    #[arg(long, value_name = "RATE[,RATE]", value_delimiter = ',', default_value = "0.001,0.002,0.004")]
    learning_rate: Vec<f64>,
    /// The odds that a ruling needs, from 0.5 to 0.99, in place of those that the held-out claims call for
    #[arg(long, value_name = "ODDS")]
    threshold: Option<f32>,
    /// Fixes the held-out part, the first weights and the order of claims
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A BERT, RoBERTa or DistilBERT model: OWNER/NAME on the Hugging Face hub, or a folder, in place of the default
    #[arg(long, value_name = "MODEL")]
    encoder: Option<String>,
    /// Also train the encoder's top layer, or with =N its top N
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    fine_tune: Option<usize>,
    /// A DeBERTa-v3 entailment model: OWNER/NAME, or a folder, in place of the default; with `none`, the weights give
    /// only a lean
    #[arg(long, value_name = "MODEL")]
    entailment: Option<String>,
}

/// The weights name their readers, so a folder must be found again from anywhere.
fn lasting_name(model: &str) -> String {
    // The first models on the hub are known by names with no owner.
    const OWNERS: [(&str, &str); 4] = [
        ("bert-", "google-bert"),
        ("distilbert-", "distilbert"),
        ("roberta-", "FacebookAI"),
        ("xlm-roberta-", "FacebookAI"),
    ];
    if let Ok(folder) = std::fs::canonicalize(model) {
        return folder.to_string_lossy().into_owned();
    }
    match OWNERS.iter().find(|(start, _)| model.starts_with(start) && !model.contains('/')) {
        Some((_, owner)) => format!("{owner}/{model}"),
        None => model.into(),
    }
}

/// Past `limit`, a file's claims teach only their wording.
fn add_records(
    records: &mut Vec<(Record, Teaches)>,
    files: &[PathBuf],
    limit: Option<usize>,
    teaches: Teaches,
) -> Result<()> {
    for file in files {
        for (index, record) in Record::read_all(file)?.into_iter().enumerate() {
            let is_read = limit.is_none_or(|limit| index < limit);
            records.push((record, if is_read { teaches } else { Teaches::Wording }));
        }
    }
    Ok(())
}

impl Arguments {
    fn records(&self, settings: &Settings) -> Result<Vec<(Record, Teaches)>> {
        let mut records = Vec::new();
        add_records(&mut records, &self.files, self.limit, Teaches::Ruling)?;
        add_records(&mut records, &self.lean_only, self.lean_limit.or(self.limit), Teaches::Lean)?;
        if self.signed {
            let signed = Record::signed(&settings.paths.sessions())?;
            records.extend(signed.into_iter().map(|record| (record, Teaches::Ruling)));
        }
        Ok(records)
    }

    /// The weights to go on from, if any. Which of the shipped ones depends on `language`.
    fn start(&self, language: Language, settings: &Settings) -> Result<Option<Weights>> {
        let Some(from) = self.from.as_deref() else { return Ok(None) };
        let weights = match from.to_str() {
            Some("shipped") => {
                Weights::shipped(settings.options().shipped_weights(language.into()), &settings.paths.config)
            }
            Some("light") if !from.is_file() => Weights::shipped(Shipped::Light, &settings.paths.config),
            _ => Weights::open(from),
        };
        weights.map(Some)
    }

    fn reader_names(&self, start: Option<&Weights>) -> ReaderNames {
        let mut names = match start {
            Some(start) => start.card.readers.clone(),
            None => ReaderNames { encoder: catalog::ENCODER.repo.into(), entailment: catalog::ENTAILMENT.repo.into() },
        };
        if let Some(encoder) = &self.encoder {
            names.encoder = lasting_name(encoder);
        }
        if let Some(entailment) = &self.entailment {
            names.entailment = lasting_name(entailment);
        }
        names
    }
}

fn summarise(trained: &Trained, epochs: usize) -> Result<()> {
    for (rate, loss, epoch) in &trained.runs {
        say(&format!("Rate {rate}: held-out loss {loss:.3}, at pass {epoch} of {epochs}."))?;
    }
    let calibration = trained.weights.card.calibration;
    let threshold = if calibration.threshold > 1.0 {
        "no rulings, as no evidence was read".into()
    } else {
        format!("ruling threshold {:.2}", calibration.threshold)
    };
    say(&format!("Kept the least loss; temperature {:.2}, {threshold}.", calibration.temperature))?;
    say(&format!("Held out: {}", trained.held_out))
}

pub async fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let records = arguments.records(settings)?;
    let output = std::path::absolute(&arguments.output)?;
    check_writable(&output)?;
    keep_safe(arguments.files.iter().chain(&arguments.lean_only), Some(&output))?;
    ensure!(arguments.learning_rate.iter().all(|rate| *rate > 0.0), "--learning-rate must be above 0");
    ensure!(
        arguments.threshold.is_none_or(|odds| (0.5..=0.99).contains(&odds)),
        "--threshold must be from 0.5 to 0.99"
    );
    ensure!(arguments.epochs > 0 || arguments.from.is_some(), "--epochs 0 trains no network. Give one with --from");
    let keeps_readers = arguments.encoder.is_none() && arguments.entailment.is_none();
    ensure!(arguments.epochs > 0 || keeps_readers, "another encoder or entailment model needs --epochs above 0");

    let language = records.first().map(|(record, _)| Language::of(&record.claim)).unwrap_or_default();
    let start = arguments.start(language, settings)?;
    let names = arguments.reader_names(start.as_ref());
    let meter = Meter::new();
    let progress = meter.reporter();
    let device = settings.device.open()?;
    let memo = Memo::open(&settings.paths.features())?;
    let readers = Readers::load(&names, memo, &Hub::from_env(settings.offline), &device, &progress).await?;

    let plan = Plan {
        epochs: arguments.epochs.into(),
        learning_rates: &arguments.learning_rate,
        seed: arguments.seed,
        tuned_layers: arguments.fine_tune.unwrap_or(0),
        threshold: arguments.threshold,
        start: start.as_ref(),
        checkpoints: Some(&settings.paths.cache),
    };
    let trained = train(&records, plan, &readers, &device, &progress)?;
    trained.weights.save(&output)?;
    drop(meter);

    summarise(&trained, plan.epochs)?;
    let saved = arguments.output.display();
    say(&format!("Trained on {}. Saved {saved}; use it with --weights.", device::name(&device)))
}
