//! Finds saved and sample sessions.

mod filter;
pub mod trash;
mod words;

use std::borrow::Cow;
use std::fs::File;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

pub use self::filter::{Filter, Standing};
use self::words::Unseen;
pub use self::words::folded;
use crate::base::bundled::SAMPLES;
use crate::base::log::Logged;
use crate::base::storage::read_bytes;
use crate::session::{Contents, MAX_SESSION_BYTES, Recording, Summary, public_copy};

const EXTENSION: &str = "jsonl";

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    File(PathBuf),
    Sample { name: String, bytes: &'static [u8] },
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_session(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == EXTENSION)
}

impl Source {
    pub fn samples() -> impl Iterator<Item = Self> {
        let recordings = SAMPLES.files().filter(|file| is_session(file.path()));
        recordings.map(|file| Self::Sample { name: stem(file.path()), bytes: file.contents() })
    }

    /// Newest first. No file is opened.
    pub fn saved(folder: &Path) -> Result<Vec<Self>> {
        let entries = match std::fs::read_dir(folder) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.with_context(|| format!("could not list the sessions in {}", folder.display()))?,
        };
        let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| is_session(path));
        paths.sort_unstable_by(|a, b| b.as_os_str().cmp(a.as_os_str()));
        Ok(paths.into_iter().map(Self::File).collect())
    }

    /// `name` is a path, an id, the start of one id, or a sample's name.
    pub fn find(name: &str, folder: &Path) -> Result<Self> {
        if Path::new(name).is_file() {
            return Ok(Self::File(name.into()));
        }
        let mut matches = Self::saved(folder).or_log("list the sessions").unwrap_or_default();
        matches.extend(Self::samples());
        matches.retain(|source| source.id().starts_with(name));
        if let Some(exact) = matches.iter().position(|source| source.id() == name) {
            return Ok(matches.swap_remove(exact));
        }
        match matches.len() {
            0 => bail!("there is no session file, id or sample named \"{name}\". `crossexam sessions` lists them"),
            1 => Ok(matches.swap_remove(0)),
            several => bail!(
                "{several} sessions' ids start with \"{name}\". Give more of the id; `crossexam sessions` lists them"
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
        self.path().context("a sample cannot be changed. Work on a copy, from `crossexam export NAME -o copy.jsonl`")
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

    fn bytes(&self) -> Result<Cow<'static, [u8]>> {
        match self {
            Self::File(path) => Ok(read_bytes(path, MAX_SESSION_BYTES)?.into()),
            Self::Sample { bytes, .. } => Ok(Cow::Borrowed(bytes)),
        }
    }

    /// Its file as it may be handed to a colleague, to replay.
    pub fn public_copy(&self) -> Result<Vec<u8>> {
        Ok(public_copy(&self.bytes()?))
    }

    pub fn listed(self) -> Listed {
        let summary = match &self {
            Self::File(path) => File::open(path).map_err(anyhow::Error::from).and_then(Summary::read),
            Self::Sample { bytes, .. } => Summary::read(Cursor::new(bytes)),
        };
        Listed::new(self, summary.or_log("read a session for a list"))
    }

    /// As `listed`, with the words of its evidence and notes. It reads the whole file.
    pub fn searchable(self) -> Listed {
        // A search that found a sample by its signed answer would give its lesson away.
        if self.is_sample() {
            return self.listed();
        }
        let Some(bytes) = self.bytes().or_log("read a session for a search") else { return self.listed() };
        let summary = Summary::read(Cursor::new(&bytes)).or_log("read a session for a list");
        let row_id = summary.as_ref().and_then(|summary| summary.row_id.as_deref());
        let unseen = Arc::new(Unseen::of(&Contents::read(&bytes), row_id));
        Listed { source: self, summary, unseen }
    }
}

/// Those of `sources` that pass `filter`, in the same order. Every core reads them, and only those are kept.
pub fn search(sources: Vec<Source>, filter: &Filter) -> Vec<Listed> {
    let read = if filter.words.trim().is_empty() { Source::listed } else { Source::searchable };
    sources.into_par_iter().map(read).filter(|listed| filter.passes(listed)).collect()
}

#[derive(Clone, Debug)]
pub struct Listed {
    pub source: Source,
    /// `None` if the file cannot be read. It is still listed, and opening it says why.
    pub summary: Option<Summary>,
    unseen: Arc<Unseen>,
}

impl Listed {
    pub fn new(source: Source, summary: Option<Summary>) -> Self {
        Self { source, summary, unseen: Arc::default() }
    }

    /// `None` for a sample too, so that no list gives a lesson away.
    pub fn shown_summary(&self) -> Option<&Summary> {
        self.summary.as_ref().filter(|_| !self.source.is_sample())
    }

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
