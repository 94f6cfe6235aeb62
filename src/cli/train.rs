//! `crossexam train`: Analysis Agent weights from labelled claims.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::output::{Meter, check_writable, keep_safe, say};
use crate::config::Settings;
use crate::lab::eval::Record;
use crate::lab::training::{Plan, Teaches, Trained, train};
use crate::methods::analysis::Weights;
use crate::models::hub::Hub;
use crate::models::{Memo, ReaderNames, Readers, catalog};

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
    /// Go on from these weights, or from the `shipped` ones, with their encoder and entailment model
    #[arg(long, value_name = "FILE|shipped", conflicts_with_all = ["encoder", "entailment", "fine_tune"])]
    from: Option<PathBuf>,
    /// Read at most this many claims from each file; the rest teach only their wording
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// The same, for the --lean-only files
    #[arg(long, value_name = "N")]
    lean_limit: Option<usize>,
    /// Passes over the claims; the best one on a held-out part is kept. With --from, 0 keeps the network, and fits only the wording and the calibration again
    #[arg(long, value_name = "N", default_value_t = 12)]
    epochs: u16,
    /// Adam's rates to try; each falls in even steps over the passes
    #[arg(long, value_name = "RATE[,RATE]", value_delimiter = ',', default_value = "0.001,0.002,0.004")]
    learning_rate: Vec<f64>,
    /// Fixes the held-out part, the first weights and the order of claims
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A BERT, RoBERTa or DistilBERT model: OWNER/NAME on the Hugging Face hub, or a folder
    #[arg(long, value_name = "MODEL", default_value = catalog::ENCODER.repo)]
    encoder: String,
    /// Also train the encoder's top layer, or with =N its top N
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    fine_tune: Option<usize>,
    /// A DeBERTa-v3 entailment model: OWNER/NAME, or a folder; with `none`, the weights give only a lean
    #[arg(long, value_name = "MODEL", default_value = catalog::ENTAILMENT.repo)]
    entailment: String,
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
    let owner = OWNERS.iter().find(|(start, _)| model.starts_with(start) && !model.contains('/'));
    std::fs::canonicalize(model).map_or(owner.map_or(model.into(), |(_, owner)| format!("{owner}/{model}")), |folder| {
        folder.to_string_lossy().into_owned()
    })
}

fn records(arguments: &Arguments, settings: &Settings) -> Result<Vec<(Record, Teaches)>> {
    let mut records = Vec::new();
    for (files, limit, teaches) in [
        (&arguments.files, arguments.limit, Teaches::Ruling),
        (&arguments.lean_only, arguments.lean_limit.or(arguments.limit), Teaches::Lean),
    ] {
        for file in files {
            let uses =
                (0..).map(|index| if limit.is_none_or(|limit| index < limit) { teaches } else { Teaches::Wording });
            let set = records.len() + 1;
            records.extend(Record::read_all(file)?.into_iter().map(|record| Record { set, ..record }).zip(uses));
        }
    }
    if arguments.signed {
        records.extend(Record::signed(&settings.paths.sessions())?.into_iter().map(|record| (record, Teaches::Ruling)));
    }
    Ok(records)
}

pub async fn run(arguments: Arguments, settings: Settings) -> Result<()> {
    let (records, output) = (records(&arguments, &settings)?, std::path::absolute(&arguments.output)?);
    check_writable(&output)?;
    arguments.files.iter().chain(&arguments.lean_only).try_for_each(|file| keep_safe(file, Some(&output)))?;
    ensure!(arguments.learning_rate.iter().all(|rate| *rate > 0.0), "--learning-rate must be above 0");
    ensure!(arguments.epochs > 0 || arguments.from.is_some(), "--epochs 0 trains no network. Give one with --from");
    let open = |path: &PathBuf| {
        Weights::open(
            Some(path.as_path()).filter(|path| path.as_os_str() != "shipped"),
            crate::base::language::Language::of(records.first().map_or("", |(record, _)| &record.claim)),
            &settings.paths.config,
        )
    };
    let start = arguments.from.as_ref().map(open).transpose()?;
    let named =
        || ReaderNames { encoder: lasting_name(&arguments.encoder), entailment: lasting_name(&arguments.entailment) };
    let names = start.as_ref().map_or_else(named, |start| start.card.readers.clone());

    let (meter, device) = (Meter::new(), settings.device.open()?);
    let (progress, memo) = (meter.reporter(), Memo::open(&settings.paths.features())?);
    let readers = Readers::load(&names, memo, &Hub::from_env(settings.offline), &device, &progress).await?;
    let plan = Plan {
        epochs: arguments.epochs.into(),
        learning_rates: &arguments.learning_rate,
        seed: arguments.seed,
        tuned_layers: arguments.fine_tune.unwrap_or(0),
        start: start.as_ref(),
        checkpoints: Some(&settings.paths.cache),
    };
    let Trained { weights, runs, held_out } = train(&records, plan, &readers, &device, &progress)?;
    weights.save(&output)?;
    drop(meter);

    for (rate, loss, epoch) in runs {
        say(&format!("Rate {rate}: held-out loss {loss:.3}, at pass {epoch} of {}.", plan.epochs))?;
    }
    let calibration = weights.card.calibration;
    let threshold = if calibration.threshold > 1.0 {
        "no rulings, as no evidence was read".into()
    } else {
        format!("ruling threshold {:.2}", calibration.threshold)
    };
    say(&format!(
        "Kept the least loss; temperature {:.2}, {threshold}.\nHeld out: {held_out}",
        calibration.temperature
    ))?;
    say(&format!(
        "Trained on {}. Saved {}; use it with --weights.",
        crate::models::device::name(&device),
        arguments.output.display()
    ))
}
