//! Attention over keys and values kept in pages, which any number of sequences may share.
//!
//! The store knows nothing of sequences: each token says where it goes and what it may see.

use candle_core::{DType, Device, Result, Tensor};

use super::kv_cpu::CpuStore;

/// Tokens in a page.
pub const PAGE: usize = 16;

#[derive(Clone, Copy)]
pub struct KvShape {
    pub layers: usize,
    pub heads: usize,
    pub kv_heads: usize,
    pub head_size: usize,
    pub pages: usize,
}

/// The first `length` tokens of a page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub page: usize,
    pub length: usize,
}

/// Everything that one token attends to, in order. The token itself takes the very last slot.
#[derive(Clone, Debug)]
pub struct Placement(pub Vec<Span>);

impl Placement {
    pub fn position(&self) -> usize {
        self.0.iter().map(|span| span.length).sum::<usize>() - 1
    }

    /// The token's page, and its slot in that page.
    pub(super) fn slot(&self) -> (usize, usize) {
        self.0.last().map_or((0, 0), |span| (span.page, span.length - 1))
    }
}

pub struct KvStore(Backend);

enum Backend {
    Cpu(CpuStore),
    Tensors(TensorStore),
}

impl KvStore {
    pub fn new(shape: KvShape, device: &Device) -> Result<Self> {
        Ok(Self(if device.is_cpu() && CpuStore::supports(shape) {
            Backend::Cpu(CpuStore::new(shape))
        } else {
            Backend::Tensors(TensorStore::new(shape, device)?)
        }))
    }

    /// Called once for each batch, before its layers.
    pub fn begin(&mut self, tokens: &[Placement]) -> Result<()> {
        match &mut self.0 {
            Backend::Cpu(store) => {
                store.begin(tokens);
                Ok(())
            }
            Backend::Tensors(store) => store.begin(tokens),
        }
    }

    /// Stores the batch's keys and values, then attends. All are `[tokens, heads * head_size]`.
    pub fn attend(&mut self, layer: usize, queries: &Tensor, keys: &Tensor, values: &Tensor) -> Result<Tensor> {
        match &mut self.0 {
            Backend::Cpu(store) => store.attend(layer, queries, keys, values),
            Backend::Tensors(store) => store.attend(layer, queries, keys, values),
        }
    }
}

/// Plain candle: every token scores all slots in use, and a mask hides what it may not see.
struct TensorStore {
    shape: KvShape,
    /// Keys and values for each layer, `[kv_heads, slots, head_size]`.
    layers: Vec<[Tensor; 2]>,
    /// Runs of tokens bound for neighbouring slots: first token, first slot, count.
    runs: Vec<(usize, usize, usize)>,
    mask: Tensor,
}

impl TensorStore {
    fn new(shape: KvShape, device: &Device) -> Result<Self> {
        let zeros = || Tensor::zeros((shape.kv_heads, shape.pages * PAGE, shape.head_size), DType::F32, device);
        let layers = (0..shape.layers).map(|_| Ok([zeros()?, zeros()?])).collect::<Result<_>>()?;
        Ok(Self { shape, layers, runs: Vec::new(), mask: Tensor::zeros((0, 0), DType::F32, device)? })
    }

    fn begin(&mut self, tokens: &[Placement]) -> Result<()> {
        let slots = tokens.iter().flat_map(|token| &token.0).map(|span| (span.page + 1) * PAGE).max().unwrap_or(0);
        let mut mask = vec![f32::NEG_INFINITY; tokens.len() * slots];
        self.runs.clear();
        for (index, token) in tokens.iter().enumerate() {
            for span in &token.0 {
                mask[index * slots + span.page * PAGE..][..span.length].fill(0.0);
            }
            let (page, slot) = token.slot();
            match self.runs.last_mut() {
                Some((_, first, count)) if *first + *count == page * PAGE + slot => *count += 1,
                _ => self.runs.push((index, page * PAGE + slot, 1)),
            }
        }
        self.mask = Tensor::from_vec(mask, (tokens.len(), slots), self.mask.device())?;
        Ok(())
    }

    fn attend(&self, layer: usize, queries: &Tensor, keys: &Tensor, values: &Tensor) -> Result<Tensor> {
        let KvShape { heads, kv_heads, head_size, .. } = self.shape;
        let (tokens, slots) = self.mask.dims2()?;
        let by_head = |tensor: &Tensor| tensor.reshape((tokens, (), head_size))?.transpose(0, 1);
        for (store, fresh) in self.layers[layer].iter().zip([keys, values]) {
            for &(token, slot, count) in &self.runs {
                store.slice_set(&by_head(fresh)?.narrow(1, token, count)?.contiguous()?, 1, slot)?;
            }
        }
        let [keys, values] = self.layers[layer].each_ref().map(|store| store.narrow(1, 0, slots)?.contiguous());
        let queries = by_head(queries)?.contiguous()?.reshape((kv_heads, (), head_size))?;
        let scores = (queries.matmul(&keys?.t()?)? / (head_size as f64).sqrt())?;
        let weights =
            candle_nn::ops::softmax_last_dim(&scores.reshape((heads, tokens, slots))?.broadcast_add(&self.mask)?)?;
        let mixed = weights.reshape((kv_heads, (), slots))?.matmul(&values?)?;
        mixed.reshape((heads, tokens, head_size))?.transpose(0, 1)?.reshape((tokens, heads * head_size))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::compute::testing::{noise, relative_error};

    fn placement(spans: &[(usize, usize)]) -> Placement {
        Placement(spans.iter().map(|&(page, length)| Span { page, length }).collect())
    }

    #[test]
    fn the_cpu_kernel_agrees_with_candle_when_sequences_fork_inside_a_page() {
        let shape = KvShape { layers: 2, heads: 4, kv_heads: 2, head_size: 64, pages: 5 };
        let mut ours = KvStore(Backend::Cpu(CpuStore::new(shape)));
        let mut candle = KvStore(Backend::Tensors(TensorStore::new(shape, &Device::Cpu).unwrap()));
        let prompt = (1..=16).map(|n| placement(&[(3, n)])).chain((1..=5).map(|n| placement(&[(3, 16), (0, n)])));
        let forks =
            vec![placement(&[(3, 16), (0, 6)]), placement(&[(3, 9), (1, 1)]), placement(&[(3, 16), (0, 2), (4, 1)])];
        for (seed, batch) in [(10, prompt.collect()), (20, forks)] {
            let n = batch.len();
            let (queries, keys, values) = (noise((n, 256), seed), noise((n, 128), seed + 1), noise((n, 128), seed + 2));
            let [actual, expected] = [&mut ours, &mut candle].map(|store| {
                store.begin(&batch).unwrap();
                store.attend(1, &(&queries * 4.0).unwrap(), &keys, &values).unwrap()
            });
            assert!(relative_error(&actual, &expected) < 0.01);
        }
    }
}
