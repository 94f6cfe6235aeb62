//! Fetches one file: under a lock, resuming where it stopped, and kept only if its hash is right.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use reqwest::{Method, Response, StatusCode, header};

use super::{Hub, name_in_log};
use crate::base::hashing;
use crate::base::log::Cause;
use crate::base::progress::Reporter;
use crate::models::catalog;

/// What was left from an earlier run may be the damaged part, so a wrong hash gets one fresh start.
const WHOLE_DOWNLOADS: usize = 2;
/// So many tries in a row that get no further end a download.
const FRUITLESS_TRIES: usize = 3;
/// Between tries, and between looks at another process's lock.
const PAUSE: Duration = Duration::from_millis(500);
const BYTES_BETWEEN_REPORTS: u64 = 2_000_000;

/// One file of one commit.
pub struct Wanted<'a> {
    pub repo: &'a str,
    pub commit: &'a str,
    pub file: &'a str,
    pub sha256: Option<&'a str>,
}

impl<'a> Wanted<'a> {
    pub fn unhashed(repo: &'a str, commit: &'a str, file: &'a str) -> Self {
        Self { repo, commit, file, sha256: None }
    }
}

impl Hub {
    pub(super) async fn fetch(&self, wanted: &Wanted<'_>, progress: &Reporter) -> Result<()> {
        let Wanted { repo, commit, file, .. } = *wanted;
        let snapshot = self.snapshot(repo, commit);
        let target = snapshot.join(file);
        if target.exists() {
            return Ok(());
        }
        self.check_online(repo)?;

        let blobs = self.repo_folder(repo).join("blobs");
        create_folder(&blobs)?;
        create_folder(&snapshot)?;
        let partial_path = blobs.join(format!("{commit}-{file}.incomplete"));
        let mut partial = open_locked(&partial_path, progress).await?;
        // Whoever held the lock may have finished it.
        if target.exists() {
            return Ok(());
        }

        let began = Instant::now();
        let hash = self.download_verified(wanted, &mut partial, progress).await?;
        let bytes = partial.metadata()?.len();
        tracing::info!(model = name_in_log(repo), bytes, took = ?began.elapsed(), "downloaded a file");
        keep(&partial_path, &hash, &target)
    }

    /// Gives the file's SHA-256.
    async fn download_verified(&self, wanted: &Wanted<'_>, partial: &mut File, progress: &Reporter) -> Result<String> {
        let Wanted { repo, file, sha256, .. } = *wanted;
        let advice = "check your connection and free space, then try again (it resumes)";
        for _ in 0..WHOLE_DOWNLOADS {
            let downloaded = self.download_persistently(wanted, partial, progress).await;
            downloaded.with_context(|| format!("could not download {file} of {repo}; {advice}"))?;

            progress.working(&format!("Verifying {}", catalog::short_name(repo)));
            let mut reader = partial.try_clone()?;
            let actual = tokio::task::spawn_blocking(move || hashing::sha256(&mut reader)).await??;
            if sha256.is_none_or(|expected| expected == actual) {
                return Ok(actual);
            }

            let bytes = partial.metadata()?.len();
            tracing::warn!(model = name_in_log(repo), bytes, "discarded a download whose hash was wrong");
            partial.set_len(0)?;
        }
        bail!(
            "{file} of {repo} arrived damaged (its SHA-256 is wrong) and was discarded. Check for a proxy or a \
             sign-in page, and try again"
        )
    }

    async fn download_persistently(&self, wanted: &Wanted<'_>, partial: &mut File, progress: &Reporter) -> Result<()> {
        let mut furthest = partial.metadata()?.len();
        let mut fruitless = 0;
        while let Err(error) = self.download(wanted, partial, progress).await {
            let bytes = partial.metadata()?.len();
            if bytes > furthest {
                furthest = bytes;
                fruitless = 0;
            } else {
                fruitless += 1;
            }

            let model = name_in_log(wanted.repo);
            tracing::warn!(model, bytes, fruitless, cause = %Cause(&error), "a download stopped short");
            if fruitless == FRUITLESS_TRIES {
                return Err(error);
            }
            tokio::time::sleep(PAUSE).await;
        }
        Ok(())
    }

    /// One request, for all that `partial` lacks.
    async fn download(&self, wanted: &Wanted<'_>, partial: &mut File, progress: &Reporter) -> Result<()> {
        let task = format!("Downloading {}", catalog::short_name(wanted.repo));
        progress.working(&task);

        let from = partial.seek(SeekFrom::End(0))?;
        let mut request = self.request(Method::GET, wanted)?;
        if from > 0 {
            request = request.header(header::RANGE, format!("bytes={from}-"));
        }
        // The address that the hub redirects to is signed, so errors leave it out.
        let response = request.send().await.map_err(reqwest::Error::without_url)?;
        let status = response.status();
        tracing::debug!(status = status.as_u16(), from, bytes = response.content_length(), "asked the hub for a file");

        match status {
            StatusCode::PARTIAL_CONTENT => {}
            // Nothing is left to send.
            StatusCode::RANGE_NOT_SATISFIABLE => return Ok(()),
            // The whole file is coming, whatever was asked for.
            StatusCode::OK => {
                partial.set_len(0)?;
                partial.rewind()?;
            }
            _ => bail!("{} answered {status}", self.endpoint),
        }
        append(response, partial, &task, progress).await
    }
}

async fn append(mut response: Response, partial: &mut File, task: &str, progress: &Reporter) -> Result<()> {
    let mut done = partial.stream_position()?;
    let total = response.content_length().map_or(0, |rest| done + rest);
    let mut reported = done;
    while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
        partial.write_all(&chunk)?;
        done += chunk.len() as u64;
        if done - reported >= BYTES_BETWEEN_REPORTS {
            progress.bytes(task, done, total);
            reported = done;
        }
    }
    Ok(())
}

fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)
        .with_context(|| format!("could not create {}; set HF_HOME to a folder you can write to", folder.display()))
}

async fn open_locked(path: &Path, progress: &Reporter) -> Result<File> {
    let file = File::options().create(true).truncate(false).read(true).write(true).open(path)?;
    while matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
        progress.working("Waiting for another crossexam to finish this download");
        tokio::time::sleep(PAUSE).await;
    }
    Ok(file)
}

/// As Hugging Face's own clients lay it out: a blob named by its hash, and a link to that in the snapshot.
#[cfg(unix)]
fn keep(partial: &Path, hash: &str, target: &Path) -> Result<()> {
    fs::rename(partial, partial.with_file_name(hash))?;
    // A link whose blob was deleted would be in the way.
    let _ = fs::remove_file(target);
    Ok(std::os::unix::fs::symlink(format!("../../blobs/{hash}"), target)?)
}

#[cfg(not(unix))]
fn keep(partial: &Path, _hash: &str, target: &Path) -> Result<()> {
    Ok(fs::rename(partial, target)?)
}
