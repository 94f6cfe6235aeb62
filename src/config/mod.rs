//! Settings, merged in one place: flags beat the environment, which beats `config.yaml`.

mod file;
mod paths;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use url::Url;

pub use self::file::{ConfigFile, save};
pub use self::paths::Paths;
use crate::agents::prompts::Style;
use crate::agents::workflow::Decision;
use crate::evidence::search::{Access, Provider, Scope};
use crate::library::Library;
use crate::llm::openai::{Endpoint, USUAL_TIMEOUT, profile};
use crate::models::catalog;
use crate::models::device::DeviceChoice;

pub const BUILTIN: &str = "builtin";

/// The options that every command takes.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Flags {
    /// builtin (the default), openai, deepseek, openrouter, ollama, llama.cpp, vllm or lmstudio
    #[arg(long, global = true, value_name = "NAME")]
    pub provider: Option<String>,
    /// The address of an OpenAI-compatible server, such as http://localhost:8080/v1
    #[arg(long, global = true, value_name = "URL")]
    pub base_url: Option<String>,
    /// A server's model; or, built in: 1.7b, 360m, 135m, a .gguf file, a folder or OWNER/NAME
    #[arg(long, global = true, value_name = "NAME")]
    pub model: Option<String>,
    /// Where to look for evidence: library (the default), none, or the library and any of web (wikipedia and gdelt), serpapi, brave, searxng, factcheck
    #[arg(long, global = true, value_name = "NAME[,NAME]")]
    pub search: Option<String>,
    /// Where local models run
    #[arg(long, global = true)]
    pub device: Option<DeviceChoice>,
    /// auto (the default), dark, light, high-contrast, colour-blind, either of those with -light, or a theme of your own
    #[arg(long, global = true, value_name = "NAME")]
    pub theme: Option<String>,
    /// Analysis Agent weights from `crossexam train`, in place of the shipped ones
    #[arg(long, global = true, value_name = "FILE")]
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
    /// Download and search nothing; connect only to a model server that you name
    #[arg(long, global = true)]
    pub offline: bool,
}

