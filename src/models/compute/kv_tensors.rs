//! Paged attention in plain candle, for GPUs. Every token scores all slots in use, and a mask hides what it may not
//! see.

use candle_core::{Context, DType, Device, Result, Tensor};
use candle_nn::ops::softmax_last_dim;

use super::kv_cache::{KvShape, PAGE, Placement};

pub struct TensorStore {
    shape: KvShape,
    device: Device,
    layers: Vec<LayerCache>,
    /// Where the batch's tokens go.
    runs: Vec<Run>,
    /// `[tokens, slots in use]`, once a batch has begun.
    mask: Option<Tensor>,
}

/// Each is `[kv_heads, slots, head_size]`.
struct LayerCache {
    keys: Tensor,
    values: Tensor,
}

/// Tokens of a batch that are bound for neighbouring slots, and so are stored by one copy.
struct Run {
    first_token: usize,
    first_slot: usize,
    count: usize,
}

impl LayerCache {
    /// A view of the first `slots`. Matrix products take it as it is, and a copy would cost the whole cache a token.
    fn in_use(&self, slots: usize) -> Result<Self> {
        Ok(Self { keys: self.keys.narrow(1, 0, slots)?, values: self.values.narrow(1, 0, slots)? })
    }
}

impl TensorStore {
    pub fn new(shape: KvShape, device: &Device) -> Result<Self> {
        let zeros = || Tensor::zeros((shape.kv_heads, shape.pages * PAGE, shape.head_size), DType::F32, device);
        let mut layers = Vec::with_capacity(shape.layers);
        for _ in 0..shape.layers {
            layers.push(LayerCache { keys: zeros()?, values: zeros()? });
        }
        Ok(Self { shape, device: device.clone(), layers, runs: Vec::new(), mask: None })
    }

    pub fn begin(&mut self, tokens: &[Placement]) -> Result<()> {
        let spans = tokens.iter().flat_map(|token| &token.0);
        let slots = spans.map(|span| (span.page + 1) * PAGE).max().unwrap_or(0);

        let mut mask = vec![f32::NEG_INFINITY; tokens.len() * slots];
        self.runs.clear();
        for (index, token) in tokens.iter().enumerate() {
            for span in &token.0 {
                mask[index * slots + span.page * PAGE..][..span.length].fill(0.0);
            }
            let slot = token.slot().in_store();
            match self.runs.last_mut() {
                Some(run) if run.first_slot + run.count == slot => run.count += 1,
                _ => self.runs.push(Run { first_token: index, first_slot: slot, count: 1 }),
            }
        }

        self.mask = Some(Tensor::from_vec(mask, (tokens.len(), slots), &self.device)?);
        Ok(())
    }

    pub fn attend(&self, layer: usize, queries: &Tensor, keys: &Tensor, values: &Tensor) -> Result<Tensor> {
        let KvShape { heads, kv_heads, head_size, .. } = self.shape;
        let mask = self.mask.as_ref().context("no batch has begun")?;
        let (tokens, slots) = mask.dims2()?;
        let cache = &self.layers[layer];
        self.store(&cache.keys, keys)?;
        self.store(&cache.values, values)?;
        let cache = cache.in_use(slots)?;

        // The heads that share keys are stacked as if they were more tokens.
        let queries = self.by_head(queries)?.contiguous()?.reshape((kv_heads, (), head_size))?;
        let scores = (queries.matmul(&cache.keys.t()?)? / (head_size as f64).sqrt())?;
        let scores = scores.reshape((heads, tokens, slots))?.broadcast_add(mask)?;
        let weights = softmax_last_dim(&scores)?.reshape((kv_heads, (), slots))?;
        let mixed = weights.matmul(&cache.values)?.reshape((heads, tokens, head_size))?;
        mixed.transpose(0, 1)?.reshape((tokens, heads * head_size))
    }

    fn store(&self, cache: &Tensor, fresh: &Tensor) -> Result<()> {
        let fresh = self.by_head(fresh)?;
        for run in &self.runs {
            let part = fresh.narrow(1, run.first_token, run.count)?.contiguous()?;
            cache.slice_set(&part, 1, run.first_slot)?;
        }
        Ok(())
    }

    /// `[tokens, heads * head_size]` as `[heads, tokens, head_size]`.
    fn by_head(&self, tensor: &Tensor) -> Result<Tensor> {
        tensor.reshape((tensor.dim(0)?, (), self.shape.head_size))?.transpose(0, 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slots_in_use_are_read_in_place_with_strides_that_cublas_takes() {
        let shape = KvShape { layers: 1, heads: 2, kv_heads: 2, head_size: 8, pages: 5 };
        let store = TensorStore::new(shape, &Device::Cpu).unwrap();
        let cache = store.layers[0].in_use(2 * PAGE).unwrap();
        for view in [cache.keys, cache.values] {
            assert_eq!(view.dims(), [2, 2 * PAGE, 8]);
            // Heads lie a whole cache apart, which they would not in a copy; within a head, rows are packed.
            assert_eq!(view.stride(), [5 * PAGE * 8, 8, 1]);
        }
    }
}
