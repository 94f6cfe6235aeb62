//! Settings, merged in one place: flags beat the environment, which beats `config.yaml`.

mod file;
mod flags;
mod model;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyhow::Result;

pub use self::file::{ConfigFile, save};
pub use self::flags::Flags;
use crate::base::environment::environment;
use crate::base::paths::Paths;
use crate::evidence::library::Library;
use crate::evidence::search::{Access, Provider, Scope};
use crate::llm::ModelChoice;
use crate::methods::prompts::Style;
use crate::methods::workflow::Decision;
use crate::models::device::DeviceChoice;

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
