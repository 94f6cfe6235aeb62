//! Reads a BERT or DeBERTa model's folder: its sizes, its tokenizer and its weights.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use candle_core::safetensors::MmapedSafetensors;
use candle_core::{DType, Device, Tensor};
use serde::Deserialize;
use tokenizers::{Tokenizer, TruncationParams};

use super::compute::{self, Linear};

/// What we need of a `config.json`.
#[derive(Deserialize)]
pub struct Sizes {
    pub model_type: String,
    #[serde(alias = "n_layers")]
    pub num_hidden_layers: usize,
    #[serde(alias = "n_heads")]
    pub num_attention_heads: usize,
    pub max_position_embeddings: usize,
    #[serde(default = "usual_epsilon")]
    pub layer_norm_eps: f32,
}

fn usual_epsilon() -> f32 {
    1e-12
}

/// Our names for the parts of a layer.
pub const PARTS: [&str; 8] = ["query", "key", "value", "merge", "merge_norm", "widen", "narrow", "out_norm"];

const BERT_PARTS: [&str; 8] = [
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
];

const DEBERTA_PARTS: [&str; 8] = [
    "attention.self.query_proj",
    "attention.self.key_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
];

const DISTILBERT_PARTS: [&str; 8] = [
    "attention.q_lin",
    "attention.k_lin",
    "attention.v_lin",
    "attention.out_lin",
    "sa_layer_norm",
    "ffn.lin1",
    "ffn.lin2",
    "output_layer_norm",
];

impl Sizes {
    /// A checkpoint's names for the parts of a layer, in the order of `PARTS`.
    pub fn part_names(&self, layer: usize) -> [String; 8] {
        match self.model_type.as_str() {
            "distilbert" => DISTILBERT_PARTS.map(|part| format!("transformer.layer.{layer}.{part}")),
            "deberta-v2" => DEBERTA_PARTS.map(|part| format!("encoder.layer.{layer}.{part}")),
            _ => BERT_PARTS.map(|part| format!("encoder.layer.{layer}.{part}")),
        }
    }
}

/// It cuts a text off at `max_length` tokens, and pads none.
pub fn read_tokenizer(folder: &Path, max_length: usize) -> Result<Tokenizer> {
    let path = folder.join("tokenizer.json");
    let mut tokenizer =
        Tokenizer::from_file(&path).map_err(|error| anyhow!("could not read {}: {error}", path.display()))?;
    let truncation = TruncationParams { max_length, ..Default::default() };
    tokenizer.with_padding(None);
    tokenizer.with_truncation(Some(truncation)).map_err(|error| anyhow!(error))?;
    Ok(tokenizer)
}

/// A weights file, or a part of one. Its tensors come as `f32`, on `device`.
#[derive(Clone)]
pub struct Checkpoint {
    path: PathBuf,
    file: Arc<MmapedSafetensors>,
    prefix: String,
    epsilon: f32,
    pub device: Device,
}

fn map(path: &Path) -> Result<Arc<MmapedSafetensors>> {
    // SAFETY: model files are replaced by renaming, never changed in place.
    let file = unsafe { MmapedSafetensors::new(path) }.with_context(|| format!("could not read {}", path.display()))?;
    Ok(Arc::new(file))
}

impl Checkpoint {
    pub fn open(folder: &Path, sizes: &Sizes, device: &Device) -> Result<Self> {
        let path = folder.join("model.safetensors");
        let file = map(&path)?;
        Ok(Self { path, file, prefix: String::new(), epsilon: sizes.layer_norm_eps, device: device.clone() })
    }

    /// The same part, with nothing of the file in memory. What has been read stays there as long as its mapping does.
    pub fn mapped_afresh(&self) -> Result<Self> {
        Ok(Self { file: map(&self.path)?, ..self.clone() })
    }

    /// The part whose tensors' names begin with `name`.
    pub fn within(&self, name: &str) -> Self {
        Self { prefix: format!("{}{name}.", self.prefix), ..self.clone() }
    }

    fn full_name(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    pub fn has(&self, name: &str) -> bool {
        self.file.get(&self.full_name(name)).is_ok()
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor> {
        let stored = self.file.load(&self.full_name(name), &self.device)?;
        Ok(stored.to_dtype(DType::F32)?)
    }

    /// Rows of an embedding table, read from the file: most of a large vocabulary is never needed.
    pub fn rows(&self, name: &str, ids: &[u32]) -> Result<Tensor> {
        let table = self.file.get(&format!("{}.weight", self.full_name(name)))?;
        let &[rows, width] = table.shape() else { bail!("{name} is not a table") };
        let row_bytes = table.data().len() / rows.max(1);

        let mut bytes = Vec::with_capacity(ids.len() * row_bytes);
        for &id in ids {
            let start = id as usize * row_bytes;
            let Some(row) = table.data().get(start..start + row_bytes) else {
                bail!("the tokenizer does not fit the model: {name} has no row {id}");
            };
            bytes.extend_from_slice(row);
        }

        let stored = Tensor::from_raw_buffer(&bytes, table.dtype().try_into()?, &[ids.len(), width], &self.device)?;
        Ok(stored.to_dtype(DType::F32)?)
    }

    pub fn weight_and_bias(&self, name: &str) -> Result<(Tensor, Tensor)> {
        let layer = self.within(name);
        // The first BERT checkpoints use TensorFlow's names.
        if layer.has("gamma") {
            return Ok((layer.tensor("gamma")?, layer.tensor("beta")?));
        }
        Ok((layer.tensor("weight")?, layer.tensor("bias")?))
    }

    pub fn linear(&self, name: &str) -> Result<Linear> {
        let (weight, bias) = self.weight_and_bias(name)?;
        Ok(Linear::from_floats(&weight, &bias)?)
    }

    /// Layers that take the same input, as one whose output is theirs side by side.
    pub fn joined_linears(&self, names: &[String]) -> Result<Linear> {
        let parts = names.iter().map(|name| self.weight_and_bias(name));
        let (weights, biases): (Vec<Tensor>, Vec<Tensor>) = parts.collect::<Result<_>>()?;
        Ok(Linear::from_floats(&Tensor::cat(&weights, 0)?, &Tensor::cat(&biases, 0)?)?)
    }

    pub fn norm(&self, name: &str) -> Result<Norm> {
        let (gain, bias) = self.weight_and_bias(name)?;
        Ok(Norm { gain, bias, epsilon: self.epsilon })
    }
}

/// Layer normalisation.
pub struct Norm {
    gain: Tensor,
    bias: Tensor,
    epsilon: f32,
}

impl Norm {
    pub fn of_sum(&self, input: &Tensor, residual: &Tensor) -> Result<Tensor> {
        Ok(compute::add_norm(input, residual, &self.gain, &self.bias, self.epsilon)?)
    }

    pub fn of(&self, input: &Tensor) -> Result<Tensor> {
        self.of_sum(input, &input.zeros_like()?)
    }
}
