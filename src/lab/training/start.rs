//! What a network starts from: nothing, earlier weights, or earlier weights moved to another entailment model.

use anyhow::{Context, Result};
use candle_core::Tensor;

use super::Plan;
use super::checkpoint::Tensors;
use crate::methods::analysis::Weights;
use crate::methods::analysis::network::Sizes;
use crate::methods::analysis::weights::PASSAGE_WORDING;
use crate::models::Readers;

/// The width of a new network, and its heads of attention.
const HIDDEN: usize = 64;
const HEADS: usize = 4;

/// The network's sizes, and the weights that it starts from.
pub fn beginning(plan: Plan<'_>, readers: &Readers) -> Result<(Sizes, Tensors)> {
    if let Some(start) = plan.start.filter(|start| start.card.readers == readers.names) {
        return Ok((start.card.sizes, start.tensors.clone()));
    }
    let reading = readers.read(&["size"], "size")?[0].summary.len();
    let reads_together = readers.entailment.is_some();
    if let Some(start) = plan.start {
        let sizes = Sizes { reading, reads_together, ..start.card.sizes };
        return Ok((sizes, moved(start, sizes)?));
    }

    let embedding = readers.embed(&["size"])?[0].len();
    let sizes = Sizes { embedding, reading, hidden: HIDDEN, heads: HEADS, tuned: None, reads_together };
    if plan.tuned_layers == 0 {
        return Ok((sizes, Tensors::new()));
    }
    let (top, first) = readers.encoder.top_layers(plan.tuned_layers)?;
    Ok((Sizes { tuned: Some(top), ..sizes }, first))
}

/// Odds mean the same from any entailment model, so what was learned from them carries over. A model's summary is
/// its own, and the weights on that start again from zero.
fn moved(start: &Weights, sizes: Sizes) -> Result<Tensors> {
    let mut tensors = start.tensors.clone();
    tensors.remove(PASSAGE_WORDING);
    let columns = [
        ("content.weight", sizes.embedding, sizes.embedding + sizes.reading),
        ("wording.weight", 1, sizes.direct_measures()),
    ];
    for (name, kept, wanted) in columns {
        let weights: &mut Tensor = tensors.get_mut(name).with_context(|| format!("the weights lack {name}"))?;
        *weights = weights.narrow(1, 0, kept)?.pad_with_zeros(1, 0, wanted - kept)?.contiguous()?;
    }
    Ok(tensors)
}
