//! All that a check needs to be told. `config` makes these from flags, the environment and the settings file.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::base::language::{Language, Languages};
use crate::base::log::Logged;
use crate::base::paths::Paths;
use crate::evidence::SearchOptions;
use crate::llm::{Halt, ModelChoice, builtin};
use crate::methods::analysis::{Shipped, Weights};
use crate::methods::prompts::PromptOptions;
use crate::models::Reranker;
use crate::models::catalog::{self, Pinned};
use crate::models::device::DeviceChoice;
use crate::models::hub::Hub;

/// What `--weights` calls the shipped weights for a small machine.
const LIGHT: &str = "light";

#[derive(Clone, Debug)]
pub struct Options {
    pub paths: Paths,
    pub model: ModelChoice,
    pub device: DeviceChoice,
    /// In place of the shipped ones: a file, or `LIGHT`.
    pub weights: Option<PathBuf>,
    /// The verdict alone, with no debate and no second opinions.
    pub quick: bool,
    /// No model is downloaded.
    pub offline: bool,
    pub search: SearchOptions,
    pub prompts: PromptOptions,
    pub roe: RoeOptions,
    /// If set, a failure of the model that will not pass stops every check, which can then be resumed.
    pub halt: Option<Arc<Halt>>,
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

    pub fn weights(&self, languages: impl Into<Languages>) -> Result<Weights> {
        self.weights_beside(self.model.builtin_name(), languages.into())
    }

    /// Those that go with the built-in model of this name, or else with a server.
    fn weights_beside(&self, builtin: Option<&str>, languages: Languages) -> Result<Weights> {
        let wants_light = match &self.weights {
            // The settings file's paths start from its folder. A user's own file of that name comes first.
            Some(path) if path.ends_with(LIGHT) && !path.is_file() => true,
            Some(path) => return Weights::open(path),
            None => self.suits_light_weights(builtin),
        };
        let which = match self.shipped_weights(languages) {
            Shipped::Full if wants_light => Shipped::Light,
            usual => usual,
        };
        Weights::shipped(which, &self.paths.config)
    }

    pub fn shipped_weights(&self, languages: Languages) -> Shipped {
        let plain = Shipped::plain(languages.claim);
        // A user's own weights have served these languages so far.
        let has_own = self.paths.config.join(plain.file()).exists();
        let hub = self.hub();
        let readers = [&catalog::MULTILINGUAL_ENCODER, &catalog::MULTILINGUAL_ENTAILMENT];
        let can_be_had = !hub.offline || readers.iter().all(|model| hub.missing_bytes(model.repo) == 0);
        if languages.need_multilingual_readers() && can_be_had && !has_own { Shipped::Multilingual } else { plain }
    }

    fn suits_light_weights(&self, builtin: Option<&str>) -> bool {
        let has_own_weights = self.paths.config.join(Shipped::Full.file()).exists();
        let is_small_machine = builtin.is_some_and(catalog::is_small_chat_model);
        let hub = self.hub();
        let has = |model: &Pinned| hub.missing_bytes(model.repo) == 0;
        let has_only_light = hub.offline && !has(&catalog::ENTAILMENT) && has(&catalog::LIGHT_ENTAILMENT);
        !has_own_weights && (is_small_machine || has_only_light)
    }

    /// What a first check would download, with the built-in model of this name or else with a server.
    pub fn missing_bytes(&self, builtin: Option<&str>) -> u64 {
        let hub = self.hub();
        let chat = builtin.map_or(0, |name| builtin::missing_bytes(name, &hub, &self.paths.cache));
        let weights = self.weights_beside(builtin, Language::English.into());
        let Some(weights) = weights.or_log("open the weights") else { return chat };
        let readers = weights.card.readers;
        let reranker =
            if Reranker::goes_with(&readers.encoder) { hub.missing_bytes(catalog::RERANKER.repo) } else { 0 };
        chat + reranker + hub.missing_bytes(&readers.encoder) + hub.missing_bytes(&readers.entailment)
    }

    /// False only where the chosen chat model is known not to.
    pub fn chat_model_reads(&self, language: Language) -> bool {
        let is_ours = matches!(&self.model, ModelChoice::Builtin(name) if catalog::find(name).is_some());
        !is_ours || language != Language::Chinese
    }

    /// A verdict alone can do without the chat model.
    pub fn check_language(&self, language: Language) -> Result<()> {
        ensure!(
            self.quick || self.chat_model_reads(language),
            "this claim is in Chinese, which the built-in model cannot read. --quick gives the verdict without it. \
            For a debate, use a Qwen, DeepSeek or GPT model, as with --provider ollama --model qwen3"
        );
        Ok(())
    }
}
