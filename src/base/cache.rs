//! Answers that were slow to get, and when each service may next be asked. Processes share it.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::log::Logged;
use crate::base::{hashing, storage};

/// News moves, so an answer is not kept for long.
const FRESH_MILLISECONDS: i64 = 3_600_000;
const TABLES: &str =
    "CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, saved INTEGER NOT NULL, json TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS turns (service TEXT PRIMARY KEY, next INTEGER NOT NULL)";

/// Everything works without it, so a failure to read or write it is only logged.
pub struct Cache {
    database: Mutex<Connection>,
    /// Answers saved before this time are not used.
    since: i64,
}

fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

fn with_tables(database: Connection) -> Result<Connection> {
    database.execute_batch(TABLES)?;
    Ok(database)
}

impl Cache {
    fn new(path: &Path, since: i64) -> Result<Self> {
        let database = match storage::database(path).and_then(with_tables).or_log("open a cache") {
            Some(database) => database,
            None => with_tables(Connection::open_in_memory()?)?,
        };
        Ok(Self { database: Mutex::new(database), since })
    }

    /// For searches and pages. It forgets what is no longer fresh.
    pub fn open(path: &Path) -> Result<Self> {
        let cache = Self::new(path, now() - FRESH_MILLISECONDS)?;
        cache.database.lock().execute("DELETE FROM answers WHERE saved < ?", [cache.since]).or_log("clear a cache");
        Ok(cache)
    }

    /// For answers that do not age. With `fresh`, earlier ones are not used, and new ones replace them.
    pub fn lasting(path: &Path, fresh: bool) -> Result<Self> {
        Self::new(path, if fresh { now() } else { 0 })
    }

    pub fn get<T: DeserializeOwned>(&self, key: &impl Serialize) -> Option<T> {
        const GET: &str = "SELECT json FROM answers WHERE key = ? AND saved >= ?";
        let row = self.database.lock().query_row(GET, (hashing::key(key), self.since), |row| row.get(0));
        let json: String = row.optional().or_log("read a cache")??;
        serde_json::from_str(&json).or_log("parse a cached answer")
    }

    pub fn put(&self, key: &impl Serialize, answer: &impl Serialize) {
        let Some(json) = serde_json::to_string(answer).or_log("encode an answer for a cache") else { return };
        let row = (hashing::key(key), now(), json);
        self.database.lock().execute("REPLACE INTO answers VALUES (?, ?, ?)", row).or_log("write to a cache");
    }

    /// The recent answer for `key`, or else `work`'s. A failure is not remembered.
    pub async fn remember<T: Serialize + DeserializeOwned>(
        &self,
        key: &impl Serialize,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        if let Some(answer) = self.get(key) {
            return Ok(answer);
        }
        let answer = work.await?;
        self.put(key, &answer);
        Ok(answer)
    }

    /// Books the next request to a service that wants `gap` between them, and gives the wait for it.
    /// `None` if that would be longer than `patience`.
    pub fn book_turn(&self, service: &str, gap: Duration, patience: Duration) -> Option<Duration> {
        const BOOK: &str = "INSERT INTO turns VALUES (?1, ?2 + ?3)
            ON CONFLICT DO UPDATE SET next = max(next, ?2) + ?3 WHERE next <= ?2 + ?4 RETURNING next - ?3 - ?2";
        let values = (service, now(), gap.as_millis() as i64, patience.as_millis() as i64);
        let booked = self.database.lock().query_row(BOOK, values, |row| row.get::<_, u32>(0));
        match booked.optional().or_log("book a turn at a service") {
            Some(wait) => wait.map(|milliseconds| Duration::from_millis(milliseconds.into())),
            None => Some(gap),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_queue_across_processes_up_to_a_limit() {
        let folder = tempfile::tempdir().unwrap();
        let hour = Duration::from_secs(3600);
        let book = |service| Cache::open(&folder.path().join("cache")).unwrap().book_turn(service, hour, hour * 5 / 2);
        let hours =
            ["a", "a", "b", "a", "a"].map(|service| book(service).map(|wait| wait.div_duration_f32(hour).round()));
        assert_eq!(hours, [Some(0.0), Some(1.0), Some(0.0), Some(2.0), None]);
    }
}
