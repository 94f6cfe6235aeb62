//! DeBERTa's distance terms, added to attention scores in one pass.

use candle_core::{Result, Tensor};

use super::with_values;

/// `scores[h, i, j] + from_query[h, i, c] + from_key[h, j, c]`, where `c = columns[i - j + length - 1]`.
pub fn add_by_distance(scores: &Tensor, from_query: &Tensor, from_key: &Tensor, columns: &[u32]) -> Result<Tensor> {
    if !scores.device().is_cpu() {
        return with_candle(scores, from_query, from_key, columns);
    }
    let (_, length, width) = from_query.dims3()?;
    let backwards: Vec<usize> = columns.iter().rev().map(|&column| column as usize).collect();
    let mut sums = with_values(scores, <[f32]>::to_vec)?;
    let mut add = |from_query: &[f32], from_key: &[f32]| {
        for (row, sums) in sums.chunks_mut(length).enumerate() {
            let (head, i) = (row / length, row % length);
            let query = &from_query[row * width..][..width];
            let keys = from_key[head * length * width..].chunks_exact(width);
            for ((sum, key), &column) in sums.iter_mut().zip(keys).zip(&backwards[length - 1 - i..]) {
                *sum += query[column] + key[column];
            }
        }
    };
    with_values(from_query, |from_query| with_values(from_key, |from_key| add(from_query, from_key)))??;
    Tensor::from_vec(sums, scores.shape(), scores.device())
}

fn with_candle(scores: &Tensor, from_query: &Tensor, from_key: &Tensor, columns: &[u32]) -> Result<Tensor> {
    let length = scores.dim(1)?;
    let index = (0..length * length).map(|at| columns[at / length + length - 1 - at % length]).collect();
    let index = Tensor::from_vec(index, (1, length, length), scores.device())?.broadcast_as(scores.shape())?;
    (scores + from_query.gather(&index.contiguous()?, 2)?)? + from_key.gather(&index.t()?.contiguous()?, 2)?.t()?
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::compute::testing::{noise, relative_error};

    #[test]
    fn agrees_with_candle() {
        let (scores, from_query, from_key) = (noise((2, 4, 4), 1), noise((2, 4, 5), 2), noise((2, 4, 5), 3));
        let [actual, expected] = [add_by_distance, with_candle]
            .map(|add| add(&scores, &from_query, &from_key, &[0, 0, 1, 2, 3, 4, 4]).unwrap());
        assert!(relative_error(&actual, &expected) < 1e-6);
    }
}
