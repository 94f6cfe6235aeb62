//! What BERT and DeBERTa share: batches, and all of a layer but its attention weights.
//!
//! A batch is its sequences laid end to end, `[tokens, hidden]`, so no work goes into padding.

use anyhow::Result;
use candle_core::Tensor;
use rayon::prelude::*;
use tokenizers::Encoding;

use super::checkpoint::{Checkpoint, Norm, Sizes};
use crate::models::compute::{self, Linear};

/// Runs of sequences that are few enough for their activations to stay in the CPU's cache.
fn batches(encodings: &[Encoding]) -> Vec<&[Encoding]> {
    const TOKENS: usize = 192;
    let (mut batches, mut start, mut tokens) = (Vec::new(), 0, 0);
    for (index, encoding) in encodings.iter().enumerate() {
        tokens += encoding.len();
        if tokens >= TOKENS || index + 1 == encodings.len() {
            batches.push(&encodings[start..=index]);
            (start, tokens) = (index + 1, 0);
        }
    }
    batches
}

/// Runs `read` on each batch, several at once, and joins the results in order.
pub fn read_in_batches<T: Send>(
    encodings: &[Encoding],
    read: impl Fn(&[Encoding]) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let results: Vec<Vec<T>> = batches(encodings).into_par_iter().map(&read).collect::<Result<_>>()?;
    Ok(results.into_iter().flatten().collect())
}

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
    pub fn load_all(model: &Checkpoint, sizes: &Sizes) -> Result<Vec<Self>> {
        let load = |index: usize| {
            let [query, key, value, merge, merge_norm, widen, narrow, out_norm] = sizes.part_names(index);
            Ok(Self {
                heads: sizes.num_attention_heads,
                query: model.linear(&query)?,
                key: model.linear(&key)?,
                value: model.linear(&value)?,
                merge: model.linear(&merge)?,
                merge_norm: model.norm(&merge_norm)?,
                widen: model.linear(&widen)?,
                narrow: model.linear(&narrow)?,
                out_norm: model.norm(&out_norm)?,
            })
        };
        (0..sizes.num_hidden_layers).into_par_iter().map(load).collect()
    }

    /// `[tokens, hidden]` as `[heads, tokens, head_size]`.
    pub fn by_head(&self, tensor: &Tensor) -> Result<Tensor> {
        Ok(tensor.reshape((tensor.dim(0)?, self.heads, ()))?.transpose(0, 1)?.contiguous()?)
    }

    /// `weigh` turns one sequence's queries and keys into attention weights, `[heads, length, length]`.
    pub fn forward(
        &self,
        input: &Tensor,
        batch: &[Encoding],
        weigh: impl Fn(&Tensor, &Tensor) -> Result<Tensor>,
    ) -> Result<Tensor> {
        let (queries, keys, values) =
            (self.query.forward(input)?, self.key.forward(input)?, self.value.forward(input)?);
        let (mut start, mut mixed) = (0, Vec::new());
        for length in batch.iter().map(Encoding::len) {
            let part = |tensor: &Tensor| self.by_head(&tensor.narrow(0, start, length)?);
            let weights = weigh(&part(&queries)?, &part(&keys)?)?;
            mixed.push(weights.matmul(&part(&values)?)?.transpose(0, 1)?.reshape((length, ()))?);
            start += length;
        }
        let attended = self.merge_norm.of_sum(&self.merge.forward(&Tensor::cat(&mixed, 0)?)?, input)?;
        self.out_norm.of_sum(&self.narrow.forward(&compute::gelu(&self.widen.forward(&attended)?)?)?, &attended)
    }
}

/// Splits a batch's `[tokens, hidden]` into one tensor a sequence.
pub fn split(hidden: &Tensor, batch: &[Encoding]) -> Result<Vec<Tensor>> {
    let mut start = 0;
    let next = |encoding: &Encoding| {
        start += encoding.len();
        Ok(hidden.narrow(0, start - encoding.len(), encoding.len())?)
    };
    batch.iter().map(next).collect()
}

pub fn token_ids(batch: &[Encoding]) -> Vec<u32> {
    batch.iter().flat_map(Encoding::get_ids).copied().collect()
}
