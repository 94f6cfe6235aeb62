//! What is kept of a lesson between runs. It is apart from the session, so a sample can have it too, and a session
//! that is handed on says nothing of a class.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::votes::Hands;
use crate::base::hashing::fingerprint;
use crate::base::paths::Paths;
use crate::base::storage;
use crate::session::{Check, Step};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Kept {
    pub hands: Hands,
    /// The slide that the class had come to, once it has voted.
    pub slide: usize,
    /// Turns that the class is not shown.
    pub hidden: BTreeSet<Step>,
}

/// A session that is recorded again under its name has other turns, and so gets another file.
pub fn file(id: &str, check: &Check, paths: &Paths) -> PathBuf {
    let turns = check.turns().map(|(.., speech)| speech.text.as_str());
    let parts: Vec<&str> = [id, &check.claim.text].into_iter().chain(turns).collect();
    paths.data.join("lessons").join(format!("{}.json", fingerprint(&parts)))
}

impl Kept {
    pub fn read(file: &Path) -> Result<Self> {
        let read = || match std::fs::read(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            bytes => anyhow::Ok(serde_json::from_slice(&bytes?)?),
        };
        read().with_context(|| format!("the votes and hidden turns in {} could not be read", file.display()))
    }

    pub fn write(&self, file: &Path) -> Result<()> {
        storage::replace(file, |new| Ok(serde_json::to_writer(new, self)?))
            .with_context(|| format!("the votes will not outlast this run, as {} cannot be written", file.display()))
    }
}
