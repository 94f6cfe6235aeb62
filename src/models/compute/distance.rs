//! DeBERTa's distance terms, added to attention scores in one pass.

use candle_core::{Device, Result, Tensor};

use super::with_values;

/// Which column of the distance terms each pair of tokens takes. It depends on a sequence's length alone, so one
/// serves every layer.
///
/// It is made from `columns`, where query `i` and key `j` take `columns[i - j + length - 1]`.
pub struct DistanceIndex(Form);

enum Form {
    /// The columns in reverse, so that a query's keys read them in order.
    Reversed(Vec<usize>),
    /// `[stacks, query, key]` and `[stacks, key, query]`. Candle gathers only by a contiguous index.
    Tensors { by_query: Tensor, by_key: Tensor },
}

impl DistanceIndex {
    /// For our own loop, on the CPU.
    pub fn for_loop(columns: &[u32]) -> Self {
        Self(Form::Reversed(columns.iter().rev().map(|&column| column as usize).collect()))
    }

    /// For candle's `gather`, on any device. `stacks` is the first dimension of the scores.
    pub fn for_gather(columns: &[u32], stacks: usize, device: &Device) -> Result<Self> {
        let length = columns.len().div_ceil(2);
        let mut index = Vec::with_capacity(length * length);
        for query in 0..length {
            index.extend(columns[query..query + length].iter().rev().copied());
        }
        let index = Tensor::from_vec(index, (length, length), device)?.broadcast_left(stacks)?;
        Ok(Self(Form::Tensors { by_query: index.contiguous()?, by_key: index.t()?.contiguous()? }))
    }

    /// `scores[s, i, j] + from_query[s, i, c] + from_key[s, j, c]`, where `c` is the column of `i` and `j`.
    pub fn add(&self, scores: &Tensor, from_query: &Tensor, from_key: &Tensor) -> Result<Tensor> {
        match &self.0 {
            Form::Reversed(reversed) => add_in_loop(scores, from_query, from_key, reversed),
            Form::Tensors { by_query, by_key } => {
                let query_terms = from_query.gather(by_query, 2)?;
                let key_terms = from_key.gather(by_key, 2)?.t()?;
                (scores + query_terms)? + key_terms
            }
        }
    }
}

fn add_in_loop(scores: &Tensor, from_query: &Tensor, from_key: &Tensor, reversed: &[usize]) -> Result<Tensor> {
    let (_, length, width) = from_query.dims3()?;
    let mut sums = with_values(scores, <[f32]>::to_vec)?;
    let mut add = |from_query: &[f32], from_key: &[f32]| {
        for (row, sums) in sums.chunks_mut(length).enumerate() {
            let head = row / length;
            let token = row % length;
            let query = &from_query[row * width..][..width];
            let keys = from_key[head * length * width..].chunks_exact(width);
            for ((sum, key), &column) in sums.iter_mut().zip(keys).zip(&reversed[length - 1 - token..]) {
                *sum += query[column] + key[column];
            }
        }
    };
    with_values(from_query, |from_query| with_values(from_key, |from_key| add(from_query, from_key)))??;
    Tensor::from_vec(sums, scores.shape(), scores.device())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::compute::testing::{noise, relative_error};

    #[test]
    fn the_loop_agrees_with_candle_in_each_layer_that_shares_an_index() {
        let columns = [0, 0, 1, 2, 3, 4, 4];
        let ours = DistanceIndex::for_loop(&columns);
        let candles = DistanceIndex::for_gather(&columns, 2, &Device::Cpu).unwrap();
        for seed in [10, 20] {
            let scores = noise((2, 4, 4), seed);
            let from_query = noise((2, 4, 5), seed + 1);
            let from_key = noise((2, 4, 5), seed + 2);
            let actual = ours.add(&scores, &from_query, &from_key).unwrap();
            let expected = candles.add(&scores, &from_query, &from_key).unwrap();
            assert!(relative_error(&actual, &expected) < 1e-6);
        }
    }
}
