//! BERT (Devlin et al., 2019), with weights named as in Hugging Face's checkpoints.

use anyhow::Result;
use candle_core::Tensor;
use tokenizers::Encoding;

use super::layers::{Checkpoint, Layer, Norm, Sizes, split, token_ids};
use crate::compute;

pub struct Bert {
    embeddings: Checkpoint,
    norm: Norm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(checkpoint: &Checkpoint, sizes: &Sizes) -> Result<Self> {
        let nested = checkpoint.has("bert.embeddings.word_embeddings.weight");
        let model = if nested { checkpoint.within("bert") } else { checkpoint.clone() };
        let embeddings = model.within("embeddings");
        Ok(Self { norm: embeddings.norm("LayerNorm")?, embeddings, layers: Layer::load_all(&model, sizes, "")? })
    }

    /// The last layer's `[length, hidden]` for each sequence.
    pub fn forward(&self, batch: &[Encoding]) -> Result<Vec<Tensor>> {
        let positions: Vec<u32> = batch.iter().flat_map(|encoding| 0..encoding.len() as u32).collect();
        let types: Vec<u32> = batch.iter().flat_map(Encoding::get_type_ids).copied().collect();
        let places = (self.embeddings.rows("position_embeddings", &positions)?
            + self.embeddings.rows("token_type_embeddings", &types)?)?;
        let mut hidden = self.norm.of_sum(&self.embeddings.rows("word_embeddings", &token_ids(batch))?, &places)?;
        for layer in &self.layers {
            hidden = layer.forward(&hidden, batch, |queries, keys| {
                let scale = (queries.dim(2)? as f32).sqrt().recip();
                Ok(compute::softmax(&queries.matmul(&keys.t()?)?, scale)?)
            })?;
        }
        split(&hidden, batch)
    }
}
