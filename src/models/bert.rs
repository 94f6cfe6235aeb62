//! BERT (Devlin et al., 2019), RoBERTa and DistilBERT, with weights named as in Hugging Face's checkpoints.

use anyhow::Result;
use candle_core::Tensor;

use super::batch::{Batch, Scoring};
use super::checkpoint::{Checkpoint, Norm, Sizes};
use super::layers::Layer;

pub const FAMILY: [&str; 4] = ["bert", "roberta", "xlm-roberta", "distilbert"];

pub struct Bert {
    pub weights: Checkpoint,
    norm: Norm,
    layers: Vec<Layer>,
    pub first_position: usize,
}

impl Bert {
    pub fn load(checkpoint: &Checkpoint, sizes: &Sizes) -> Result<Self> {
        let kind = sizes.model_type.trim_start_matches("xlm-");
        // A model that was saved with a head has its kind before every name.
        let nested = checkpoint.within(kind);
        let weights = if nested.has("embeddings.word_embeddings.weight") { nested } else { checkpoint.clone() };
        // RoBERTa counts positions from after its padding token's number.
        let first_position = if kind == "roberta" { 2 } else { 0 };
        Ok(Self {
            norm: weights.norm("embeddings.LayerNorm")?,
            layers: Layer::load_all(&weights, sizes)?,
            weights,
            first_position,
        })
    }

    /// `[tokens, hidden]`, from the layer that has `top` more above it.
    pub fn forward(&self, batch: &Batch<'_>, top: usize) -> Result<Tensor> {
        let mut hidden = self.embed(batch)?;
        for layer in &self.layers[..self.layers.len().saturating_sub(top)] {
            hidden = layer.forward(&hidden, batch, &DotProduct)?;
        }
        Ok(hidden)
    }

    fn embed(&self, batch: &Batch<'_>) -> Result<Tensor> {
        let tables = self.weights.within("embeddings");
        let mut positions = Vec::new();
        for rows in &batch.sequences {
            positions.extend((self.first_position as u32..).take(rows.len()));
        }

        let mut places = tables.rows("position_embeddings", &positions)?;
        if tables.has("token_type_embeddings.weight") {
            places = places.add(&tables.rows("token_type_embeddings", &batch.type_ids())?)?;
        }

        let words = tables.rows("word_embeddings", &batch.token_ids())?;
        self.norm.of_sum(&words, &places)
    }
}

struct DotProduct;

impl Scoring for DotProduct {
    fn scale(&self, head_size: usize) -> f32 {
        (head_size as f32).sqrt().recip()
    }
}
