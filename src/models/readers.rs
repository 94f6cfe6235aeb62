//! The encoder and the entailment model together, behind a memo of what they have read.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use candle_core::Device;
use serde::{Deserialize, Serialize};

use super::deberta::INNER_DEPTHS;
use super::hub::Hub;
use super::{Encoder, Entailment, Memo, Reading, Reranker, catalog, similarity};
use crate::base::hashing::{fingerprint, stamp};
use crate::base::progress::Reporter;
use crate::base::text::{calm, vouched};
use crate::session::{Stance, StanceOdds};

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
    pub reranker: Option<&'a Reranker>,
}

/// The models that read text without writing any.
pub struct Readers {
    pub names: ReaderNames,
    pub encoder: Encoder,
    pub entailment: Option<Entailment>,
    pub reranker: Option<Reranker>,
    encoder_identity: String,
    entailment_identity: String,
    memo: Memo,
}

struct Folders {
    encoder: PathBuf,
    entailment: Option<PathBuf>,
}

impl Readers {
    pub async fn load(
        names: &ReaderNames,
        memo: Memo,
        hub: &Hub,
        device: &Device,
        progress: &Reporter,
    ) -> Result<Self> {
        let mut folders = Folders { encoder: hub.folder(&names.encoder, progress).await?, entailment: None };
        if names.entailment != NO_ENTAILMENT {
            folders.entailment = Some(hub.folder(&names.entailment, progress).await?);
        }

        let reranker = Reranker::beside(&names.encoder, hub, device, progress).await;

        progress.working("Loading the encoder and the entailment model");
        let names = names.clone();
        let device = device.clone();
        let readers = tokio::task::spawn_blocking(move || Self::from_folders(names, &folders, memo, &device)).await??;
        Ok(Self { reranker, ..readers })
    }

    /// For models whose names are their folders. All the loading is done in the caller's thread pool.
    pub fn in_folders(names: &ReaderNames, memo: Memo, device: &Device) -> Result<Self> {
        let folders =
            Folders { encoder: PathBuf::from(&names.encoder), entailment: Some(PathBuf::from(&names.entailment)) };
        Self::from_folders(names.clone(), &folders, memo, device)
    }

    fn from_folders(names: ReaderNames, folders: &Folders, memo: Memo, device: &Device) -> Result<Self> {
        let encoder_identity = identify(&names.encoder, &folders.encoder)?;
        let entailment_identity = match &folders.entailment {
            Some(folder) => identify(&names.entailment, folder)?,
            None => NO_ENTAILMENT.to_owned(),
        };

        let (encoder, entailment) = rayon::join(
            || Encoder::load(&folders.encoder, device),
            || folders.entailment.as_ref().map(|folder| Entailment::load(folder, device)).transpose(),
        );
        Ok(Self {
            names,
            encoder: encoder?,
            entailment: entailment?,
            reranker: None,
            encoder_identity,
            entailment_identity,
            memo,
        })
    }

    /// Changes when either model does, even under the same name. For the keys of what is worked out from them.
    pub fn identity(&self) -> String {
        fingerprint(&[&self.encoder_identity, &self.entailment_identity])
    }

    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.memo.vectors(&self.encoder_identity, texts, |texts| self.encoder.embed(texts))
    }

    pub fn embedder(&self) -> Embedder<'_> {
        // Libraries know a pinned encoder by its name, and keep their embeddings only while that stays so.
        let is_pinned = catalog::find(&self.names.encoder).is_some();
        let name = if is_pinned { &self.names.encoder } else { &self.encoder_identity };
        Embedder { name, encoder: &self.encoder, reranker: self.reranker.as_ref() }
    }

    /// How like `query` each text is.
    pub fn likeness(&self, query: &str, texts: &[impl AsRef<str>]) -> Result<Vec<f32>> {
        let mut all = vec![query];
        all.extend(texts.iter().map(AsRef::as_ref));
        let embeddings = self.embed(&all)?;
        let of_query = &embeddings[0];
        Ok(embeddings[1..].iter().map(|of_text| similarity(of_query, of_text)).collect())
    }

    /// With no entailment model, every text is neutral.
    pub fn read(&self, texts: &[&str], claim: &str) -> Result<Vec<Reading>> {
        let Some(entailment) = &self.entailment else {
            let neutral = Reading { odds: StanceOdds::certain(Stance::Neutral), summary: vec![0.0], inner: Vec::new() };
            return Ok(vec![neutral; texts.len()]);
        };

        let claim = &calm(claim);
        let scope = format!("{} {INNER_DEPTHS:?}\n{claim}", self.entailment_identity);
        let compute = |texts: &[&str]| Ok(entailment.read(texts, claim)?.iter().map(to_vector).collect());
        let texts: Vec<_> = texts.iter().map(|text| vouched(text)).collect();
        let vectors = self.memo.vectors(&scope, &texts.iter().map(AsRef::as_ref).collect::<Vec<_>>(), compute)?;
        vectors.iter().map(|vector| from_vector(vector)).collect()
    }
}

/// A pinned model goes by its commit, so that downloading it again keeps its features. Any other goes by its files.
fn identify(name: &str, folder: &Path) -> Result<String> {
    if let Some(pinned) = catalog::find(name) {
        return Ok(fingerprint(&[pinned.repo, pinned.commit]));
    }
    let files = stamp(folder).with_context(|| {
        format!("could not list the files in {}. Check its permissions and links", folder.display())
    })?;
    Ok(fingerprint(&[name, &files]))
}

/// A reading as the memo holds it.
fn to_vector(reading: &Reading) -> Vec<f32> {
    let mut vector = vec![reading.odds.supports, reading.odds.refutes, reading.odds.neutral];
    vector.extend(&reading.summary);
    vector.extend(&reading.inner);
    vector
}

fn from_vector(vector: &[f32]) -> Result<Reading> {
    let (&[supports, refutes, neutral], layers) =
        vector.split_first_chunk().context("the feature cache is damaged. It is safe to delete")?;
    let (summary, inner) = layers.split_at(layers.len() / (1 + INNER_DEPTHS.len()));
    Ok(Reading { odds: StanceOdds { supports, refutes, neutral }, summary: summary.to_vec(), inner: inner.to_vec() })
}
