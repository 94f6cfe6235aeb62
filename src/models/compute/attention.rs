//! An encoder's attention on the CPU. It takes a head at a time, so that the scores never leave the cache.
#![allow(clippy::needless_range_loop)]

use std::ops::Range;

use candle_core::{Device, Result, Tensor};
use rayon::prelude::*;

use super::elementwise::softmax_row;
use super::{add_scaled, vectorised, with_values};

/// Tokens that are multiplied together.
const TEAM: usize = 4;
/// Columns that are summed at once. A matrix's rows must have room for whole strips.
pub const STRIP: usize = 32;
/// The input of attention has, for each token, its query, its key and its value.
pub const PROJECTIONS: usize = 3;

/// DeBERTa's terms for the distance between two tokens.
#[derive(Clone, Copy)]
pub struct DistanceTerms<'a> {
    /// What a token's query is multiplied by: `[heads, head_size, buckets]`, with a spare strip of columns.
    pub for_queries: &'a Tensor,
    /// The same for its key.
    pub for_keys: &'a Tensor,
    /// Query `i` and key `j` take `buckets[i - j + buckets.len() / 2]`, which never falls as that distance grows.
    pub buckets: &'a [u32],
}

/// Rows that lie `stride` apart.
#[derive(Clone, Copy)]
struct Matrix<'a> {
    values: &'a [f32],
    stride: usize,
}

impl<'a> Matrix<'a> {
    fn starting_at(self, row: usize, column: usize) -> Self {
        Self { values: &self.values[row * self.stride + column..], ..self }
    }

    fn row(self, row: usize, width: usize) -> &'a [f32] {
        &self.values[row * self.stride..][..width]
    }

    /// A short team repeats its last member.
    fn team(self, members: &Range<usize>, width: usize) -> [&'a [f32]; TEAM] {
        std::array::from_fn(|member| self.row((members.start + member).min(members.end - 1), width))
    }
}

/// One head's view of one sequence.
struct Head<'a> {
    length: usize,
    size: usize,
    queries: Matrix<'a>,
    keys: Matrix<'a>,
    values: Matrix<'a>,
}

/// Attention within each of `sequences`, which are rows of the input. The result is `[tokens, hidden]`.
pub fn attend(
    input: &Tensor,
    sequences: &[Range<usize>],
    heads: usize,
    scale: f32,
    distances: Option<DistanceTerms<'_>>,
) -> Result<Tensor> {
    let (tokens, stride) = input.dims2()?;
    let hidden = stride / PROJECTIONS;
    let size = hidden / heads;
    let tasks: Vec<_> = sequences.iter().flat_map(|rows| (0..heads).map(move |head| (rows, head))).collect();

    let run = |input: &[f32]| {
        let mix = |&(rows, index): &(&Range<usize>, usize)| {
            let own = |first| Matrix { values: input, stride }.starting_at(rows.start, first + index * size);
            let head = Head { length: rows.len(), size, queries: own(0), keys: own(hidden), values: own(2 * hidden) };
            let mut scores = head.content_scores();
            if let Some(distances) = distances {
                head.add_distances(&mut scores, distances, index)?;
            }
            Ok(head.mix(&mut scores, scale))
        };
        tasks.par_iter().map(mix).collect::<Result<Vec<_>>>()
    };
    let mixed = with_values(input, run)??;

    let mut output = vec![0f32; tokens * hidden];
    for ((rows, head), mixed) in tasks.into_iter().zip(mixed) {
        for (token, mixed) in rows.clone().zip(mixed.chunks(in_strips(size))) {
            output[token * hidden + head * size..][..size].copy_from_slice(&mixed[..size]);
        }
    }
    Tensor::from_vec(output, (tokens, hidden), &Device::Cpu)
}

fn in_strips(columns: usize) -> usize {
    columns.next_multiple_of(STRIP)
}

