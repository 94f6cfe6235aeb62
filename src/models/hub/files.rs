//! Reads the files in a model's folder that say what the model is, and where its weights are.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// What a model needs besides its weights.
pub const SETTINGS_FILES: [&str; 3] = ["config.json", "tokenizer.json", "tokenizer_config.json"];
/// Only newer chat models have it.
pub const TEMPLATE_FILE: &str = "chat_template.jinja";
/// The weights of a model that has them in one file.
pub const WHOLE_WEIGHTS: &str = "model.safetensors";
/// Names the files of a model that has several.
pub const SHARD_INDEX: &str = "model.safetensors.index.json";

#[derive(Deserialize)]
struct ShardIndex {
    /// Each tensor's file.
    weight_map: BTreeMap<String, String>,
}

/// One of the JSON files that come with a model.
pub fn read_json<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<T> {
    let path = folder.join(name);
    let bytes = fs::read(&path).with_context(|| format!("could not read {}", path.display()))?;
    serde_json::from_slice(&bytes)
        .with_context(|| format!("{} is damaged, or is not from a model of the kind needed", path.display()))
}

/// The safetensors files of the model in `folder`.
pub fn weight_files(folder: &Path) -> Result<Vec<String>> {
    if !folder.join(SHARD_INDEX).exists() {
        return Ok(vec![WHOLE_WEIGHTS.into()]);
    }
    let index: ShardIndex = read_json(folder, SHARD_INDEX)?;
    let files: BTreeSet<String> = index.weight_map.into_values().collect();
    ensure!(files.iter().all(|file| is_plain_name(file)), "{SHARD_INDEX} names a file outside {}", folder.display());
    Ok(files.into_iter().collect())
}

/// One file at the top of a repository.
#[derive(Clone, Copy)]
pub struct HubFile<'a> {
    pub repo: &'a str,
    pub file: &'a str,
}

impl<'a> HubFile<'a> {
    /// From `OWNER/NAME/FILE`.
    pub fn parse(name: &'a str) -> Option<Self> {
        let (repo, file) = name.rsplit_once('/')?;
        (is_repository(repo) && is_plain_name(file)).then_some(Self { repo, file })
    }
}

/// Whether `name` has the form `OWNER/NAME`.
pub fn is_repository(name: &str) -> bool {
    name.split_once('/').is_some_and(|(owner, model)| is_plain_name(owner) && is_plain_name(model))
}

/// Whether `name` can be joined to a folder or an address without leading out of it.
pub fn is_plain_name(name: &str) -> bool {
    let starts_well = name.starts_with(|first: char| first.is_ascii_alphanumeric());
    starts_well && name.chars().all(|character| character.is_ascii_alphanumeric() || "-_.".contains(character))
}
