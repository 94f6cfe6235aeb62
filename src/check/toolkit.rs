//! The models and prompts that checks share. They are slow to load, so each is loaded once, when first needed.

use std::sync::Arc;

use anyhow::{Context, Result};
use parking_lot::RwLock;
use tokio::sync::OnceCell;

use super::Options;
use super::chat_model::ChatModel;
use crate::base::language::{Language, Languages};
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

/// What serves one group of languages.
pub struct Toolkit {
    chat_model: Arc<OnceCell<ChatModel>>,
    pub readers: Arc<Readers>,
    pub(super) analyst: Analyst,
    pub(super) prompts: Prompts,
    trusts: Arc<RwLock<Trusts>>,
    /// Without the chat model's part.
    setup: Setup,
}

impl Toolkit {
    pub(super) fn chat_model(&self) -> Result<&ChatModel> {
        self.chat_model.get().context("no language model is loaded")
    }

    /// `None` for a chat model that was never calibrated.
    pub(super) fn trust(&self) -> Option<Trust> {
        self.trusts.read().get(&self.chat_model.get()?.calibration_name).copied()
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
        self.readers.entailment.is_some() && (language != Language::Chinese || self.analyst.knows(language))
    }
}

pub struct Models {
    purpose: Purpose,
    pub(super) chat_model: Arc<OnceCell<ChatModel>>,
    /// A calibration changes them while the models stay loaded.
    pub(super) trusts: Arc<RwLock<Trusts>>,
    chinese: OnceCell<Arc<Toolkit>>,
    /// For the other measured languages, and for English claims with evidence in them.
    multilingual: OnceCell<Arc<Toolkit>>,
    /// It also gives a lean in any language that was not measured.
    english: OnceCell<Arc<Toolkit>>,
}

impl Models {
    pub fn new(purpose: Purpose) -> Self {
        Self {
            purpose,
            chat_model: Arc::default(),
            trusts: Arc::default(),
            chinese: OnceCell::new(),
            multilingual: OnceCell::new(),
            english: OnceCell::new(),
        }
    }

    pub async fn chat_model(&self, options: &Options, progress: &Reporter) -> Result<&ChatModel> {
        self.chat_model.get_or_try_init(|| ChatModel::load(self.purpose, options, progress)).await
    }

    pub async fn toolkit(
        &self,
        options: &Options,
        languages: Languages,
        need: Need,
        progress: &Reporter,
    ) -> Result<Arc<Toolkit>> {
        if need == Need::Everything {
            options.check_language(languages.claim)?;
        }
        let need = if options.chat_model_reads(languages.claim) { need } else { Need::Scoring };
        let cell = match languages.claim {
            Language::Chinese => &self.chinese,
            _ if languages.need_multilingual_readers() => &self.multilingual,
            _ => &self.english,
        };
        let toolkit = cell.get_or_try_init(|| self.load(options, languages, need, progress)).await?;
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
        languages: Languages,
        need: Need,
        progress: &Reporter,
    ) -> Result<Arc<Toolkit>> {
        options.search.check_providers()?;
        let prompts = Prompts::load(&options.prompts, languages.claim)?;
        Bank::open(&options.roe.bank)?;
        *self.trusts.write() = trust::load(&options.paths.config)?;
        let weights = options.weights(languages)?;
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
            // Until one is loaded.
            model: "no chat model".into(),
            device: device::name(&device).into(),
            device_note: device.is_cpu().then(|| device::why_cpu(options.device).into()),
            tools: prompts.workflow.tools.iter().map(Tool::info).collect(),
            ..Setup::default()
        };
        // A batch may have loaded one for its other languages.
        let chat_model =
            if options.chat_model_reads(languages.claim) { Arc::clone(&self.chat_model) } else { Arc::default() };
        let trusts = Arc::clone(&self.trusts);
        Ok(Arc::new(Toolkit { chat_model, readers: Arc::new(readers), analyst, prompts, trusts, setup }))
    }
}
