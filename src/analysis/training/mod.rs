//! Trains the Analysis Agent's network. The encoder and the entailment model stay frozen.

mod examples;

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use candle_core::{D, Device, Tensor, Var};
use candle_nn::ops::log_softmax;
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use self::examples::{Corpus, Example};
use super::batch::Batch;
use super::calibration::{Calibration, LABELS};
use super::graph::Graph;
use super::network::{CLASSES, Network, Noise, Output, Sizes};
use super::{Weights, logits};
use crate::eval::{Record, Scores};
use crate::models::Readers;
use crate::progress::Reporter;

pub(super) use self::examples::passages;

const MIN_RECORDS: usize = 16;
const BATCH: usize = 32;
/// Left to itself, attention spreads evenly over a graph and shows nothing.
const FOCUS_WEIGHT: f64 = 0.1;
/// One record in this many is held out, to choose the checkpoint and fit the calibration.
const HOLD_OUT_EVERY: usize = 7;

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub epochs: usize,
    pub learning_rate: f64,
    pub seed: u64,
}

pub struct Trained {
    pub weights: Weights,
    pub best_epoch: usize,
    pub held_out: Scores,
}

pub fn train(
    records: &[Record],
    plan: Plan,
    readers: &Readers,
    device: &Device,
    progress: &Reporter,
) -> Result<Trained> {
    let with_evidence = records.iter().filter(|record| !record.evidence.is_empty()).count();
    ensure!(
        with_evidence >= MIN_RECORDS,
        "training needs at least {MIN_RECORDS} labelled claims with evidence, and these files hold {with_evidence}. Add more"
    );
    let corpus = Corpus::read(records, readers, progress)?;
    let mut random = StdRng::seed_from_u64(plan.seed);
    let (mut learning, bare): (Vec<&Example>, Vec<&Example>) =
        corpus.examples.iter().partition(|example| example.graph.has_evidence());
    learning.shuffle(&mut random);
    let held_out = learning.split_off(learning.len() - learning.len() / HOLD_OUT_EVERY);
    learning.extend(bare);
    let varied: Vec<Example> = held_out.iter().map(|example| corpus.vary(example, &mut random)).collect();

    let features = &held_out[0].graph.0[1].features;
    let sizes = Sizes { embedding: features.embedding.len(), reading: features.reading.len(), hidden: 64, heads: 4 };
    let (network, variables) = new_network(sizes, &mut random, device)?;
    let objective = Objective { network: &network, class_weights: class_weights(&learning), device };
    let mut optimiser = AdamW::new(
        variables.values().cloned().collect(),
        ParamsAdamW { weight_decay: 0.05, ..ParamsAdamW::default() },
    )?;
    let mut best: Option<(f32, usize, HashMap<String, Tensor>)> = None;
    for epoch in 1..=plan.epochs {
        progress.steps("Training", epoch - 1, plan.epochs);
        optimiser.set_learning_rate(plan.learning_rate * (1.0 - (epoch - 1) as f64 / plan.epochs as f64));
        learning.shuffle(&mut random);
        for examples in learning.chunks(BATCH) {
            let examples: Vec<Example> = examples.iter().map(|example| corpus.vary(example, &mut random)).collect();
            optimiser.backward_step(&objective.loss(&examples, Noise(Some(&mut random)))?)?;
        }
        let loss = varied
            .chunks(BATCH)
            .map(|examples| Ok(objective.loss(examples, Noise(None))?.to_scalar::<f32>()?))
            .sum::<Result<f32>>()?;
        if loss.is_finite() && best.as_ref().is_none_or(|(least, ..)| loss < *least) {
            let copies = variables.iter().map(|(name, variable)| {
                Ok((name.clone(), variable.as_detached_tensor().copy()?.to_device(&Device::Cpu)?))
            });
            best = Some((loss, epoch, copies.collect::<Result<_>>()?));
        }
    }

    let (_, best_epoch, tensors) = best.context("training diverged. Try a lower --learning-rate")?;
    let mut weights = Weights::new(
        readers.names.clone(),
        sizes,
        Calibration { temperature: 1.0, threshold: 0.0 },
        learning.len(),
        tensors,
    );
    let graphs: Vec<&Graph> = held_out.iter().map(|example| &example.graph).collect();
    let scored: Vec<_> = logits(&weights.network(device)?, &graphs, device)?
        .into_iter()
        .zip(held_out.iter().map(|example| example.label))
        .collect();
    let calibration = Calibration::fit(&scored);
    weights.card.calibration = calibration;
    let rulings: Vec<_> = scored.iter().map(|(logits, label)| (calibration.rule(*logits, true), *label)).collect();
    Ok(Trained { weights, best_epoch, held_out: Scores::of(&rulings) })
}

