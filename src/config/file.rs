//! `config.yaml`: reading it, and saving a choice without disturbing the rest.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde_json::Value;

use super::model::{provider, server_address};
use crate::base::bundled::{self, Near};
use crate::base::storage;
use crate::base::text::decode;
use crate::evidence::search::{Provider, Scope};
use crate::llm::BUILTIN;
use crate::methods::prompts::Style;
use crate::methods::workflow::Decision;
use crate::models::device::DeviceChoice;
use crate::session::Grade;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ConfigFile {
    pub provider: Option<String>,
    pub base_url: Option<String>,
    pub model: Option<String>,
    pub search: Option<Names>,
    pub device: Option<DeviceChoice>,
    pub theme: Option<String>,
    pub offline: bool,
    pub weights: Option<PathBuf>,
    pub bank: Option<PathBuf>,
    pub workflow: Option<String>,
    pub decision: Option<Decision>,
    pub prompts: Option<Style>,
    /// Seconds that a server may be silent.
    pub timeout: Option<u32>,
    pub mouse: Option<bool>,
    /// An address or e-mail for Wikipedia and Crossref, which allow anonymous clients less.
    pub contact: Option<String>,
    pub search_urls: BTreeMap<Provider, String>,
    /// Lets links from search results and redirects lead to private and loopback addresses.
    pub allow_private_links: bool,
    /// Who signs verdicts, and on what scale.
    pub name: Option<String>,
    pub ratings: Vec<Grade>,
    /// The desk's name, for ClaimReview.
    pub organisation: Option<String>,
    /// The similarity under which RoE's Advisor asks again.
    pub retrieval_threshold: Option<f32>,
    /// In learning: the similarity from which two experiences are one, and the advantage under which one is dropped.
    pub merge_threshold: Option<f32>,
    pub discard_threshold: Option<f32>,
}

/// `a,b` or `[a, b]`.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a name, or a list of names")]
pub enum Names {
    Joined(String),
    Listed(Vec<String>),
}

impl Names {
    pub fn joined(&self) -> String {
        match self {
            Self::Joined(names) => names.clone(),
            Self::Listed(names) => names.join(","),
        }
    }
}

fn text(path: &Path) -> Result<String> {
    Ok(if path.exists() { decode(&bundled::own_file(path)?) } else { String::new() })
}

fn parse(text: &str, path: &Path) -> Result<ConfigFile> {
    let validate = |file: &Option<ConfigFile>| file.iter().try_for_each(ConfigFile::validate);
    bundled::parse_yaml(text.as_bytes(), path, validate).map(Option::unwrap_or_default)
}

impl ConfigFile {
    pub fn read(path: &Path) -> Result<Self> {
        parse(&text(path)?, path)
    }

    /// These would be refused later too, but with no word of the line.
    fn validate(&self) -> Result<()> {
        if let Some(name) = self.provider.as_ref().filter(|name| *name != BUILTIN) {
            provider(name).near("provider:")?;
        }
        if let Some(address) = &self.base_url {
            server_address(address).near("base_url:")?;
        }
        if let Some(names) = &self.search {
            Scope::parse(&names.joined()).near("search:")?;
        }
        let numbers = [
            ("timeout", self.timeout.map(|seconds| seconds as f32), 1.0..=86400.0),
            ("retrieval_threshold", self.retrieval_threshold, -1.0..=1.0),
            ("merge_threshold", self.merge_threshold, -1.0..=2.0),
            ("discard_threshold", self.discard_threshold, 0.0..=10.0),
        ];
        for (key, value, range) in numbers {
            if value.is_some_and(|value| !range.contains(&value)) {
                return Err(anyhow!("{key} must be from {} to {}", range.start(), range.end())).near(format!("{key}:"));
            }
        }
        Ok(())
    }
}

/// Sets top-level keys, or removes those whose value is null. Other lines, comments among them, stay as they are.
pub fn save(path: &Path, values: &[(&str, Value)]) -> Result<()> {
    let mut content = String::new();
    let mut is_replaced = false;
    for line in text(path)?.lines() {
        // An indented line, or an item of a list, goes or stays with the key above it.
        if !line.starts_with([' ', '-']) {
            let name = line.split(':').next().unwrap_or_default().trim_end();
            is_replaced = values.iter().any(|(key, _)| *key == name);
        }
        if !is_replaced {
            content.extend([line, "\n"]);
        }
    }
    for (key, value) in values.iter().filter(|(_, value)| !value.is_null()) {
        content += &serde_yaml::to_string(&BTreeMap::from([(key, value)]))?;
    }

    // A file that would not open again is not written.
    parse(&content, path)?;
    storage::replace(path, |file| Ok(file.write_all(content.as_bytes())?))
        .with_context(|| format!("could not save {}", path.display()))
}
