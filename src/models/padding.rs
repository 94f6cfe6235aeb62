//! Pads a batch's sequences to one length, so that a GPU attends within all of them at once.

use std::ops::Range;

use anyhow::Result;
use candle_core::{Device, Tensor};

use super::batch::Scoring;
use super::compute::{self, Projections};

/// Added to a score, it takes the key out of the softmax.
const HIDDEN: f32 = -1e30;

/// Takes a batch to `[heads * sequences, length, head_size]` and back, with one kernel each way.
pub struct Padding {
    heads: usize,
    /// Heads times sequences.
    pub stacks: usize,
    /// That of the longest sequence.
    pub length: usize,
    /// For each padded row, its row of `[tokens * heads, head_size]`.
    spread: Tensor,
    /// For each row of `[tokens * heads, head_size]`, its padded row.
    collect: Tensor,
    /// `[sequences, 1, length]`: added to the scores, it hides the keys that are padding.
    mask: Tensor,
}

impl Padding {
    pub fn new(sequences: &[Range<usize>], heads: usize, device: &Device) -> Result<Self> {
        let length = sequences.iter().map(Range::len).max().unwrap_or(0);
        let tokens = sequences.last().map_or(0, |rows| rows.end);
        let stacks = heads * sequences.len();

        // Padding copies row 0: any finite values will do, as the mask hides them.
        let mut spread = vec![0u32; stacks * length];
        let mut collect = vec![0u32; tokens * heads];
        let mut mask = vec![HIDDEN; sequences.len() * length];
        for (sequence, rows) in sequences.iter().enumerate() {
            mask[sequence * length..][..rows.len()].fill(0.0);
            for (position, token) in rows.clone().enumerate() {
                for head in 0..heads {
                    let packed_row = token * heads + head;
                    let padded_row = (head * sequences.len() + sequence) * length + position;
                    spread[padded_row] = packed_row as u32;
                    collect[packed_row] = padded_row as u32;
                }
            }
        }

        Ok(Self {
            heads,
            stacks,
            length,
            spread: Tensor::new(spread, device)?,
            collect: Tensor::new(collect, device)?,
            mask: Tensor::from_vec(mask, (sequences.len(), 1, length), device)?,
        })
    }

    pub fn attend(&self, input: &Projections, scoring: &impl Scoring) -> Result<Tensor> {
        let Self { heads, stacks, length, .. } = *self;
        let (tokens, hidden) = input.queries.dims2()?;
        let head_size = hidden / heads;
        let pad = |tensor: &Tensor| {
            let rows = tensor.reshape((tokens * heads, head_size))?;
            rows.index_select(&self.spread, 0)?.reshape((stacks, length, head_size))
        };

        let scores = scoring.scores(&pad(&input.queries)?, &pad(&input.keys)?)?;
        let scores = scores.reshape((heads, (), length, length))?.broadcast_add(&self.mask)?;
        let weights = compute::softmax(&scores, scoring.scale(head_size))?.reshape((stacks, length, length))?;
        let mixed = weights.matmul(&pad(&input.values)?)?.reshape((stacks * length, head_size))?;
        Ok(mixed.index_select(&self.collect, 0)?.reshape((tokens, hidden))?)
    }
}
