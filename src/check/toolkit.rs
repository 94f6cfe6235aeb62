//! Everything that a check needs loaded. It is slow to make, and serves any number of checks.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tokio::sync::OnceCell;

use super::speaker::Speaker;
use crate::base::language::Language;
use crate::base::progress::Reporter;
use crate::config::Settings;
use crate::llm::ModelChoice;
use crate::llm::builtin;
use crate::methods::analysis::{Analyst, Weights};
use crate::methods::bank::Bank;
use crate::methods::prompts::Prompts;
use crate::models::hub::Hub;
use crate::models::{Memo, Readers, catalog, device};
use crate::session::Setup;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Purpose {
    #[default]
    Checks,
    /// Readings and replies are kept on disk, so that a run resumes and ablations share their calls.
    Trials { fresh: bool },
}

/// What serves one language.
pub struct Toolkit {
    speaker: Arc<OnceCell<Speaker>>,
    pub readers: Readers,
    pub analyst: Analyst,
    pub prompts: Prompts,
    setup: Setup,
}

impl Toolkit {
    pub fn speaker(&self) -> Result<&Speaker> {
        self.speaker.get().context("no language model is loaded")
    }

    pub fn setup(&self) -> Setup {
        let Setup { provider, model, host, .. } =
            self.speaker.get().map(|speaker| speaker.setup.clone()).unwrap_or_default();
        Setup { provider, model, host, ..self.setup.clone() }
    }

    /// What would be downloaded for the built-in model of this name, or for a server.
    pub fn missing_bytes(settings: &Settings, builtin: Option<&str>) -> u64 {
        let hub = Hub::from_env(settings.offline);
        let weights = Weights::open(settings.weights.as_deref(), Language::English, &settings.paths.config);
        let readers = weights.map_or(0, |weights| {
            hub.missing_bytes(&weights.card.readers.encoder) + hub.missing_bytes(&weights.card.readers.entailment)
        });
        readers + builtin.map_or(0, |name| builtin::missing_bytes(name, &hub, &settings.paths.cache))
    }
}

/// Loads each part when it is first needed. Give it the same settings every time.
#[derive(Default)]
pub struct Toolkits {
    purpose: Purpose,
    speaker: Arc<OnceCell<Speaker>>,
    chinese: OnceCell<Arc<Toolkit>>,
    english: OnceCell<Arc<Toolkit>>,
}

/// Fails if the chosen model is known not to read the language of `claim`.
pub fn check_language(claim: &str, settings: &Settings) -> Result<()> {
    let is_ours = matches!(&settings.model, ModelChoice::Builtin(name) if catalog::find(name).is_some());
    ensure!(
        !is_ours || Language::of(claim) != Language::Chinese,
        "this claim is in Chinese, which the built-in model cannot read. Qwen, DeepSeek and GPT models can: use one, as with --provider ollama --model qwen3"
    );
    Ok(())
}

impl Toolkits {
    pub fn new(purpose: Purpose) -> Self {
        Self { purpose, ..Self::default() }
    }

    pub async fn speaker(&self, settings: &Settings, progress: &Reporter) -> Result<&Speaker> {
        self.speaker.get_or_try_init(|| Speaker::load(self.purpose, settings, progress)).await
    }

    pub async fn for_claim(&self, claim: &str, settings: &Settings, progress: &Reporter) -> Result<Arc<Toolkit>> {
        check_language(claim, settings)?;
        let toolkit = self.load(Language::of(claim), true, settings, progress).await?;
        self.speaker(settings, progress).await?;
        Ok(toolkit)
    }

    /// It may have no language model.
    pub async fn for_scoring(&self, claim: &str, settings: &Settings, progress: &Reporter) -> Result<Arc<Toolkit>> {
        self.load(Language::of(claim), false, settings, progress).await
    }

    /// What can be refused quickly is tried before anything is downloaded.
    async fn load(
        &self,
        language: Language,
        speaks: bool,
        settings: &Settings,
        progress: &Reporter,
    ) -> Result<Arc<Toolkit>> {
        let load = async || {
            let paths = &settings.paths;
            settings.check_providers()?;
            let prompts = Prompts::load(settings, language)?;
            Bank::open(&settings.bank)?;
            let (weights, device) =
                (Weights::open(settings.weights.as_deref(), language, &paths.config)?, settings.device.open()?);
            let analyst = Analyst::new(&weights, &device)?;
            if speaks {
                self.speaker(settings, progress).await?;
            }
            let memo =
                if self.purpose == Purpose::Checks { Memo::in_memory()? } else { Memo::open(&paths.features())? };
            let readers =
                Readers::load(&weights.card.readers, memo, &Hub::from_env(settings.offline), &device, progress).await?;
            let setup = Setup {
                device: device::name(&device).into(),
                device_note: device.is_cpu().then(|| device::why_cpu(settings.device).into()),
                tools: prompts.workflow.tools.iter().map(|tool| tool.info()).collect(),
                ..Setup::default()
            };
            Ok(Arc::new(Toolkit { speaker: Arc::clone(&self.speaker), readers, analyst, prompts, setup }))
        };
        if language == Language::Chinese { &self.chinese } else { &self.english }.get_or_try_init(load).await.cloned()
    }
}
