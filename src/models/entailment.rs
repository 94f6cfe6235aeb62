//! Reads whether a text supports a claim, refutes it, or does neither.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use candle_core::{Device, Tensor};
use serde::Deserialize;
use tokenizers::Tokenizer;

use super::deberta::Deberta;
use super::layers::{Checkpoint, Sizes, read_config, read_in_batches, read_tokenizer};
use crate::compute::Linear;
use crate::session::StanceOdds;

const MAX_TOKENS: usize = 320;

#[derive(Deserialize)]
struct Labels {
    id2label: HashMap<usize, String>,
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
        let (sizes, labels): (Sizes, Labels) = (read_config(folder)?, read_config(folder)?);
        ensure!(sizes.model_type == "deberta-v2", "the entailment model in {} is a {} model; choose a DeBERTa-v3 one", folder.display(), sizes.model_type);
        let output = |name: &str| {
            let found = labels.id2label.iter().find(|(index, label)| **index < 3 && label.eq_ignore_ascii_case(name));
            found.map(|(index, _)| *index).with_context(|| format!("the model in {} has no \"{name}\" label; choose an NLI model", folder.display()))
        };
        let outputs = [output("entailment")?, output("contradiction")?, output("neutral")?];
        let checkpoint = Checkpoint::open(folder, &sizes, device)?;
        let (tokenizer, model) =
            rayon::join(|| read_tokenizer(folder, MAX_TOKENS.min(sizes.max_position_embeddings)), || Deberta::load(&checkpoint, &sizes));
        Ok(Self { tokenizer: tokenizer?, model: model?, pooler: checkpoint.linear("pooler.dense")?, classifier: checkpoint.linear("classifier")?, outputs })
    }

    pub fn stances(&self, texts: &[&str], claim: &str) -> Result<Vec<StanceOdds>> {
        let pairs: Vec<(&str, &str)> = texts.iter().map(|&text| (text, claim)).collect();
        let encodings = self.tokenizer.encode_batch_fast(pairs, true).map_err(|error| anyhow!(error))?;
        read_in_batches(&encodings, |batch| {
            let firsts = self.model.forward(batch)?.iter().map(|hidden| hidden.get(0)).collect::<Result<Vec<_>, _>>()?;
            let logits = self.classifier.forward(&self.pooler.forward(&Tensor::stack(&firsts, 0)?)?.gelu_erf()?)?;
            let odds = candle_nn::ops::softmax_last_dim(&logits)?.to_vec2::<f32>()?;
            let [supports, refutes, neutral] = self.outputs;
            Ok(odds.iter().map(|row| StanceOdds { supports: row[supports], refutes: row[refutes], neutral: row[neutral] }).collect())
        })
    }
}