impl Head<'_> {
    fn teams(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.length).step_by(TEAM).map(|first| first..self.length.min(first + TEAM))
    }

    /// `[query, key]`, padded to whole teams and strips.
    fn content_scores(&self) -> Vec<f32> {
        let width = in_strips(self.length);
        let mut by_dimension = vec![0f32; self.size * width];
        for key in 0..self.length {
            for (dimension, &value) in self.keys.row(key, self.size).iter().enumerate() {
                by_dimension[dimension * width + key] = value;
            }
        }

        let mut scores = vec![0f32; self.length.next_multiple_of(TEAM) * width];
        for (team, scores) in self.teams().zip(scores.chunks_mut(TEAM * width)) {
            multiply(self.queries.team(&team, self.size), Matrix { values: &by_dimension, stride: width }, scores);
        }
        scores
    }

    fn add_distances(&self, scores: &mut [f32], distances: DistanceTerms<'_>, head: usize) -> Result<()> {
        let width = in_strips(self.length);
        let last = self.length - 1;
        // Query `i` and key `j` take `buckets[last + i - j]`.
        let buckets = &distances.buckets[distances.buckets.len() / 2 - last..];
        let stride = distances.for_queries.dim(2)?;

        with_values(distances.for_queries, |values| {
            let table = Matrix { values, stride }.starting_at(head * self.size, 0);
            let reach = |query: usize| &buckets[query..][..self.length];
            self.each_against(table, self.queries, reach, |query, terms, first| {
                for (score, &bucket) in scores[query * width..].iter_mut().zip(reach(query).iter().rev()) {
                    *score += terms[bucket as usize - first];
                }
            });
        })?;
        with_values(distances.for_keys, |values| {
            let table = Matrix { values, stride }.starting_at(head * self.size, 0);
            let reach = |key: usize| &buckets[last - key..][..self.length];
            self.each_against(table, self.keys, reach, |key, terms, first| {
                for (scores, &bucket) in scores.chunks_exact_mut(width).zip(reach(key)) {
                    scores[key] += terms[bucket as usize - first];
                }
            });
        })
    }

    /// Multiplies each token by only the buckets within its `reach`, which is half of those that a sequence uses.
    /// `take` gets the token, the products, and the bucket that they start from.
    fn each_against<'b>(
        &self,
        table: Matrix<'_>,
        tokens: Matrix<'_>,
        reach: impl Fn(usize) -> &'b [u32],
        mut take: impl FnMut(usize, &[f32], usize),
    ) {
        let mut terms = Vec::new();
        for team in self.teams() {
            let (one, other) = (reach(team.start), reach(team.end - 1));
            let first = one[0].min(other[0]) as usize;
            let last = one[self.length - 1].max(other[self.length - 1]) as usize;
            let width = in_strips(last + 1 - first);
            terms.resize(TEAM * width, 0.0);
            multiply(tokens.team(&team, self.size), table.starting_at(0, first), &mut terms);
            for (token, terms) in team.zip(terms.chunks(width)) {
                take(token, terms, first);
            }
        }
    }

    /// The values as `scores` weigh them: `[query, head_size]`, padded to whole teams and strips.
    fn mix(&self, scores: &mut [f32], scale: f32) -> Vec<f32> {
        let width = in_strips(self.length);
        for row in scores.chunks_mut(width).take(self.length) {
            softmax_row(&mut row[..self.length], scale);
        }

        let stride = in_strips(self.size);
        let mut values = vec![0f32; self.length * stride];
        for (key, row) in values.chunks_mut(stride).enumerate() {
            row[..self.size].copy_from_slice(self.values.row(key, self.size));
        }

        let weights = Matrix { values: scores, stride: width };
        let mut mixed = vec![0f32; self.length.next_multiple_of(TEAM) * stride];
        for (team, mixed) in self.teams().zip(mixed.chunks_mut(TEAM * stride)) {
            multiply(weights.team(&team, self.length), Matrix { values: &values, stride }, mixed);
        }
        mixed
    }
}

vectorised! {
    /// `out` is `[TEAM, columns]`, in whole strips. `right` has a row for each of a member's values.
    fn multiply(team: [&[f32]; TEAM], right: Matrix<'_>, out: &mut [f32]) {
        let columns = out.len() / TEAM;
        let depth = team[0].len();
        let team = team.map(|member| &member[..depth]);
        for first in (0..columns).step_by(STRIP) {
            let mut sums = [[0f32; STRIP]; TEAM];
            for step in 0..depth {
                let strip = right.values[step * right.stride + first..][..STRIP].as_chunks::<STRIP>().0[0];
                for member in 0..TEAM {
                    add_scaled(&mut sums[member], &strip, team[member][step]);
                }
            }
            for member in 0..TEAM {
                out[member * columns + first..][..STRIP].copy_from_slice(&sums[member]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use candle_nn::ops::softmax_last_dim;

    use super::*;
    use crate::models::compute::DistanceIndex;
    use crate::models::compute::testing::{noise, relative_error};

    const HEADS: usize = 2;
    const SIZE: usize = 40;
    const BUCKETS: usize = 70;

    #[test]
    fn sequences_of_any_length_attend_as_candle_has_them_do() {
        let sequences = [0..1, 1..8, 8..73];
        let [queries, keys, values] = [1, 2, 3].map(|seed| noise((73, HEADS * SIZE), seed));
        let [for_queries, for_keys] = [4, 5].map(|seed| noise((HEADS, SIZE, BUCKETS + STRIP), seed));
        // Far distances share a bucket.
        let buckets: Vec<u32> = (0..129).map(|distance: u32| distance.clamp(30, 99) - 30).collect();
        let input = Tensor::cat(&[&queries, &keys, &values], 1).unwrap();
        let distances = DistanceTerms { for_queries: &for_queries, for_keys: &for_keys, buckets: &buckets };
        let actual = attend(&input, &sequences, HEADS, 0.5, Some(distances)).unwrap();

        for rows in sequences {
            let length = rows.len();
            let by_head = |tensor: &Tensor| {
                let own = tensor.narrow(0, rows.start, length).unwrap().reshape((length, HEADS, SIZE)).unwrap();
                own.transpose(0, 1).unwrap().contiguous().unwrap()
            };
            let [queries, keys, values] = [&queries, &keys, &values].map(by_head);
            let columns = &buckets[65 - length..64 + length];
            let index = DistanceIndex::new(columns, BUCKETS + STRIP, HEADS, &Device::Cpu).unwrap();
            let content = queries.matmul(&keys.t().unwrap()).unwrap();
            let terms = [(queries, &for_queries), (keys, &for_keys)].map(|(own, table)| own.matmul(table).unwrap());
            let scores = index.add(&content, &Tensor::cat(&terms, 0).unwrap()).unwrap();
            let expected = softmax_last_dim(&(scores * 0.5).unwrap()).unwrap().matmul(&values).unwrap();
            assert!(relative_error(&by_head(&actual), &expected) < 1e-4, "{length} tokens");
        }
    }
}
