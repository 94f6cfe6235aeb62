//! Sentence embeddings: the mean of a BERT model's last layer, scaled to unit length.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use candle_core::{DType, Device, Tensor};
use serde::{Deserialize, Serialize};
use tokenizers::{Encoding, Tokenizer};

use super::bert::{Bert, FAMILY};
use super::checkpoint::{Checkpoint, PARTS, Sizes, read_tokenizer};
use super::hub::read_json;
use super::layers::read_in_batches;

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
        let model = Bert::load(&Checkpoint::open(folder, &sizes, device)?, &sizes)?;
        let tokenizer =
            read_tokenizer(folder, MAX_TOKENS.min(sizes.max_position_embeddings.saturating_sub(model.first_position)))?;
        Ok(Self { sizes, tokenizer, model })
    }

    fn encode(&self, texts: &[&str]) -> Result<Vec<Encoding>> {
        self.tokenizer.encode_batch_fast(texts.to_vec(), true).map_err(|error| anyhow!(error))
    }

    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        read_in_batches(&self.encode(texts)?, |batch| {
            self.model.forward(batch, 0)?.iter().map(|hidden| Ok(unit(mean_row(hidden.to_vec2()?)))).collect()
        })
    }

    /// Each text's `[tokens, width]` as it enters the `top` layers. Half precision, since training keeps them all.
    pub fn states_below(&self, top: usize, texts: &[&str]) -> Result<Vec<Tensor>> {
        read_in_batches(&self.encode(texts)?, |batch| {
            self.model
                .forward(batch, top)?
                .iter()
                .map(|hidden| Ok(hidden.to_dtype(DType::F16)?.to_device(&Device::Cpu)?))
                .collect()
        })
    }

    /// The top layers' shape and pretrained weights.
    pub fn top_layers(&self, count: usize) -> Result<(TopLayers, HashMap<String, Tensor>)> {
        let Sizes { num_hidden_layers: layers, num_attention_heads: heads, layer_norm_eps: epsilon, .. } = self.sizes;
        ensure!(count <= layers, "the encoder has only {layers} layers. Give --fine-tune no more than that");
        let mut tensors = HashMap::new();
        for index in 0..count {
            for (ours, theirs) in PARTS.iter().zip(self.sizes.part_names(layers - count + index)) {
                let (weight, bias) = self.model.model.weight_and_bias(&theirs)?;
                tensors.extend(
                    [("weight", weight), ("bias", bias)]
                        .map(|(kind, tensor)| (format!("{}{index}.{ours}.{kind}", TopLayers::PREFIX), tensor)),
                );
            }
        }
        let widened = tensors[&format!("{}0.widen.bias", TopLayers::PREFIX)].dim(0)?;
        Ok((TopLayers { count, heads, widened, epsilon }, tensors))
    }
}

fn mean_row(rows: Vec<Vec<f32>>) -> Vec<f32> {
    let count = rows.len() as f32;
    let mut mean = vec![0.0; rows.first().map_or(0, Vec::len)];
    rows.iter().for_each(|row| mean.iter_mut().zip(row).for_each(|(mean, value)| *mean += value / count));
    mean
}

fn unit(vector: Vec<f32>) -> Vec<f32> {
    let length = similarity(&vector, &vector).sqrt().max(1e-12);
    vector.into_iter().map(|value| value / length).collect()
}

/// The cosine of two embeddings.
pub fn similarity(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
