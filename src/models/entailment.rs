//! Reads whether a text supports a claim, refutes it, or does neither.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use candle_core::{Device, Tensor};
use serde::Deserialize;
use tokenizers::Tokenizer;

use super::checkpoint::{Checkpoint, Sizes, read_tokenizer};
use super::deberta::Deberta;
use super::hub::read_json;
use super::layers::read_in_batches;
use crate::models::compute::Linear;
use crate::session::StanceOdds;

const MAX_TOKENS: usize = 320;

#[derive(Deserialize)]
struct Labels {
    id2label: HashMap<usize, String>,
}

/// How the model read one text against a claim.
#[derive(Clone, Debug)]
pub struct Reading {
    pub odds: StanceOdds,
    /// The layer that the odds are read from. It tells apart cases that three numbers cannot.
    pub summary: Vec<f32>,
}

pub struct Entailment {
    tokenizer: Tokenizer,
    model: Deberta,
    pooler: Linear,
    classifier: Linear,
    /// The outputs that mean entailment, contradiction and neither.
    outputs: [usize; 3],
}

impl Entailment {
    pub fn load(folder: &Path, device: &Device) -> Result<Self> {
        let (sizes, labels): (Sizes, Labels) = (read_json(folder, "config.json")?, read_json(folder, "config.json")?);
        ensure!(
            sizes.model_type == "deberta-v2",
            "the entailment model in {} is a {} model; choose a DeBERTa-v3 one",
            folder.display(),
            sizes.model_type
        );
        let output = |name: &str| {
            let found = labels.id2label.iter().find(|(index, label)| **index < 3 && label.eq_ignore_ascii_case(name));
            found.map(|(index, _)| *index).with_context(|| {
                format!("the model in {} has no \"{name}\" label; choose an NLI model", folder.display())
            })
        };
        let outputs = [output("entailment")?, output("contradiction")?, output("neutral")?];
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
        })
    }

    pub fn read(&self, texts: &[&str], claim: &str) -> Result<Vec<Reading>> {
        let claim = without_shouting(claim);
        let pairs: Vec<(&str, &str)> = texts.iter().map(|&text| (text, claim.as_str())).collect();
        let encodings = self.tokenizer.encode_batch_fast(pairs, true).map_err(|error| anyhow!(error))?;
        read_in_batches(&encodings, |batch| {
            let firsts =
                self.model.forward(batch)?.iter().map(|hidden| hidden.get(0)).collect::<Result<Vec<_>, _>>()?;
            let summaries = self.pooler.forward(&Tensor::stack(&firsts, 0)?)?.gelu_erf()?;
            let odds = candle_nn::ops::softmax_last_dim(&self.classifier.forward(&summaries)?)?.to_vec2::<f32>()?;
            let [supports, refutes, neutral] = self.outputs;
            let odds = odds.iter().map(|row| StanceOdds {
                supports: row[supports],
                refutes: row[refutes],
                neutral: row[neutral],
            });
            Ok(odds.zip(summaries.to_vec2()?).map(|(odds, summary)| Reading { odds, summary }).collect())
        })
    }
}

/// The model knows few words in capitals, and a claim is no less true for being shouted.
fn without_shouting(claim: &str) -> String {
    let count = |test: fn(char) -> bool| claim.chars().filter(|&c| test(c)).count();
    if count(char::is_uppercase) > 2 * count(char::is_lowercase) {
        crate::base::text::capitalise(&claim.to_lowercase())
    } else {
        claim.to_owned()
    }
}
