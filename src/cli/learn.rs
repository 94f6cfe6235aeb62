//! `crossexam learn`: builds RoE's bank of experiences from labelled claims.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, json};

use super::meter::Meter;
use super::output::{mention_failures, say, say_all, say_json};
use crate::check::Checker;
use crate::config::Settings;
use crate::lab::learning::{Learned, Learner, Syllabus};
use crate::methods::bank::journal::Fate;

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

/// Each count's JSON field, its name for people, and its value.
fn counts(syllabus: &Syllabus, learned: &Learned) -> [(&'static str, &'static str, usize); 9] {
    let missed = learned.traces.iter().filter(|trace| trace.miss.is_some()).count();
    [
        ("known", "Claims learned from before", syllabus.known),
        ("tried", "Claims tried", learned.traces.len()),
        ("missed", "  missed, and reflected on", missed),
        ("particular", "Lessons refused for naming an entity", learned.lessons(Fate::Particular)),
        ("useless", "Lessons that did not correct their miss", learned.lessons(Fate::Useless)),
        ("merged", "Lessons merged into a like entry", learned.merged),
        ("kept", "Lessons kept as new entries", learned.lessons(Fate::Useful) - learned.merged),
        ("dropped", "Entries dropped for too little advantage", learned.dropped.len()),
        ("entries", "Entries in the bank", learned.entries),
    ]
}

pub async fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let syllabus = Syllabus::read(&arguments.files, arguments.limit, &settings.bank)?;
    let checker = Checker::for_trials(settings.options(), false);
    let meter = Meter::new();
    let learner = Learner { checker: &checker, jobs: arguments.jobs.count(settings), progress: &meter.reporter() };
    let learned = learner.learn(&syllabus).await?;
    drop(meter);

    mention_failures("Left out", &learned.failures);
    let counts = counts(&syllabus, &learned);
    if arguments.json {
        let mut object = Map::from_iter(counts.map(|(field, _, number)| (field.to_owned(), json!(number))));
        object.insert("failed".into(), json!(learned.failures.reasons.len()));
        object.insert("bank".into(), json!(settings.bank.to_string_lossy()));
        return say_json(&object);
    }
    say_all(counts.map(|(_, name, number)| format!("{name:42}{number:5}")))?;
    say_all(learned.dropped.iter().map(|entry| format!("Dropped: {}", entry.lesson().text())))?;
    say(&format!("Saved in {}.", settings.bank.display()))
}
