//! Trains the Analysis Agent. The entailment model stays frozen, and so does the encoder but for any top layers.

mod adam;
mod checkpoint;
mod corpus;
mod examples;
mod finish;
mod objective;
mod run;
mod start;
mod variation;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use candle_core::{Device, Tensor};
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde::Serialize;

use self::checkpoint::{Best, Checkpoints};
use self::corpus::{Assignment, Corpus};
use self::examples::Example;
use self::run::Course;
use crate::base::hashing::stable_hash;
use crate::base::language::Language;
use crate::base::progress::Reporter;
use crate::lab::eval::{Record, Scores};
use crate::methods::analysis::Weights;
use crate::methods::analysis::calibration::Calibration;
use crate::methods::analysis::graph::FeatureReader;
use crate::methods::analysis::weights::WORDING;
use crate::methods::analysis::wording::{BUCKETS, Cues, Wording};
use crate::models::Readers;

const MIN_RECORDS: usize = 16;
/// One claim in this many is held out, to choose the rate and the pass, and to fit the calibration.
const HOLD_OUT_EVERY: u64 = 7;

/// What a labelled claim is trusted to teach.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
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
    /// In place of the ruling threshold that would be fitted.
    pub threshold: Option<f32>,
    pub start: Option<&'a Weights>,
    /// A folder for unfinished runs.
    pub checkpoints: Option<&'a Path>,
}

impl Plan<'_> {
    /// One rate, from scratch, with nothing saved on the way.
    pub fn brief(epochs: usize, seed: u64) -> Self {
        Self { epochs, learning_rates: &[0.01], seed, tuned_layers: 0, threshold: None, start: None, checkpoints: None }
    }
}

pub struct Trained {
    pub weights: Weights,
    /// Each rate's least held-out loss, and the pass that had it.
    pub runs: Vec<(f64, f32, usize)>,
    pub held_out: Scores,
}

/// Which claims are held out.
/// They are the same whatever else is in the files, so going on from earlier weights leaks nothing.
struct HoldOut {
    seed: u64,
    /// The lowest lot that any claim drew, so that even a short file has a claim to hold out.
    lot: Option<u64>,
}

impl HoldOut {
    fn among(identities: impl Iterator<Item = u64>, seed: u64) -> Self {
        Self { seed, lot: identities.map(|identity| draw(identity, seed)).min() }
    }

    fn has(&self, identity: u64) -> bool {
        Some(draw(identity, self.seed)) == self.lot
    }
}

fn draw(identity: u64, seed: u64) -> u64 {
    stable_hash(&format!("{seed} {identity}")) % HOLD_OUT_EVERY
}

/// The words of a record's claim, and whether it is true. As in a check, its site counts only if it has no evidence.
fn worded(record: &Record) -> (Cues, Option<bool>) {
    let address = record.url.as_deref().filter(|_| record.evidence.is_empty());
    (Cues::of(&record.claim, address), record.label.truth())
}

/// The records that are to be read, and which of them are held out. `claims` has each record as `worded` gives it.
fn assign<'a>(
    records: &'a [(Record, Teaches)],
    claims: &[(Cues, Option<bool>)],
    plan: Plan<'_>,
) -> (Vec<Assignment<'a>>, HoldOut) {
    let leans = Wording::unseen_leans(claims);
    let identity = |index: usize| claims[index].0.identity;
    let mut readable: Vec<usize> = (0..records.len()).filter(|&index| records[index].1 != Teaches::Wording).collect();
    let hold_out = HoldOut::among(readable.iter().map(|&index| identity(index)), plan.seed);
    // A network that stays as it is has no need to read the claims that it learned from.
    if plan.epochs == 0 {
        readable.retain(|&index| hold_out.has(identity(index)));
    }
    let assignment = |index: usize| {
        let (record, teaches) = &records[index];
        Assignment { record, teaches: *teaches, lean: leans[index] }
    };
    (readable.into_iter().map(assignment).collect(), hold_out)
}

/// Each rate with its best pass.
fn try_rates(
    course: &Course<'_>,
    rates: &[f64],
    checkpoints: Option<&Checkpoints<'_>>,
    progress: &Reporter,
) -> Result<Vec<(f64, Best)>> {
    let mut runs = Vec::new();
    for (index, &rate) in rates.iter().enumerate() {
        let checkpoint = checkpoints.map(|checkpoints| checkpoints.path(rate));
        let report = |epoch| progress.steps("Training", index * course.epochs + epoch, rates.len() * course.epochs);
        runs.push((rate, course.run(rate, checkpoint.as_deref(), report)?));
    }
    if let Some(checkpoints) = checkpoints {
        checkpoints.remove(rates);
    }
    Ok(runs)
}

fn least_loss(runs: &[(f64, Best)]) -> Result<&Best> {
    let converged = runs.iter().map(|(_, best)| best).filter(|best| best.loss.is_finite());
    converged.min_by(|a, b| a.loss.total_cmp(&b.loss)).context("training diverged. Try a lower --learning-rate")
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
    let (sizes, mut tensors) = start::beginning(plan, readers)?;
    let reader = FeatureReader::new(readers, sizes);

    let claims: Vec<_> = records.iter().map(|(record, _)| worded(record)).collect();
    let (assignments, hold_out) = assign(records, &claims, plan);
    // Only an entailment model can tell a decoy from evidence.
    let with_decoys = plan.epochs > 0 && readers.entailment.is_some();
    let corpus = Corpus::read(&assignments, with_decoys, reader, progress)?;
    let (held_out, learning): (Vec<&Example>, Vec<&Example>) =
        corpus.examples.iter().partition(|example| hold_out.has(example.identity));

    let mut runs = Vec::new();
    if plan.epochs > 0 {
        ensure!(!learning.is_empty(), "the files repeat too few different claims. Add more");
        start::measure_adapter(&mut tensors, &learning, sizes)?;
        let mut random = StdRng::seed_from_u64(plan.seed);
        let varied: Vec<Example> = held_out.iter().map(|example| corpus.vary(example, &mut random)).collect();
        let course = Course {
            corpus: &corpus,
            learning: &learning,
            held_out: &varied,
            sizes,
            first: &tensors,
            epochs: plan.epochs,
            seed: plan.seed,
            device,
        };
        let checkpoints = Checkpoints::of(plan, records, &readers.names, sizes)?;
        runs = try_rates(&course, plan.learning_rates, checkpoints.as_ref(), progress)?;
        tensors = least_loss(&runs)?.tensors.clone();
    }

    let wording = Wording::of_claims(&claims);
    tensors.insert(WORDING.into(), Tensor::from_vec(wording.0, BUCKETS, &Device::Cpu)?);
    let learned = learning.len().max(plan.start.map_or(0, |start| start.card.claims));
    let uncalibrated = Calibration { temperature: 1.0, threshold: 0.0 };
    let mut weights = Weights::new(readers.names.clone(), sizes, uncalibrated, learned, tensors);
    weights.card.languages = finish::languages(records);
    if let Some(start) = plan.start.filter(|start| start.card.readers == readers.names) {
        weights.card.blend = start.card.blend;
        let is_new = |language: &&Language| !weights.card.languages.contains(language);
        let kept: Vec<Language> = start.card.languages.iter().filter(is_new).copied().collect();
        weights.card.languages.extend(kept);
    }
    let held_out = finish::calibrate(&mut weights, &held_out, plan.threshold, device)?;
    let runs = runs.into_iter().map(|(rate, best)| (rate, best.loss, best.epoch)).collect();
    Ok(Trained { weights, runs, held_out })
}
