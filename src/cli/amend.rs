//! `crossexam amend`: a person's work on a saved check.

use std::path::PathBuf;

use anyhow::Result;

use super::BadUsage;
use super::output::{Meter, say};
use crate::base::text::one_line;
use crate::check::amend::{Amendment, amend};
use crate::check::{Draft, Toolkits};
use crate::config::Settings;
use crate::desk::archive::Source;
use crate::report::{plain, wording};
use crate::session::{Happening, Recording, Side};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A path, or an id from `crossexam sessions`
    session: String,
    #[command(flatten)]
    acts: Acts,
}

#[derive(Debug, clap::Args)]
#[group(required = true)]
struct Acts {
    /// Leave these passages out, and score again
    #[arg(long, value_name = "N[,N]", value_delimiter = ',')]
    strike: Vec<usize>,
    /// Count these struck passages again
    #[arg(long, value_name = "N[,N]", value_delimiter = ',')]
    restore: Vec<usize>,
    /// Add a file, a folder or a link to the evidence, and score again
    #[arg(long, value_name = "PATH")]
    evidence: Vec<PathBuf>,
    /// Put a question to the team that argued "true"
    #[arg(long, value_name = "QUESTION")]
    ask_proponent: Option<String>,
    /// Put a question to the team that argued "fake"
    #[arg(long, value_name = "QUESTION")]
    ask_opponent: Option<String>,
    /// Add a note
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
}

pub async fn run(Arguments { session, acts }: Arguments, settings: &Settings) -> Result<()> {
    let path = Source::find(&session, &settings.paths.sessions())?.writable().map_err(BadUsage)?;
    let mut check = Recording::read(&path)?.check();
    let mut amendments = Vec::new();
    if !(acts.strike.is_empty() && acts.restore.is_empty() && acts.evidence.is_empty()) {
        let struck = check.revisions.last().into_iter().flat_map(|revision| &revision.struck).chain(&acts.strike);
        let documents = Draft::default().with_evidence(&acts.evidence)?.read_links(settings).await?.documents;
        amendments.push(Amendment::Revise {
            struck: struck.filter(|id| !acts.restore.contains(id)).copied().collect(),
            documents,
        });
    }
    let questions = Side::BOTH.into_iter().zip([acts.ask_proponent, acts.ask_opponent]);
    amendments.extend(
        questions
            .filter_map(|(side, question)| Some(Amendment::Ask(side, question?)))
            .chain(acts.note.map(Amendment::Note)),
    );

    let toolkits = Toolkits::default();
    for amendment in amendments {
        let event = amend(&path, amendment, &toolkits, settings, &Meter::new().reporter()).await?;
        check.apply(&event);
        let lines = match &event.what {
            Happening::TeamAsked { exchange } => plain::exchange(exchange),
            Happening::NoteAdded { note } => vec![wording::note(note)],
            _ => wording::revisions(&check).split_off(check.revisions.len().saturating_sub(1)),
        };
        lines.iter().try_for_each(|line| say(&one_line(line)))?;
    }
    Ok(())
}
