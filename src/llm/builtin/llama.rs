//! The Llama network. One pass takes tokens from any number of sequences.

use anyhow::{Result, ensure};
use candle_core::{Device, Tensor};
use candle_nn::ops::rms_norm;
use rayon::prelude::*;

use super::gguf::{Gguf, Table};
use crate::models::compute::{self, KvShape, KvStore, Linear, Placement};

pub struct Llama {
    embeddings: Table,
    layers: Vec<Layer>,
    norm: Tensor,
    output: Linear,
    /// Radians per position, for each pair of a head's values.
    frequencies: Vec<f32>,
    epsilon: f32,
    heads: usize,
    kv_heads: usize,
    device: Device,
    pub context_tokens: usize,
}

struct Layer {
    attention_norm: Tensor,
    query: Linear,
    key: Linear,
    value: Linear,
    merge: Linear,
    feed_norm: Tensor,
    gate: Linear,
    up: Linear,
    down: Linear,
}

#[derive(Default)]
pub struct Batch {
    pub tokens: Vec<u32>,
    pub placements: Vec<Placement>,
    /// The tokens whose logits are wanted.
    pub outputs: Vec<u32>,
}

impl Llama {
    pub fn load(file: &Gguf, device: &Device) -> Result<Self> {
        let architecture = file.text("general.architecture").unwrap_or("unnamed");
        ensure!(
            architecture == "llama",
            "it is a {architecture} model, and the built-in engine runs only Llama-architecture ones"
        );
        ensure!(
            file.text("llama.rope.scaling.type").is_none_or(|kind| kind == "none"),
            "its kind of rope scaling is not supported"
        );
        let heads = file.number("llama.attention.head_count")?;
        let kv_heads = file.number("llama.attention.head_count_kv").unwrap_or(heads);
        ensure!(heads > 0 && kv_heads > 0 && heads.is_multiple_of(kv_heads), "its head counts are impossible");
        let head_size =
            file.number("llama.attention.key_length").unwrap_or(file.number("llama.embedding_length")? / heads);
        let (vocabulary, width) = file.dimensions("token_embd")?;
        let count = file.number("llama.block_count")?;
        ensure!(count > 0 && head_size > 0 && head_size.is_multiple_of(2), "its sizes are impossible");
        let attention = [heads, kv_heads].map(|heads| heads.saturating_mul(head_size));
        let layers: Vec<Layer> = (0..count)
            .into_par_iter()
            .map(|index| Layer::load(file, index, width, attention, device))
            .collect::<Result<_>>()?;
        let base = file.float("llama.rope.freq_base").unwrap_or(10_000.0);
        let mut frequencies: Vec<f32> =
            (0..head_size / 2).map(|pair| base.powf(-2.0 * pair as f32 / head_size as f32)).collect();
        if file.has("rope_freqs") {
            let factors = file.vector("rope_freqs", head_size / 2, &Device::Cpu)?.to_vec1::<f32>()?;
            frequencies.iter_mut().zip(factors).for_each(|(frequency, factor)| *frequency /= factor);
        }
        Ok(Self {
            embeddings: file.table("token_embd")?,
            layers,
            norm: file.vector("output_norm", width, device)?,
            output: file.linear(
                if file.has("output") { "output" } else { "token_embd" },
                [vocabulary, width],
                device,
            )?,
            frequencies,
            epsilon: file.float("llama.attention.layer_norm_rms_epsilon").unwrap_or(1e-5),
            heads,
            kv_heads,
            device: device.clone(),
            context_tokens: file.number("llama.context_length")?,
        })
    }

    pub fn vocabulary_size(&self) -> usize {
        self.embeddings.rows
    }

    pub fn new_store(&self, pages: usize) -> Result<KvStore> {
        let shape = KvShape {
            layers: self.layers.len(),
            heads: self.heads,
            kv_heads: self.kv_heads,
            head_size: 2 * self.frequencies.len(),
            pages,
        };
        Ok(KvStore::new(shape, &self.device)?)
    }

    /// The logits for each of `batch.outputs`.
    pub fn forward(&self, batch: &Batch, store: &mut KvStore) -> Result<Vec<Vec<f32>>> {
        // Inside the pool, each of the pass's many small parallel loops starts without waking a thread.
        rayon::scope(|_| self.run(batch, store))
    }

    fn run(&self, batch: &Batch, store: &mut KvStore) -> Result<Vec<Vec<f32>>> {
        let (tokens, pairs) = (batch.tokens.len(), self.frequencies.len());
        let positions = batch.placements.iter().map(|placement| placement.position() as f32);
        let angles =
            positions.flat_map(|position| self.frequencies.iter().map(move |frequency| position * frequency)).collect();
        let angles = Tensor::from_vec(angles, (tokens, 1, pairs), &self.device)?;
        let (cos, sin) = (angles.cos()?, angles.sin()?);
        let rotate = |heads: Tensor| {
            candle_nn::rotary_emb::rope_i(&heads.reshape((tokens, (), 1, 2 * pairs))?, &cos, &sin)?
                .reshape((tokens, ()))
        };

        store.begin(&batch.placements)?;
        let mut hidden = self.embeddings.select(&batch.tokens, &self.device)?;
        for (index, layer) in self.layers.iter().enumerate() {
            let input = rms_norm(&hidden, &layer.attention_norm, self.epsilon)?;
            let (queries, keys) = (rotate(layer.query.forward(&input)?)?, rotate(layer.key.forward(&input)?)?);
            let mut attended = store.attend(index, &queries, &keys, &layer.value.forward(&input)?)?;
            if index + 1 == self.layers.len() {
                // Nothing reads the last layer's result for the other tokens.
                if batch.outputs.is_empty() {
                    return Ok(Vec::new());
                }
                let wanted = Tensor::new(batch.outputs.as_slice(), &self.device)?;
                (hidden, attended) =
                    (hidden.index_select(&wanted, 0)?, attended.contiguous()?.index_select(&wanted, 0)?);
            }
            hidden = (hidden + layer.merge.forward(&attended)?)?;
            let input = rms_norm(&hidden, &layer.feed_norm, self.epsilon)?;
            hidden = (hidden
                + layer.down.forward(&compute::swiglu(&layer.gate.forward(&input)?, &layer.up.forward(&input)?)?)?)?;
        }
        Ok(self.output.forward(&rms_norm(&hidden, &self.norm, self.epsilon)?)?.to_vec2()?)
    }
}

impl Layer {
    /// `queries` and `keys` are the widths of all their heads together.
    fn load(file: &Gguf, index: usize, width: usize, [queries, keys]: [usize; 2], device: &Device) -> Result<Self> {
        let linear = |name: &str, shape: [usize; 2]| file.linear(&format!("blk.{index}.{name}"), shape, device);
        let vector = |name: &str| file.vector(&format!("blk.{index}.{name}"), width, device);
        let (widened, _) = file.dimensions(&format!("blk.{index}.ffn_gate"))?;
        Ok(Self {
            attention_norm: vector("attn_norm")?,
            query: linear("attn_q", [queries, width])?,
            key: linear("attn_k", [keys, width])?,
            value: linear("attn_v", [keys, width])?,
            merge: linear("attn_output", [width, queries])?,
            feed_norm: vector("ffn_norm")?,
            gate: linear("ffn_gate", [widened, width])?,
            up: linear("ffn_up", [widened, width])?,
            down: linear("ffn_down", [width, widened])?,
        })
    }
}
