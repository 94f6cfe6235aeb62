//! All that a check needs to be told. `config` makes these from flags, the environment and the settings file.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::base::language::Language;
use crate::base::log::Logged;
use crate::base::paths::Paths;
use crate::evidence::SearchOptions;
use crate::llm::{ModelChoice, builtin};
use crate::methods::analysis::Weights;
use crate::methods::prompts::PromptOptions;
use crate::models::catalog;
use crate::models::device::DeviceChoice;
use crate::models::hub::Hub;

#[derive(Clone, Debug)]
pub struct Options {
    pub paths: Paths,
    pub model: ModelChoice,
    pub device: DeviceChoice,
    /// In place of the shipped ones.
    pub weights: Option<PathBuf>,
    /// No model is downloaded.
    pub offline: bool,
    pub search: SearchOptions,
    pub prompts: PromptOptions,
    pub roe: RoeOptions,
    /// Whose notes they are.
    pub author: Option<String>,
}

#[derive(Clone, Debug)]
pub struct RoeOptions {
    /// Until the bank is changed, there is no file here.
    pub bank: PathBuf,
    /// The similarity under which the Advisor asks again.
    pub retrieval_threshold: f32,
    /// The similarity from which two experiences are one.
    pub merge_threshold: f32,
    /// The advantage under which an experience is dropped.
    pub discard_threshold: f32,
}

impl Options {
    pub fn hub(&self) -> Hub {
        Hub::from_env(self.offline)
    }

    pub fn weights(&self, language: Language) -> Result<Weights> {
        Weights::open(self.weights.as_deref(), language, &self.paths.config)
    }

    /// What a first check would download, with the built-in model of this name or else with a server.
    pub fn missing_bytes(&self, builtin: Option<&str>) -> u64 {
        let hub = self.hub();
        let chat = builtin.map_or(0, |name| builtin::missing_bytes(name, &hub, &self.paths.cache));
        let Some(weights) = self.weights(Language::English).or_log("open the weights") else { return chat };
        let readers = weights.card.readers;
        chat + hub.missing_bytes(&readers.encoder) + hub.missing_bytes(&readers.entailment)
    }

    /// Fails if the chosen chat model is known not to read `language`.
    pub fn check_language(&self, language: Language) -> Result<()> {
        let is_ours = matches!(&self.model, ModelChoice::Builtin(name) if catalog::find(name).is_some());
        ensure!(
            !is_ours || language != Language::Chinese,
            "this claim is in Chinese, which the built-in model cannot read. Qwen, DeepSeek and GPT models can: \
            use one, as with --provider ollama --model qwen3"
        );
        Ok(())
    }
}
