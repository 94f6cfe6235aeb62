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
        let moved_cache = moved_cache.map(|cache| cache.join("crossexam"));
        let Some(home) = std::env::var_os("CROSSEXAM_HOME").filter(|home| !home.is_empty()) else {
            let user = user.context("there is no home folder. Set CROSSEXAM_HOME to a folder for your sessions")?;
            return Ok(Self {
                config: user.config_dir().into(),
                data: user.data_dir().into(),
                cache: moved_cache.unwrap_or_else(|| user.cache_dir().into()),
            });
        };
        let home = std::path::absolute(home)?;
        let cache = moved_cache.or(user.map(|user| user.cache_dir().into())).unwrap_or_else(|| home.join("cache"));
        Ok(Self { config: home.clone(), data: home, cache })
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
