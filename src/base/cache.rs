//! Answers that were slow to get, and when each service may next be asked. Processes share it.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::Connection;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::hashing::fingerprint;

/// News moves, so an answer is not kept for long.
const FRESH_MILLISECONDS: i64 = 3_600_000;
const TABLES: &str =
    "CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, saved INTEGER NOT NULL, json TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS turns (service TEXT PRIMARY KEY, next INTEGER NOT NULL)";

pub struct Cache {
    database: Mutex<Connection>,
    /// Answers saved before this time are not used.
    since: i64,
}

fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

impl Cache {
    /// One that cannot be opened is kept in memory, since all works without it.
    fn new(path: &Path, since: i64) -> Result<Self> {
        let prepare = |database: Connection| {
            anyhow::Ok(database.execute_batch(TABLES).map(|()| Self { database: Mutex::new(database), since })?)
        };
        crate::base::storage::database(path).and_then(prepare).or_else(|_| prepare(Connection::open_in_memory()?))
    }

    /// For searches and pages. It forgets what is no longer fresh.
    pub fn open(path: &Path) -> Result<Self> {
        let cache = Self::new(path, now() - FRESH_MILLISECONDS)?;
        cache.database().execute("DELETE FROM answers WHERE saved < ?", [cache.since]).ok();
        Ok(cache)
    }

    /// For answers that do not age. With `fresh`, earlier ones are not used, and new ones replace them.
    pub fn lasting(path: &Path, fresh: bool) -> Result<Self> {
        Self::new(path, if fresh { now() } else { 0 })
    }

    fn database(&self) -> MutexGuard<'_, Connection> {
        self.database.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get<T: DeserializeOwned>(&self, key: &[&str]) -> Option<T> {
        const GET: &str = "SELECT json FROM answers WHERE key = ? AND saved >= ?";
        let json: String = self.database().query_row(GET, (fingerprint(key), self.since), |row| row.get(0)).ok()?;
        serde_json::from_str(&json).ok()
    }

    pub fn put(&self, key: &[&str], answer: &impl Serialize) {
        if let Ok(json) = serde_json::to_string(answer) {
            self.database().execute("REPLACE INTO answers VALUES (?, ?, ?)", (fingerprint(key), now(), json)).ok();
        }
    }

    /// The recent answer for `key`, or else `work`'s. A failure is not remembered.
    pub async fn remember<T: Serialize + DeserializeOwned>(
        &self,
        key: &[&str],
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        match self.get(key) {
            Some(answer) => Ok(answer),
            None => work.await.inspect(|answer| self.put(key, answer)),
        }
    }

    /// Books the next request to a service that wants `gap` between them, and gives the wait for it.
    /// `None` if that would be longer than `patience`.
    pub fn book_turn(&self, service: &str, gap: Duration, patience: Duration) -> Option<Duration> {
        const BOOK: &str = "INSERT INTO turns VALUES (?1, ?2 + ?3)
            ON CONFLICT DO UPDATE SET next = max(next, ?2) + ?3 WHERE next <= ?2 + ?4 RETURNING next - ?3 - ?2";
        let values = (service, now(), gap.as_millis() as i64, patience.as_millis() as i64);
        match self.database().query_row(BOOK, values, |row| row.get::<_, u32>(0)) {
            Err(rusqlite::Error::QueryReturnedNoRows) => None,
            wait => Some(wait.map_or(gap, |wait| Duration::from_millis(wait.into()))),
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
