//! What training minimises.

use anyhow::Result;
use candle_core::{D, Device, Tensor};
use candle_nn::ops::log_softmax;

use super::examples::Example;
use crate::methods::analysis::batch::Batch;
use crate::methods::analysis::calibration::LABELS;
use crate::methods::analysis::graph::Graph;
use crate::methods::analysis::network::{CLASSES, Dropout, Network, Output};

/// Left to itself, attention spreads evenly over a graph and shows nothing.
const FOCUS_WEIGHT: f64 = 0.1;
/// How hard a claim that is neither true nor false is pulled toward leaning neither way.
const EVEN_WEIGHT: f32 = 0.15;

pub struct Objective {
    class_weights: [f32; CLASSES],
    /// For true and false. They count equally, so that a lean of one half parts them whichever is commoner.
    lean_weights: [f32; 2],
}

impl Objective {
    pub fn new(examples: &[&Example]) -> Self {
        let counts = LABELS.map(|label| examples.iter().filter(|example| example.label == label).count().max(1) as f32);
        let total: f32 = counts.iter().sum();
        // Rare classes count for more, but only by a square root, which keeps the odds close to true rates.
        let class_weights = counts.map(|count| (count / total * CLASSES as f32).powf(-0.5).min(2.0));
        Self {
            class_weights,
            lean_weights: [0, 1].map(|class| (2.0 * counts[class] / (counts[0] + counts[1])).powf(-0.5).min(2.0)),
        }
    }

    /// Cross-entropy over the four classes where there is evidence to rule on, and over true and false alone, for
    /// the lean; and between attention and where it belongs.
    pub fn loss(&self, network: &Network, examples: &[Example], noise: Dropout<'_>, device: &Device) -> Result<Tensor> {
        let graphs: Vec<&Graph> = examples.iter().map(|example| &example.graph).collect();
        let Output { logits, node_attention, .. } =
            network.forward(&Batch::new(&graphs, network.sizes, device)?, noise)?;
        let classes = examples.iter().flat_map(|example| {
            (0..CLASSES).map(|class| {
                self.class_weights[class] * f32::from(LABELS[class] == example.label && example.teaches_ruling())
            })
        });
        let leans = examples.iter().flat_map(|example| {
            [0, 1].map(|class| {
                example
                    .label
                    .truth()
                    .map_or(EVEN_WEIGHT, |_| self.lean_weights[class] * f32::from(LABELS[class] == example.label))
            })
        });
        let entropy = |logits: &Tensor, targets: Tensor| {
            (log_softmax(logits, D::Minus1)? * targets.reshape(logits.shape())?)?.sum_all()?.neg()
        };
        let total = entropy(&logits, Tensor::from_iter(classes, device)?)?
            + entropy(&logits.narrow(1, 0, 2)?, Tensor::from_iter(leans, device)?)?;
        let nodes = node_attention.dim(1)?;
        let focus =
            examples.iter().flat_map(|example| (0..nodes).map(|node| example.focus.get(node).copied().unwrap_or(0.0)));
        let looked = ((node_attention + 1e-6)?.log()?.flatten_all()? * Tensor::from_iter(focus, device)?)?.sum_all()?;
        Ok(((total? - (looked * FOCUS_WEIGHT)?)? / examples.len() as f64)?)
    }
}
