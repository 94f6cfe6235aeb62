//! Pads a batch's sequences to one length, so that a GPU attends within all of them at once.

use std::ops::Range;

use anyhow::Result;
use candle_core::{Device, Tensor};

use super::batch::Scoring;
use super::compute::{self, PROJECTIONS};

/// Added to a score, it takes the key out of the softmax.
const HIDDEN: f32 = -1e30;

/// Takes a batch to `[heads * sequences, length, head_size]` and back, with one kernel each way.
pub struct Padding {
    heads: usize,
    /// Heads times sequences.
    pub stacks: usize,
    /// That of the longest sequence.
    pub length: usize,
    /// For each padded row of the queries, the keys and the values, its row of `[tokens * PROJECTIONS * heads, head_size]`.
    spread: Tensor,
    /// For each row of `[tokens * heads, head_size]`, its padded row.
    collect: Tensor,
    /// Added to the scores, it hides the keys that are padding, if any are. It is as large as they are, since a
    /// broadcast would cost an upload in every layer.
    mask: Option<Tensor>,
}

impl Padding {
    pub fn new(sequences: &[Range<usize>], heads: usize, device: &Device) -> Result<Self> {
        let length = sequences.iter().map(Range::len).max().unwrap_or(0);
        let tokens = sequences.last().map_or(0, |rows| rows.end);
        let stacks = heads * sequences.len();

        // Padding copies row 0: any finite values will do, as the mask hides them.
        let mut spread = vec![0u32; PROJECTIONS * stacks * length];
        let mut collect = vec![0u32; tokens * heads];
        let mut mask = vec![HIDDEN; sequences.len() * length];
        for (sequence, rows) in sequences.iter().enumerate() {
            mask[sequence * length..][..rows.len()].fill(0.0);
            for (position, token) in rows.clone().enumerate() {
                for head in 0..heads {
                    let padded_row = (head * sequences.len() + sequence) * length + position;
                    collect[token * heads + head] = padded_row as u32;
                    for projection in 0..PROJECTIONS {
                        let packed_row = (token * PROJECTIONS + projection) * heads + head;
                        spread[projection * stacks * length + padded_row] = packed_row as u32;
                    }
                }
            }
        }

        let has_padding = tokens < mask.len();
        let as_large_as_the_scores = || {
            let mask = Tensor::from_vec(mask, (sequences.len(), 1, length), device)?;
            mask.broadcast_as((heads, sequences.len(), length, length))?.reshape((stacks, length, length))
        };
        Ok(Self {
            heads,
            stacks,
            length,
            spread: Tensor::new(spread, device)?,
            collect: Tensor::new(collect, device)?,
            mask: has_padding.then(as_large_as_the_scores).transpose()?,
        })
    }

    pub fn attend(&self, input: &Tensor, scoring: &impl Scoring) -> Result<Tensor> {
        let Self { heads, stacks, length, .. } = *self;
        let (tokens, width) = input.dims2()?;
        let head_size = width / PROJECTIONS / heads;
        let padded = input.reshape(((), head_size))?.index_select(&self.spread, 0)?;
        let padded = padded.reshape((PROJECTIONS, stacks, length, head_size))?;
        let (queries_and_keys, values) = (padded.narrow(0, 0, 2)?, padded.get(2)?);

        let mut scores = scoring.scores(&queries_and_keys)?;
        if let Some(mask) = &self.mask {
            scores = (scores + mask)?;
        }
        let weights = compute::softmax(&scores, scoring.scale(head_size))?;
        let mixed = weights.matmul(&values)?.reshape((stacks * length, head_size))?;
        Ok(mixed.index_select(&self.collect, 0)?.reshape((tokens, heads * head_size))?)
    }
}
