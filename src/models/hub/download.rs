//! Fetches one file: under a lock, resuming where it stopped, and kept only if its hash is right.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use reqwest::{Method, StatusCode};

use super::Hub;
use crate::base::progress::Reporter;
use crate::models::catalog;

/// One file of one commit.
pub struct Wanted<'a> {
    pub repo: &'a str,
    pub commit: &'a str,
    pub file: &'a str,
    pub sha256: Option<&'a str>,
}

impl Hub {
    pub(super) async fn fetch(&self, wanted: &Wanted<'_>, progress: &Reporter) -> Result<()> {
        let Wanted { repo, commit, file, sha256 } = *wanted;
        let target = self.snapshot(repo, commit).join(file);
        if target.exists() {
            return Ok(());
        }
        self.request(Method::GET, repo, commit, file).map(drop)?;
        let blobs = self.repo_folder(repo).join("blobs");
        for folder in [&blobs, &self.snapshot(repo, commit)] {
            fs::create_dir_all(folder).with_context(|| {
                format!("could not create {}; set HF_HOME to a folder you can write to", folder.display())
            })?;
        }
        let partial_path = blobs.join(format!("{commit}-{file}.incomplete"));
        let mut partial = File::options().create(true).truncate(false).read(true).write(true).open(&partial_path)?;
        while matches!(partial.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            progress.working("Waiting for another crossexam to finish this download");
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
        if target.exists() {
            return Ok(());
        }
        let could_not = || {
            format!(
                "could not download {file} of {repo}; check your connection and free space, then try again (it resumes)"
            )
        };
        let mut verified = None;
        // What was left from an earlier run may be the damaged part, so a wrong hash gets one fresh start.
        for _ in 0..2 {
            self.download_persistently(wanted, &mut partial, progress).await.with_context(could_not)?;
            progress.working(&format!("Verifying {}", catalog::short_name(repo)));
            let mut reader = partial.try_clone()?;
            let actual = tokio::task::spawn_blocking(move || crate::base::hashing::sha256(&mut reader)).await??;
            verified = Some(actual).filter(|actual| sha256.is_none_or(|expected| expected == actual));
            if verified.is_some() {
                break;
            }
            partial.set_len(0)?;
        }
        let actual = verified.with_context(|| format!("{file} of {repo} arrived damaged (its SHA-256 is wrong) and was discarded. Check for a proxy or a sign-in page, and try again"))?;
        #[cfg(unix)]
        {
            fs::rename(&partial_path, blobs.join(&actual))?;
            // A link whose blob was deleted would be in the way.
            let _ = fs::remove_file(&target);
            std::os::unix::fs::symlink(format!("../../blobs/{actual}"), &target)?;
        }
        #[cfg(not(unix))]
        {
            drop(actual);
            fs::rename(&partial_path, &target)?;
        }
        Ok(())
    }

    /// Gives up after three tries in a row that get no further.
    async fn download_persistently(&self, wanted: &Wanted<'_>, partial: &mut File, progress: &Reporter) -> Result<()> {
        let (mut furthest, mut fruitless) = (partial.metadata()?.len(), 0);
        while let Err(error) = self.download(wanted, partial, progress).await {
            let length = partial.metadata()?.len();
            (furthest, fruitless) = if length > furthest { (length, 0) } else { (furthest, fruitless + 1) };
            if fruitless == 3 {
                return Err(error);
            }
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
        Ok(())
    }

    async fn download(&self, wanted: &Wanted<'_>, partial: &mut File, progress: &Reporter) -> Result<()> {
        let task = format!("Downloading {}", catalog::short_name(wanted.repo));
        progress.working(&task);
        let mut done = partial.seek(SeekFrom::End(0))?;
        let mut request = self.request(Method::GET, wanted.repo, wanted.commit, wanted.file)?;
        if done > 0 {
            request = request.header("range", format!("bytes={done}-"));
        }
        let mut response = request.send().await.map_err(reqwest::Error::without_url)?;
        match response.status() {
            StatusCode::PARTIAL_CONTENT => {}
            StatusCode::RANGE_NOT_SATISFIABLE => return Ok(()),
            StatusCode::OK => {
                partial.set_len(0)?;
                partial.rewind()?;
                done = 0;
            }
            status => bail!("{} answered {status}", self.endpoint),
        }
        let total = response.content_length().map_or(0, |rest| done + rest);
        let mut reported = done;
        while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
            partial.write_all(&chunk)?;
            done += chunk.len() as u64;
            if done - reported >= 2_000_000 {
                progress.bytes(&task, done, total);
                reported = done;
            }
        }
        Ok(())
    }
}
