//! Checks a batch's rows, and remembers each one's session, so that the same batch goes on where it stopped.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use futures_util::{Stream, StreamExt, stream};
use serde::Serialize;
use serde_json::{Map, Value};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use super::Row;
use super::cells::Typed;
use super::signed::{self, Digests};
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
    digests: Digests,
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

/// The keys under which a row's session is remembered.
struct Keys {
    exact: String,
    /// The same whatever the model, the prompts or the bank, since none of them can improve on a signed verdict.
    lasting: String,
}

/// What became of a row.
#[derive(Default)]
pub struct Checked {
    pub line: u64,
    typed: Typed,
    columns: Map<String, Value>,
    check: Check,
    session: Option<PathBuf>,
    /// Why no check began.
    refusal: Option<String>,
    /// Whether the fault is in the row as it was written, so that trying again is no use.
    pub is_unusable: bool,
    /// Whether the file gave it a signed verdict, and no session was found that has one.
    pub has_lost_signature: bool,
    /// Whether an earlier run had finished it.
    pub is_reused: bool,
    pub is_unsaved: bool,
    /// Whether its session is saved, and no later run will find it.
    pub is_forgotten: bool,
}

impl Checked {
    /// Whether it has a verdict, but a failed call left out something that another run would add.
    pub fn is_partial(&self) -> bool {
        self.check.verdict().is_some() && self.check.can_resume()
    }

    pub fn report(&self) -> RowReport<'_> {
        let session = self.session.as_deref().map(Path::to_string_lossy);
        let mut report = Report::of(&self.check, session.as_deref());
        report.error = self.refusal.clone().or(report.error);
        RowReport {
            report,
            line: self.line,
            id: self.typed.id.as_deref(),
            columns: &self.columns,
            typed_url: self.typed.url.as_deref(),
            typed_date: self.typed.date.as_deref(),
        }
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
        let file = file.canonicalize().ok();
        Ok(Self { checker, file, begun, digests: Digests::default(), identities: Mutex::default(), progress, stop })
    }

    /// Loads the models. Some languages need their own, so this fails only if no row could be checked.
    pub async fn prepare(&self, rows: &[Row]) -> Result<()> {
        let languages = rows.iter().filter(|row| row.draft.is_ok()).map(|row| Language::of(&row.text));
        let mut tried = HashSet::new();
        let mut first_failure = None;
        for language in languages.filter(|language| self.checker.options().check_language(*language).is_ok()) {
            if tried.insert(discriminant(&language)) {
                let Err(failure) = self.identity(language).await else { return Ok(()) };
                first_failure.get_or_insert(failure);
            }
        }
        first_failure.map_or(Ok(()), Err)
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

    async fn result(&self, Row { line, mut typed, text, draft, was_signed }: Row, repeat: usize) -> Checked {
        let is_unusable = draft.is_err();
        let checked = match draft {
            Ok(draft) => self.check(draft, typed.id.clone(), repeat).await,
            Err(error) => Err(error),
        };
        let checked = checked.unwrap_or_else(|error| Checked {
            check: Check { claim: Claim::new(text), ..Check::default() },
            refusal: Some(explain(&error)),
            ..Checked::default()
        });
        let columns = typed.others.drain(..).map(|(title, cell)| (title.to_string(), cell)).collect();
        let has_lost_signature = was_signed && checked.check.signatures.is_empty();
        Checked { line, typed, columns, is_unusable, has_lost_signature, ..checked }
    }

    async fn check(&self, draft: Draft, row_id: Option<String>, repeat: usize) -> Result<Checked> {
        let keys = self.keys(&draft, repeat).await?;
        let evidence = self.digests.of(&draft.brought);
        let row_key = signed::key(row_id.as_deref(), &draft.claim, &evidence);
        let earlier = self.earlier(&keys, &row_key);
        if let Some((session, check)) = earlier.clone().filter(|(_, check)| !check.can_resume()) {
            self.list_under(&row_key, &session);
            return Ok(Checked { check, session: Some(session), is_reused: true, ..Checked::default() });
        }
        ensure!(!self.stop.is_cancelled(), "the batch was stopped before this row");

        let job = match earlier {
            Some((session, check)) => Job::resume(session, &check),
            None => {
                let mut case = self.checker.read(draft, &self.progress).await?.pick_whole()?;
                case.claim.row_id.clone_from(&row_id);
                Job::New(case)
            }
        };
        let running = self.checker.start(job, &self.progress).await?;
        if let Some(session) = running.session() {
            self.begun.put(&keys.exact, &session);
            self.begun.put(&keys.lasting, &session);
            self.list_under(&row_key, session);
        }
        let record = running.finish(self.stop.cancelled(), |_| Ok(())).await?;
        let mut session = record.path;
        let is_remembered = self.begun.has_stored(&keys.exact);
        // A part that no later run could find or read would only stand beside the whole one.
        let is_useless = |part: &mut PathBuf| !is_remembered || Recording::read(part).is_err();
        if let Some(part) = session.take_if(|part| record.saved_in_part && is_useless(part)) {
            std::fs::remove_file(part).or_log("remove a session that cannot be resumed");
        }
        if let Some(session) = &session {
            // The results give the claim as it was checked, which may have got its words or its date from a page.
            self.list_under(&signed::key(row_id.as_deref(), &record.check.claim, &evidence), session);
        }
        let is_forgotten = session.is_some() && !is_remembered;
        Ok(Checked {
            check: record.check,
            session,
            is_unsaved: record.saved_in_part,
            is_forgotten,
            ..Checked::default()
        })
    }

    fn listed_under(&self, row_key: &str) -> Vec<PathBuf> {
        self.begun.get(&row_key).unwrap_or_default()
    }

    fn list_under(&self, row_key: &str, session: &Path) {
        let mut sessions = self.listed_under(row_key);
        if !sessions.iter().any(|listed| listed == session) {
            sessions.retain(|listed| listed.exists());
            sessions.push(session.into());
            self.begun.put(&row_key, &sessions);
        }
    }

    /// The row's session from an earlier run, unless that has been deleted since. A signed one comes first.
    fn earlier(&self, keys: &Keys, row_key: &str) -> Option<(PathBuf, Check)> {
        let exact: Option<PathBuf> = self.begun.get(&keys.exact);
        let mut sessions = self.listed_under(row_key);
        sessions.extend(self.begun.get::<PathBuf>(&keys.lasting));
        sessions.extend(exact.clone());
        sessions.dedup();
        let session = signed::latest(sessions).or(exact)?;
        let check = Recording::read(&session).or_log("open a row's earlier session")?.check();
        Some((session, check))
    }

    async fn keys(&self, draft: &Draft, repeat: usize) -> Result<Keys> {
        let checker = self.identity(Language::of(&draft.claim.text)).await?;
        let file = self.file.as_deref().map(Path::to_string_lossy);
        let stamps = draft.brought.places.iter().map(|place| hashing::stamp(place).ok()).collect();
        let key = RowKey { file: file.as_deref(), checker: &checker, draft, stamps, repeat };
        let depth = if self.checker.options().quick { "quick" } else { "whole" };
        Ok(Keys { exact: hashing::key(&key), lasting: hashing::key(&RowKey { checker: depth, ..key }) })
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
