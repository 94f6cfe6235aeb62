//! Remembers what the readers computed, so that no text is read twice and training can resume.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use lru::LruCache;
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension};

use crate::base::hashing::fingerprint;
use crate::base::storage;

/// A few checks' worth.
const VECTORS_IN_MEMORY: NonZeroUsize = NonZeroUsize::new(2000).unwrap();

pub struct Memo(Mutex<Store>);

enum Store {
    Memory(LruCache<String, Vec<f32>>),
    Disk(Connection),
}

impl Memo {
    /// When it is full, it forgets what has gone unused for longest.
    pub fn in_memory() -> Result<Self> {
        Ok(Self(Mutex::new(Store::Memory(LruCache::new(VECTORS_IN_MEMORY)))))
    }

    /// It forgets nothing.
    pub fn open(path: &Path) -> Result<Self> {
        let database = open_database(path)
            .with_context(|| format!("could not open the feature cache {}. It is safe to delete", path.display()))?;
        Ok(Self(Mutex::new(Store::Disk(database))))
    }

    /// A vector for each text. `scope` is all else that it depends on; `compute` gets the texts not yet seen.
    pub fn vectors(
        &self,
        scope: &str,
        texts: &[&str],
        compute: impl FnOnce(&[&str]) -> Result<Vec<Vec<f32>>>,
    ) -> Result<Vec<Vec<f32>>> {
        // Held while computing, so that two callers who want the same text do not both read it.
        let mut store = self.0.lock();
        let mut known = Vec::with_capacity(texts.len());
        let mut missing_texts = Vec::new();
        let mut missing_keys = Vec::new();
        for &text in texts {
            let key = fingerprint(&[scope, text]);
            let vector = store.get(&key)?;
            if vector.is_none() {
                missing_texts.push(text);
                missing_keys.push(key);
            }
            known.push(vector);
        }

        let mut computed = Vec::new();
        if !missing_texts.is_empty() {
            computed = compute(&missing_texts)?;
            ensure!(computed.len() == missing_texts.len(), "a model did not give one result for each text");
            store.put_all(missing_keys, &computed)?;
        }
        let mut computed = computed.into_iter();
        Ok(known.into_iter().filter_map(|vector| vector.or_else(|| computed.next())).collect())
    }
}

fn open_database(path: &Path) -> Result<Connection> {
    let database = storage::database(path)?;
    database.execute_batch("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, value BLOB NOT NULL)")?;
    Ok(database)
}

impl Store {
    fn get(&mut self, key: &str) -> Result<Option<Vec<f32>>> {
        match self {
            Self::Memory(cache) => Ok(cache.get(key).cloned()),
            Self::Disk(database) => {
                let mut select = database.prepare_cached("SELECT value FROM vectors WHERE key = ?")?;
                let bytes: Option<Vec<u8>> = select.query_row([key], |row| row.get(0)).optional()?;
                Ok(bytes.as_deref().map(from_bytes))
            }
        }
    }

    fn put_all(&mut self, keys: Vec<String>, vectors: &[Vec<f32>]) -> Result<()> {
        let entries = keys.into_iter().zip(vectors);
        match self {
            Self::Memory(cache) => {
                for (key, vector) in entries {
                    cache.put(key, vector.clone());
                }
            }
            Self::Disk(database) => {
                let saving = database.transaction()?;
                for (key, vector) in entries {
                    let mut insert = saving.prepare_cached("INSERT OR REPLACE INTO vectors VALUES (?, ?)")?;
                    insert.execute((key, to_bytes(vector)))?;
                }
                saving.commit()?;
            }
        }
        Ok(())
    }
}

fn to_bytes(vector: &[f32]) -> Vec<u8> {
    vector.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn from_bytes(bytes: &[u8]) -> Vec<f32> {
    let (values, _) = bytes.as_chunks();
    values.iter().map(|&value| f32::from_le_bytes(value)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each text's length, by way of `memo`, which must need to compute exactly `unseen`.
    fn lengths(memo: &Memo, scope: &str, texts: &[&str], unseen: &[&str]) -> Vec<f32> {
        let mut computed = Vec::new();
        let compute = |missing: &[&str]| {
            computed = missing.iter().map(|text| text.to_string()).collect();
            Ok(missing.iter().map(|text| vec![text.len() as f32]).collect())
        };
        let vectors = memo.vectors(scope, texts, compute).unwrap();
        assert_eq!(computed, unseen);
        vectors.concat()
    }

    #[test]
    fn only_unseen_texts_are_computed_even_after_reopening() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Memo::open(&folder.path().join("memo")).unwrap();
        assert_eq!(lengths(&open(), "one", &["a", "ccc"], &["a", "ccc"]), [1.0, 3.0]);
        assert_eq!(lengths(&open(), "one", &["ccc", "bb", "a"], &["bb"]), [3.0, 2.0, 1.0]);
        assert_eq!(lengths(&open(), "two", &["a"], &["a"]), [1.0]);
    }

    #[test]
    fn a_full_memo_forgets_only_what_has_gone_unused_for_longest() {
        let memo = Memo::in_memory().unwrap();
        let numbers: Vec<String> = (0..VECTORS_IN_MEMORY.get()).map(|number| number.to_string()).collect();
        let numbers: Vec<&str> = numbers.iter().map(String::as_str).collect();
        lengths(&memo, "", &numbers, &numbers);
        lengths(&memo, "", &["0", "one more"], &["one more"]);
        assert_eq!(lengths(&memo, "", &["0", "1", "2", "one more"], &["1"]), [1.0, 1.0, 1.0, 8.0]);
    }
}
