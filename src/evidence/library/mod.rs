//! The user's library, in SQLite: an index of their archive, earlier fact-checks, and what is known of sites.

mod domains;
mod fact_checks;
pub mod feed;
mod import;
mod passages;
#[cfg(feature = "benchmarks")]
pub mod rig;
mod schema;
mod source;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use rusqlite::{Connection, Row, Transaction, TransactionBehavior};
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
        let database = schema::open(path).map_err(|error| {
            let remedy = "Upgrade crossexam, or move the file away to start afresh";
            anyhow!("could not open the library {}: {error}. {remedy}", path.display())
        })?;
        Ok(Self { database })
    }

    /// `None` if the user has no library yet.
    pub fn existing(path: &Path) -> Result<Option<Self>> {
        path.exists().then(|| Self::open(path)).transpose()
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

    /// Puts what `fill` writes in place of all that came from `path` before, or else changes nothing.
    fn replace(
        &mut self,
        path: &str,
        stamp: &str,
        fill: impl FnOnce(&Transaction<'_>, i64) -> Result<()>,
    ) -> Result<()> {
        let write = || {
            let change = self.database.transaction_with_behavior(TransactionBehavior::Immediate)?;
            change.execute("DELETE FROM sources WHERE path = ?", [path])?;
            change.execute("INSERT INTO sources (path, stamp) VALUES (?, ?)", [path, stamp])?;
            fill(&change, change.last_insert_rowid())?;
            anyhow::Ok(change.commit()?)
        };
        write().context("could not write to the library. Check the free space on the disk")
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
        let change = self.database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for holding in &gone {
            change.execute("DELETE FROM sources WHERE path = ?", [&holding.path])?;
        }
        change.commit()?;
        Ok(gone.len())
    }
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
