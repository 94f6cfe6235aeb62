//! Finds a model's folder in the Hugging Face cache, and has what is missing downloaded.

mod download;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use reqwest::{Client, Method, RequestBuilder, redirect};

use self::download::Wanted;
use super::catalog;
use crate::base::environment::environment;
use crate::base::environment::is_on;
use crate::base::progress::Reporter;

const SHARD_INDEX: &str = "model.safetensors.index.json";

#[derive(Clone)]
pub struct Hub {
    pub endpoint: String,
    pub cache: PathBuf,
    pub token: Option<String>,
    pub offline: bool,
}

impl Hub {
    /// Follows the same variables as Hugging Face's own clients.
    pub fn from_env(offline: bool) -> Self {
        let user_cache =
            environment("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cache")));
        let home =
            environment("HF_HOME").map_or_else(|| user_cache.unwrap_or_default().join("huggingface"), PathBuf::from);
        Self {
            endpoint: environment("HF_ENDPOINT")
                .map_or_else(|| "https://huggingface.co".into(), |url| url.trim_end_matches('/').into()),
            cache: environment("HF_HUB_CACHE").map_or_else(|| home.join("hub"), PathBuf::from),
            token: environment("HF_TOKEN").map(|token| token.trim().into()),
            offline: offline || is_on(environment("HF_HUB_OFFLINE")),
        }
    }

    /// Bytes still to download for a pinned model; zero for any other.
    pub fn missing_bytes(&self, name: &str) -> u64 {
        let absent = |model: &&catalog::Pinned| {
            model.files.iter().any(|(file, _)| !self.snapshot(model.repo, model.commit).join(file).exists())
        };
        catalog::find(name).filter(absent).map_or(0, |model| model.bytes)
    }

    /// The downloaded files of a pinned model that no longer match their hashes.
    pub fn damaged_files(&self, name: &str) -> Vec<PathBuf> {
        let Some(model) = catalog::find(name) else { return Vec::new() };
        let damaged = |&(file, expected): &(&str, &str)| {
            let path = self.snapshot(model.repo, model.commit).join(file);
            (crate::base::hashing::sha256(&mut File::open(&path).ok()?).ok()? != expected).then_some(path)
        };
        model.files.iter().filter_map(damaged).collect()
    }

    /// The folder that holds `name`: a pinned model, a local folder, or any repository on the hub.
    pub async fn folder(&self, name: &str, progress: &Reporter) -> Result<PathBuf> {
        if let Some(model) = catalog::find(name) {
            for &(file, hash) in model.files {
                self.fetch(&Wanted { repo: model.repo, commit: model.commit, file, sha256: Some(hash) }, progress)
                    .await?;
            }
            return Ok(self.snapshot(model.repo, model.commit));
        }
        if Path::new(name).is_dir() {
            return Ok(name.into());
        }
        check_name(name)?;
        self.unpinned(name, progress).await
    }

    /// Takes the main branch once, and keeps to that commit afterwards.
    async fn unpinned(&self, repo: &str, progress: &Reporter) -> Result<PathBuf> {
        let reference = self.repo_folder(repo).join("refs/main");
        let commit = match fs::read_to_string(&reference) {
            Ok(commit) => commit.trim().to_owned(),
            Err(_) => self
                .header(repo, "main", "config.json", "x-repo-commit")
                .await?
                .filter(|commit| is_plain_name(commit))
                .with_context(|| {
                    format!(
                        "{} does not offer {repo}. Check the name; a gated model also needs HF_TOKEN",
                        self.endpoint
                    )
                })?,
        };
        let folder = self.snapshot(repo, &commit);
        let wanted = |file| Wanted { repo, commit: &commit, file, sha256: None };
        for file in ["config.json", "tokenizer.json", "tokenizer_config.json"] {
            self.fetch(&wanted(file), progress).await?;
        }
        fs::create_dir_all(self.repo_folder(repo).join("refs"))?;
        fs::write(&reference, &commit)?;
        if !folder.join("model.safetensors").exists()
            && self.header(repo, &commit, SHARD_INDEX, "etag").await.is_ok_and(|tag| tag.is_some())
        {
            self.fetch(&wanted(SHARD_INDEX), progress).await?;
        }
        for file in weight_files(&folder)?.iter().filter(|file| !folder.join(file).exists()) {
            let hash = self
                .header(repo, &commit, file, "x-linked-etag")
                .await?
                .filter(|hash| hash.len() == 64 && is_plain_name(hash));
            self.fetch(&Wanted { repo, commit: &commit, file, sha256: hash.as_deref() }, progress).await?;
        }
        Ok(folder)
    }

    fn repo_folder(&self, repo: &str) -> PathBuf {
        self.cache.join(format!("models--{}", repo.replace('/', "--")))
    }

    fn snapshot(&self, repo: &str, commit: &str) -> PathBuf {
        self.repo_folder(repo).join("snapshots").join(commit)
    }

    fn request(&self, method: Method, repo: &str, commit: &str, file: &str) -> Result<RequestBuilder> {
        ensure!(
            !self.offline,
            "{repo} is not downloaded yet, and this run is offline. Run once without --offline or HF_HUB_OFFLINE"
        );
        // The hub describes a file in the redirect to it, so a HEAD must not follow that.
        let redirects = if method == Method::HEAD { redirect::Policy::none() } else { redirect::Policy::default() };
        let client = Client::builder()
            .redirect(redirects)
            .connect_timeout(Duration::from_secs(20))
            .read_timeout(Duration::from_secs(300))
            .build()?;
        let request = client.request(method, format!("{}/{repo}/resolve/{commit}/{file}", self.endpoint));
        Ok(self.token.iter().fold(request, RequestBuilder::bearer_auth))
    }

    async fn header(&self, repo: &str, commit: &str, file: &str, name: &str) -> Result<Option<String>> {
        let response = self.request(Method::HEAD, repo, commit, file)?.send().await;
        let response = response.with_context(|| format!("could not reach {}; check your connection", self.endpoint))?;
        let value = response.headers().get(name).filter(|_| response.status().as_u16() < 400);
        Ok(value.and_then(|value| value.to_str().ok()).map(|value| value.trim_matches('"').to_owned()))
    }
}

