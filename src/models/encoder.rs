//! Sentence embeddings: the mean of a BERT model's last layer, scaled to unit length.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use candle_core::{DType, Device, Tensor};
use serde::{Deserialize, Serialize};
use tokenizers::{Encoding, Tokenizer};

use super::batch::{Batch, Batching};
use super::bert::{Bert, FAMILY};
use super::checkpoint::{Checkpoint, PARTS, Sizes, read_tokenizer};
use super::hub::read_json;

/// The length that the default encoder is used with upstream.
const MAX_TOKENS: usize = 256;

/// The shape of an encoder's top layers, for a network that trains its own copy of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TopLayers {
    pub count: usize,
    pub heads: usize,
    pub widened: usize,
    pub epsilon: f32,
}

impl TopLayers {
    /// How their tensors' names begin.
    pub const PREFIX: &str = "tuned.";
}

pub struct Encoder {
    sizes: Sizes,
    tokenizer: Tokenizer,
    model: Bert,
    batching: Batching,
}

impl Encoder {
    pub fn load(folder: &Path, device: &Device) -> Result<Self> {
        let sizes: Sizes = read_json(folder, "config.json")?;
        ensure!(
            FAMILY.contains(&sizes.model_type.as_str()),
            "the encoder in {} is a {} model; choose one of {}",
            folder.display(),
            sizes.model_type,
            FAMILY.join(", ")
        );

        let checkpoint = Checkpoint::open(folder, &sizes, device)?;
        let model = Bert::load(&checkpoint, &sizes)?;
        let positions = sizes.max_position_embeddings.saturating_sub(model.first_position);
        let tokenizer = read_tokenizer(folder, MAX_TOKENS.min(positions))?;
        let batching = Batching::new(device, sizes.num_attention_heads);
        Ok(Self { sizes, tokenizer, model, batching })
    }

    fn encode(&self, texts: &[&str]) -> Result<Vec<Encoding>> {
        self.tokenizer.encode_batch_fast(texts.to_vec(), true).map_err(|error| anyhow!(error))
    }

    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.batching.read(&self.encode(texts)?, |batch| self.embed_batch(batch))
    }

    fn embed_batch(&self, batch: &Batch<'_>) -> Result<Vec<Vec<f32>>> {
        let hidden = self.model.forward(batch, 0)?.to_device(&Device::Cpu)?;
        let mut embeddings = Vec::new();
        for states in batch.split(&hidden)? {
            embeddings.push(unit(mean_row(&states.to_vec2()?)));
        }
        Ok(embeddings)
    }

    /// Each text's `[tokens, width]` as it enters the `top` layers. Half precision, since training keeps them all.
    pub fn states_below(&self, top: usize, texts: &[&str]) -> Result<Vec<Tensor>> {
        self.batching.read(&self.encode(texts)?, |batch| {
            let hidden = self.model.forward(batch, top)?.to_dtype(DType::F16)?;
            batch.split(&hidden.to_device(&Device::Cpu)?)
        })
    }

    /// The top layers' shape and pretrained weights.
    pub fn top_layers(&self, count: usize) -> Result<(TopLayers, HashMap<String, Tensor>)> {
        let Sizes { num_hidden_layers: layers, num_attention_heads: heads, layer_norm_eps: epsilon, .. } = self.sizes;
        ensure!(count <= layers, "the encoder has only {layers} layers. Give --fine-tune no more than that");

        let prefix = TopLayers::PREFIX;
        let mut tensors = HashMap::new();
        for index in 0..count {
            for (ours, theirs) in PARTS.iter().zip(self.sizes.part_names(layers - count + index)) {
                let (weight, bias) = self.model.weights.weight_and_bias(&theirs)?;
                tensors.insert(format!("{prefix}{index}.{ours}.weight"), weight);
                tensors.insert(format!("{prefix}{index}.{ours}.bias"), bias);
            }
        }
        let widened = tensors[&format!("{prefix}0.widen.bias")].dim(0)?;
        Ok((TopLayers { count, heads, widened, epsilon }, tensors))
    }
}

fn mean_row(rows: &[Vec<f32>]) -> Vec<f32> {
    let count = rows.len() as f32;
    let mut mean = vec![0.0; rows.first().map_or(0, Vec::len)];
    for row in rows {
        for (mean, value) in mean.iter_mut().zip(row) {
            *mean += value / count;
        }
    }
    mean
}

fn unit(vector: Vec<f32>) -> Vec<f32> {
    const SHORTEST: f32 = 1e-12;
    let length = similarity(&vector, &vector).sqrt().max(SHORTEST);
    vector.into_iter().map(|value| value / length).collect()
}

/// The cosine of two embeddings.
pub fn similarity(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
