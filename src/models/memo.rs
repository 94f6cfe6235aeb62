//! Remembers what the readers computed, so that no text is read twice and training can resume.

use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow};
use rusqlite::{Connection, OptionalExtension};

use crate::base::hashing::fingerprint;

/// A few checks' worth. Past this, a memo held in memory starts afresh.
const ROWS_IN_MEMORY: i64 = 2000;

pub struct Memo {
    database: Mutex<Connection>,
    row_limit: i64,
}

impl Memo {
    pub fn in_memory() -> Result<Self> {
        Self::new(Connection::open_in_memory()?, ROWS_IN_MEMORY)
    }

    pub fn open(path: &Path) -> Result<Self> {
        let open = || Self::new(crate::base::storage::database(path)?, i64::MAX);
        open().with_context(|| format!("could not open the feature cache {}. It is safe to delete", path.display()))
    }

    fn new(database: Connection, row_limit: i64) -> Result<Self> {
        database.execute_batch("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, value BLOB NOT NULL)")?;
        Ok(Self { database: Mutex::new(database), row_limit })
    }

    /// A vector for each text. `scope` is all else that it depends on; `compute` gets the texts not yet seen.
    pub fn vectors(
        &self,
        scope: &str,
        texts: &[&str],
        compute: impl FnOnce(&[&str]) -> Result<Vec<Vec<f32>>>,
    ) -> Result<Vec<Vec<f32>>> {
        let mut database =
            self.database.lock().map_err(|_| anyhow!("an earlier reading failed. Start crossexam again"))?;
        let key = |text: &str| fingerprint(&[scope, text]);
        let mut known: Vec<Option<Vec<f32>>> = Vec::new();
        for text in texts {
            let bytes: Option<Vec<u8>> = database
                .prepare_cached("SELECT value FROM vectors WHERE key = ?")?
                .query_row([key(text)], |row| row.get(0))
                .optional()?;
            known.push(bytes.map(|bytes| bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect()));
        }
        let missing: Vec<&str> =
            texts.iter().zip(&known).filter(|(_, known)| known.is_none()).map(|(text, _)| *text).collect();
        let computed = if missing.is_empty() { Vec::new() } else { compute(&missing)? };
        if database.last_insert_rowid() > self.row_limit {
            database.execute_batch("DELETE FROM vectors")?;
        }
        let saving = database.transaction()?;
        for (text, vector) in missing.iter().zip(&computed) {
            let bytes: Vec<u8> = vector.iter().flat_map(|value| value.to_le_bytes()).collect();
            saving.prepare_cached("INSERT OR REPLACE INTO vectors VALUES (?, ?)")?.execute((key(text), bytes))?;
        }
        saving.commit()?;
        let mut computed = computed.into_iter();
        Ok(known.into_iter().filter_map(|vector| vector.or_else(|| computed.next())).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unseen_texts_are_computed_even_after_reopening() {
        let folder = tempfile::tempdir().unwrap();
        let lengths = |scope: &str, texts: &[&str], expected: &[&str]| {
            let compute = |missing: &[&str]| {
                assert_eq!(missing, expected);
                Ok(missing.iter().map(|text| vec![text.len() as f32]).collect())
            };
            Memo::open(&folder.path().join("memo")).unwrap().vectors(scope, texts, compute).unwrap().concat()
        };
        assert_eq!(lengths("one", &["a", "ccc"], &["a", "ccc"]), [1.0, 3.0]);
        assert_eq!(lengths("one", &["ccc", "bb", "a"], &["bb"]), [3.0, 2.0, 1.0]);
        assert_eq!(lengths("two", &["a"], &["a"]), [1.0]);
    }
}
