//! `crossexam learn`: builds RoE's bank of experiences from labelled claims.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::json;

use super::eval::FAILURES_IN_A_ROW;
use super::output::{Meter, remark, say, say_json};
use crate::base::progress::Reporter;
use crate::base::storage::file_name;
use crate::base::text::{count, explain};
use crate::check::{Purpose, Toolkit, Toolkits, learn};
use crate::config::Settings;
use crate::lab::eval::Record;
use crate::methods::bank::journal::{self, Fate, Trace};
use crate::methods::bank::{Bank, Entry};
use crate::session::Check;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Labelled claims, in any layout that `crossexam eval` reads; only the true and the false are used
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Use only the first N true or false claims of each file
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    jobs: super::Jobs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

struct Studied {
    toolkit: Arc<Toolkit>,
    trace: Trace,
    check: Check,
    origin: String,
}

/// The claims that this bank has not learned from, each with its file's name, and how many it has.
fn new_claims(arguments: &Arguments, settings: &Settings) -> Result<(Vec<(Record, String)>, usize)> {
    let mut seen: HashSet<String> = journal::read(&settings.bank)?.into_iter().map(|trace| trace.claim).collect();
    let mut claims = Vec::new();
    for file in &arguments.files {
        let usable = Record::read_all(file)?.into_iter().filter(|record| record.label.truth().is_some());
        // Many data sets name their files train.jsonl.
        let name = [std::path::absolute(file)?.parent().map(file_name).unwrap_or_default(), file_name(file)].join("/");
        claims.extend(usable.take(arguments.limit.unwrap_or(usize::MAX)).map(|record| (record, name.clone())));
    }
    let all = claims.len();
    ensure!(all > 0, "the files hold no claim that is labelled true or false. Give some that are");
    claims.retain(|(record, _)| seen.insert(record.claim.clone()));
    let known = all - claims.len();
    Ok((claims, known))
}

/// Also gives why each claim that failed did.
async fn study_all(
    claims: &[(Record, String)],
    jobs: usize,
    settings: &Settings,
    progress: &Reporter,
) -> Result<(Vec<Studied>, Vec<String>)> {
    let toolkits = Toolkits::new(Purpose::Trials { fresh: false });
    let study = async |(record, file): &(Record, String)| {
        let toolkit = toolkits.for_claim(&record.claim, settings, progress).await?;
        let (trace, check) = learn::study(&toolkit, settings, record.case(), record.label).await?;
        anyhow::Ok(Studied { origin: format!("learned by {} from {file}", check.setup.model), toolkit, trace, check })
    };
    let mut results = stream::iter(claims).map(study).buffered(jobs).enumerate();
    let (mut studied, mut failures, mut in_a_row) = (Vec::new(), Vec::new(), 0);
    while let Some((index, result)) = results.next().await {
        progress.steps("Studying claims", index + 1, claims.len());
        in_a_row = if result.is_ok() { 0 } else { in_a_row + 1 };
        match result {
            Ok(done) => studied.push(done),
            Err(error) if in_a_row == FAILURES_IN_A_ROW.min(claims.len()) => {
                return Err(error.context("learning stopped, and the same command will resume it"));
            }
            Err(error) => failures.push(explain(&error)),
        }
    }
    Ok((studied, failures))
}

async fn measure(
    bank: &mut Bank,
    studied: &[Studied],
    jobs: usize,
    settings: &Settings,
    progress: &Reporter,
) -> Result<()> {
    let frozen = Arc::new(bank.clone());
    let misses: Vec<_> = studied.iter().filter_map(|done| Some((done, done.trace.miss.as_ref()?))).collect();
    let trials = misses
        .iter()
        .map(|(done, miss)| learn::advantages(&done.toolkit, settings, Arc::clone(&frozen), &done.check, miss));
    let (mut trials, mut done) = (stream::iter(trials).buffered(jobs), 0);
    while let Some(found) = trials.try_next().await? {
        done += 1;
        progress.steps("Measuring advantages", done, misses.len());
        for (experience, advantage) in found {
            let is_it = |entry: &&mut Entry| {
                (&entry.keyword, &entry.explanation) == (&experience.keyword, &experience.explanation)
            };
            bank.experiences.iter_mut().find(is_it).into_iter().for_each(|entry| entry.add_trial(advantage));
        }
    }
    Ok(())
}

/// Nothing is saved until the end. Replies are cached, so a run that was interrupted soon catches up.
pub async fn run(arguments: Arguments, settings: Settings) -> Result<()> {
    let ((claims, known), before) = (new_claims(&arguments, &settings)?, Bank::open(&settings.bank)?);
    let (meter, jobs) = (Meter::new(), arguments.jobs.count(&settings));
    let (studied, failures) = study_all(&claims, jobs, &settings, &meter.reporter()).await?;

    let (mut bank, mut merged) = (before.clone(), 0);
    for Studied { toolkit, trace, origin, .. } in &studied {
        if let Some(miss) = trace.miss.as_ref().filter(|miss| miss.fate == Fate::Useful) {
            merged += usize::from(learn::deposit(toolkit, &settings, &mut bank, &miss.lesson, origin).await?);
        }
    }
    measure(&mut bank, &studied, jobs, &settings, &meter.reporter()).await?;
    drop(meter);

    let dropped: Vec<&Entry> = bank.experiences.iter().filter(|entry| learn::has_failed(entry, &settings)).collect();
    // Entries keep their places while learning. One that a person changed meanwhile is left as they made it.
    let (saved, ()) = Bank::update(&settings.bank, |current| {
        for (index, entry) in bank.experiences.iter().enumerate() {
            let old = before.experiences.get(index);
            if old.is_none_or(|old| current.experiences.contains(old)) {
                current.swap(old, Some(entry.clone()).filter(|entry| !dropped.contains(&entry)));
            }
        }
    })?;
    let traces: Vec<Trace> = studied.into_iter().map(|done| done.trace).collect();
    journal::append(&settings.bank, &traces)?;

    if let Some(first) = failures.first() {
        remark(&format!(
            "Left out: {} that failed. Run the command again to retry. The first: {first}",
            count(failures.len(), "claim")
        ));
    }
    let with_fate =
        |fate: Fate| traces.iter().filter(|trace| trace.miss.as_ref().is_some_and(|miss| miss.fate == fate)).count();
    let figures = [
        ("known", "Claims learned from before", known),
        ("tried", "Claims tried", traces.len()),
        ("missed", "  missed, and reflected on", traces.iter().filter(|trace| trace.miss.is_some()).count()),
        ("particular", "Lessons refused for naming an entity", with_fate(Fate::Particular)),
        ("useless", "Lessons that did not correct their miss", with_fate(Fate::Useless)),
        ("merged", "Lessons merged into a like entry", merged),
        ("kept", "Lessons kept as new entries", with_fate(Fate::Useful) - merged),
        ("dropped", "Entries dropped for too little advantage", dropped.len()),
        ("entries", "Entries in the bank", saved.experiences.len()),
    ];
    if arguments.json {
        let mut object =
            serde_json::Map::from_iter(figures.map(|(field, _, number)| (field.to_owned(), json!(number))));
        object.extend([
            ("failed".into(), json!(failures.len())),
            ("bank".into(), json!(settings.bank.to_string_lossy())),
        ]);
        return say_json(&object);
    }
    figures.iter().try_for_each(|(_, name, number)| say(&format!("{name:42}{number:5}")))?;
    dropped.iter().try_for_each(|entry| say(&format!("Dropped: {}", entry.lesson().text())))?;
    say(&format!("Saved in {}.", settings.bank.display()))
}
