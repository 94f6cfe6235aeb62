//! DeBERTa's distance terms, added to the scores of a padded batch.

use candle_core::{Device, Result, Tensor};

/// Which of the distance terms each pair of tokens takes. It depends on a sequence's length alone, so one serves every
/// layer.
pub struct DistanceIndex {
    /// `[2 * stacks, query * key]`: places among a stack's terms, for the queries' stacks and then for the keys'.
    /// Candle gathers only by a contiguous index.
    places: Tensor,
}

impl DistanceIndex {
    /// Query `i` and key `j` take `columns[i - j + length - 1]` of a token's `width` terms. `stacks` is the first
    /// dimension of the scores.
    pub fn new(columns: &[u32], width: usize, stacks: usize, device: &Device) -> Result<Self> {
        let length = columns.len().div_ceil(2);
        let mut of_queries = Vec::with_capacity(length * length);
        let mut of_keys = Vec::with_capacity(length * length);
        for query in 0..length {
            for key in 0..length {
                let column = columns[query + length - 1 - key];
                of_queries.push((query * width) as u32 + column);
                of_keys.push((key * width) as u32 + column);
            }
        }
        let pairs = length * length;
        let places = Tensor::from_vec([of_queries, of_keys].concat(), (2, 1, pairs), device)?;
        Ok(Self { places: places.broadcast_as((2, stacks, pairs))?.reshape((2 * stacks, pairs))? })
    }

    /// `scores[s, i, j] + terms[s, i, c] + terms[stacks + s, j, c]`, where `c` is the column of `i` and `j`.
    pub fn add(&self, scores: &Tensor, terms: &Tensor) -> Result<Tensor> {
        let (stacks, length, _) = scores.dims3()?;
        let taken = terms.flatten_from(1)?.gather(&self.places, 1)?.reshape((2, stacks, length, length))?;
        (scores + taken.get(0)?)? + taken.get(1)?
    }
}
