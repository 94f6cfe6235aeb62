//! Trains the Analysis Agent. The entailment model stays frozen, and so does the encoder but for any top layers.

mod adam;
mod examples;
mod finish;
mod objective;
mod run;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use candle_core::{Device, Tensor};
use rand::SeedableRng;
use rand::rngs::StdRng;

use self::examples::{Corpus, Example};
use self::run::{Course, Tensors};
use crate::base::hashing::{fingerprint, stable_hash};
use crate::base::progress::Reporter;
use crate::lab::eval::{Record, Scores};
use crate::methods::analysis::Weights;
use crate::methods::analysis::calibration::Calibration;
use crate::methods::analysis::graph::FeatureReader;
use crate::methods::analysis::network::Sizes;
use crate::methods::analysis::weights::WORDING;
use crate::methods::analysis::wording::{BUCKETS, Cues, Pace, Wording};
use crate::models::Readers;

const MIN_RECORDS: usize = 16;
/// One claim in this many is held out, to choose the rate and the pass, and to fit the calibration.
const HOLD_OUT_EVERY: u64 = 7;

/// What a labelled claim is trusted to teach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Teaches {
    Ruling,
    /// Its evidence is too dirty to rule on.
    Lean,
    /// It is not read by the encoder or the entailment model.
    Wording,
}

#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub epochs: usize,
    /// Each is tried.
    pub learning_rates: &'a [f64],
    pub seed: u64,
    /// How many of the encoder's top layers are trained too.
    pub tuned_layers: usize,
    pub start: Option<&'a Weights>,
    /// A folder for unfinished runs.
    pub checkpoints: Option<&'a Path>,
}

impl Plan<'_> {
    /// One rate, from scratch, with nothing saved on the way.
    pub fn brief(epochs: usize, seed: u64) -> Self {
        Self { epochs, learning_rates: &[0.01], seed, tuned_layers: 0, start: None, checkpoints: None }
    }
}

pub struct Trained {
    pub weights: Weights,
    /// Each rate's least held-out loss, and the pass that had it.
    pub runs: Vec<(f64, f32, usize)>,
    pub held_out: Scores,
}

/// The same claims are held out whatever else is in the files, so going on from earlier weights leaks nothing.
fn draw(identity: u64, seed: u64) -> u64 {
    stable_hash(&format!("{seed} {identity}")) % HOLD_OUT_EVERY
}

/// The network's sizes, and the weights that it starts from.
fn beginning(plan: Plan<'_>, readers: &Readers) -> Result<(Sizes, Tensors)> {
    if let Some(start) = plan.start {
        return Ok((start.card.sizes, start.tensors.clone()));
    }
    let (embedding, reading) = (readers.embed(&["size"])?[0].len(), readers.read(&["size"], "size")?[0].summary.len());
    let (tuned, first) =
        (plan.tuned_layers > 0).then(|| readers.encoder.top_layers(plan.tuned_layers)).transpose()?.unzip();
    Ok((Sizes { embedding, reading, hidden: 64, heads: 4, tuned }, first.unwrap_or_default()))
}

pub fn train(
    records: &[(Record, Teaches)],
    plan: Plan<'_>,
    readers: &Readers,
    device: &Device,
    progress: &Reporter,
) -> Result<Trained> {
    let usable = records.iter().filter(|(_, teaches)| *teaches != Teaches::Wording).count();
    ensure!(
        usable >= MIN_RECORDS,
        "training needs at least {MIN_RECORDS} labelled claims, and there are {usable}. Add more"
    );
    let cues = |record: &Record| Cues::of(&record.claim, record.url.as_deref().filter(|_| record.evidence.is_empty()));
    let claims: Vec<(Cues, Option<bool>)> =
        records.iter().map(|(record, _)| (cues(record), record.label.truth())).collect();
    let (sizes, first) = beginning(plan, readers)?;
    let reader = FeatureReader { readers, tuned_layers: sizes.tuned.map_or(0, |top| top.count) };
    let draws = || claims.iter().map(|(cues, _)| draw(cues.identity, plan.seed)).zip(records);
    let least = draws().filter(|(_, (_, teaches))| *teaches != Teaches::Wording).map(|(draw, _)| draw).min();
    // A network that stays as it is has no need to read the claims that it learned from.
    let to_read: Vec<(Record, Teaches)> = draws()
        .map(|(draw, (record, teaches))| {
            (record.clone(), if plan.epochs > 0 || Some(draw) == least { *teaches } else { Teaches::Wording })
        })
        .collect();
    // Only an entailment model can tell a decoy from evidence.
    let with_decoys = plan.epochs > 0 && readers.entailment.is_some();
    let corpus = Corpus::read(&to_read, &Wording::unseen_leans(&claims), with_decoys, reader, progress)?;
    let (held_out, learning): (Vec<&Example>, Vec<&Example>) =
        corpus.examples.iter().partition(|example| Some(draw(example.identity, plan.seed)) == least);
    ensure!(!learning.is_empty() || plan.epochs == 0, "the files repeat too few different claims. Add more");
    let mut random = StdRng::seed_from_u64(plan.seed);
    let varied: Vec<Example> = held_out.iter().map(|example| corpus.vary(example, &mut random)).collect();

    let course = Course {
        corpus: &corpus,
        learning: &learning,
        held_out: &varied,
        sizes,
        first: &first,
        epochs: plan.epochs,
        seed: plan.seed,
        device,
    };
    let start = plan.start.map(|weights| (&weights.card, weights.tensors.get("mix.bias").map(Tensor::to_string)));
    let identity = fingerprint(&[
        env!("CARGO_PKG_VERSION"),
        &format!("{records:?} {:?} {sizes:?} {start:?} {} {}", readers.names, plan.epochs, plan.seed),
    ]);
    let checkpoint = |rate: f64| -> Option<PathBuf> {
        Some(plan.checkpoints?.join(format!("training-{identity}-{rate}.safetensors")))
    };
    let mut runs = Vec::new();
    for (index, &rate) in plan.learning_rates.iter().enumerate().filter(|_| plan.epochs > 0) {
        let report = |epoch: usize| {
            progress.steps("Training", index * plan.epochs + epoch, plan.learning_rates.len() * plan.epochs)
        };
        runs.push((rate, course.run(rate, checkpoint(rate).as_deref(), report)?));
    }
    plan.learning_rates.iter().filter_map(|&rate| checkpoint(rate)).for_each(|path| _ = std::fs::remove_file(path));

    let best =
        runs.iter().map(|(_, best)| best).filter(|best| best.loss.is_finite()).min_by(|a, b| a.loss.total_cmp(&b.loss));
    let kept = if plan.epochs == 0 { Some(&first) } else { best.map(|best| &best.tensors) };
    let mut tensors = kept.context("training diverged. Try a lower --learning-rate")?.clone();
    let wording = Wording::fit(claims.iter().filter_map(|(cues, truth)| Some((cues, (*truth)?, 0))), Pace::CLAIMS);
    tensors.insert(WORDING.into(), Tensor::from_vec(wording.0, BUCKETS, &Device::Cpu)?);
    let learned = learning.len().max(plan.start.map_or(0, |start| start.card.claims));
    let mut weights =
        Weights::new(readers.names.clone(), sizes, Calibration { temperature: 1.0, threshold: 0.0 }, learned, tensors);
    let held_out = finish::finish(&mut weights, records, &held_out, device)?;
    Ok(Trained {
        weights,
        runs: runs.into_iter().map(|(rate, best)| (rate, best.loss, best.epoch)).collect(),
        held_out,
    })
}
