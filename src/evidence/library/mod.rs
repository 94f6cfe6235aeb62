//! The user's library, in SQLite: an index of their archive, earlier fact-checks, and what is known of sites.

mod domains;
mod fact_checks;
pub mod feed;
mod import;
mod indexing;
mod passages;
#[cfg(feature = "benchmarks")]
pub mod rig;
mod schema;
mod source;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Result, anyhow};
use rusqlite::{Connection, ErrorCode, Row, Transaction, TransactionBehavior};
use serde::Serialize;

pub use self::domains::{History, SiteRating};
pub use self::import::Import;
pub(super) use self::source::LibrarySource;
use crate::base::day::Dated;
use crate::base::language::{Language, han_pairs, is_han};
use crate::evidence::keywords::{keywords, names_like_common_words};

const MAX_KEYWORDS: usize = 32;

pub struct Library {
    database: Connection,
}

/// A file that was added or imported, or a signed session.
#[derive(Debug, PartialEq, Serialize)]
pub struct Holding {
    pub path: String,
    pub passages: u32,
    pub fact_checks: u32,
    pub domains: u32,
}

impl Library {
    pub fn open(path: &Path) -> Result<Self> {
        let database = schema::open(path);
        Ok(Self {
            database: database
                .map_err(|error| anyhow!("could not open the library {}: {}", path.display(), with_remedy(&error)))?,
        })
    }

    /// For searching, which needs neither the right to write nor space on the disk.
    pub fn open_to_read(path: &Path) -> Result<Self> {
        Self::open(path)
            .or_else(|error| schema::open_as_it_is(path).map(|database| Self { database }).map_err(|_| error))
    }

    /// `None` if the user has no library yet.
    pub fn existing(path: &Path) -> Result<Option<Self>> {
        path.exists().then(|| Self::open_to_read(path)).transpose()
    }

    /// Whether there is a library that holds something to search. One that cannot be read says so when searched.
    pub fn has_evidence(path: &Path) -> bool {
        const ANY: &str = "SELECT EXISTS (SELECT 1 FROM passages) OR EXISTS (SELECT 1 FROM fact_checks)";
        match Self::existing(path) {
            Ok(Some(library)) => library.database.query_row(ANY, [], |row| row.get(0)).unwrap_or(true),
            Ok(None) => false,
            Err(_) => true,
        }
    }

    /// All of `write`, or else none of it.
    fn change(&mut self, write: impl FnOnce(&Transaction<'_>) -> Result<()>) -> Result<()> {
        let written = || {
            let change = self.database.transaction_with_behavior(TransactionBehavior::Immediate)?;
            write(&change)?;
            anyhow::Ok(change.commit()?)
        };
        written().map_err(|error| anyhow!("could not write to the library: {}", with_remedy(&error)))
    }

    /// Puts what `fill` writes in place of the fact-checks and ratings that came from `path`. Its passages stay.
    fn replace_imports(&mut self, path: &str, fill: impl FnOnce(&Transaction<'_>, i64) -> Result<()>) -> Result<()> {
        self.change(|change| {
            let source = source_id(change, path)?;
            change.execute("DELETE FROM fact_checks WHERE source = ?", [source])?;
            change.execute("DELETE FROM domains WHERE source = ?", [source])?;
            fill(change, source)
        })
    }

    pub fn holdings(&self) -> Result<Vec<Holding>> {
        let mut query = self.database.prepare(
            "SELECT path,
                (SELECT count(*) FROM passages WHERE source = sources.id),
                (SELECT count(*) FROM fact_checks WHERE source = sources.id),
                (SELECT count(*) FROM domains WHERE source = sources.id)
            FROM sources ORDER BY path",
        )?;
        let rows = query.query_map([], |row| {
            Ok(Holding { path: row.get(0)?, passages: row.get(1)?, fact_checks: row.get(2)?, domains: row.get(3)? })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Forgets a file, or all that were under a folder. Gives how many.
    pub fn remove(&mut self, path: &Path) -> Result<usize> {
        self.remove_if(|holding| Path::new(&holding.path).starts_with(path))
    }

    pub fn remove_if(&mut self, goes: impl Fn(&Holding) -> bool) -> Result<usize> {
        let gone: Vec<Holding> = self.holdings()?.into_iter().filter(goes).collect();
        self.change(|change| {
            for holding in &gone {
                change.execute("DELETE FROM sources WHERE path = ?", [&holding.path])?;
            }
            Ok(())
        })?;
        Ok(gone.len())
    }
}

fn source_id(change: &Transaction<'_>, path: &str) -> Result<i64> {
    change.execute("INSERT OR IGNORE INTO sources (path, stamp) VALUES (?, '')", [path])?;
    Ok(change.query_row("SELECT id FROM sources WHERE path = ?", [path], |row| row.get(0))?)
}

/// Only a file that is damaged should be moved away.
fn with_remedy(error: &anyhow::Error) -> String {
    const UNWRITABLE: &str = "Let it and its folder be written to, or set CROSSEXAM_HOME to a copy that can be";
    let remedy = match error.downcast_ref::<rusqlite::Error>().and_then(rusqlite::Error::sqlite_error_code) {
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => {
            "Restore it from a backup, or move it away to start afresh"
        }
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => "Free some space on the disk",
        Some(ErrorCode::DatabaseBusy) => "Wait for the other crossexam to finish with it",
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => UNWRITABLE,
        _ if error.is::<std::io::Error>() => UNWRITABLE,
        _ => return error.to_string(),
    };
    format!("{error}. {remedy}")
}

fn terms(text: &str) -> Vec<String> {
    keywords(text).into_iter().filter(|word| !word.starts_with(is_han)).chain(han_pairs(text)).collect()
}

/// A column of dates holds text.
fn date_in(row: &Row<'_>, column: usize) -> rusqlite::Result<Option<Dated>> {
    Ok(row.get::<_, Option<String>>(column)?.as_deref().and_then(Dated::read))
}

/// Which index to ask, as the end of its name.
fn index_for(language: Language) -> &'static str {
    if language == Language::Chinese { "pairs" } else { "words" }
}

/// A full-text query for any term of `text`. Quoting keeps each from being read as an operator.
fn any_keyword(text: &str) -> String {
    let quote = |term: &String| format!("\"{}\"", term.replace('"', ""));
    let mut terms = terms(text);
    terms.extend(names_like_common_words(text).map(str::to_lowercase));
    let quoted: Vec<String> = terms.iter().take(MAX_KEYWORDS).map(quote).collect();
    if quoted.is_empty() { "\"\"".into() } else { quoted.join(" OR ") }
}