pub(super) fn new_network(
    sizes: Sizes,
    random: &mut StdRng,
    device: &Device,
) -> Result<(Network, HashMap<String, Var>)> {
    let mut variables = HashMap::new();
    let mut source = |name: &str, shape: &[usize], bound: f32| {
        let values = (0..shape.iter().product()).map(|_: usize| random.random_range(-1.0..1.0) * bound).collect();
        let variable = Var::from_vec::<_, f32>(values, shape, device)?;
        variables.insert(name.to_owned(), variable.clone());
        Ok(variable.into_inner())
    };
    Ok((Network::new(sizes, &mut source)?, variables))
}

/// Rare classes count for more, but only by a square root, which keeps the odds close to true rates.
fn class_weights(examples: &[&Example]) -> [f32; CLASSES] {
    let share =
        |label| examples.iter().filter(|example| example.label == label).count().max(1) as f32 / examples.len() as f32;
    LABELS.map(|label| (share(label) * CLASSES as f32).powf(-0.5).min(2.0))
}

struct Objective<'a> {
    network: &'a Network,
    class_weights: [f32; CLASSES],
    device: &'a Device,
}

impl Objective<'_> {
    /// Cross-entropy over the four classes where there is evidence, and over true and false alone, for the lean;
    /// and between attention and where it belongs.
    fn loss(&self, examples: &[Example], noise: Noise<'_>) -> Result<Tensor> {
        let graphs: Vec<&Graph> = examples.iter().map(|example| &example.graph).collect();
        let Output { logits, node_attention, .. } =
            self.network.forward(&Batch::new(&graphs, self.network.sizes, self.device)?, noise)?;
        let target = |example: &Example, class: usize| {
            if LABELS[class] == example.label { self.class_weights[class] } else { 0.0 }
        };
        let classes = examples.iter().flat_map(|example| {
            (0..CLASSES).map(move |class| target(example, class) * f32::from(example.graph.has_evidence()))
        });
        // A claim that is neither true nor false should lean neither way.
        let leans = examples.iter().flat_map(|example| {
            [0, 1].map(|class| if example.label.truth().is_some() { target(example, class) } else { 0.15 })
        });
        let entropy = |logits: &Tensor, targets: Tensor| {
            (log_softmax(logits, D::Minus1)? * targets.reshape(logits.shape())?)?.sum_all()?.neg()
        };
        let total = entropy(&logits, Tensor::from_iter(classes, self.device)?)?
            + entropy(&logits.narrow(1, 0, 2)?, Tensor::from_iter(leans, self.device)?)?;
        let nodes = node_attention.dim(1)?;
        let focus =
            examples.iter().flat_map(|example| (0..nodes).map(|node| example.focus.get(node).copied().unwrap_or(0.0)));
        let looked =
            ((node_attention + 1e-6)?.log()?.flatten_all()? * Tensor::from_iter(focus, self.device)?)?.sum_all()?;
        Ok(((total? - (looked * FOCUS_WEIGHT)?)? / examples.len() as f64)?)
    }
}