impl Flags {
    fn from_env(variable: &dyn Fn(&str) -> Option<String>) -> Result<Self> {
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

    fn from_file(file: &ConfigFile, paths: &Paths) -> Self {
        let ConfigFile {
            provider, base_url, model, search, device, theme, offline, weights, workflow, decision, ..
        } = file.clone();
        let beside_config = |name: String| {
            if name.contains('.') { paths.config.join(name).to_string_lossy().into_owned() } else { name }
        };
        Self {
            provider,
            base_url,
            model,
            search: search.map(|names| names.joined()),
            device,
            theme,
            weights: weights.map(|path| paths.config.join(path)),
            bank: file.bank.as_ref().map(|path| paths.config.join(path)),
            workflow: workflow.map(beside_config),
            decision,
            offline,
        }
    }

    /// A server's address and model belong to its provider. So a layer that names another provider
    /// or address starts afresh, and a saved provider's key never goes to an address given later.
    fn over(self, mut lower: Self) -> Self {
        let same_provider = self.provider.is_some() && self.provider == lower.provider;
        if (self.provider.is_some() && lower.provider.is_some() && !same_provider)
            || self.provider.as_deref() == Some(BUILTIN) && lower.base_url.is_some()
        {
            (lower.base_url, lower.model) = (None, None);
        } else if self.base_url.is_some()
            && self.base_url != lower.base_url
            && !same_provider
            && lower.provider.is_some()
        {
            (lower.provider, lower.model) = (None, None);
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

fn provider(name: &str) -> Result<&'static profile::Profile> {
    profile::find(name).with_context(|| {
        let names: Vec<&str> = profile::PROFILES.iter().map(|profile| profile.name).collect();
        format!("there is no provider \"{name}\". Choose {BUILTIN}, {}", names.join(", "))
    })
}

fn server_address(address: &str) -> Result<Url> {
    let address = address.trim();
    ensure!(!address.is_empty(), "a server needs an address. Give it with --base-url");
    Url::parse(address.trim_end_matches('/').trim_end_matches("/chat/completions"))
        .ok()
        .filter(crate::network::is_web)
        .with_context(|| format!("\"{address}\" is not a server's address. Write it like http://localhost:8080/v1"))
}

#[derive(Clone, Debug, PartialEq)]
pub enum ModelChoice {
    Builtin(String),
    Server(Endpoint, Option<String>),
}

impl ModelChoice {
    /// `variable` looks up the provider's key.
    pub fn resolve(flags: &Flags, variable: &dyn Fn(&str) -> Option<String>) -> Result<Self> {
        let profile = match (flags.provider.as_deref(), &flags.base_url) {
            (None | Some(BUILTIN), None) => {
                return Ok(Self::Builtin(flags.model.clone().unwrap_or(catalog::CHAT_LARGE.repo.into())));
            }
            (Some(BUILTIN), Some(_)) => {
                anyhow::bail!("the built-in model has no address. Leave out --base-url or --provider")
            }
            (None, Some(_)) => &profile::GENERIC,
            (Some(name), _) => provider(name)?,
        };
        let base_url = server_address(flags.base_url.as_deref().unwrap_or(profile.base_url))?;
        let key = variable(Endpoint::key_variable(profile)).unwrap_or_default().trim().to_owned();
        Ok(Self::Server(Endpoint { profile, base_url, key, timeout: USUAL_TIMEOUT }, flags.model.clone()))
    }

    /// `seconds` is how long a server may be silent, if the user has said.
    pub fn within(mut self, seconds: Option<u32>) -> Self {
        if let (Self::Server(endpoint, _), Some(seconds)) = (&mut self, seconds) {
            endpoint.timeout = std::time::Duration::from_secs(seconds.into());
        }
        self
    }

    pub fn is_builtin(&self) -> bool {
        matches!(self, Self::Builtin(_))
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Builtin(name) => format!("{}, on this machine", catalog::short_name(name)),
            Self::Server(endpoint, model) => {
                format!("{} at {}", model.as_deref().unwrap_or(endpoint.profile.title), endpoint.host())
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub paths: Paths,
    pub model: ModelChoice,
    pub search: Scope,
    /// In the order of `Provider::ALL`.
    pub accesses: [Access; Provider::ALL.len()],
    pub workflow: Option<String>,
    pub decision: Option<Decision>,
    /// False until the user has named a model or a search anywhere.
    pub chosen: bool,
    /// RoE's bank. Until it is changed, there is no file here.
    pub bank: PathBuf,
    pub device: DeviceChoice,
    pub theme: Option<String>,
    pub weights: Option<PathBuf>,
    pub offline: bool,
    pub file: ConfigFile,
}

pub fn environment(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Whether a variable that is a switch is on.
pub fn is_on(value: Option<String>) -> bool {
    value.is_some_and(|value| !crate::text::is_among(&value.to_lowercase(), "0 false no off"))
}

impl Settings {
    pub fn load(flags: Flags, paths: Paths) -> Result<Self> {
        Self::merge(flags, &environment, ConfigFile::read(&paths.config_file())?, paths)
    }

    pub fn merge(
        flags: Flags,
        variable: &dyn Fn(&str) -> Option<String>,
        file: ConfigFile,
        paths: Paths,
    ) -> Result<Self> {
        let merged = flags.over(Flags::from_env(variable)?.over(Flags::from_file(&file, &paths)));
        Ok(Self {
            model: ModelChoice::resolve(&merged, variable)?.within(file.timeout),
            search: Scope::parse(merged.search.as_deref().unwrap_or("library"))?,
            accesses: Provider::ALL.map(|provider| Access {
                address: variable(&provider.address_variable()).or_else(|| file.search_urls.get(&provider).cloned()),
                key: provider.profile().key_variable.and_then(variable),
            }),
            bank: merged.bank.unwrap_or_else(|| paths.data.join("experiences.yaml")),
            workflow: merged.workflow,
            decision: merged.decision,
            chosen: [&merged.provider, &merged.base_url, &merged.model, &merged.search]
                .iter()
                .any(|value| value.is_some()),
            device: merged.device.unwrap_or_default(),
            theme: merged.theme,
            weights: merged.weights,
            offline: merged.offline,
            file,
            paths,
        })
    }

    /// The search providers that a check asks.
    pub fn providers(&self) -> &[Provider] {
        if self.offline { &[] } else { &self.search.providers }
    }

    pub fn access(&self, provider: Provider) -> &Access {
        &self.accesses[provider as usize]
    }

    /// Fails if a provider lacks its key or its address.
    pub fn check_providers(&self) -> Result<()> {
        self.providers().iter().try_for_each(|&provider| self.access(provider).endpoint(provider).map(drop))
    }

    pub fn searches_library(&self) -> bool {
        self.search.library && Library::has_evidence(&self.paths.library())
    }

    pub fn prompt_style(&self) -> Style {
        self.file.prompts.unwrap_or(if self.model.is_builtin() { Style::Compact } else { Style::Full })
    }
}
