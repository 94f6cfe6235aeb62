//! Finds a model's folder in the Hugging Face cache, and has what is missing downloaded.

mod describe;
mod download;
mod files;
#[cfg(test)]
mod tests;
mod unpinned;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use reqwest::{Client, Method, RequestBuilder, redirect};
use secrecy::{ExposeSecret, SecretString};

use self::download::Wanted;
use self::files::is_repository;
pub use self::files::{HubFile, SETTINGS_FILES, TEMPLATE_FILE, read_json, weight_files};
use super::catalog;
use crate::base::environment::{environment, is_on};
use crate::base::hashing::sha256;
use crate::base::log::Logged;
use crate::base::progress::Reporter;

const USUAL_ENDPOINT: &str = "https://huggingface.co";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
const READ_TIMEOUT: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub struct Hub {
    pub endpoint: String,
    pub cache: PathBuf,
    pub token: Option<SecretString>,
    pub offline: bool,
}

impl Hub {
    /// Follows the same variables as Hugging Face's own clients.
    pub fn from_env(offline: bool) -> Self {
        let endpoint = environment("HF_ENDPOINT");
        Self {
            endpoint: endpoint.as_deref().unwrap_or(USUAL_ENDPOINT).trim_end_matches('/').into(),
            cache: cache_folder(),
            token: environment("HF_TOKEN").map(|token| token.trim().into()),
            offline: offline || is_on(environment("HF_HUB_OFFLINE")),
        }
    }

    /// Bytes still to download for a pinned model; zero for any other.
    pub fn missing_bytes(&self, name: &str) -> u64 {
        let Some(model) = catalog::find(name) else { return 0 };
        let folder = self.snapshot(model.repo, model.commit);
        let is_whole = model.files.iter().all(|(file, _)| folder.join(file).exists());
        if is_whole { 0 } else { model.bytes }
    }

    /// The downloaded files of a pinned model that no longer match their hashes.
    pub fn damaged_files(&self, name: &str) -> Vec<PathBuf> {
        let Some(model) = catalog::find(name) else { return Vec::new() };
        let folder = self.snapshot(model.repo, model.commit);
        let mut damaged = Vec::new();
        for &(file, expected) in model.files {
            let path = folder.join(file);
            if !path.exists() {
                continue;
            }
            let actual = File::open(&path).and_then(|mut file| sha256(&mut file)).or_log("hash a model's file");
            if actual.is_some_and(|actual| actual != expected) {
                damaged.push(path);
            }
        }
        damaged
    }

    /// Deletes a pinned model's weights. Its other files are small, and other programs share this cache.
    pub fn delete_weights(&self, name: &str) -> Result<()> {
        let model = catalog::find(name).with_context(|| format!("{name} is not one of the built-in models"))?;
        let folder = self.snapshot(model.repo, model.commit);
        let blobs = self.repo_folder(model.repo).join("blobs");
        for (file, hash) in model.files.iter().filter(|(file, _)| file.ends_with(".safetensors")) {
            // The file in the snapshot is a link to its blob, where the system has links.
            for path in [folder.join(file), blobs.join(hash)].into_iter().filter(|path| path.exists()) {
                fs::remove_file(&path).with_context(|| format!("could not delete {}", path.display()))?;
            }
        }
        Ok(())
    }

    /// The folder that holds `name`: a pinned model, a local folder, or any repository on the hub.
    pub async fn folder(&self, name: &str, progress: &Reporter) -> Result<PathBuf> {
        if let Some(model) = catalog::find(name) {
            return self.pinned(model, progress).await;
        }
        if Path::new(name).is_dir() {
            return Ok(name.into());
        }
        check_name(name)?;
        self.unpinned(name, progress).await
    }

    async fn pinned(&self, model: &catalog::Pinned, progress: &Reporter) -> Result<PathBuf> {
        for &(file, hash) in model.files {
            let wanted = Wanted { repo: model.repo, commit: model.commit, file, sha256: Some(hash) };
            self.fetch(&wanted, progress).await?;
        }
        Ok(self.snapshot(model.repo, model.commit))
    }

    fn repo_folder(&self, repo: &str) -> PathBuf {
        self.cache.join(format!("models--{}", repo.replace('/', "--")))
    }

    fn snapshot(&self, repo: &str, commit: &str) -> PathBuf {
        self.repo_folder(repo).join("snapshots").join(commit)
    }

    fn check_online(&self, repo: &str) -> Result<()> {
        ensure!(
            !self.offline,
            "{repo} is not downloaded yet, and this run is offline. Run once without --offline or HF_HUB_OFFLINE"
        );
        Ok(())
    }

    fn request(&self, method: Method, wanted: &Wanted) -> Result<RequestBuilder> {
        let Wanted { repo, commit, file, .. } = wanted;
        self.check_online(repo)?;

        let redirects = if method == Method::HEAD { describe::redirects() } else { redirect::Policy::default() };
        let client = Client::builder()
            .redirect(redirects)
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(READ_TIMEOUT)
            .build()?;

        let mut request = client.request(method, format!("{}/{repo}/resolve/{commit}/{file}", self.endpoint));
        if let Some(token) = &self.token {
            request = request.bearer_auth(token.expose_secret());
        }
        Ok(request)
    }
}

fn cache_folder() -> PathBuf {
    let folder = |variable| environment(variable).map(PathBuf::from);
    let user_cache = folder("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let home = folder("HF_HOME").unwrap_or_else(|| user_cache.unwrap_or_default().join("huggingface"));
    folder("HF_HUB_CACHE").unwrap_or_else(|| home.join("hub"))
}

/// Fails unless `name` is a pinned model or a folder, or could be a repository.
pub fn check_name(name: &str) -> Result<()> {
    ensure!(
        is_repository(name) || catalog::find(name).is_some() || Path::new(name).is_dir(),
        "there is no model called \"{name}\". Give 3b, 1.7b, 360m or 135m, a folder, a .gguf file, or OWNER/NAME \
         on Hugging Face"
    );
    Ok(())
}

/// Only a pinned model is named in the log. Any other name is the user's own text, and may be a path.
pub fn name_in_log(name: &str) -> &'static str {
    catalog::find(name).map_or("unpinned", |model| model.repo)
}
