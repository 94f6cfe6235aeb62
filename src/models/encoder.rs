//! Sentence embeddings: the mean of a BERT model's last layer, scaled to unit length.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use candle_core::Device;
use tokenizers::Tokenizer;

use super::bert::Bert;
use super::layers::{Checkpoint, Sizes, read_config, read_in_batches, read_tokenizer};

/// The length that the default encoder is used with upstream.
const MAX_TOKENS: usize = 256;

pub struct Encoder {
    tokenizer: Tokenizer,
    model: Bert,
}

impl Encoder {
    pub fn load(folder: &Path, device: &Device) -> Result<Self> {
        let sizes: Sizes = read_config(folder)?;
        ensure!(
            sizes.model_type == "bert",
            "the encoder in {} is a {} model; choose a BERT model",
            folder.display(),
            sizes.model_type
        );
        Ok(Self {
            tokenizer: read_tokenizer(folder, MAX_TOKENS.min(sizes.max_position_embeddings))?,
            model: Bert::load(&Checkpoint::open(folder, &sizes, device)?, &sizes)?,
        })
    }

    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let encodings = self.tokenizer.encode_batch_fast(texts.to_vec(), true).map_err(|error| anyhow!(error))?;
        read_in_batches(&encodings, |batch| {
            self.model.forward(batch)?.iter().map(|hidden| Ok(unit(mean_row(hidden.to_vec2()?)))).collect()
        })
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
