//! The options that every command takes, and how one layer of them lies over another.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::ValueEnum;

use super::{ConfigFile, Variables};
use crate::base::environment::is_on;
use crate::base::paths::Paths;
use crate::llm::BUILTIN;
use crate::methods::workflow::Decision;
use crate::models::device::DeviceChoice;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Flags {
    /// builtin (the default), openai, deepseek, openrouter, ollama, llama.cpp, vllm or lmstudio
    #[arg(long, global = true, value_name = "NAME")]
    pub provider: Option<String>,
    /// The address of an OpenAI-compatible server, such as http://localhost:8080/v1
    #[arg(long, global = true, value_name = "URL")]
    pub base_url: Option<String>,
    /// A server's model; or, built in: 3b, 1.7b, 360m, 135m, a .gguf file, a folder, or OWNER/NAME[/FILE.gguf]
    #[arg(long, global = true, value_name = "NAME")]
    pub model: Option<String>,
    /// Where to look for evidence: library (the default), none, or the library and any of web (wikipedia and gdelt),
    /// tavily, europepmc, worldbank, wayback, serpapi, brave, searxng, factcheck
    #[arg(long, global = true, value_name = "NAME[,NAME]")]
    pub search: Option<String>,
    /// Where local models run
    #[arg(long, global = true)]
    pub device: Option<DeviceChoice>,
    /// auto (the default), dark, light, high-contrast, colour-blind, either of those with -light, or a theme of your
    /// own
    #[arg(long, global = true, value_name = "NAME")]
    pub theme: Option<String>,
    /// Analysis Agent weights from `crossexam train`; or light, the shipped ones for a small machine
    #[arg(long, global = true, value_name = "FILE|light")]
    pub weights: Option<PathBuf>,
    /// RoE's bank of experiences, a YAML file, in place of your usual one
    #[arg(long, global = true, value_name = "FILE")]
    pub bank: Option<PathBuf>,
    /// FactAgent's workflow: expert (the default), self-designed, or a YAML file
    #[arg(long, global = true, value_name = "NAME|FILE")]
    pub workflow: Option<String>,
    /// How FactAgent weighs its tools
    #[arg(long, global = true)]
    pub decision: Option<Decision>,
    /// Download nothing and search no web provider; connect only to a model server that you name
    #[arg(long, global = true)]
    pub offline: bool,
}

impl Flags {
    pub(super) fn from_env(variable: Variables<'_>) -> Result<Self> {
        let device = variable("CROSSEXAM_DEVICE").map(|name| DeviceChoice::from_str(&name, true));
        Ok(Self {
            provider: variable("CROSSEXAM_PROVIDER"),
            base_url: variable("CROSSEXAM_BASE_URL"),
            model: variable("CROSSEXAM_MODEL"),
            search: variable("CROSSEXAM_SEARCH"),
            device: device.transpose().map_err(|_| anyhow!("CROSSEXAM_DEVICE must be auto, cpu, cuda or metal"))?,
            theme: variable("CROSSEXAM_THEME"),
            weights: variable("CROSSEXAM_WEIGHTS").map(PathBuf::from),
            bank: variable("CROSSEXAM_BANK").map(PathBuf::from),
            workflow: variable("CROSSEXAM_WORKFLOW"),
            decision: None,
            offline: is_on(variable("CROSSEXAM_OFFLINE")),
        })
    }

    /// Paths in the file start from its own folder.
    pub(super) fn from_file(file: &ConfigFile, paths: &Paths) -> Self {
        let beside_config = |path: &PathBuf| paths.config.join(path);
        let workflow = |name: &String| {
            let is_file = name.contains('.');
            if is_file { paths.config.join(name).to_string_lossy().into_owned() } else { name.clone() }
        };
        Self {
            provider: file.provider.clone(),
            base_url: file.base_url.clone(),
            model: file.model.clone(),
            search: file.search.as_ref().map(|names| names.joined()),
            device: file.device,
            theme: file.theme.clone(),
            weights: file.weights.as_ref().map(beside_config),
            bank: file.bank.as_ref().map(beside_config),
            workflow: file.workflow.as_ref().map(workflow),
            decision: file.decision,
            offline: file.offline,
        }
    }

    /// A server's address and model belong to its provider. So a layer that names another provider
    /// or address starts afresh, and a saved provider's key never goes to an address given later.
    pub(super) fn over(self, mut lower: Self) -> Self {
        let both_name_a_provider = self.provider.is_some() && lower.provider.is_some();
        let keeps_provider = both_name_a_provider && self.provider == lower.provider;
        let changes_provider = both_name_a_provider && !keeps_provider;
        let leaves_server = self.provider.as_deref() == Some(BUILTIN) && lower.base_url.is_some();
        let changes_address = self.base_url.is_some() && self.base_url != lower.base_url;

        if changes_provider || leaves_server {
            lower.base_url = None;
            lower.model = None;
        } else if changes_address && lower.provider.is_some() && !keeps_provider {
            lower.provider = None;
            lower.model = None;
        }
        Self {
            provider: self.provider.or(lower.provider),
            base_url: self.base_url.or(lower.base_url),
            model: self.model.or(lower.model),
            search: self.search.or(lower.search),
            device: self.device.or(lower.device),
            theme: self.theme.or(lower.theme),
            weights: self.weights.or(lower.weights),
            bank: self.bank.or(lower.bank),
            workflow: self.workflow.or(lower.workflow),
            decision: self.decision.or(lower.decision),
            offline: self.offline || lower.offline,
        }
    }
}
