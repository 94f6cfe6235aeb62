//! `crossexam experiences`: RoE's bank, and the analyses that were right while it learned.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::output::{deliver, keep_safe, remark, say, say_json};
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

fn describe(entry: &Entry) -> String {
    let advantage = entry
        .advantage
        .map_or("not measured".into(), |points| format!("{points:.2} over {}", count(entry.trials as usize, "trial")));
    format!("{}\n  {}\n  Advantage {advantage} · ×{} · {}", entry.keyword, entry.explanation, entry.count, entry.origin)
}

pub fn run(command: Command, settings: &Settings) -> Result<()> {
    match command {
        Command::List { query, json } => {
            let mut entries = Bank::open(&settings.bank)?.experiences;
            entries.retain(|entry| entry.matches(query.as_deref().unwrap_or_default()));
            if json {
                return say_json(&entries);
            }
            if entries.is_empty() {
                remark("No experience matches. Try fewer words.");
            }
            entries.iter().try_for_each(|entry| say(&describe(entry)))
        }
        Command::Import { file, replace } => {
            let incoming = Bank::read(&file)?.experiences;
            let total = incoming.len();
            let (bank, before) = Bank::update(&settings.bank, |bank| {
                bank.experiences.retain(|_| !replace);
                let before = bank.experiences.len();
                incoming.into_iter().for_each(|entry| bank.swap(None, Some(entry)));
                before
            })?;
            let held = bank.experiences.len();
            say(&format!(
                "Imported {}, {} of them new. The bank holds {held}.",
                count(total, "experience"),
                held - before
            ))
        }
        Command::Export { file, output } => {
            let mut bank = Bank::open(&settings.bank)?;
            // A query may name what was being checked, and a bank is exported to be shared.
            bank.experiences.iter_mut().for_each(|entry| entry.query = None);
            let output = file.or(output);
            keep_safe(&settings.bank, output.as_deref())?;
            deliver(&bank.yaml()?, output.as_deref())
        }
        Command::Distill { output } => {
            keep_safe(&settings.bank, output.as_deref())?;
            let examples: Vec<String> = journal::read(&settings.bank)?
                .iter()
                .filter_map(|trace| trace.example.as_ref())
                .map(|example| json::text(example, false))
                .collect::<Result<_>>()?;
            ensure!(!examples.is_empty(), "this bank has no right analyses on record. Run `crossexam learn` first");
            deliver(&examples.join("\n"), output.as_deref())
        }
    }
}
