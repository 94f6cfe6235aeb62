//! The models and prompts that checks share. They are slow to load, so each is loaded once, when first needed.

use std::sync::Arc;

use anyhow::{Context, Result};
use tokio::sync::OnceCell;

use super::Options;
use super::chat_model::ChatModel;
use crate::base::language::Language;
use crate::base::progress::Reporter;
use crate::methods::analysis::Analyst;
use crate::methods::analysis::pooling::Trust;
use crate::methods::bank::Bank;
use crate::methods::prompts::Prompts;
use crate::methods::synthesis::trust::{self, Trusts};
use crate::methods::workflow::Tool;
use crate::models::{Memo, Readers, device};
use crate::session::Setup;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Checks,
    /// Readings and replies are kept on disk.
    Trials {
        fresh: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    /// The readers and the Analysis Agent, which spares a download or a connection.
    Scoring,
    /// The chat model too.
    Everything,
}

/// What serves one language.
pub struct Toolkit {
    chat_model: Arc<OnceCell<ChatModel>>,
    pub readers: Arc<Readers>,
    pub(super) analyst: Analyst,
    pub(super) prompts: Prompts,
    trusts: Trusts,
    /// Without the chat model's part.
    setup: Setup,
}

impl Toolkit {
    pub(super) fn chat_model(&self) -> Result<&ChatModel> {
        self.chat_model.get().context("no language model is loaded")
    }

    pub fn calibration_name(&self) -> Result<&str> {
        Ok(&self.chat_model()?.calibration_name)
    }

    /// `None` for a chat model that was never calibrated.
    pub(super) fn trust(&self) -> Option<Trust> {
        self.trusts.get(&self.chat_model.get()?.calibration_name).copied()
    }

    pub fn setup(&self) -> Setup {
        let mut setup = self.setup.clone();
        if let Some(chat_model) = self.chat_model.get() {
            setup.provider = chat_model.provider.into();
            setup.model.clone_from(&chat_model.name);
            setup.host.clone_from(&chat_model.host);
        }
        setup
    }

    /// If not, the chat model has to give each passage's stance.
    pub(super) fn reads_stances(&self, language: Language) -> bool {
        self.readers.entailment.is_some() && language != Language::Chinese
    }
}

pub struct Models {
    purpose: Purpose,
    chat_model: Arc<OnceCell<ChatModel>>,
    chinese: OnceCell<Arc<Toolkit>>,
    /// It serves every language but Chinese.
    english: OnceCell<Arc<Toolkit>>,
}

impl Models {
    pub fn new(purpose: Purpose) -> Self {
        Self { purpose, chat_model: Arc::default(), chinese: OnceCell::new(), english: OnceCell::new() }
    }

    pub async fn chat_model(&self, options: &Options, progress: &Reporter) -> Result<&ChatModel> {
        self.chat_model.get_or_try_init(|| ChatModel::load(self.purpose, options, progress)).await
    }

    pub async fn toolkit(
        &self,
        options: &Options,
        language: Language,
        need: Need,
        progress: &Reporter,
    ) -> Result<Arc<Toolkit>> {
        if need == Need::Everything {
            options.check_language(language)?;
        }
        let cell = if language == Language::Chinese { &self.chinese } else { &self.english };
        let toolkit = cell.get_or_try_init(|| self.load(options, language, need, progress)).await?;
        // The toolkit may have been loaded for scoring alone.
        if need == Need::Everything {
            self.chat_model(options, progress).await?;
        }
        Ok(Arc::clone(toolkit))
    }

    /// What can be refused quickly is tried before anything is downloaded.
    async fn load(
        &self,
        options: &Options,
        language: Language,
        need: Need,
        progress: &Reporter,
    ) -> Result<Arc<Toolkit>> {
        options.search.check_providers()?;
        let prompts = Prompts::load(&options.prompts, language)?;
        Bank::open(&options.roe.bank)?;
        let trusts = trust::load(&options.paths.config)?;
        let weights = options.weights(language)?;
        let device = options.device.open()?;
        let analyst = Analyst::new(&weights, &device)?;
        if need == Need::Everything {
            self.chat_model(options, progress).await?;
        }

        let memo = match self.purpose {
            Purpose::Checks => Memo::in_memory()?,
            Purpose::Trials { .. } => Memo::open(&options.paths.features())?,
        };
        let readers = Readers::load(&weights.card.readers, memo, &options.hub(), &device, progress).await?;
        tracing::info!(device = device::name(&device), "the readers are loaded");
        let setup = Setup {
            device: device::name(&device).into(),
            device_note: device.is_cpu().then(|| device::why_cpu(options.device).into()),
            tools: prompts.workflow.tools.iter().map(Tool::info).collect(),
            ..Setup::default()
        };
        let chat_model = Arc::clone(&self.chat_model);
        Ok(Arc::new(Toolkit { chat_model, readers: Arc::new(readers), analyst, prompts, trusts, setup }))
    }
}
