//! What training minimises.

use std::array::from_fn;

use anyhow::Result;
use candle_core::{D, Device, Tensor};
use candle_nn::ops::log_softmax;

use super::examples::Example;
use crate::methods::analysis::batch::Batch;
use crate::methods::analysis::calibration::LABELS;
use crate::methods::analysis::graph::Graph;
use crate::methods::analysis::network::{CLASSES, Dropout, Network, Output};

/// Left to itself, attention spreads evenly over a graph and shows nothing.
const FOCUS_WEIGHT: f64 = 0.3;
/// How hard a claim that is neither true nor false is pulled toward leaning neither way.
const EVEN_WEIGHT: f32 = 0.15;
const MAX_CLASS_WEIGHT: f32 = 2.0;
/// Keeps the logarithm of no attention finite.
const LEAST_ATTENTION: f64 = 1e-6;
/// True and false, which are the first of the classes.
const LEANS: usize = 2;

pub struct Objective {
    /// For true and false. They count equally, so that a lean of one half parts them whichever is commoner.
    lean_weights: [f32; LEANS],
}

/// The rarer lean counts for more, but only by a square root, which keeps the odds close to true rates.
/// `frequency` is 1 for a class that has an even share.
fn class_weight(frequency: f32) -> f32 {
    frequency.powf(-0.5).min(MAX_CLASS_WEIGHT)
}

/// `targets` has a weight for each of `log_odds`, row after row.
fn cross_entropy(log_odds: &Tensor, targets: Vec<f32>) -> Result<Tensor> {
    let targets = Tensor::from_vec(targets, log_odds.shape(), log_odds.device())?;
    Ok((log_odds * targets)?.sum_all()?.neg()?)
}

impl Objective {
    pub fn new(examples: &[&Example]) -> Self {
        let count = |label| examples.iter().filter(|example| example.label == label).count();
        let counts = LABELS.map(|label| count(label).max(1) as f32);
        let settled = counts[0] + counts[1];
        Self { lean_weights: from_fn(|class| class_weight(LEANS as f32 * counts[class] / settled)) }
    }

    /// No class is weighted, so that the odds of a ruling are its true rate.
    fn class_targets(example: &Example) -> [f32; CLASSES] {
        if !example.teaches_ruling() {
            return [0.0; CLASSES];
        }
        from_fn(|class| f32::from(LABELS[class] == example.label))
    }

    fn lean_targets(&self, example: &Example) -> [f32; LEANS] {
        if example.label.truth().is_none() {
            return [EVEN_WEIGHT; LEANS];
        }
        from_fn(|class| self.lean_weights[class] * f32::from(LABELS[class] == example.label))
    }

    /// Cross-entropy over the four classes where there is evidence to rule on, and over true and false alone, for
    /// the lean; and between attention and where it belongs.
    pub fn loss(
        &self,
        network: &Network,
        examples: &[Example],
        dropout: Dropout<'_>,
        device: &Device,
    ) -> Result<Tensor> {
        let graphs: Vec<&Graph> = examples.iter().map(|example| &example.graph).collect();
        let batch = Batch::new(&graphs, network.sizes, device)?;
        let Output { logits, node_attention, .. } = network.forward(&batch, dropout)?;

        let nodes = node_attention.dim(1)?;
        let mut classes = Vec::new();
        let mut leans = Vec::new();
        let mut focus = Vec::new();
        for example in examples {
            classes.extend(Self::class_targets(example));
            leans.extend(self.lean_targets(example));
            focus.extend((0..nodes).map(|node| example.focus.get(node).copied().unwrap_or(0.0)));
        }

        let of_classes = cross_entropy(&log_softmax(&logits, D::Minus1)?, classes)?;
        let of_leans = cross_entropy(&log_softmax(&logits.narrow(1, 0, LEANS)?, D::Minus1)?, leans)?;
        let of_focus = cross_entropy(&(node_attention + LEAST_ATTENTION)?.log()?, focus)?;
        let total = (of_classes + of_leans + (of_focus * FOCUS_WEIGHT)?)?;
        Ok((total / examples.len() as f64)?)
    }
}
