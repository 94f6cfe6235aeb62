//! What BERT and DeBERTa share: all of a layer but the way that it scores attention.

use anyhow::Result;
use candle_core::Tensor;
use rayon::prelude::*;

use super::batch::{Batch, Scoring};
use super::checkpoint::{Checkpoint, Norm, Sizes};
use super::compute::{self, Linear, Projections};

pub struct Layer {
    heads: usize,
    pub query: Linear,
    pub key: Linear,
    value: Linear,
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
            query: weights.linear(&query)?,
            key: weights.linear(&key)?,
            value: weights.linear(&value)?,
            merge: weights.linear(&merge)?,
            merge_norm: weights.norm(&merge_norm)?,
            widen: weights.linear(&widen)?,
            narrow: weights.linear(&narrow)?,
            out_norm: weights.norm(&out_norm)?,
        })
    }

    /// The input and the result are `[tokens, hidden]`.
    pub fn forward(&self, input: &Tensor, batch: &Batch<'_>, scoring: &impl Scoring) -> Result<Tensor> {
        let projections = Projections {
            queries: self.query.forward(input)?,
            keys: self.key.forward(input)?,
            values: self.value.forward(input)?,
        };
        let mixed = batch.attend(&projections, self.heads, scoring)?;
        let attended = self.merge_norm.of_sum(&self.merge.forward(&mixed)?, input)?;

        let widened = compute::gelu(&self.widen.forward(&attended)?)?;
        self.out_norm.of_sum(&self.narrow.forward(&widened)?, &attended)
    }
}
