//! Pretrained models other than the chat model: where they come from, and how they run.

mod bert;
pub mod catalog;
mod checkpoint;
pub mod compute;
mod deberta;
pub mod device;
mod encoder;
mod entailment;
pub mod generated;
pub mod hub;
mod layers;
mod memo;
#[cfg(test)]
mod tests;

use anyhow::Result;
use candle_core::Device;
use serde::{Deserialize, Serialize};

use crate::base::progress::Reporter;
use crate::session::{Stance, StanceOdds};

pub use encoder::{Encoder, TopLayers, similarity};
pub use entailment::{Entailment, Reading};
pub use memo::Memo;

/// In place of an entailment model's name, for a language that none of ours reads.
pub const NO_ENTAILMENT: &str = "none";

/// Repositories on the hub, or local folders.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReaderNames {
    pub encoder: String,
    pub entailment: String,
}

/// An encoder, and the name that says whose embeddings can be compared with its own.
#[derive(Clone, Copy)]
pub struct Embedder<'a> {
    pub name: &'a str,
    pub encoder: &'a Encoder,
}

/// The two models that read text without writing any.
pub struct Readers {
    pub names: ReaderNames,
    pub encoder: Encoder,
    pub entailment: Option<Entailment>,
    memo: Memo,
}

impl Readers {
    pub fn identity(&self) -> String {
        crate::base::hashing::key(&self.names)
    }

    pub async fn load(
        names: &ReaderNames,
        memo: Memo,
        hub: &hub::Hub,
        device: &Device,
        progress: &Reporter,
    ) -> Result<Self> {
        let encoder = hub.folder(&names.encoder, progress).await?;
        let entailment =
            if names.entailment == NO_ENTAILMENT { None } else { Some(hub.folder(&names.entailment, progress).await?) };
        progress.working("Loading the encoder and the entailment model");
        let (names, device) = (names.clone(), device.clone());
        let load = move || {
            let (encoder, entailment) = rayon::join(
                || Encoder::load(&encoder, &device),
                || entailment.map(|folder| Entailment::load(&folder, &device)).transpose(),
            );
            Ok(Self { names, encoder: encoder?, entailment: entailment?, memo })
        };
        tokio::task::spawn_blocking(load).await?
    }

    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.memo.vectors(&self.names.encoder, texts, |texts| self.encoder.embed(texts))
    }

    pub fn embedder(&self) -> Embedder<'_> {
        Embedder { name: &self.names.encoder, encoder: &self.encoder }
    }

    /// How like `query` each text is.
    pub fn likeness(&self, query: &str, texts: &[impl AsRef<str>]) -> Result<Vec<f32>> {
        let embeddings = self.embed(&[query].into_iter().chain(texts.iter().map(AsRef::as_ref)).collect::<Vec<_>>())?;
        Ok(embeddings[1..].iter().map(|embedding| similarity(&embeddings[0], embedding)).collect())
    }

    /// With no entailment model, every text is neutral.
    pub fn read(&self, texts: &[&str], claim: &str) -> Result<Vec<Reading>> {
        let Some(entailment) = &self.entailment else {
            return Ok(vec![Reading { odds: StanceOdds::certain(Stance::Neutral), summary: vec![0.0] }; texts.len()]);
        };
        let pack = |Reading { odds, summary }| [vec![odds.supports, odds.refutes, odds.neutral], summary].concat();
        let unpack = |row: Vec<f32>| Reading {
            odds: StanceOdds { supports: row[0], refutes: row[1], neutral: row[2] },
            summary: row[3..].to_vec(),
        };
        let compute = |texts: &[&str]| Ok(entailment.read(texts, claim)?.into_iter().map(pack).collect());
        Ok(self
            .memo
            .vectors(&format!("{}\n{claim}", self.names.entailment), texts, compute)?
            .into_iter()
            .map(unpack)
            .collect())
    }
}
