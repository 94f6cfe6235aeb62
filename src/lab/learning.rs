//! Builds RoE's bank from labelled claims: study each, keep the lessons that help, and drop the entries that do not.
//!
//! Nothing is saved until the end. Replies are cached, so a run that was interrupted soon catches up.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};

use super::eval::Record;
use crate::base::progress::Reporter;
use crate::base::storage::file_name;
use crate::check::Checker;
use crate::check::Failures;
use crate::check::learn::{Advantage, Deposit, Study};
use crate::methods::bank::journal::{self, Fate, Trace};
use crate::methods::bank::{Bank, Entry};

/// An entry is not dropped on fewer trials than this.
const FEWEST_TRIALS: u32 = 3;

struct Labelled {
    record: Record,
    /// With its folder, since many data sets name their files train.jsonl.
    file: String,
}

/// The claims that a bank has still to learn from.
pub struct Syllabus {
    claims: Vec<Labelled>,
    /// How many others it has learned from before.
    pub known: usize,
}

impl Syllabus {
    /// Takes at most `limit` true or false claims from each file.
    pub fn read(files: &[PathBuf], limit: Option<usize>, bank: &Path) -> Result<Self> {
        let mut claims = Vec::new();
        for path in files {
            let folder = std::path::absolute(path)?.parent().map(file_name).unwrap_or_default();
            let file = format!("{folder}/{}", file_name(path));
            let usable = Record::read_all(path)?.into_iter().filter(|record| record.label.truth().is_some());
            let taken = usable.take(limit.unwrap_or(usize::MAX));
            claims.extend(taken.map(|record| Labelled { record, file: file.clone() }));
        }
        let all = claims.len();
        ensure!(all > 0, "the files hold no claim that is labelled true or false. Give some that are");

        let mut seen: HashSet<String> = journal::read(bank)?.into_iter().map(|trace| trace.claim).collect();
        claims.retain(|labelled| seen.insert(labelled.record.claim.clone()));
        Ok(Self { known: all - claims.len(), claims })
    }
}

/// What a run did.
pub struct Learned {
    /// One for each claim that was studied.
    pub traces: Vec<Trace>,
    /// Lessons that went into an entry like them.
    pub merged: usize,
    pub dropped: Vec<Entry>,
    /// How many the bank now holds.
    pub entries: usize,
    pub failures: Failures,
}

impl Learned {
    pub fn lessons(&self, fate: Fate) -> usize {
        self.traces.iter().filter_map(|trace| trace.miss.as_ref()).filter(|miss| miss.fate == fate).count()
    }
}

struct Studied {
    study: Study,
    /// For an entry that is made of its lesson.
    origin: String,
}

pub struct Learner<'a> {
    pub checker: &'a Checker,
    /// Claims at a time.
    pub jobs: usize,
    pub progress: &'a Reporter,
}

impl Learner<'_> {
    pub async fn learn(&self, syllabus: &Syllabus) -> Result<Learned> {
        let options = &self.checker.options().roe;
        let before = Bank::open(&options.bank)?;
        let mut failures = Failures::default();
        let studied = self.study_all(&syllabus.claims, &mut failures).await?;

        let mut bank = before.clone();
        let merged = self.deposit_all(&mut bank, &studied).await?;
        self.measure(&mut bank, &studied).await?;

        let mut dropped = bank.experiences.clone();
        dropped.retain(|entry| has_failed(entry, options.discard_threshold));
        let (saved, ()) = Bank::update(&options.bank, |current| carry_over(current, &before, &bank, &dropped))?;
        let traces: Vec<Trace> = studied.into_iter().map(|each| each.study.trace).collect();
        journal::append(&options.bank, &traces)?;
        Ok(Learned { traces, merged, dropped, entries: saved.experiences.len(), failures })
    }

    async fn study(&self, Labelled { record, file }: &Labelled) -> Result<Studied> {
        let study = self.checker.study(record.case(), record.label, self.progress).await?;
        Ok(Studied { origin: format!("learned by {} from {file}", study.check.setup.model), study })
    }

    async fn study_all(&self, claims: &[Labelled], failures: &mut Failures) -> Result<Vec<Studied>> {
        let mut results = stream::iter(claims).map(|claim| self.study(claim)).buffered(self.jobs).enumerate();
        let mut studied = Vec::new();
        while let Some((index, result)) = results.next().await {
            self.progress.steps("Studying claims", index + 1, claims.len());
            let noted = failures.note(result, claims.len());
            studied.extend(noted.context("learning stopped, and the same command will resume it")?);
        }
        Ok(studied)
    }

    /// Gives how many lessons were merged.
    async fn deposit_all(&self, bank: &mut Bank, studied: &[Studied]) -> Result<usize> {
        let mut merged = 0;
        for Studied { study, origin } in studied {
            let Some(miss) = study.trace.miss.as_ref().filter(|miss| miss.fate == Fate::Useful) else { continue };
            let deposit = self.checker.deposit(bank, &study.check.claim, &miss.lesson, origin, self.progress).await?;
            merged += usize::from(deposit == Deposit::Merged);
        }
        Ok(merged)
    }

    /// Tries the bank on each miss, and adds the trials to the entries that were retrieved.
    async fn measure(&self, bank: &mut Bank, studied: &[Studied]) -> Result<()> {
        let frozen = Arc::new(bank.clone());
        let mut trials = Vec::new();
        for Studied { study, .. } in studied {
            if let Some(miss) = &study.trace.miss {
                trials.push(self.checker.advantages(Arc::clone(&frozen), &study.check, miss, self.progress));
            }
        }

        let total = trials.len();
        let mut results = stream::iter(trials).buffered(self.jobs);
        let mut done = 0;
        while let Some(advantages) = results.try_next().await? {
            done += 1;
            self.progress.steps("Measuring advantages", done, total);
            for advantage in advantages {
                add_trial(bank, &advantage);
            }
        }
        Ok(())
    }
}

fn add_trial(bank: &mut Bank, Advantage { experience, points }: &Advantage) {
    let is_it = |entry: &&mut Entry| entry.keyword == experience.keyword && entry.explanation == experience.explanation;
    if let Some(entry) = bank.experiences.iter_mut().find(is_it) {
        entry.add_trial(*points);
    }
}

fn has_failed(entry: &Entry, threshold: f32) -> bool {
    !entry.keep && entry.trials >= FEWEST_TRIALS && entry.advantage.is_some_and(|advantage| advantage < threshold)
}

/// Makes in `current` the changes from `before` to `after`, whose entries kept their places while learning.
/// One that a person changed meanwhile is left as they made it.
fn carry_over(current: &mut Bank, before: &Bank, after: &Bank, dropped: &[Entry]) {
    for (index, entry) in after.experiences.iter().enumerate() {
        let old = before.experiences.get(index);
        if old.is_none_or(|old| current.experiences.contains(old)) {
            current.swap(old, Some(entry.clone()).filter(|entry| !dropped.contains(entry)));
        }
    }
}
