//! What BERT and DeBERTa share: all of a layer but the way that it scores attention.

use anyhow::Result;
use candle_core::Tensor;
use rayon::prelude::*;

use super::batch::{Batch, Scoring};
use super::checkpoint::{Checkpoint, Norm, Sizes};
use super::compute::{self, Linear};

pub struct Layer {
    heads: usize,
    /// It gives each token's query, key and value, side by side.
    pub project: Linear,
    merge: Linear,
    merge_norm: Norm,
    widen: Linear,
    narrow: Linear,
    out_norm: Norm,
}

impl Layer {
    pub fn load_all(weights: &Checkpoint, sizes: &Sizes) -> Result<Vec<Self>> {
        (0..sizes.num_hidden_layers).into_par_iter().map(|index| Self::load(weights, sizes, index)).collect()
    }

    fn load(weights: &Checkpoint, sizes: &Sizes, index: usize) -> Result<Self> {
        let [query, key, value, merge, merge_norm, widen, narrow, out_norm] = sizes.part_names(index);
        Ok(Self {
            heads: sizes.num_attention_heads,
            project: weights.joined_linears(&[query, key, value])?,
            merge: weights.linear(&merge)?,
            merge_norm: weights.norm(&merge_norm)?,
            widen: weights.linear(&widen)?,
            narrow: weights.linear(&narrow)?,
            out_norm: weights.norm(&out_norm)?,
        })
    }

    /// The input and the result are `[tokens, hidden]`.
    pub fn forward(&self, input: &Tensor, batch: &Batch<'_>, scoring: &impl Scoring) -> Result<Tensor> {
        let mixed = batch.attend(&self.project.forward(input)?, self.heads, scoring)?;
        let attended = self.merge_norm.of_sum(&self.merge.forward(&mixed)?, input)?;

        let widened = compute::gelu(&self.widen.forward(&attended)?)?;
        self.out_norm.of_sum(&self.narrow.forward(&widened)?, &attended)
    }
}