/// Fails unless `name` is a pinned model or a folder, or could be a repository.
pub fn check_name(name: &str) -> Result<()> {
    let is_repository = name.split_once('/').is_some_and(|(owner, model)| is_plain_name(owner) && is_plain_name(model));
    ensure!(
        is_repository || catalog::find(name).is_some() || Path::new(name).is_dir(),
        "there is no model called \"{name}\". Give 1.7b, 360m or 135m, a folder, a .gguf file, or OWNER/NAME on Hugging Face"
    );
    Ok(())
}

/// One of the JSON files that come with a model.
pub fn read_json<T: serde::de::DeserializeOwned>(folder: &Path, name: &str) -> Result<T> {
    let path = folder.join(name);
    let bytes = fs::read(&path).with_context(|| format!("could not read {}", path.display()))?;
    serde_json::from_slice(&bytes)
        .with_context(|| format!("{} is damaged, or is not from a model of the kind needed", path.display()))
}

/// The safetensors files of the model in `folder`.
pub fn weight_files(folder: &Path) -> Result<Vec<String>> {
    #[derive(serde::Deserialize)]
    struct Index {
        weight_map: BTreeMap<String, String>,
    }
    if !folder.join(SHARD_INDEX).exists() {
        return Ok(vec!["model.safetensors".into()]);
    }
    let index: Index = read_json(folder, SHARD_INDEX)?;
    let files: BTreeSet<String> = index.weight_map.into_values().collect();
    ensure!(files.iter().all(|file| is_plain_name(file)), "{SHARD_INDEX} names a file outside {}", folder.display());
    Ok(files.into_iter().collect())
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}
