//! Reads whether a text supports a claim, refutes it, or does neither.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use candle_core::Device;
use candle_nn::ops::softmax_last_dim;
use serde::Deserialize;
use tokenizers::Tokenizer;

use super::batch::{Batch, Batching};
use super::checkpoint::{Checkpoint, Sizes, read_tokenizer};
use super::compute::Linear;
use super::deberta::Deberta;
use super::hub::read_json;
use crate::session::StanceOdds;

/// For a text and its claim together.
const MAX_TOKENS: usize = 512;

/// How the model read one text against a claim.
#[derive(Clone, Debug)]
pub struct Reading {
    pub odds: StanceOdds,
    /// The layer that the odds are read from. It tells apart cases that three numbers cannot.
    pub summary: Vec<f32>,
    /// What some of the layers under it make of the pair, each as wide as the summary.
    pub inner: Vec<f32>,
}

pub struct Entailment {
    tokenizer: Tokenizer,
    model: Deberta,
    pooler: Linear,
    classifier: Linear,
    outputs: Outputs,
    batching: Batching,
}

impl Entailment {
    pub fn load(folder: &Path, device: &Device) -> Result<Self> {
        let sizes: Sizes = read_json(folder, "config.json")?;
        let labels: Labels = read_json(folder, "config.json")?;
        ensure!(
            sizes.model_type == "deberta-v2",
            "the entailment model in {} is a {} model; choose a DeBERTa-v3 one",
            folder.display(),
            sizes.model_type
        );
        let outputs = Outputs {
            supports: labels.output("entailment", folder)?,
            refutes: labels.output("contradiction", folder)?,
            neutral: labels.output("neutral", folder)?,
        };

        let checkpoint = Checkpoint::open(folder, &sizes, device)?;
        let (tokenizer, model) = rayon::join(
            || read_tokenizer(folder, MAX_TOKENS.min(sizes.max_position_embeddings)),
            || Deberta::load(&checkpoint, &sizes),
        );
        Ok(Self {
            tokenizer: tokenizer?,
            model: model?,
            pooler: checkpoint.linear("pooler.dense")?,
            classifier: checkpoint.linear("classifier")?,
            outputs,
            batching: Batching::new(device, sizes.num_attention_heads),
        })
    }

    pub fn read(&self, texts: &[&str], claim: &str) -> Result<Vec<Reading>> {
        let pairs: Vec<(&str, &str)> = texts.iter().map(|&text| (text, claim)).collect();
        let encodings = self.tokenizer.encode_batch_fast(pairs, true).map_err(|error| anyhow!(error))?;
        self.batching.read(&encodings, |batch| self.read_batch(batch))
    }

    fn read_batch(&self, batch: &Batch<'_>) -> Result<Vec<Reading>> {
        let (last, inner) = self.model.forward(batch)?;
        let summaries = self.pooler.forward(&last)?.gelu_erf()?;
        let logits = self.classifier.forward(&summaries)?;
        let probabilities = softmax_last_dim(&logits)?.to_vec2::<f32>()?;

        let mut readings = Vec::new();
        for ((probabilities, summary), inner) in probabilities.iter().zip(summaries.to_vec2()?).zip(inner.to_vec2()?) {
            readings.push(Reading { odds: self.outputs.odds(probabilities), summary, inner });
        }
        Ok(readings)
    }
}

#[derive(Deserialize)]
struct Labels {
    id2label: HashMap<usize, String>,
}

impl Labels {
    /// Which of the classifier's outputs has this label.
    fn output(&self, name: &str, folder: &Path) -> Result<usize> {
        const OUTPUTS: usize = 3;
        for (&index, label) in &self.id2label {
            if index < OUTPUTS && label.eq_ignore_ascii_case(name) {
                return Ok(index);
            }
        }
        bail!("the model in {} has no \"{name}\" label; choose an NLI model", folder.display())
    }
}

/// Which of the classifier's outputs means what. Models order them differently.
struct Outputs {
    supports: usize,
    refutes: usize,
    neutral: usize,
}

impl Outputs {
    fn odds(&self, probabilities: &[f32]) -> StanceOdds {
        StanceOdds {
            supports: probabilities[self.supports],
            refutes: probabilities[self.refutes],
            neutral: probabilities[self.neutral],
        }
    }
}
