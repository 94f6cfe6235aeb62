//! DeBERTa's distance terms, added to the scores of a padded batch.

use candle_core::{Device, Result, Tensor};

/// Which column of the distance terms each pair of tokens takes. It depends on a sequence's length alone, so one
/// serves every layer.
pub struct DistanceIndex {
    /// `[stacks, query, key]`. Candle gathers only by a contiguous index.
    by_query: Tensor,
    /// `[stacks, key, query]`
    by_key: Tensor,
}

impl DistanceIndex {
    /// Query `i` and key `j` take `columns[i - j + length - 1]`. `stacks` is the first dimension of the scores.
    pub fn new(columns: &[u32], stacks: usize, device: &Device) -> Result<Self> {
        let length = columns.len().div_ceil(2);
        let mut index = Vec::with_capacity(length * length);
        for query in 0..length {
            index.extend(columns[query..query + length].iter().rev().copied());
        }
        let index = Tensor::from_vec(index, (length, length), device)?.broadcast_left(stacks)?;
        Ok(Self { by_query: index.contiguous()?, by_key: index.t()?.contiguous()? })
    }

    /// `scores[s, i, j] + from_query[s, i, c] + from_key[s, j, c]`, where `c` is the column of `i` and `j`.
    pub fn add(&self, scores: &Tensor, from_query: &Tensor, from_key: &Tensor) -> Result<Tensor> {
        let query_terms = from_query.gather(&self.by_query, 2)?;
        let key_terms = from_key.gather(&self.by_key, 2)?.t()?;
        (scores + query_terms)? + key_terms
    }
}
