//! `crossexam amend`: a person's work on a saved check.

use std::path::PathBuf;

use anyhow::Result;

use super::BadUsage;
use super::meter::Meter;
use super::output::{remark, say_all};
use crate::base::text::one_line;
use crate::check::{Amendment, Brought, Checker};
use crate::config::Settings;
use crate::desk::archive::Source;
use crate::report::{plain, remarks, wording};
use crate::session::{Check, Event, Happening, Recording, Side};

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

impl Acts {
    /// The evidence is changed first, so that a team answers on it as it then stands.
    fn amendments(self, check: &Check) -> Vec<Amendment> {
        let mut amendments = Vec::new();
        if !(self.strike.is_empty() && self.restore.is_empty() && self.evidence.is_empty()) {
            let mut struck = check.ledger.struck();
            struck.extend(self.strike);
            struck.retain(|id| !self.restore.contains(id));
            let brought = Brought::named(self.evidence);
            amendments.push(Amendment::Revise { struck, brought });
        }
        amendments.extend(self.ask_proponent.map(|question| Amendment::Ask(Side::Proponent, question)));
        amendments.extend(self.ask_opponent.map(|question| Amendment::Ask(Side::Opponent, question)));
        amendments.extend(self.note.map(Amendment::Note));
        amendments
    }
}

/// What `event`, the last in `check`, did.
fn describe(event: &Event, check: &Check) -> Vec<String> {
    match &event.what {
        Happening::TeamAsked { exchange } => plain::exchange(exchange),
        Happening::NoteAdded { note } => vec![wording::note(note)],
        _ => wording::revisions(check).split_off(check.revisions.len().saturating_sub(1)),
    }
}

pub async fn run(Arguments { session, acts }: Arguments, settings: &Settings) -> Result<()> {
    let path = Source::find(&session, &settings.paths.sessions())?.writable().map_err(BadUsage)?;
    let mut check = Recording::read(&path)?.check();
    let checker = Checker::new(settings.options());
    for amendment in acts.amendments(&check) {
        let event = checker.amend(&path, amendment, &Meter::new().reporter()).await?;
        let earlier_warnings = check.warnings.len();
        check.apply(&event);
        check.warnings[earlier_warnings..].iter().for_each(|warning| remark(&remarks::warning(warning)));
        say_all(describe(&event, &check).iter().map(|line| one_line(line)))?;
    }
    Ok(())
}
