//! Downloads a repository that is not in the catalog, and so must ask the hub for its commit, files and hashes.

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use reqwest::Method;

use super::Hub;
use super::download::Wanted;
use super::files::{SETTINGS_FILES, SHARD_INDEX, WHOLE_WEIGHTS, is_plain_name, weight_files};
use crate::base::progress::Reporter;

const SHA256_DIGITS: usize = 64;

impl Hub {
    /// Takes the main branch once, and keeps to that commit afterwards.
    pub(super) async fn unpinned(&self, repo: &str, progress: &Reporter) -> Result<PathBuf> {
        let references = self.repo_folder(repo).join("refs");
        let commit = match fs::read_to_string(references.join("main")) {
            Ok(commit) => commit.trim().to_owned(),
            Err(_) => self.newest_commit(repo).await?,
        };
        let folder = self.snapshot(repo, &commit);

        for file in SETTINGS_FILES {
            self.fetch(&Wanted::unhashed(repo, &commit, file), progress).await?;
        }
        fs::create_dir_all(&references)?;
        fs::write(references.join("main"), &commit)?;

        let index = Wanted::unhashed(repo, &commit, SHARD_INDEX);
        if !folder.join(WHOLE_WEIGHTS).exists() && self.offers(&index).await {
            self.fetch(&index, progress).await?;
        }
        for file in weight_files(&folder)? {
            if !folder.join(&file).exists() {
                self.fetch_weights(Wanted::unhashed(repo, &commit, &file), progress).await?;
            }
        }
        Ok(folder)
    }

    async fn newest_commit(&self, repo: &str) -> Result<String> {
        let commit = self.header(&Wanted::unhashed(repo, "main", "config.json"), "x-repo-commit").await?;
        commit.filter(|commit| is_plain_name(commit)).with_context(|| {
            format!("{} does not offer {repo}. Check the name; a gated model also needs HF_TOKEN", self.endpoint)
        })
    }

    /// False when the hub cannot be asked, as what was downloaded before may be enough.
    async fn offers(&self, wanted: &Wanted<'_>) -> bool {
        self.header(wanted, "etag").await.is_ok_and(|tag| tag.is_some())
    }

    /// The hub gives a large file's SHA-256 as its tag.
    async fn fetch_weights(&self, wanted: Wanted<'_>, progress: &Reporter) -> Result<()> {
        let tag = self.header(&wanted, "x-linked-etag").await?;
        let hash = tag.filter(|tag| tag.len() == SHA256_DIGITS && is_plain_name(tag));
        self.fetch(&Wanted { sha256: hash.as_deref(), ..wanted }, progress).await
    }

    /// One header of the hub's description of a file. None if it has no such file.
    async fn header(&self, wanted: &Wanted<'_>, name: &'static str) -> Result<Option<String>> {
        let began = Instant::now();
        let response = self.request(Method::HEAD, wanted)?.send().await;
        let status = response.as_ref().ok().map(|response| response.status().as_u16());
        tracing::debug!(header = name, status, took = ?began.elapsed(), "asked the hub about a file");

        let response = response.with_context(|| format!("could not reach {}; check your connection", self.endpoint))?;
        if response.status().as_u16() >= 400 {
            return Ok(None);
        }
        let value = response.headers().get(name).and_then(|value| value.to_str().ok());
        Ok(value.map(|value| value.trim_matches('"').to_owned()))
    }
}
