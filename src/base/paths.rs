//! Where crossexam keeps things.

use std::path::PathBuf;

use anyhow::{Context, Result};
use directories::ProjectDirs;

#[derive(Clone, Debug, PartialEq)]
pub struct Paths {
    pub config: PathBuf,
    pub data: PathBuf,
    /// Large files that can be made again. `CROSSEXAM_HOME` does not move it.
    pub cache: PathBuf,
}

impl Paths {
    pub fn find() -> Result<Self> {
        let user = ProjectDirs::from("", "", "crossexam");
        // Only Linux has this variable of its own accord, and the cache is too large to be fixed to one disk.
        let moved_cache = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|cache| cache.is_absolute());
        let cache =
            moved_cache.map(|cache| cache.join("crossexam")).or_else(|| Some(user.as_ref()?.cache_dir().into()));
        let (config, data) = match std::env::var_os("CROSSEXAM_HOME").filter(|home| !home.is_empty()) {
            Some(home) => std::path::absolute(home).map(|home| (home.clone(), home))?,
            None => user
                .map(|user| (user.config_dir().into(), user.data_dir().into()))
                .context("there is no home folder. Set CROSSEXAM_HOME to a folder for your sessions")?,
        };
        Ok(Self { cache: cache.unwrap_or_else(|| data.join("cache")), config, data })
    }

    pub fn config_file(&self) -> PathBuf {
        self.config.join("config.yaml")
    }

    /// It is kept out of the config folder, which people copy and publish.
    pub fn keys(&self) -> PathBuf {
        self.data.join("keys.json")
    }

    pub fn library(&self) -> PathBuf {
        self.data.join("library.sqlite")
    }

    /// It shows what was searched for, so it stays with the user's private data.
    pub fn search_cache(&self) -> PathBuf {
        self.data.join("search-cache.sqlite")
    }

    /// What the encoder and the entailment model made of labelled claims.
    pub fn features(&self) -> PathBuf {
        self.cache.join("features.sqlite")
    }

    /// The language model's answers during `eval`.
    pub fn replies(&self) -> PathBuf {
        self.cache.join("replies.sqlite")
    }

    /// Which session holds each row that `batch` has begun.
    pub fn batches(&self) -> PathBuf {
        self.data.join("batches.sqlite")
    }

    /// Which of the screen's one-time offers have been made.
    pub fn offers(&self) -> PathBuf {
        self.data.join("offers.sqlite")
    }

    /// The home screen's form, if it was left unchecked.
    pub fn unsent_form(&self) -> PathBuf {
        self.data.join("unsent.json")
    }

    pub fn sessions(&self) -> PathBuf {
        self.data.join("sessions")
    }
}
