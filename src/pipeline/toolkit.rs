//! Everything that a check needs loaded. It is slow to make, and serves any number of checks.

use anyhow::{Context, Result};

use crate::agents::bank::Bank;
use crate::agents::prompts::Prompts;
use crate::agents::workflow::Workflow;
use crate::analysis::{Analyst, Weights};
use crate::cache::Cache;
use crate::config::{BUILTIN, ModelChoice, Settings};
use crate::llm::builtin::{self, Builtin};
use crate::llm::openai::Server;
use crate::llm::{LanguageModel, Listener, Reply, Request};
use crate::models::hub::Hub;
use crate::models::{Memo, Readers, catalog, device};
use crate::progress::Reporter;
use crate::session::{Setup, Step};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Checks,
    /// Readings and replies are kept on disk, so that a run resumes and ablations share their calls.
    Trials {
        with_language_model: bool,
        fresh: bool,
    },
}

pub struct Toolkit {
    model: Option<Box<dyn LanguageModel>>,
    /// With what tells this model's replies from another's.
    replies: Option<(Cache, String)>,
    pub readers: Readers,
    pub analyst: Analyst,
    pub prompts: Prompts,
    pub bank: Bank,
    pub setup: Setup,
}

impl Toolkit {
    pub async fn load(settings: &Settings, progress: &Reporter) -> Result<Self> {
        Self::load_for(Purpose::Checks, settings, progress).await
    }

    /// What can be refused quickly is tried before anything is downloaded.
    pub async fn load_for(purpose: Purpose, settings: &Settings, progress: &Reporter) -> Result<Self> {
        let Settings { paths, .. } = settings;
        settings.check_providers()?;
        let workflow = Workflow::load(&paths.config, settings.workflow.as_deref(), settings.decision)?;
        let prompts = Prompts::load(&paths.config, settings.prompt_style(), workflow)?;
        let bank = Bank::load(&paths.config)?;
        let weights = Weights::open(settings.weights.as_deref(), &paths.config)?;
        let (device, hub) = (settings.device.open()?, Hub::from_env(settings.offline));
        let analyst = Analyst::new(&weights, &device)?;
        let tools = prompts.workflow.tools.iter().map(|tool| tool.info()).collect();
        let device_note = device.is_cpu().then(|| device::why_cpu(settings.device).into());
        let mut setup = Setup { device: device::name(&device).into(), device_note, tools, ..Setup::default() };
        let model: Option<Box<dyn LanguageModel>> = match &settings.model {
            _ if matches!(purpose, Purpose::Trials { with_language_model: false, .. }) => None,
            ModelChoice::Server(endpoint, model) => {
                progress.working(&format!("Connecting to {}", endpoint.host()));
                let server = Server::connect(endpoint.clone(), model.as_deref()).await?;
                (setup.provider, setup.model, setup.host) =
                    (endpoint.profile.name.into(), server.model.clone(), Some(endpoint.host()));
                Some(Box::new(server))
            }
            ModelChoice::Builtin(name) => {
                let (path, device) = (builtin::model_file(name, &hub, &paths.cache, progress).await?, device.clone());
                (setup.provider, setup.model) = (BUILTIN.into(), catalog::short_name(name).into());
                progress.working(&format!("Loading {}", setup.model));
                Some(Box::new(tokio::task::spawn_blocking(move || Builtin::load(&path, &device)).await??))
            }
        };
        let (memo, replies) = match purpose {
            Purpose::Checks => (Memo::in_memory()?, None),
            Purpose::Trials { fresh, .. } => {
                let speaker = match &settings.model {
                    ModelChoice::Builtin(name) => {
                        catalog::find(name).map_or(name.as_str(), |model| model.repo).to_owned()
                    }
                    ModelChoice::Server(endpoint, _) => format!("{} {}", endpoint.base_url, setup.model),
                };
                (Memo::open(&paths.features())?, Some((Cache::lasting(&paths.replies(), fresh)?, speaker)))
            }
        };
        let readers = Readers::load(&weights.card.readers, memo, &hub, &device, progress).await?;
        Ok(Self { model, replies, readers, analyst, prompts, bank, setup })
    }

    /// `step` tells apart the samples of one prompt.
    pub async fn ask(&self, step: Step, request: &Request, listener: Listener<'_>) -> Result<Reply> {
        let call = self.model.as_ref().context("no language model is loaded")?.complete(request, listener);
        match &self.replies {
            Some((replies, speaker)) => {
                replies.remember(&[speaker, &step.to_string(), &format!("{request:?}")], call).await
            }
            None => call.await,
        }
    }

    /// What would be downloaded for the built-in model of this name, or for a server.
    pub fn missing_bytes(settings: &Settings, builtin: Option<&str>) -> u64 {
        let hub = Hub::from_env(settings.offline);
        let readers =
            Weights::open(settings.weights.as_deref(), &settings.paths.config).map(|weights| weights.card.readers);
        let readers =
            readers.map_or(0, |names| hub.missing_bytes(&names.encoder) + hub.missing_bytes(&names.entailment));
        readers + builtin.map_or(0, |name| builtin::missing_bytes(name, &hub, &settings.paths.cache))
    }
}
