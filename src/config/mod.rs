//! Settings, merged in one place: flags beat the environment, which beats `config.yaml`.
//!
//! Only the front ends see `Settings`. Each layer below is given just its own options, which `options` makes.

mod file;
mod flags;
pub mod keys;
mod model;
mod options;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

pub use self::file::{ConfigFile, save};
pub use self::flags::Flags;
use crate::base::environment::environment;
use crate::base::paths::Paths;
use crate::evidence::search::{Access, Provider, Scope};
use crate::llm::{ModelChoice, builtin};
use crate::methods::workflow::Decision;
use crate::models::catalog;
use crate::models::device::DeviceChoice;
use crate::models::hub::Hub;

/// Looks up an environment variable. Tests pass in their own.
type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

#[derive(Clone, Debug)]
pub struct Settings {
    pub paths: Paths,
    pub model: ModelChoice,
    pub search: Scope,
    pub accesses: BTreeMap<Provider, Access>,
    pub workflow: Option<String>,
    pub decision: Option<Decision>,
    /// False until the user has named a model or a search anywhere.
    pub chosen: bool,
    /// No model is named, and the smaller one that is here already is used in place of the default.
    pub keeps_smaller_model: bool,
    /// RoE's bank. Until it is changed, there is no file here.
    pub bank: PathBuf,
    pub device: DeviceChoice,
    pub theme: Option<String>,
    pub weights: Option<PathBuf>,
    /// Set by the commands that take `--quick`.
    pub quick: bool,
    pub offline: bool,
    pub file: ConfigFile,
}

impl Settings {
    pub fn load(flags: Flags, paths: Paths) -> Result<Self> {
        Self::merge(flags, &environment, ConfigFile::read(&paths.config_file())?, paths)
    }

    pub fn merge(flags: Flags, variable: Variables<'_>, file: ConfigFile, paths: Paths) -> Result<Self> {
        let standing = Flags::from_env(variable)?.over(Flags::from_file(&file, &paths));
        let merged = flags.over(standing);
        let choices = [&merged.provider, &merged.base_url, &merged.model, &merged.search];
        let hub = Hub::from_env(merged.offline);
        let mut model = ModelChoice::resolve(&merged, variable)?.within(file.timeout).or_stored_key(&paths)?;
        let keeps_smaller_model = merged.model.is_none() && model.is_builtin() && has_only_smaller_model(&hub, &paths);
        if keeps_smaller_model {
            model = ModelChoice::Builtin(catalog::CHAT_1_7B.repo.into());
        }
        Ok(Self {
            chosen: choices.iter().any(|choice| choice.is_some()),
            model,
            keeps_smaller_model,
            search: Scope::parse(merged.search.as_deref().unwrap_or("library"))?,
            accesses: Provider::all().map(|provider| (provider, access(provider, variable, &file))).collect(),
            bank: merged.bank.unwrap_or_else(|| paths.data.join("experiences.yaml")),
            workflow: merged.workflow,
            decision: merged.decision,
            device: merged.device.unwrap_or_default(),
            theme: merged.theme,
            weights: merged.weights,
            quick: false,
            offline: merged.offline,
            file,
            paths,
        })
    }
}

/// Such a user has not agreed to fetch gigabytes more.
fn has_only_smaller_model(hub: &Hub, paths: &Paths) -> bool {
    builtin::is_quantised(catalog::CHAT_1_7B.repo, &paths.cache)
        && builtin::missing_bytes(catalog::CHAT_3B.repo, hub, &paths.cache) > 0
}

fn access(provider: Provider, variable: Variables<'_>, file: &ConfigFile) -> Access {
    Access {
        address: variable(&provider.address_variable()).or_else(|| file.search_urls.get(&provider).cloned()),
        key: provider.profile().key_variable.and_then(variable).map(Into::into),
    }
}
