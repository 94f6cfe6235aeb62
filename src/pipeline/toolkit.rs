//! Everything that a check needs loaded. It is slow to make, and serves any number of checks.

use anyhow::Result;

use crate::agents::bank::Bank;
use crate::agents::prompts::Prompts;
use crate::agents::workflow::Workflow;
use crate::analysis::{Analyst, Weights};
use crate::config::{BUILTIN, ModelChoice, Settings};
use crate::llm::LanguageModel;
use crate::llm::builtin::{self, Builtin};
use crate::llm::openai::Server;
use crate::models::hub::Hub;
use crate::models::{Memo, Readers, catalog, device};
use crate::progress::Reporter;
use crate::session::Setup;

pub struct Toolkit {
    pub model: Box<dyn LanguageModel>,
    pub readers: Readers,
    pub analyst: Analyst,
    pub prompts: Prompts,
    pub bank: Bank,
    pub setup: Setup,
}

impl Toolkit {
    /// What can be refused quickly is tried before anything is downloaded.
    pub async fn load(settings: &Settings, progress: &Reporter) -> Result<Self> {
        let Settings { paths, .. } = settings;
        settings.check_providers()?;
        let workflow = Workflow::load(&paths.config, settings.workflow.as_deref(), settings.decision)?;
        let prompts = Prompts::load(&paths.config, settings.prompt_style(), workflow)?;
        let bank = Bank::load(&paths.config)?;
        let weights = Weights::open(settings.weights.as_deref(), &paths.config)?;
        let (device, hub) = (settings.device.open()?, Hub::from_env(settings.offline));
        let analyst = Analyst::new(&weights, &device)?;
        let tools = prompts.workflow.tools.iter().map(|tool| tool.info()).collect();
        let mut setup = Setup { device: device::name(&device).into(), tools, ..Setup::default() };
        let model: Box<dyn LanguageModel> = match &settings.model {
            ModelChoice::Server(endpoint, model) => {
                progress.working(&format!("Connecting to {}", endpoint.host()));
                let server = Server::connect(endpoint.clone(), model.as_deref()).await?;
                (setup.provider, setup.model, setup.host) =
                    (endpoint.profile.name.into(), server.model.clone(), Some(endpoint.host()));
                Box::new(server)
            }
            ModelChoice::Builtin(name) => {
                let (path, device) = (builtin::model_file(name, &hub, &paths.cache, progress).await?, device.clone());
                (setup.provider, setup.model) = (BUILTIN.into(), catalog::short_name(name).into());
                progress.working(&format!("Loading {}", setup.model));
                Box::new(tokio::task::spawn_blocking(move || Builtin::load(&path, &device)).await??)
            }
        };
        let readers = Readers::load(&weights.card.readers, Memo::in_memory()?, &hub, &device, progress).await?;
        Ok(Self { model, readers, analyst, prompts, bank, setup })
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
