//! What a network starts from: nothing, earlier weights, or earlier weights moved to other readers.

use anyhow::{Context, Result, ensure};
use candle_core::Tensor;

use super::Plan;
use super::checkpoint::Tensors;
use super::examples::Example;
use crate::methods::analysis::Weights;
use crate::methods::analysis::adapter::Adapter;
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
    let sample = readers.read(&["size"], "size")?.remove(0);
    let (reading, adapted) = (sample.summary.len(), sample.inner.len());
    let reads_together = readers.entailment.is_some();
    let embedding = readers.embed(&["size"])?[0].len();
    if let Some(start) = plan.start {
        let keeps_encoder = start.card.readers.encoder == readers.names.encoder;
        ensure!(
            keeps_encoder || start.card.sizes.tuned.is_none(),
            "those weights have tuned their encoder. Leave out --encoder"
        );
        let sizes = Sizes { embedding, reading, reads_together, adapted, ..start.card.sizes };
        return Ok((sizes, moved(start, sizes, keeps_encoder)?));
    }

    let sizes = Sizes { embedding, reading, hidden: HIDDEN, heads: HEADS, tuned: None, reads_together, adapted };
    if plan.tuned_layers == 0 {
        return Ok((sizes, Tensors::new()));
    }
    let (top, first) = readers.encoder.top_layers(plan.tuned_layers)?;
    Ok((Sizes { tuned: Some(top), ..sizes }, first))
}

/// An adapter that has learned nothing yet takes its measure of `examples`.
pub fn measure_adapter(tensors: &mut Tensors, examples: &[&Example], sizes: Sizes) -> Result<()> {
    let is_new = Adapter::TENSORS.iter().all(|name| !tensors.contains_key(*name));
    let inputs: Vec<&[f32]> =
        examples.iter().filter_map(|example| Some(&*example.graph.together.as_ref()?.inner)).collect();
    if is_new && sizes.adapted > 0 && !inputs.is_empty() {
        tensors.extend(Adapter::measure(&inputs, sizes.adapted)?);
    }
    Ok(())
}

/// Odds and likeness mean the same from any model, so what was learned from them carries over. A model's summary or
/// embedding is its own, and the weights on that start again from zero.
fn moved(start: &Weights, sizes: Sizes, keeps_encoder: bool) -> Result<Tensors> {
    let mut tensors = start.tensors.clone();
    tensors.retain(|name, _| name != PASSAGE_WORDING && !Adapter::TENSORS.contains(&name.as_str()));
    let on_embedding = if keeps_encoder { sizes.embedding } else { 0 };
    let columns = [
        ("content.weight", on_embedding, sizes.embedding + sizes.reading),
        ("sentence.weight", on_embedding, sizes.embedding),
        ("wording.weight", start.card.sizes.direct_measures().min(sizes.direct_measures()), sizes.direct_measures()),
    ];
    for (name, kept, wanted) in columns {
        let weights: &mut Tensor = tensors.get_mut(name).with_context(|| format!("the weights lack {name}"))?;
        *weights = match kept {
            0 => Tensor::zeros((weights.dim(0)?, wanted), weights.dtype(), weights.device())?,
            _ => weights.narrow(1, 0, kept)?.pad_with_zeros(1, 0, wanted - kept)?.contiguous()?,
        };
    }
    Ok(tensors)
}
