//! `crossexam experiences`: RoE's bank, and the analyses that were right while it learned.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::output::{deliver, keep_safe, remark, say, say_all, say_json};
use crate::base::text::count;
use crate::config::Settings;
use crate::methods::bank::{Bank, Entry, journal};
use crate::report::json;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// List the experiences, with their advantage and how often each was learned
    List {
        /// Words that must all be in an entry
        query: Option<String>,
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Add the experiences in a YAML file; one that is there already is updated
    Import {
        file: PathBuf,
        /// Remove all others
        #[arg(long)]
        replace: bool,
    },
    /// Write the bank as YAML
    Export {
        /// Where to write it, in place of standard output
        #[arg(value_name = "FILE", conflicts_with = "output")]
        file: Option<PathBuf>,
        /// The same
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Write the right analyses from `learn` as chat-format JSON Lines, to fine-tune a smaller model on
    #[command(alias = "distil")]
    Distill {
        /// Where to write them, in place of standard output
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

pub fn run(command: Command, settings: &Settings) -> Result<()> {
    let bank = &settings.bank;
    match command {
        Command::List { query, json } => list(bank, &query.unwrap_or_default(), json),
        Command::Import { file, replace } => import(bank, &file, replace),
        Command::Export { file, output } => export(bank, file.or(output).as_deref()),
        Command::Distill { output } => distill(bank, output.as_deref()),
    }
}

fn describe(Entry { keyword, explanation, origin, count: times, advantage, trials, .. }: &Entry) -> String {
    let advantage = match advantage {
        Some(points) => format!("{points:.2} over {}", count(*trials as usize, "trial")),
        None => "not measured".into(),
    };
    format!("{keyword}\n  {explanation}\n  Advantage {advantage} · ×{times} · {origin}")
}

fn list(bank: &Path, query: &str, as_json: bool) -> Result<()> {
    let mut entries = Bank::open(bank)?.experiences;
    entries.retain(|entry| entry.matches(query));
    if as_json {
        return say_json(&entries);
    }
    if entries.is_empty() {
        remark("No experience matches. Try fewer words.");
    }
    say_all(entries.iter().map(describe))
}

fn import(bank: &Path, file: &Path, replaces_all: bool) -> Result<()> {
    let incoming = Bank::read(file)?.experiences;
    let imported = count(incoming.len(), "experience");
    let (bank, held_before) = Bank::update(bank, |bank| {
        if replaces_all {
            bank.experiences.clear();
        }
        let held_before = bank.experiences.len();
        for entry in incoming {
            bank.swap(None, Some(entry));
        }
        held_before
    })?;
    let held = bank.experiences.len();
    say(&format!("Imported {imported}, {} of them new. The bank holds {held}.", held - held_before))
}

fn export(path: &Path, output: Option<&Path>) -> Result<()> {
    let mut bank = Bank::open(path)?;
    // A query may name what was being checked, and a bank is exported to be shared.
    for entry in &mut bank.experiences {
        entry.query = None;
    }
    keep_safe([path], output)?;
    deliver(&bank.yaml()?, output)
}

fn distill(bank: &Path, output: Option<&Path>) -> Result<()> {
    keep_safe([bank], output)?;
    let examples = journal::read(bank)?.into_iter().filter_map(|trace| trace.example);
    let lines: Vec<String> = examples.map(|example| json::line(&example)).collect::<Result<_>>()?;
    ensure!(!lines.is_empty(), "this bank has no right analyses on record. Run `crossexam learn` first");
    deliver(&lines.join("\n"), output)
}
