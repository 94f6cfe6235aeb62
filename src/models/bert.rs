//! BERT (Devlin et al., 2019), RoBERTa and DistilBERT, with weights named as in Hugging Face's checkpoints.

use anyhow::Result;
use candle_core::Tensor;
use tokenizers::Encoding;

use super::checkpoint::{Checkpoint, Norm, Sizes};
use super::layers::{Layer, split, token_ids};
use crate::models::compute;

pub const FAMILY: [&str; 4] = ["bert", "roberta", "xlm-roberta", "distilbert"];

pub struct Bert {
    pub model: Checkpoint,
    norm: Norm,
    layers: Vec<Layer>,
    pub first_position: usize,
}

impl Bert {
    pub fn load(checkpoint: &Checkpoint, sizes: &Sizes) -> Result<Self> {
        let kind = sizes.model_type.trim_start_matches("xlm-");
        let model = Some(checkpoint.within(kind))
            .filter(|nested| nested.has("embeddings.word_embeddings.weight"))
            .unwrap_or_else(|| checkpoint.clone());
        // RoBERTa counts positions from after its padding token's number.
        let first_position = if kind == "roberta" { 2 } else { 0 };
        Ok(Self {
            norm: model.norm("embeddings.LayerNorm")?,
            layers: Layer::load_all(&model, sizes)?,
            model,
            first_position,
        })
    }

    /// `[length, hidden]` for each sequence, from the layer that has `top` more above it.
    pub fn forward(&self, batch: &[Encoding], top: usize) -> Result<Vec<Tensor>> {
        let embeddings = self.model.within("embeddings");
        let positions: Vec<u32> =
            batch.iter().flat_map(|encoding| (self.first_position as u32..).take(encoding.len())).collect();
        let mut places = embeddings.rows("position_embeddings", &positions)?;
        if embeddings.has("token_type_embeddings.weight") {
            places = places.broadcast_add(&embeddings.rows("token_type_embeddings", &[0])?)?;
        }
        let mut hidden = self.norm.of_sum(&embeddings.rows("word_embeddings", &token_ids(batch))?, &places)?;
        for layer in &self.layers[..self.layers.len().saturating_sub(top)] {
            hidden = layer.forward(&hidden, batch, |queries, keys| {
                let scale = (queries.dim(2)? as f32).sqrt().recip();
                Ok(compute::softmax(&queries.matmul(&keys.t()?)?, scale)?)
            })?;
        }
        split(&hidden, batch)
    }
}
