//! How far each chat model is trusted as a reader: what we ship, and what `crossexam calibrate` has added.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::base::bundled::{self, Near};
use crate::base::storage;
use crate::methods::analysis::pooling::Trust;

const FILE: &str = "assets/readers.yaml";

/// By `ChatModel::calibration_name`.
pub type Trusts = BTreeMap<String, Trust>;

/// `None` is a file with nothing in it.
fn validate(trusts: &Option<Trusts>) -> Result<()> {
    let validate_one = |trust: &Trust| {
        ensure!(trust.is_in_range(), "each weight must be from 0 to {}", Trust::HEAVIEST);
        Ok(())
    };
    trusts.iter().flatten().try_for_each(|(name, trust)| validate_one(trust).near(name))
}

/// The user's own take the place of ours.
pub fn load(config_folder: &Path) -> Result<Trusts> {
    Ok(bundled::layers(config_folder, FILE, validate)?.into_iter().flatten().flatten().collect())
}

/// Gives the file's path. Only the user's own are written, so that ours can change with a release.
pub fn save(config_folder: &Path, name: &str, trust: Trust) -> Result<PathBuf> {
    let path = config_folder.join(FILE);
    let could_not_save = || format!("could not save {}", path.display());
    let _lock = storage::lock_beside(&path).with_context(could_not_save)?;
    let saved = if path.exists() { bundled::yaml(config_folder, FILE, validate)? } else { None };

    let mut own = saved.unwrap_or_default();
    own.insert(name.into(), trust);
    let text = serde_yaml::to_string(&own)?;
    storage::replace(&path, |file| Ok(file.write_all(text.as_bytes())?)).with_context(could_not_save)?;
    Ok(path)
}
