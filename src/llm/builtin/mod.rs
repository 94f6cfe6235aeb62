//! The keyless model: a network of Llama's family that runs on its own thread.
//!
//! A call becomes a `Job`. The `engine` batches the jobs' tokens into passes of the `llama`
//! network, and `pages` lets any job start from the longest prefix that was already read.

mod architecture;
mod convert;
mod engine;
mod files;
mod gguf;
mod guess;
mod job;
mod layer;
mod llama;
mod pages;
mod prose;
mod quoting;
mod rates;
mod rotary;
mod sampling;
mod template;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use async_trait::async_trait;
use candle_core::Device;

use self::engine::Engine;
pub use self::files::{check_name, is_quantised, missing_bytes, model_file};
use self::gguf::{Gguf, UnknownQuantisation};
use self::job::{Job, Update};
use self::llama::Llama;
pub use self::rates::{Rates, measure_rates};
use self::vocabulary::Vocabulary;
use super::{BUILTIN, LanguageModel, Listener, NEEDS_VISION, Reply, Request, TooLong, outcome};
use crate::base::log::Cause;

/// Tokens whose keys and values are kept: 0.8 GB for the default model when all are in use.
const CACHE_TOKENS: usize = 4096;

pub struct Builtin {
    jobs: mpsc::Sender<Job>,
    vocabulary: Arc<Vocabulary>,
    context_tokens: usize,
}

impl Builtin {
    pub fn load(path: &Path, device: &Device) -> Result<Self> {
        let began = Instant::now();
        let loaded = Self::read(path, device);
        let bytes = files::size(path);
        match &loaded {
            Ok(_) => tracing::info!(bytes, device = ?device.location(), took = ?began.elapsed(), "loaded a chat model"),
            Err(error) => tracing::warn!(bytes, cause = %Cause(error), "could not load a chat model"),
        }

        let advice = match &loaded {
            Err(error) if error.is::<UnknownQuantisation>() => "choose its Q4_K_M or Q8_0 file",
            _ => "choose another with --model, or delete a damaged copy",
        };
        loaded.with_context(|| format!("could not load the model {}; {advice}", path.display()))
    }

    fn read(path: &Path, device: &Device) -> Result<Self> {
        let file = Gguf::open(path)?;
        let (model, vocabulary) = rayon::join(|| Llama::load(&file, device), || Vocabulary::load(&file, path));
        Self::start(model?, vocabulary?, CACHE_TOKENS)
    }

    fn start(model: Llama, vocabulary: Vocabulary, cache_tokens: usize) -> Result<Self> {
        // Each fork of a shared prefix leaves part of a page unused.
        let usable_tokens = cache_tokens * 7 / 8;
        let context_tokens = model.context_tokens.min(usable_tokens);

        let engine = Engine::new(model, cache_tokens)?;
        let (jobs, queue) = mpsc::channel();
        std::thread::Builder::new().name("language model".into()).spawn(move || engine.serve(&queue))?;
        Ok(Self { jobs, vocabulary: Arc::new(vocabulary), context_tokens })
    }

    async fn answer(&self, request: &Request, listener: Listener<'_>) -> Result<Reply> {
        ensure!(request.pictures.is_empty(), "the built-in model cannot see pictures. {NEEDS_VISION}");
        let (sender, mut updates) = tokio::sync::mpsc::unbounded_channel();
        let job = Job::new(request, self.vocabulary.clone(), sender)?;
        self.check_fits(job.longest())?;

        let stopped = || anyhow!("the built-in model stopped unexpectedly. Start crossexam again");
        self.jobs.send(job).map_err(|_| stopped())?;
        loop {
            match updates.recv().await.ok_or_else(stopped)? {
                Update::Notice(notice) => listener(notice),
                Update::Paused(mut job) => {
                    let referee = request.referee.clone().ok_or_else(stopped)?;
                    let job = tokio::task::spawn_blocking(move || job.hear(&*referee).map(|()| job)).await??;
                    if !job.is_done() {
                        self.jobs.send(*job).map_err(|_| stopped())?;
                    }
                }
                Update::Done(reply) => return reply,
            }
        }
    }

    fn check_fits(&self, tokens: usize) -> Result<(), TooLong> {
        let limit = self.context_tokens;
        if tokens <= limit {
            return Ok(());
        }
        Err(TooLong(format!(
            "this step needs {tokens} tokens and the built-in model holds {limit}. Shorten the claim, or use a server"
        )))
    }
}

#[async_trait]
impl LanguageModel for Builtin {
    async fn complete(&self, request: &Request, listener: Listener<'_>) -> Result<Reply> {
        outcome::logged(BUILTIN, request, self.answer(request, listener)).await
    }
}
