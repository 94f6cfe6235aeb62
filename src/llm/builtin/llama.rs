//! The network of Llama and its relatives. One pass takes tokens from any number of sequences.

use anyhow::{Context, Result};
use candle_core::{Device, Tensor};
use rayon::prelude::*;

use super::architecture::{Architecture, EMBEDDINGS, NAME_KEY, OUTPUT, OUTPUT_NORM, Setting};
use super::gguf::{Gguf, Table};
use super::layer::{Layer, Norm, Sizes};
use super::rotary::Rotary;
use crate::models::compute::{KvShape, KvStore, Linear, Placement};

pub struct Llama {
    embeddings: Table,
    layers: Vec<Layer>,
    norm: Norm,
    output: Linear,
    rotary: Rotary,
    sizes: Sizes,
    pub device: Device,
    pub context_tokens: usize,
}

/// What one pass reads.
#[derive(Default)]
pub struct Batch {
    pub tokens: Vec<u32>,
    pub placements: Vec<Placement>,
    /// The tokens whose logits are wanted.
    pub outputs: Vec<u32>,
}

impl Batch {
    pub fn push(&mut self, token: u32, placement: Placement) {
        self.tokens.push(token);
        self.placements.push(placement);
    }

    /// Asks for the logits that follow the token last pushed.
    pub fn want_last(&mut self) {
        self.outputs.push(self.tokens.len() as u32 - 1);
    }
}

impl Llama {
    pub fn load(file: &Gguf, device: &Device) -> Result<Self> {
        let name = file.text(NAME_KEY).unwrap_or("unnamed");
        let architecture = Architecture::find(name).with_context(|| Architecture::refusal(name))?;
        Self::load_as(architecture, file, device)
    }

    pub fn load_as(architecture: &Architecture, file: &Gguf, device: &Device) -> Result<Self> {
        Rotary::check_unscaled(architecture, file)?;
        let sizes = Sizes::read(architecture, file)?;

        // The layers come first: their tensors prove the sizes, before anything is allocated by them.
        let load_layer = |index| Layer::load(architecture, file, &sizes, index, device);
        let layers = (0..sizes.layers).into_par_iter().map(load_layer).collect::<Result<_>>()?;

        let output = if file.has(OUTPUT.gguf) { OUTPUT } else { EMBEDDINGS };
        Ok(Self {
            rotary: Rotary::load(architecture, file, sizes.head_size)?,
            embeddings: file.table(EMBEDDINGS.gguf)?,
            layers,
            norm: Norm::new(file.vector(OUTPUT_NORM.gguf, sizes.width, device)?, &sizes),
            output: file.linear(output.gguf, [sizes.vocabulary, sizes.width], device)?,
            sizes,
            device: device.clone(),
            context_tokens: file.number(&architecture.key(Setting::ContextTokens))?,
        })
    }

    pub fn vocabulary_size(&self) -> usize {
        self.sizes.vocabulary
    }

    pub fn new_store(&self, pages: usize) -> Result<KvStore> {
        let Sizes { layers, heads, kv_heads, head_size, .. } = self.sizes;
        Ok(KvStore::new(KvShape { layers, heads, kv_heads, head_size, pages }, &self.device)?)
    }

    /// The logits for each of `batch.outputs`.
    pub fn forward(&self, batch: &Batch, store: &mut KvStore) -> Result<Vec<Vec<f32>>> {
        // Inside the pool, each of the pass's many small parallel loops starts without waking a thread.
        rayon::scope(|_| self.run(batch, store))
    }

    fn run(&self, batch: &Batch, store: &mut KvStore) -> Result<Vec<Vec<f32>>> {
        let (last_layer, earlier_layers) = self.layers.split_last().context("it has no layers")?;
        let rotation = self.rotary.at(&batch.placements, &self.device)?;
        store.begin(&batch.placements)?;

        let mut hidden = self.embeddings.select(&batch.tokens, &self.device)?;
        for layer in earlier_layers {
            let attended = layer.attend(&hidden, &rotation, store)?;
            hidden = layer.finish(&hidden, &attended)?;
        }

        // The last layer stores every token's key and value, but nothing reads its result for unwanted tokens.
        let attended = last_layer.attend(&hidden, &rotation, store)?;
        if batch.outputs.is_empty() {
            return Ok(Vec::new());
        }
        let wanted = Tensor::new(batch.outputs.as_slice(), &self.device)?;
        let hidden = hidden.index_select(&wanted, 0)?;
        let attended = attended.contiguous()?.index_select(&wanted, 0)?;
        let hidden = last_layer.finish(&hidden, &attended)?;

        let logits = self.output.forward(&self.norm.forward(&hidden)?)?;
        Ok(logits.to_vec2()?)
    }
}
