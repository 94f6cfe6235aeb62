//! Which of a checkpoint's tensors go into a GGUF file, and in how many bits.

use std::path::PathBuf;

use anyhow::Result;
use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::safetensors::MmapedSafetensors;
use candle_core::{DType, Device, Tensor};

use super::config::Config;
use crate::llm::builtin::architecture::{Architecture, EMBEDDINGS, Names, OUTPUT, OUTPUT_NORM, Part};

/// Narrower models lose too much at four bits, and are fast enough at eight.
const FOUR_BIT_WIDTH: usize = 2048;

/// One tensor to convert.
pub struct Entry {
    pub source: String,
    pub target: String,
    /// Set if its rows are those of so many heads, and must be put in the order of `pair_neighbours`.
    rotary_heads: Option<usize>,
    four_bits: bool,
}

pub fn entries(architecture: &Architecture, config: &Config) -> Vec<Entry> {
    let mut entries = vec![Entry::new(&EMBEDDINGS, "weight"), Entry::new(&OUTPUT_NORM, "weight")];
    if !config.tie_word_embeddings {
        entries.push(Entry::new(&OUTPUT, "weight"));
    }

    for layer in 0..config.num_hidden_layers {
        for part in architecture.parts() {
            let names = part.names(layer);
            let rotary_heads = rotated_heads(part, config).filter(|_| architecture.pairs_neighbours);
            // The attention values, like the vocabulary, suffer most from rounding, and are a small share of the whole.
            let four_bits = config.hidden_size >= FOUR_BIT_WIDTH && part != Part::Value;
            entries.push(Entry { rotary_heads, four_bits, ..Entry::new(&names, "weight") });
            if architecture.has_bias(part) {
                entries.push(Entry { rotary_heads, ..Entry::new(&names, "bias") });
            }
        }
    }
    entries
}

fn rotated_heads(part: Part, config: &Config) -> Option<usize> {
    match part {
        Part::Query => Some(config.num_attention_heads),
        Part::Key => Some(config.kv_heads()),
        Part::QueryNorm | Part::KeyNorm => Some(1),
        _ => None,
    }
}

impl Entry {
    fn new(names: &Names<impl std::fmt::Display>, suffix: &str) -> Self {
        Self {
            source: format!("{}.{suffix}", names.checkpoint),
            target: format!("{}.{suffix}", names.gguf),
            rotary_heads: None,
            four_bits: false,
        }
    }

    pub fn quantise(&self, files: &[PathBuf]) -> Result<QTensor> {
        let mut tensor = self.read(files)?;
        if let Some(heads) = self.rotary_heads {
            tensor = pair_neighbours(&tensor, heads)?;
        }
        Ok(QTensor::quantize(&tensor, self.stored_type(&tensor))?)
    }

    /// Maps the files afresh, so that the whole checkpoint is never resident at once.
    fn read(&self, files: &[PathBuf]) -> Result<Tensor> {
        // SAFETY: model files are replaced by renaming, never changed in place.
        let checkpoint = unsafe { MmapedSafetensors::multi(files) }?;
        Ok(checkpoint.load(&self.source, &Device::Cpu)?.to_dtype(DType::F32)?)
    }

    /// Only matrices are quantised, and only if their rows are whole blocks.
    fn stored_type(&self, tensor: &Tensor) -> GgmlDType {
        let fits =
            |dtype: GgmlDType| matches!(tensor.dims(), [_, columns] if columns.is_multiple_of(dtype.block_size()));
        if self.four_bits && fits(GgmlDType::Q4K) {
            GgmlDType::Q4K
        } else if fits(GgmlDType::Q8_0) {
            GgmlDType::Q8_0
        } else {
            GgmlDType::F32
        }
    }
}

/// Interleaves the two halves of each head's rows, so that the values that are rotated together are neighbours.
fn pair_neighbours(tensor: &Tensor, heads: usize) -> Result<Tensor> {
    let columns = tensor.dims().get(1).copied().unwrap_or(1);
    let halves = tensor.reshape((heads, 2, (), columns))?;
    Ok(halves.transpose(1, 2)?.reshape(tensor.shape())?)
}
