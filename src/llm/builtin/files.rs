//! Finds the GGUF file for a model's name, and keeps the quantised copies of checkpoints.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::convert;
use crate::base::log::{Cause, Logged};
use crate::base::progress::Reporter;
use crate::base::{hashing, storage};
use crate::models::catalog;
use crate::models::hub::{self, Hub, HubFile, SETTINGS_FILES, TEMPLATE_FILE, read_json, weight_files};

/// Bytes that must be downloaded before `name` can be used, where that is known.
pub fn missing_bytes(name: &str, hub: &Hub, cache: &Path) -> u64 {
    if is_quantised(name, cache) { 0 } else { hub.missing_bytes(name) }
}

/// Whether a pinned model is ready to load.
pub fn is_quantised(name: &str, cache: &Path) -> bool {
    pinned_copy(name, cache).is_some_and(|path| path.exists())
}

/// Fails if `name` can be no model, without asking the hub.
pub fn check_name(name: &str) -> Result<()> {
    if !is_gguf(name) {
        return hub::check_name(name);
    }
    ensure!(
        Path::new(name).is_file() || on_the_hub(name).is_some(),
        "there is no file {name}. Check the path given as the model; a file on Hugging Face is OWNER/NAME/FILE.gguf"
    );
    Ok(())
}

/// The GGUF file for `name`, downloaded and quantised first if need be.
pub async fn model_file(name: &str, hub: &Hub, cache: &Path, progress: &Reporter) -> Result<PathBuf> {
    check_name(name)?;
    if is_gguf(name) {
        return match on_the_hub(name) {
            Some(file) => hub.file(file, progress).await,
            None => Ok(name.into()),
        };
    }
    if let Some(path) = pinned_copy(name, cache).filter(|path| path.exists()) {
        return Ok(path);
    }

    let could_not_prepare = || format!("could not prepare {name}");
    if let Some(folder) = hub.settings_before_weights(name, progress).await? {
        convert::check(&folder).with_context(could_not_prepare)?;
    }
    let folder = hub.folder(name, progress).await?;
    let path = match pinned_copy(name, cache) {
        Some(path) => path,
        None => unpinned_copy(name, &folder, cache)?,
    };
    if !path.exists() {
        quantise(name, folder, &path, progress).await.with_context(could_not_prepare)?;
    }
    Ok(path)
}

fn is_gguf(name: &str) -> bool {
    storage::extension(name.as_ref()) == "gguf"
}

/// A path that starts in a folder of the user's is never sent to the hub, even if it is mistyped.
fn on_the_hub(name: &str) -> Option<HubFile<'_>> {
    let (first_part, _) = name.split_once('/')?;
    HubFile::parse(name).filter(|_| !Path::new(first_part).exists())
}

async fn quantise(name: &str, folder: PathBuf, path: &Path, progress: &Reporter) -> Result<()> {
    let task = format!("Quantising {} (once)", catalog::short_name(name));
    let target = path.to_owned();
    let progress = progress.clone();
    let work = move || convert::to_gguf(&folder, &target, |done, total| progress.steps(&task, done, total));

    let began = Instant::now();
    let outcome = tokio::task::spawn_blocking(work).await?;
    let model = hub::name_in_log(name);
    match &outcome {
        Ok(()) => tracing::info!(model, bytes = size(path), took = ?began.elapsed(), "quantised a model"),
        Err(error) => tracing::warn!(model, cause = %Cause(error), "could not quantise a model"),
    }
    outcome
}

/// For the log.
pub fn size(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|about| about.len())
}

/// `source` tells apart the checkpoints that share a name.
fn copy_path(name: &str, source: &str, cache: &Path) -> PathBuf {
    let fingerprint = hashing::fingerprint(&[source, convert::RECIPE]);
    cache.join(format!("{}-{fingerprint}.gguf", catalog::short_name(name)))
}

/// Where a pinned model's quantised copy is, or will be. With it, the download is no longer needed.
fn pinned_copy(name: &str, cache: &Path) -> Option<PathBuf> {
    catalog::find(name).map(|model| copy_path(name, model.commit, cache))
}

/// Where the quantised copy of the checkpoint in `folder` is, or will be.
fn unpinned_copy(name: &str, folder: &Path, cache: &Path) -> Result<PathBuf> {
    let source = Source::of(folder)?;
    let path = copy_path(name, &hashing::key(&source), cache);
    let older_path = copy_path(name, &source.older_identity(), cache);
    if path.exists() || !older_path.exists() || was_misread(folder) {
        return Ok(path);
    }

    // Another process may have renamed it first. In a cache that cannot be changed, it is used where it is.
    fs::rename(&older_path, &path).or_log("rename a quantised model");
    Ok(if path.exists() { path } else { older_path })
}

/// Copies under the older name were made without reading `rope_parameters`, and so with a wrong rotary base.
fn was_misread(folder: &Path) -> bool {
    read_json::<serde_json::Value>(folder, "config.json").is_ok_and(|config| !config["rope_parameters"].is_null())
}

/// Changes whenever a file that the converter reads does. Copies are named by its JSON, so renaming a field loses them.
#[derive(Serialize)]
struct Source {
    folder: String,
    weights: Vec<Stamp>,
    /// The converter reports any that is missing.
    settings: [Option<Stamp>; SETTINGS_FILES.len()],
    template: Option<Stamp>,
}

#[derive(Serialize)]
struct Stamp {
    bytes: u64,
    /// Since 1970.
    modified: Option<Duration>,
}

impl Source {
    fn of(folder: &Path) -> Result<Self> {
        let mut weights = Vec::new();
        for file in weight_files(folder)? {
            let missing = || format!("{} has no {file}; give a model's own folder", folder.display());
            weights.push(Stamp::of(&folder.join(&file)).with_context(missing)?);
        }
        Ok(Self {
            folder: fs::canonicalize(folder)?.display().to_string(),
            weights,
            settings: SETTINGS_FILES.map(|file| Stamp::of(&folder.join(file)).ok()),
            template: Stamp::of(&folder.join(TEMPLATE_FILE)).ok(),
        })
    }

    /// What users' older copies are named by. It only finds them: nothing new is written under it.
    fn older_identity(&self) -> String {
        let mut identity = self.folder.clone();
        for stamp in &self.weights {
            let modified = stamp.modified.map(|since| UNIX_EPOCH + since);
            identity += &format!(" {} {modified:?}", stamp.bytes);
        }
        identity
    }
}

impl Stamp {
    fn of(path: &Path) -> std::io::Result<Self> {
        let about = fs::metadata(path)?;
        let modified = about.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Ok(Self { bytes: about.len(), modified })
    }
}
