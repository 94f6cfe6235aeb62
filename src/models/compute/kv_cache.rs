//! Attention over keys and values kept in pages, which any number of sequences may share.
//!
//! The store knows nothing of sequences: each token says where it goes and what it may see.

use candle_core::{Device, Result, Tensor};

use super::in_cpu_style;
use super::kv_cpu::CpuStore;
use super::kv_tensors::TensorStore;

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

    /// Where the token's own key and value go.
    pub(super) fn slot(&self) -> Slot {
        self.0.last().map_or(Slot::default(), |span| Slot { page: span.page, in_page: span.length - 1 })
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub page: usize,
    pub in_page: usize,
}

impl Slot {
    /// Its number among all pages' slots.
    pub fn in_store(self) -> usize {
        self.page * PAGE + self.in_page
    }
}

pub struct KvStore(Backend);

enum Backend {
    Cpu(CpuStore),
    Tensors(TensorStore),
}

impl KvStore {
    pub fn new(shape: KvShape, device: &Device) -> Result<Self> {
        let backend = if in_cpu_style(device) && CpuStore::supports(shape) {
            Backend::Cpu(CpuStore::new(shape))
        } else {
            Backend::Tensors(TensorStore::new(shape, device)?)
        };
        Ok(Self(backend))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::compute::testing::{noise, relative_error};

    fn placement(spans: &[(usize, usize)]) -> Placement {
        Placement(spans.iter().map(|&(page, length)| Span { page, length }).collect())
    }

    fn attend(store: &mut KvStore, batch: &[Placement], seed: u64) -> Tensor {
        let queries = (noise((batch.len(), 256), seed) * 4.0).unwrap();
        let keys = noise((batch.len(), 128), seed + 1);
        let values = noise((batch.len(), 128), seed + 2);
        store.begin(batch).unwrap();
        store.attend(1, &queries, &keys, &values).unwrap()
    }

    #[test]
    fn the_cpu_kernel_agrees_with_candle_when_sequences_fork_inside_a_page() {
        // The last pages stay empty, so candle is always given a view of a part of the cache.
        let shape = KvShape { layers: 2, heads: 4, kv_heads: 2, head_size: 64, pages: 7 };
        let mut ours = KvStore(Backend::Cpu(CpuStore::new(shape)));
        let mut candles = KvStore(Backend::Tensors(TensorStore::new(shape, &Device::Cpu).unwrap()));
        let first_page = (1..=16).map(|length| placement(&[(3, length)]));
        let second_page = (1..=5).map(|length| placement(&[(3, 16), (0, length)]));
        let prompt = first_page.chain(second_page).collect();
        let forks =
            vec![placement(&[(3, 16), (0, 6)]), placement(&[(3, 9), (1, 1)]), placement(&[(3, 16), (0, 2), (4, 1)])];
        let one_more = vec![placement(&[(3, 9), (1, 2)])];
        for (seed, batch) in [(10, prompt), (20, forks), (30, one_more)] {
            let actual = attend(&mut ours, &batch, seed);
            let expected = attend(&mut candles, &batch, seed);
            assert!(relative_error(&actual, &expected) < 0.01);
        }
    }
}
