//! The keyless model: a Llama-architecture network that runs on its own thread.
//!
//! A call becomes a `Job`. The `engine` batches the jobs' tokens into passes of the `llama`
//! network, and `pages` lets any job start from the longest prefix that was already read.

mod convert;
mod engine;
mod gguf;
mod job;
mod llama;
mod pages;
mod prose;
mod rates;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use anyhow::{Context, Result, anyhow, ensure};
use async_trait::async_trait;
use candle_core::Device;

use self::engine::Engine;
use self::gguf::Gguf;
use self::job::{Job, Update};
use self::llama::Llama;
use self::vocabulary::Vocabulary;
use super::{LanguageModel, Listener, Notice, Reply, Request};
use crate::base::hashing::fingerprint;
use crate::base::progress::Reporter;
use crate::models::catalog;
use crate::models::hub::Hub;

pub use self::rates::{Rates, measure_rates};

/// Tokens whose keys and values are kept: 0.8 GB for the default model when all are in use.
const CACHE_TOKENS: usize = 4096;

pub struct Builtin {
    jobs: mpsc::Sender<Job>,
    vocabulary: Arc<Vocabulary>,
    context_tokens: usize,
}

impl Builtin {
    pub fn load(path: &Path, device: &Device) -> Result<Self> {
        let load = || {
            let file = Gguf::open(path)?;
            let (model, vocabulary) = rayon::join(|| Llama::load(&file, device), || Vocabulary::load(&file, path));
            Self::start(model?, vocabulary?, CACHE_TOKENS)
        };
        load().with_context(|| {
            format!(
                "could not load the model {}; choose another with --model, or delete a damaged copy",
                path.display()
            )
        })
    }

    fn start(model: Llama, vocabulary: Vocabulary, cache_tokens: usize) -> Result<Self> {
        // Each fork of a shared prefix leaves part of a page unused.
        let context_tokens = model.context_tokens.min(cache_tokens * 7 / 8);
        let engine = Engine::new(model, cache_tokens)?;
        let (jobs, queue) = mpsc::channel();
        std::thread::Builder::new().name("language model".into()).spawn(move || engine.serve(&queue))?;
        Ok(Self { jobs, vocabulary: Arc::new(vocabulary), context_tokens })
    }
}

#[async_trait]
impl LanguageModel for Builtin {
    async fn complete(&self, request: &Request, listener: Listener<'_>) -> Result<Reply> {
        ensure!(request.pictures.is_empty(), "the built-in model cannot see pictures. {}", super::NEEDS_VISION);
        let (sender, mut updates) = tokio::sync::mpsc::unbounded_channel();
        let job = Job::new(request, self.vocabulary.clone(), sender)?;
        ensure!(
            job.longest() <= self.context_tokens,
            super::TooLong(format!(
                "this step needs {} tokens and the built-in model holds {}. Shorten the claim, or use a server",
                job.longest(),
                self.context_tokens
            ))
        );
        let stopped = || anyhow!("the built-in model stopped unexpectedly. Start crossexam again");
        self.jobs.send(job).map_err(|_| stopped())?;
        loop {
            match updates.recv().await.ok_or_else(stopped)? {
                Update::Text(text) => listener(Notice::Text(text)),
                Update::Done(reply) => return reply,
            }
        }
    }
}

fn quantised_path(name: &str, source: &str, cache: &Path) -> PathBuf {
    cache.join(format!("{}-{}.gguf", catalog::short_name(name), fingerprint(&[source, convert::RECIPE])))
}

/// Where a pinned model's quantised copy is, or will be. With it, the download is no longer needed.
fn pinned_copy(name: &str, cache: &Path) -> Option<PathBuf> {
    catalog::find(name).map(|model| quantised_path(name, model.commit, cache))
}

pub fn missing_bytes(name: &str, hub: &Hub, cache: &Path) -> u64 {
    if pinned_copy(name, cache).is_some_and(|path| path.exists()) { 0 } else { hub.missing_bytes(name) }
}

fn is_gguf(name: &str) -> bool {
    crate::base::storage::extension(name.as_ref()) == "gguf"
}

/// Fails if `name` can be no model, without asking the hub.
pub fn check_name(name: &str) -> Result<()> {
    if !is_gguf(name) {
        return crate::models::hub::check_name(name);
    }
    ensure!(Path::new(name).is_file(), "there is no file {name}. Check the path given as the model");
    Ok(())
}

/// The GGUF file for `name`, downloaded and quantised first if need be.
pub async fn model_file(name: &str, hub: &Hub, cache: &Path, progress: &Reporter) -> Result<PathBuf> {
    check_name(name)?;
    if is_gguf(name) {
        return Ok(name.into());
    }
    if let Some(path) = pinned_copy(name, cache).filter(|path| path.exists()) {
        return Ok(path);
    }
    let folder = hub.folder(name, progress).await?;
    let path = match pinned_copy(name, cache) {
        Some(path) => path,
        None => quantised_path(name, &convert::source_identity(&folder)?, cache),
    };
    if !path.exists() {
        let task = format!("Quantising {} (once)", catalog::short_name(name));
        let (target, progress) = (path.clone(), progress.clone());
        let work = move || convert::to_gguf(&folder, &target, |done, total| progress.steps(&task, done, total));
        tokio::task::spawn_blocking(work).await?.with_context(|| format!("could not prepare {name}"))?;
    }
    Ok(path)
}
