//! Gathers texts into batches, and lays a batch out for attention, in the way that suits the device.
//!
//! A batch is its sequences laid end to end, `[tokens, hidden]`, so the linear layers do no work on padding.

use std::ops::Range;

use anyhow::Result;
use candle_core::{Device, Tensor};
use rayon::prelude::*;
use tokenizers::Encoding;

use super::compute::{self, DistanceTerms, PROJECTIONS};
use super::padding::Padding;

/// A CPU's batch ends once it has this many tokens, so that its activations stay in the cache.
const CACHED_TOKENS: usize = 192;
/// A GPU's batch holds up to this many, padding included. DeBERTa's scores then take under 2 GB.
const PADDED_TOKENS: usize = 4096;

pub enum Batching {
    /// For a CPU: small batches, several at once, whose sequences attend one by one.
    Small,
    /// For a GPU, where starting a kernel costs more than running it: large batches, in turn, whose sequences are
    /// padded to one length and attend together.
    Padded { heads: usize, device: Device },
}

impl Batching {
    pub fn new(device: &Device, heads: usize) -> Self {
        if compute::in_cpu_style(device) { Self::Small } else { Self::Padded { heads, device: device.clone() } }
    }

    /// Runs `read` on each batch, and joins the results in order.
    pub fn read<T: Send>(
        &self,
        encodings: &[Encoding],
        read: impl Fn(&Batch<'_>) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        let lengths: Vec<usize> = encodings.iter().map(Encoding::len).collect();
        let read_range = |range: Range<usize>| read(&self.batch(&encodings[range])?);
        let results: Result<Vec<Vec<T>>> = match self {
            Self::Small => small_batches(&lengths).into_par_iter().map(read_range).collect(),
            Self::Padded { .. } => padded_batches(&lengths).into_iter().map(read_range).collect(),
        };
        Ok(results?.into_iter().flatten().collect())
    }

    fn batch<'a>(&self, encodings: &'a [Encoding]) -> Result<Batch<'a>> {
        let mut sequences = Vec::with_capacity(encodings.len());
        let mut start = 0;
        for encoding in encodings {
            sequences.push(start..start + encoding.len());
            start += encoding.len();
        }

        let padding = match self {
            Self::Small => None,
            Self::Padded { heads, device } => Some(Padding::new(&sequences, *heads, device)?),
        };
        Ok(Batch { encodings, sequences, padding })
    }
}

fn small_batches(lengths: &[usize]) -> Vec<Range<usize>> {
    let mut batches = Vec::new();
    let mut start = 0;
    let mut tokens = 0;
    for (index, length) in lengths.iter().enumerate() {
        tokens += length;
        if tokens >= CACHED_TOKENS || index + 1 == lengths.len() {
            batches.push(start..index + 1);
            start = index + 1;
            tokens = 0;
        }
    }
    batches
}

fn padded_batches(lengths: &[usize]) -> Vec<Range<usize>> {
    let mut batches: Vec<Range<usize>> = Vec::new();
    let mut longest = 0;
    for (index, &length) in lengths.iter().enumerate() {
        longest = length.max(longest);
        match batches.last_mut() {
            Some(batch) if (batch.len() + 1) * longest <= PADDED_TOKENS => batch.end += 1,
            _ => {
                batches.push(index..index + 1);
                longest = length;
            }
        }
    }
    batches
}

pub struct Batch<'a> {
    encodings: &'a [Encoding],
    /// Each sequence's rows of `[tokens, hidden]`.
    pub sequences: Vec<Range<usize>>,
    pub padding: Option<Padding>,
}

/// How a model scores one token's attention to another.
pub trait Scoring {
    /// For a padded batch: from `[2, stacks, length, head_size]`, the queries and the keys, to `[stacks, length, length]`.
    /// The stacks are every sequence of the first head, then of the second, and so on.
    fn scores(&self, queries_and_keys: &Tensor) -> Result<Tensor> {
        products(queries_and_keys)
    }

    /// For the CPU's own kernel: what is added to the product of a query and a key.
    fn distances(&self) -> Option<DistanceTerms<'_>> {
        None
    }

    /// What the scores are multiplied by before the softmax.
    fn scale(&self, head_size: usize) -> f32;
}

/// Of each query with each key, in the shapes of `Scoring::scores`.
pub fn products(queries_and_keys: &Tensor) -> Result<Tensor> {
    Ok(queries_and_keys.get(0)?.matmul(&queries_and_keys.get(1)?.t()?)?)
}

impl Batch<'_> {
    pub fn token_ids(&self) -> Vec<u32> {
        self.encodings.iter().flat_map(Encoding::get_ids).copied().collect()
    }

    /// For each token, which text of a pair it is from.
    pub fn type_ids(&self) -> Vec<u32> {
        self.encodings.iter().flat_map(Encoding::get_type_ids).copied().collect()
    }

    /// Splits `[tokens, hidden]` into one tensor a sequence.
    pub fn split(&self, hidden: &Tensor) -> Result<Vec<Tensor>> {
        self.sequences.iter().map(|rows| Ok(hidden.narrow(0, rows.start, rows.len())?)).collect()
    }

    /// Each sequence's first row of `[tokens, hidden]`.
    pub fn first_tokens(&self, hidden: &Tensor) -> Result<Tensor> {
        let starts = self.sequences.iter().map(|rows| rows.start as u32);
        Ok(hidden.index_select(&Tensor::from_iter(starts, hidden.device())?, 0)?)
    }

    /// Attention within each sequence, from `[tokens, PROJECTIONS * hidden]` to `[tokens, hidden]`.
    pub fn attend(&self, input: &Tensor, heads: usize, scoring: &impl Scoring) -> Result<Tensor> {
        if let Some(padding) = &self.padding {
            return padding.attend(input, scoring);
        }

        let scale = scoring.scale(input.dim(1)? / PROJECTIONS / heads);
        Ok(compute::attend(input, &self.sequences, heads, scale, scoring.distances())?)
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn a_padded_batch_ends_before_its_padding_outgrows_the_limit() {
        let long = PADDED_TOKENS / 3;
        assert_eq!(padded_batches(&[1, 1, long, 1, 1, 1, 1, long, 1]), [0..3, 3..7, 7..9]);
        assert!(padded_batches(&[]).is_empty());
    }

    #[test]
    fn padded_batches_run_in_turn_on_the_callers_thread() {
        let encoding = Encoding::from_tokens(vec![tokenizers::Token::new(0, String::new(), (0, 0)); PADDED_TOKENS], 0);
        let batching = Batching::Padded { heads: 1, device: Device::Cpu };
        let threads = batching.read(&vec![encoding; 3], |_| Ok(vec![thread::current().id()])).unwrap();
        assert_eq!(threads, [thread::current().id(); 3]);
    }
}
