//! Knows a row by what it says, so that its signed verdict follows it into a file of another name or folder.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::base::hashing;
use crate::base::text::one_line;
use crate::check::Brought;
use crate::desk::archive::Source;
use crate::evidence::files;
use crate::session::{Claim, Document};

/// Without what a trip through our own results changes: its spaces, and the mark that guards a formula.
fn as_written(cell: &str) -> String {
    one_line(cell.trim_start_matches('\''))
}

/// The key under which the sessions of every such row are listed. `evidence` is from `Digests`.
pub fn key(id: Option<&str>, claim: &Claim, evidence: &str) -> String {
    let cells = [id, Some(&claim.text), claim.speaker.as_deref(), claim.url.as_deref()];
    hashing::key(&("row", cells.map(|cell| cell.map(as_written)), claim.date, evidence))
}

/// The one of `sessions` that was signed last.
pub fn latest(sessions: Vec<PathBuf>) -> Option<PathBuf> {
    let with_time = |session: PathBuf| {
        let signature = Source::File(session.clone()).listed().summary?.signature?;
        Some((signature.at, session))
    };
    sessions.into_iter().filter_map(with_time).max().map(|(_, session)| session)
}

/// Many rows may name one file or folder, which is read once.
#[derive(Default)]
pub struct Digests(Mutex<HashMap<PathBuf, String>>);

impl Digests {
    /// It goes by what the files hold, since a copy has another path and time.
    pub fn of(&self, brought: &Brought) -> String {
        let typed = |document: &Document| Document { text: as_written(&document.text), ..document.clone() };
        let documents: Vec<Document> = brought.documents.iter().map(typed).collect();
        let places: Vec<String> = brought.places.iter().map(|place| self.of_place(place)).collect();
        hashing::key(&(documents, places))
    }

    fn of_place(&self, place: &Path) -> String {
        let by_name = || place.to_string_lossy().into_owned();
        self.0.lock().entry(place.into()).or_insert_with(|| contents(place).unwrap_or_else(by_name)).clone()
    }
}

/// `None` for a link, or what cannot be read.
fn contents(place: &Path) -> Option<String> {
    let hash = |path: &PathBuf| {
        // A pipe or a device may never end.
        let mut file = path.is_file().then(|| File::open(path))?.ok()?;
        hashing::sha256(&mut file).ok()
    };
    let hashes: Option<Vec<String>> = files::list(place).ok()?.files.iter().map(hash).collect();
    Some(hashing::key(&hashes?))
}
