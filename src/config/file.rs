//! `config.yaml`: reading it, and saving a choice without disturbing the rest.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde_json::Value;

use crate::agents::prompts::Style;
use crate::agents::workflow::Decision;
use crate::evidence::search::Provider;
use crate::models::device::DeviceChoice;
use crate::signing::Grade;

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
    pub mouse: Option<bool>,
    /// An address or e-mail for Wikipedia, which limits anonymous clients together.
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
    match std::fs::read(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(String::new()),
        bytes => Ok(crate::text::decode(&bytes.with_context(|| format!("could not read {}", path.display()))?)),
    }
}

fn parse(text: &str, path: &Path) -> Result<ConfigFile> {
    let parsed = serde_yaml::from_str::<Option<ConfigFile>>(text).map(Option::unwrap_or_default);
    parsed.map_err(|error| anyhow!("{} has a mistake: {error}. Correct that line or remove it", path.display()))
}

impl ConfigFile {
    pub fn read(path: &Path) -> Result<Self> {
        parse(&text(path)?, path)
    }
}

/// Sets top-level keys, or removes those whose value is null. Other lines, comments among them, stay as they are.
pub fn save(path: &Path, values: &[(&str, Value)]) -> Result<()> {
    let mut replaced = false;
    let stays = |line: &&str| {
        if !line.starts_with([' ', '-']) {
            replaced = values.iter().any(|(key, _)| line.split(':').next().is_some_and(|name| name.trim_end() == *key));
        }
        !replaced
    };
    let mut content: String = text(path)?.lines().filter(stays).flat_map(|line| [line, "\n"]).collect();
    for (key, value) in values.iter().filter(|(_, value)| !value.is_null()) {
        content += &serde_yaml::to_string(&BTreeMap::from([(key, value)]))?;
    }
    parse(&content, path)?;
    crate::storage::replace(path, |file| Ok(file.write_all(content.as_bytes())?))
        .with_context(|| format!("could not save {}", path.display()))
}
