//! Downloads from a repository that is not in the catalog, and so must ask the hub for its commit, files and hashes.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Hub;
use super::download::Wanted;
use super::files::{HubFile, SETTINGS_FILES, SHARD_INDEX, TEMPLATE_FILE, WHOLE_WEIGHTS, is_repository, weight_files};
use crate::base::progress::Reporter;
use crate::models::catalog;

impl Hub {
    /// Fetches a chat model's small files, so that it can be refused before its weights are.
    ///
    /// `None` for a pinned model or a local folder, and for a model that is whole and cannot be asked about.
    pub async fn settings_before_weights(&self, name: &str, progress: &Reporter) -> Result<Option<PathBuf>> {
        if catalog::find(name).is_some() || Path::new(name).is_dir() || !is_repository(name) {
            return Ok(None);
        }
        let commit = self.fetch_settings(name, progress).await?;
        let folder = self.snapshot(name, &commit);
        let template = self.fetch_if_offered(Wanted::unhashed(name, &commit, TEMPLATE_FILE), progress).await;
        if template.is_err() && has_weights(&folder) {
            return Ok(None);
        }
        template.map(|()| Some(folder))
    }

    pub(super) async fn unpinned(&self, repo: &str, progress: &Reporter) -> Result<PathBuf> {
        let commit = self.fetch_settings(repo, progress).await?;
        let folder = self.snapshot(repo, &commit);
        if !folder.join(WHOLE_WEIGHTS).exists() {
            self.fetch_if_offered(Wanted::unhashed(repo, &commit, SHARD_INDEX), progress).await?;
        }
        for file in weight_files(&folder)? {
            self.fetch_large(Wanted::unhashed(repo, &commit, &file), progress).await?;
        }
        Ok(folder)
    }

    /// One file, such as a GGUF, without the rest of its repository.
    pub async fn file(&self, HubFile { repo, file }: HubFile<'_>, progress: &Reporter) -> Result<PathBuf> {
        let commit = self.commit(repo, file).await?;
        self.fetch_large(Wanted::unhashed(repo, &commit, file), progress).await?;
        self.keep_to(repo, &commit)?;
        Ok(self.snapshot(repo, &commit).join(file))
    }

    /// Gives the commit.
    async fn fetch_settings(&self, repo: &str, progress: &Reporter) -> Result<String> {
        let commit = self.commit(repo, "config.json").await?;
        for file in SETTINGS_FILES {
            self.fetch(&Wanted::unhashed(repo, &commit, file), progress).await?;
        }
        self.keep_to(repo, &commit)?;
        Ok(commit)
    }

    fn reference(&self, repo: &str) -> PathBuf {
        self.repo_folder(repo).join("refs").join("main")
    }

    /// The one that was kept to, or else that of the main branch, which is asked for by way of `file`.
    async fn commit(&self, repo: &str, file: &str) -> Result<String> {
        if let Ok(commit) = fs::read_to_string(self.reference(repo)) {
            return Ok(commit.trim().to_owned());
        }
        let description = self.describe(&Wanted::unhashed(repo, "main", file)).await?;
        description.and_then(|found| found.commit).with_context(|| self.does_not_offer(&format!("{file} of {repo}")))
    }

    /// A model must not change under a user who asked for nothing new.
    fn keep_to(&self, repo: &str, commit: &str) -> Result<()> {
        let reference = self.reference(repo);
        if reference.exists() { Ok(()) } else { write_with_folder(&reference, commit) }
    }

    /// A file's absence is noted where Hugging Face's own clients note it, so that it is asked about once.
    async fn fetch_if_offered(&self, wanted: Wanted<'_>, progress: &Reporter) -> Result<()> {
        let Wanted { repo, commit, file, .. } = wanted;
        let absence = self.repo_folder(repo).join(".no_exist").join(commit).join(file);
        if self.snapshot(repo, commit).join(file).exists() || absence.exists() {
            return Ok(());
        }
        match self.describe(&wanted).await? {
            Some(_) => self.fetch(&wanted, progress).await,
            None => write_with_folder(&absence, ""),
        }
    }

    /// Checks it against the hash that the hub gives.
    async fn fetch_large(&self, wanted: Wanted<'_>, progress: &Reporter) -> Result<()> {
        let Wanted { repo, commit, file, .. } = wanted;
        if self.snapshot(repo, commit).join(file).exists() {
            return Ok(());
        }
        let description = self.describe(&wanted).await?;
        let description = description.with_context(|| self.does_not_offer(&format!("{file} of {repo}")))?;
        self.fetch(&Wanted { sha256: description.sha256.as_deref(), ..wanted }, progress).await
    }
}

fn has_weights(folder: &Path) -> bool {
    weight_files(folder).is_ok_and(|files| files.iter().all(|file| folder.join(file).exists()))
}

fn write_with_folder(path: &Path, text: &str) -> Result<()> {
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        fs::write(path, text)
    };
    write().with_context(|| format!("could not write {}; set HF_HOME to a folder you can write to", path.display()))
}
