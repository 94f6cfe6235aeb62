//! What the built-in model's tests share.

mod calls;
mod checkpoint;
mod conversion;
mod network;
mod pytorch;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::gguf::Gguf;
use super::llama::{Batch, Llama};
use super::model_file;
use super::pages::{Pages, Sequence};
use crate::base::progress::Reporter;
use crate::models::compute::KvStore;
use crate::models::hub::Hub;
use crate::test_support::{device, tiny};

async fn try_quantising(folder: &Path, cache: &Path) -> Result<PathBuf> {
    model_file(folder.to_str().unwrap(), &Hub::from_env(true), cache, &Reporter::new(drop)).await
}

async fn quantised(folder: &Path, cache: &Path) -> PathBuf {
    try_quantising(folder, cache).await.unwrap()
}

async fn tiny_file(home: &Path) -> PathBuf {
    quantised(tiny::llama(home).as_ref(), home).await
}

fn largest_gap(first: &[f32], second: &[f32]) -> f32 {
    first.iter().zip(second).map(|(first, second)| (first - second).abs()).fold(0.0, f32::max)
}

/// A network and its cache, without the engine.
struct Decoder {
    model: Llama,
    store: KvStore,
    pages: Pages,
}

impl Decoder {
    const PAGES: usize = 16;

    fn load(file: &Gguf) -> Result<Self> {
        Llama::load(file, &device()).map(Self::new)
    }

    fn new(model: Llama) -> Self {
        let store = model.new_store(Self::PAGES).unwrap();
        Self { model, store, pages: Pages::new(Self::PAGES) }
    }

    /// Reads `tokens` onto `sequence` in one pass.
    fn logits_after_each(&mut self, sequence: &mut Sequence, tokens: &[u32]) -> Vec<Vec<f32>> {
        let mut batch = Batch::default();
        self.place(&mut batch, sequence, tokens);
        batch.outputs.extend(0..tokens.len() as u32);
        self.model.forward(&batch, &mut self.store).unwrap()
    }

    /// Reads each run of tokens onto its sequence in one pass, and gives the logits after each run.
    fn logits_after_runs(&mut self, sequences: &mut [Sequence], runs: &[&[u32]]) -> Vec<Vec<f32>> {
        let mut batch = Batch::default();
        for (sequence, tokens) in sequences.iter_mut().zip(runs) {
            self.place(&mut batch, sequence, tokens);
            batch.want_last();
        }
        self.model.forward(&batch, &mut self.store).unwrap()
    }

    fn place(&mut self, batch: &mut Batch, sequence: &mut Sequence, tokens: &[u32]) {
        for &token in tokens {
            batch.push(token, self.pages.append(sequence, token).unwrap());
        }
    }
}
