//! Checks a batch's rows, and remembers each one's session, so that the same batch goes on where it stopped.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use futures_util::{Stream, StreamExt, stream};
use serde::Serialize;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use super::Row;
use crate::base::cache::Cache;
use crate::base::hashing;
use crate::base::language::Language;
use crate::base::log::Logged;
use crate::base::progress::Reporter;
use crate::base::text::explain;
use crate::check::{Checker, Draft, Job};
use crate::report::{Report, RowReport};
use crate::session::{Check, Claim, Recording};

pub struct Runner {
    checker: Checker,
    /// The rows' file, unless they came through a pipe.
    file: Option<PathBuf>,
    /// The session of each row that has been begun.
    begun: Cache,
    /// The checker's, which is slow to work out.
    identities: Mutex<HashMap<Language, String>>,
    progress: Reporter,
    stop: CancellationToken,
}

/// All that a row's result depends on.
#[derive(Serialize)]
struct RowKey<'a> {
    file: Option<&'a str>,
    checker: &'a str,
    draft: &'a Draft,
    /// Of each file that it names, so that a changed file is read again.
    stamps: Vec<Option<String>>,
    /// How many rows above it are the same. Each gets a check of its own.
    repeat: usize,
}

/// What became of a row.
#[derive(Default)]
pub struct Checked {
    pub line: u64,
    id: Option<String>,
    check: Check,
    session: Option<PathBuf>,
    /// Why no check began.
    refusal: Option<String>,
    /// Whether an earlier run had finished it.
    pub is_reused: bool,
    pub is_unsaved: bool,
}

impl Checked {
    pub fn report(&self) -> RowReport<'_> {
        let session = self.session.as_deref().map(Path::to_string_lossy);
        let mut report = Report::of(&self.check, session.as_deref());
        report.error = self.refusal.clone().or(report.error);
        RowReport { report, line: self.line, id: self.id.as_deref() }
    }
}

impl Runner {
    /// With `fresh`, nothing from an earlier run is used. Once `stop` is cancelled, no more is checked.
    pub fn new(
        checker: Checker,
        file: &Path,
        fresh: bool,
        progress: Reporter,
        stop: CancellationToken,
    ) -> Result<Self> {
        let begun = Cache::lasting(&checker.options().paths.batches(), fresh)?;
        Ok(Self { checker, file: file.canonicalize().ok(), begun, identities: Mutex::default(), progress, stop })
    }

    /// Loads the models, since one that cannot be loaded is no fault of any one row.
    pub async fn prepare(&self, rows: &[Row]) -> Result<()> {
        let mut languages = rows.iter().filter(|row| row.draft.is_ok()).map(|row| Language::of(&row.text));
        if let Some(language) = languages.find(|language| self.checker.options().check_language(*language).is_ok()) {
            self.identity(language).await?;
        }
        Ok(())
    }

    /// Checks `jobs` rows at a time, and gives their results in the rows' order.
    pub fn results(&self, rows: Vec<Row>, jobs: usize) -> impl Stream<Item = Checked> {
        let mut times_seen: HashMap<String, usize> = HashMap::new();
        let results = stream::iter(rows).map(move |row| {
            let seen = times_seen.entry(hashing::key(&row.draft.as_ref().ok())).or_default();
            let repeat = *seen;
            *seen += 1;
            self.result(row, repeat)
        });
        results.buffered(jobs)
    }

    async fn result(&self, Row { line, id, text, draft }: Row, repeat: usize) -> Checked {
        let checked = match draft {
            Ok(draft) => self.check(draft, repeat).await,
            Err(error) => Err(error),
        };
        let checked = checked.unwrap_or_else(|error| Checked {
            check: Check { claim: Claim::new(text), ..Check::default() },
            refusal: Some(explain(&error)),
            ..Checked::default()
        });
        Checked { line, id, ..checked }
    }

    async fn check(&self, draft: Draft, repeat: usize) -> Result<Checked> {
        let key = self.key(&draft, repeat).await?;
        let earlier = self.earlier(&key);
        if let Some((session, check)) = earlier.clone().filter(|(_, check)| !check.can_resume()) {
            return Ok(Checked { check, session: Some(session), is_reused: true, ..Checked::default() });
        }
        ensure!(!self.stop.is_cancelled(), "the batch was stopped before this row");

        let job = match earlier {
            Some((session, check)) => Job::resume(session, &check),
            None => Job::New(self.checker.read(draft, &self.progress).await?.pick_whole()?),
        };
        let running = self.checker.start(job, &self.progress).await?;
        if let Some(session) = running.session() {
            self.begun.put(&key, &session);
        }
        let record = running.finish(self.stop.cancelled(), |_| Ok(())).await?;
        let mut session = record.path;
        // A part that no later run could find would only stand beside the whole one.
        if let Some(part) = session.take_if(|_| record.saved_in_part && !self.begun.has_stored(&key)) {
            std::fs::remove_file(part).or_log("remove a session that cannot be resumed");
        }
        Ok(Checked { check: record.check, session, is_unsaved: record.saved_in_part, ..Checked::default() })
    }

    /// The row's session from an earlier run, unless that has been deleted since.
    fn earlier(&self, key: &str) -> Option<(PathBuf, Check)> {
        let session: PathBuf = self.begun.get(&key)?;
        let check = Recording::read(&session).or_log("open a row's earlier session")?.check();
        Some((session, check))
    }

    async fn key(&self, draft: &Draft, repeat: usize) -> Result<String> {
        let checker = self.identity(Language::of(&draft.claim.text)).await?;
        let file = self.file.as_deref().map(Path::to_string_lossy);
        let stamps = draft.brought.places.iter().map(|place| hashing::stamp(place).ok()).collect();
        Ok(hashing::key(&RowKey { file: file.as_deref(), checker: &checker, draft, stamps, repeat }))
    }

    async fn identity(&self, language: Language) -> Result<String> {
        let mut identities = self.identities.lock().await;
        if let Some(identity) = identities.get(&language) {
            return Ok(identity.clone());
        }
        let identity = self.checker.identity(language, &self.progress).await?;
        identities.insert(language, identity.clone());
        Ok(identity)
    }
}
