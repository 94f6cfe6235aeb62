//! Finds saved and sample sessions.

mod filter;
pub mod trash;

use std::fs::File;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

pub use self::filter::{Filter, Standing};
use crate::base::bundled::SAMPLES;
use crate::session::{Recording, Summary};

const EXTENSION: &str = "jsonl";

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    File(PathBuf),
    Sample { name: String, bytes: &'static [u8] },
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

impl Source {
    pub fn samples() -> impl Iterator<Item = Self> {
        let recordings =
            SAMPLES.files().filter(|file| file.path().extension().is_some_and(|extension| extension == EXTENSION));
        recordings.map(|file| Self::Sample { name: stem(file.path()), bytes: file.contents() })
    }

    /// Newest first. No file is opened.
    pub fn saved(folder: &Path) -> Result<Vec<Self>> {
        let entries = match std::fs::read_dir(folder) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.with_context(|| format!("could not list the sessions in {}", folder.display()))?,
        };
        let mut paths: Vec<PathBuf> = entries
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION))
            .collect();
        paths.sort_unstable_by(|a, b| b.as_os_str().cmp(a.as_os_str()));
        Ok(paths.into_iter().map(Self::File).collect())
    }

    /// `name` is a path, an id, the start of one id, or a sample's name.
    pub fn find(name: &str, folder: &Path) -> Result<Self> {
        if Path::new(name).is_file() {
            return Ok(Self::File(name.into()));
        }
        let mut matches: Vec<Self> = Self::saved(folder)
            .unwrap_or_default()
            .into_iter()
            .chain(Self::samples())
            .filter(|source| source.id().starts_with(name))
            .collect();
        match matches.iter().position(|source| source.id() == name) {
            Some(exact) => Ok(matches.swap_remove(exact)),
            None if matches.len() == 1 => Ok(matches.swap_remove(0)),
            None if matches.is_empty() => {
                bail!("there is no session file, id or sample named \"{name}\". `crossexam sessions` lists them")
            }
            None => bail!(
                "{} sessions' ids start with \"{name}\". Give more of the id; `crossexam sessions` lists them",
                matches.len()
            ),
        }
    }

    pub fn id(&self) -> String {
        match self {
            Self::File(path) => stem(path),
            Self::Sample { name, .. } => name.clone(),
        }
    }

    /// What `crossexam replay` takes to open this again.
    pub fn location(&self) -> String {
        match self {
            Self::File(path) => path.to_string_lossy().into_owned(),
            Self::Sample { name, .. } => name.clone(),
        }
    }

    pub fn path(&self) -> Option<PathBuf> {
        if let Self::File(path) = self { Some(path.clone()) } else { None }
    }

    /// The file to add to, which a sample does not have.
    pub fn writable(&self) -> Result<PathBuf> {
        self.path().context("a sample cannot be changed. Check its claim afresh, and work on that session")
    }

    pub fn is_sample(&self) -> bool {
        matches!(self, Self::Sample { .. })
    }

    pub fn open(&self) -> Result<Recording> {
        match self {
            Self::File(path) => Recording::read(path),
            Self::Sample { bytes, .. } => Recording::parse(bytes),
        }
    }

    pub fn listed(self) -> Listed {
        let summary = match &self {
            Self::File(path) => File::open(path).map_err(anyhow::Error::from).and_then(Summary::read),
            Self::Sample { bytes, .. } => Summary::read(Cursor::new(bytes)),
        };
        Listed { source: self, summary: summary.ok() }
    }
}

#[derive(Clone, Debug)]
pub struct Listed {
    pub source: Source,
    /// `None` if the file cannot be read. It is still listed, and opening it says why.
    pub summary: Option<Summary>,
}

impl Listed {
    /// A sample's verdict is kept back, so that a class can guess it.
    pub fn shown_result(&self) -> &'static str {
        if self.source.is_sample() { "sample" } else { self.result() }
    }

    pub fn claim(&self) -> String {
        self.summary.as_ref().map_or_else(|| self.source.id(), |summary| summary.claim.clone())
    }

    pub fn result(&self) -> &'static str {
        self.summary.as_ref().map_or("unreadable", Summary::result)
    }
}
