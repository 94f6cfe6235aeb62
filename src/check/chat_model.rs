//! The language model that a check asks, and the replies that trials reuse.

use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Serialize;

use super::Options;
use super::toolkit::Purpose;
use crate::base::cache::Cache;
use crate::base::hashing;
use crate::base::progress::Reporter;
use crate::base::text::explain;
use crate::llm::builtin::{self, Builtin};
use crate::llm::openai::{Endpoint, Server};
use crate::llm::{BUILTIN, Halt, LanguageModel, Lasting, Listener, ModelChoice, Reply, Request};
use crate::models::catalog;
use crate::session::Step;

pub struct ChatModel {
    model: Box<dyn LanguageModel>,
    pub provider: &'static str,
    pub name: String,
    /// Where prompts go, if anywhere.
    pub host: Option<String>,
    /// Tells this model from another, even from one that has taken its place under the same file name.
    pub identity: String,
    /// What its weights as a reader are kept under.
    pub calibration_name: String,
    replies: Option<Cache>,
    halt: Option<Arc<Halt>>,
}

/// What a kept reply depends on.
#[derive(Serialize)]
struct ReplyKey<'a> {
    model: &'a str,
    /// It tells apart the samples of one prompt.
    step: Step,
    request: &'a Request,
}

impl ChatModel {
    pub async fn load(purpose: Purpose, options: &Options, progress: &Reporter) -> Result<Self> {
        let mut chat_model = match &options.model {
            ModelChoice::Server(endpoint, name) => Self::connect(endpoint, name.as_deref(), progress).await?,
            ModelChoice::Builtin(name) => Self::builtin(name, options, progress).await?,
        };
        if let Purpose::Trials { fresh } = purpose {
            chat_model.replies = Some(Cache::lasting(&options.paths.replies(), fresh)?);
        }
        chat_model.halt.clone_from(&options.halt);
        tracing::info!(provider = chat_model.provider, "the chat model is ready");
        Ok(chat_model)
    }

    async fn connect(endpoint: &Endpoint, name: Option<&str>, progress: &Reporter) -> Result<Self> {
        progress.working(&format!("Connecting to {}", endpoint.host()));
        let server = Server::connect(endpoint.clone(), name).await?;
        Ok(Self {
            provider: endpoint.profile.name,
            name: server.model.clone(),
            host: Some(endpoint.host()),
            identity: hashing::fingerprint(&[endpoint.base_url.as_str(), &server.model]),
            calibration_name: format!("{} at {}", server.model, endpoint.host()),
            model: Box::new(server),
            replies: None,
            halt: None,
        })
    }

    async fn builtin(name: &str, options: &Options, progress: &Reporter) -> Result<Self> {
        let device = options.device.open()?;
        let file = builtin::model_file(name, &options.hub(), &options.paths.cache, progress).await?;
        let identity = hashing::stamp(&file).with_context(|| format!("could not read {}", file.display()))?;
        let calibration_name = match catalog::find(name) {
            Some(pinned) => pinned.repo.into(),
            None => format!("{} {}", catalog::short_name(name), hashing::fingerprint(&[&identity])),
        };
        let name = catalog::short_name(name).to_owned();
        progress.working(&format!("Loading {name}"));
        let model = tokio::task::spawn_blocking(move || Builtin::load(&file, &device)).await??;
        Ok(Self {
            model: Box::new(model),
            provider: BUILTIN,
            name,
            host: None,
            identity,
            calibration_name,
            replies: None,
            halt: None,
        })
    }

    pub async fn ask(&self, step: Step, request: &Request, listener: Listener<'_>) -> Result<Reply> {
        let call = self.model.complete(request, listener);
        let reply = match &self.replies {
            Some(replies) => replies.remember(&ReplyKey { model: &self.identity, step, request }, call).await,
            None => call.await,
        };
        if let (Some(halt), Err(error)) = (&self.halt, &reply)
            && error.is::<Lasting>()
        {
            halt.raise(explain(error));
            // The check is about to be cancelled. Told of the failure, it might finish without this step.
            std::future::pending::<()>().await;
        }
        reply
    }
}
