//! The language model that a check asks, and the replies that trials reuse.

use anyhow::Result;

use super::Purpose;
use crate::base::cache::Cache;
use crate::base::progress::Reporter;
use crate::config::Settings;
use crate::llm::BUILTIN;
use crate::llm::ModelChoice;
use crate::llm::builtin::{self, Builtin};
use crate::llm::openai::Server;
use crate::llm::{LanguageModel, Listener, Reply, Request};
use crate::models::catalog;
use crate::models::hub::Hub;
use crate::session::{Setup, Step};

pub struct Speaker {
    model: Box<dyn LanguageModel>,
    /// With what tells this model's replies from another's.
    replies: Option<(Cache, String)>,
    pub setup: Setup,
}

impl Speaker {
    pub async fn load(purpose: Purpose, settings: &Settings, progress: &Reporter) -> Result<Self> {
        let mut setup = Setup::default();
        let (model, identity): (Box<dyn LanguageModel>, String) = match &settings.model {
            ModelChoice::Server(endpoint, model) => {
                progress.working(&format!("Connecting to {}", endpoint.host()));
                let server = Server::connect(endpoint.clone(), model.as_deref()).await?;
                (setup.provider, setup.model, setup.host) =
                    (endpoint.profile.name.into(), server.model.clone(), Some(endpoint.host()));
                (Box::new(server), format!("{} {}", endpoint.base_url, setup.model))
            }
            ModelChoice::Builtin(name) => {
                let device = settings.device.open()?;
                let path = builtin::model_file(name, &Hub::from_env(settings.offline), &settings.paths.cache, progress)
                    .await?;
                (setup.provider, setup.model) = (BUILTIN.into(), catalog::short_name(name).into());
                progress.working(&format!("Loading {}", setup.model));
                let model = tokio::task::spawn_blocking(move || Builtin::load(&path, &device)).await??;
                (Box::new(model), catalog::find(name).map_or(name.as_str(), |model| model.repo).to_owned())
            }
        };
        let replies = match purpose {
            Purpose::Checks => None,
            Purpose::Trials { fresh } => Some((Cache::lasting(&settings.paths.replies(), fresh)?, identity)),
        };
        Ok(Self { model, replies, setup })
    }

    /// `step` tells apart the samples of one prompt.
    pub async fn ask(&self, step: Step, request: &Request, listener: Listener<'_>) -> Result<Reply> {
        let call = self.model.complete(request, listener);
        match &self.replies {
            Some((replies, identity)) => {
                replies.remember(&[identity, &step.to_string(), &format!("{request:?}")], call).await
            }
            None => call.await,
        }
    }
}
