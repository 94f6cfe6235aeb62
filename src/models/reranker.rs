//! A cross-encoder: it reads a query and a passage together, and says how far the one bears on the other.

use std::path::Path;

use anyhow::{Result, anyhow};
use candle_core::Device;
use tokenizers::Tokenizer;

use super::batch::{Batch, Batching};
use super::bert::Bert;
use super::catalog;
use super::checkpoint::{Checkpoint, Sizes, read_tokenizer};
use super::compute::Linear;
use super::hub::{Hub, read_json};
use crate::base::log::Logged;
use crate::base::progress::Reporter;

/// For a query and its passage together.
const MAX_TOKENS: usize = 256;
/// How many of the best it reads, and what its log-odds add to their similarity. Both were chosen on training claims.
const DEPTH: usize = 16;
const WEIGHT: f32 = 0.03;
/// Of training claims' twelve nearest passages, one in sixty below these log-odds was the claim's own.
const ON_THE_POINT: f32 = -6.0;
/// Even odds.
const ANSWERS: f32 = 0.0;

pub struct Reranker {
    tokenizer: Tokenizer,
    model: Bert,
    pooler: Linear,
    classifier: Linear,
    batching: Batching,
}

impl Reranker {
    /// It reads only English, and its scores were weighed against those of the English encoder.
    pub fn goes_with(encoder: &str) -> bool {
        catalog::find(encoder) == Some(&catalog::ENCODER)
    }

    /// `None` if it cannot be had, as when someone upgrades and then works offline. Ranking then goes by `encoder`.
    pub async fn beside(encoder: &str, hub: &Hub, device: &Device, progress: &Reporter) -> Option<Self> {
        if !Self::goes_with(encoder) {
            return None;
        }
        let folder = hub.folder(catalog::RERANKER.repo, progress).await.or_log("fetch the reranker")?;
        Self::load(&folder, device).or_log("load the reranker")
    }

    fn load(folder: &Path, device: &Device) -> Result<Self> {
        let sizes: Sizes = read_json(folder, "config.json")?;
        let checkpoint = Checkpoint::open(folder, &sizes, device)?;
        let model = Bert::load(&checkpoint, &sizes)?;
        Ok(Self {
            tokenizer: read_tokenizer(folder, MAX_TOKENS.min(sizes.max_position_embeddings))?,
            pooler: model.weights.linear("pooler.dense")?,
            classifier: checkpoint.linear("classifier")?,
            batching: Batching::new(device, sizes.num_attention_heads),
            model,
        })
    }

    /// Puts the best of `ranked` in a better order. `about` gives an item's text, and the similarity that ranked it.
    pub fn reorder<T>(&self, query: &str, ranked: &mut Vec<T>, about: impl Fn(&T) -> (String, f32)) -> Result<()> {
        let (texts, similarities): (Vec<String>, Vec<f32>) = ranked.iter().take(DEPTH).map(about).unzip();
        let scores = self.scores(query, &texts.iter().map(String::as_str).collect::<Vec<_>>())?;
        let joint = similarities.iter().zip(scores).map(|(similarity, score)| similarity + WEIGHT * score);
        let mut best: Vec<(f32, T)> = joint.zip(ranked.drain(..texts.len())).collect();
        best.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        ranked.splice(..0, best.into_iter().map(|(_, item)| item));
        Ok(())
    }

    /// It can miss a denial that shares no word with `claim`, so the first search drops nothing on its word.
    pub fn bears_on(&self, claim: &str, text: &str) -> Result<bool> {
        Ok(self.scores(claim, &[text])?[0] >= ON_THE_POINT)
    }

    pub fn answers(&self, query: &str, text: &str) -> Result<bool> {
        Ok(self.scores(query, &[text])?[0] >= ANSWERS)
    }

    /// Log-odds, from about -11 for a text on something else to 11.
    fn scores(&self, query: &str, texts: &[&str]) -> Result<Vec<f32>> {
        let pairs: Vec<(&str, &str)> = texts.iter().map(|&text| (query, text)).collect();
        let encodings = self.tokenizer.encode_batch_fast(pairs, true).map_err(|error| anyhow!(error))?;
        self.batching.read(&encodings, |batch| self.score_batch(batch))
    }

    fn score_batch(&self, batch: &Batch<'_>) -> Result<Vec<f32>> {
        let hidden = self.model.forward(batch, 0)?;
        let starts = batch.sequences.iter().map(|rows| rows.start as u32);
        let firsts = hidden.index_select(&candle_core::Tensor::from_iter(starts, hidden.device())?, 0)?;
        let pooled = self.pooler.forward(&firsts)?.tanh()?;
        Ok(self.classifier.forward(&pooled)?.flatten_all()?.to_vec1()?)
    }
}
