//! Answers that were slow to get, and when each service may next be asked. Processes share it.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::log::Logged;
use crate::base::{hashing, storage};

/// News moves, so an answer is not kept for long.
const FRESH_MILLISECONDS: i64 = 3_600_000;
const TABLES: &str =
    "CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, saved INTEGER NOT NULL, json TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS bookings (service TEXT NOT NULL, at INTEGER NOT NULL)";
const MINUTE_MILLISECONDS: i64 = 60_000;

/// How often a service may be asked.
#[derive(Clone, Copy)]
pub struct Pace {
    /// The least time between two requests.
    pub gap: Duration,
    pub a_minute: Option<u32>,
}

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

    /// Whether another run will find an answer for `key`.
    pub fn has_stored(&self, key: &impl Serialize) -> bool {
        let is_on_disk = self.database.lock().path().is_some_and(|path| !path.is_empty());
        is_on_disk && self.get::<serde_json::Value>(key).is_some()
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

    /// Books the next request to a service, and gives the wait for it. `None` if that would be longer than `patience`.
    pub fn book_turn(&self, service: &str, pace: Pace, patience: Duration) -> Option<Duration> {
        self.book(service, pace, patience).or_log("book a turn at a service").unwrap_or(Some(pace.gap))
    }

    fn book(&self, service: &str, pace: Pace, patience: Duration) -> Result<Option<Duration>> {
        const EARLIER: &str = "SELECT at FROM bookings WHERE service = ? ORDER BY at DESC LIMIT 1 OFFSET ?";
        let mut database = self.database.lock();
        let booking = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let earlier =
            |back: u32| booking.query_row(EARLIER, (service, back - 1), |row| row.get::<_, i64>(0)).optional();
        let after_the_last = earlier(1)?.map(|at| at + pace.gap.as_millis() as i64);
        let after_the_minute = pace.a_minute.map(earlier).transpose()?.flatten().map(|at| at + MINUTE_MILLISECONDS);

        let now = now();
        let at = after_the_last.max(after_the_minute).unwrap_or(now).max(now);
        let wait = Duration::from_millis((at - now) as u64);
        if wait > patience {
            return Ok(None);
        }
        booking.execute("DELETE FROM bookings WHERE service = ? AND at < ?", (service, now - MINUTE_MILLISECONDS))?;
        booking.execute("INSERT INTO bookings VALUES (?, ?)", (service, at))?;
        booking.commit()?;
        Ok(Some(wait))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_queue_across_processes_up_to_a_limit() {
        let folder = tempfile::tempdir().unwrap();
        let hour = Duration::from_secs(3600);
        let book = |service| {
            Cache::open(&folder.path().join("cache")).unwrap().book_turn(
                service,
                Pace { gap: hour, a_minute: None },
                hour * 5 / 2,
            )
        };
        let hours =
            ["a", "a", "b", "a", "a"].map(|service| book(service).map(|wait| wait.div_duration_f32(hour).round()));
        assert_eq!(hours, [Some(0.0), Some(1.0), Some(0.0), Some(2.0), None]);
    }

    #[test]
    fn a_minutes_requests_go_at_once_and_the_next_must_wait() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open(&folder.path().join("cache")).unwrap();
        let book = |_| cache.book_turn("a", Pace { gap: Duration::ZERO, a_minute: Some(3) }, Duration::from_secs(1));
        assert_eq!([(); 4].map(book).map(|wait| wait.is_some()), [true, true, true, false]);
    }
}
