//! `crossexam amend`: a person's work on a saved check.

mod passages;

use std::path::{Path, PathBuf};

use anyhow::Result;

use self::passages::{Corrections, Quotes};
use super::BadUsage;
use super::meter::Meter;
use super::output::{remark, say_all};
use crate::base::text::one_line;
use crate::check::{Amendment, Brought, Checker};
use crate::config::Settings;
use crate::desk::archive::Source;
use crate::report::{plain, remarks, wording};
use crate::session::{Check, Event, Happening, Recording, Revision, Side};

const ACTS: [&str; 14] = [
    "strike",
    "restore",
    "evidence",
    "stance",
    "source",
    "date",
    "trust",
    "distrust",
    "reset",
    "quote",
    "unquote",
    "ask_proponent",
    "ask_opponent",
    "note",
];

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("acts").args(ACTS).required(true).multiple(true))]
pub struct Arguments {
    /// A path, or an id from `crossexam sessions`
    session: String,
    #[command(flatten)]
    evidence: Evidence,
    #[command(flatten)]
    corrections: Corrections,
    #[command(flatten)]
    quotes: Quotes,
    #[command(flatten)]
    remarks: Remarks,
}

#[derive(Debug, clap::Args)]
struct Evidence {
    /// Leave these passages out, and score again
    #[arg(long, value_name = "N[,N]", value_delimiter = ',')]
    strike: Vec<usize>,
    /// Count these struck passages again
    #[arg(long, value_name = "N[,N]", value_delimiter = ',')]
    restore: Vec<usize>,
    /// Add a file, a folder or a link to the evidence, and score again
    #[arg(long, value_name = "PATH")]
    evidence: Vec<PathBuf>,
}

impl Evidence {
    fn amendment(self, check: &Check) -> Option<Amendment> {
        if self.strike.is_empty() && self.restore.is_empty() && self.evidence.is_empty() {
            return None;
        }
        let mut struck = check.ledger.struck();
        struck.extend(self.strike);
        struck.retain(|id| !self.restore.contains(id));
        Some(Amendment::Revise { struck, brought: Brought::named(self.evidence) })
    }
}

#[derive(Debug, clap::Args)]
struct Remarks {
    /// Put a question to the team that argued "true"
    #[arg(long, value_name = "QUESTION")]
    ask_proponent: Option<String>,
    /// Put a question to the team that argued "fake"
    #[arg(long, value_name = "QUESTION")]
    ask_opponent: Option<String>,
    /// Add a note of up to 2000 characters
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Keep the note out of every export and all JSON
    #[arg(long, requires = "note")]
    private: bool,
}

impl Remarks {
    fn amendments(self) -> Vec<Amendment> {
        let mut amendments = Vec::new();
        amendments.extend(self.ask_proponent.map(|question| Amendment::Ask(Side::Proponent, question)));
        amendments.extend(self.ask_opponent.map(|question| Amendment::Ask(Side::Opponent, question)));
        amendments.extend(self.note.map(if self.private { Amendment::PrivateNote } else { Amendment::Note }));
        amendments
    }
}

/// What `event`, the last in `check`, did.
fn describe(event: &Event, check: &Check) -> Vec<String> {
    match &event.what {
        Happening::TeamAsked { exchange } => plain::exchange(exchange),
        Happening::NoteAdded { note } => vec![wording::note(note)],
        Happening::PrivateNoteAdded { note } => vec![wording::private_note(note)],
        Happening::QuotationsChosen { .. } if check.quotations().count() == 0 => vec!["No quotation is chosen.".into()],
        Happening::QuotationsChosen { .. } => wording::quotations(check),
        Happening::EvidenceRevised { revision } => describe_revision(revision, check),
        _ => Vec::new(),
    }
}

fn describe_revision(revision: &Revision, check: &Check) -> Vec<String> {
    let mut lines = wording::revisions(check).split_off(check.revisions.len().saturating_sub(1));
    let corrected = revision.corrected.iter().filter_map(|corrected| check.ledger.get(corrected.id));
    lines.extend(corrected.filter_map(wording::not_counted));
    if !revision.corrected.is_empty() {
        lines.extend(revision.verdict.caveat.as_ref().map(remarks::caveat));
    }
    lines
}

async fn amend(checker: &Checker, path: &Path, check: &mut Check, amendment: Amendment) -> Result<()> {
    let event = checker.amend(path, amendment, &Meter::new().reporter()).await?;
    let earlier_warnings = check.warnings.len();
    check.apply(&event);
    check.warnings[earlier_warnings..].iter().for_each(|warning| remark(&remarks::warning(warning)));
    say_all(describe(&event, check).iter().map(|line| one_line(line)))?;
    if matches!(event.what, Happening::EvidenceRevised { .. }) {
        remarks::on_the_verdict(check).iter().for_each(|warning| remark(warning));
    }
    if matches!(event.what, Happening::PrivateNoteAdded { .. }) {
        remark("No export holds it, but the session's own file does. To share that, export it with -o copy.jsonl.");
    }
    Ok(())
}

pub async fn run(arguments: Arguments, settings: &Settings) -> Result<()> {
    let Arguments { session, evidence, corrections, quotes, remarks } = arguments;
    corrections.check_agreement().map_err(BadUsage)?;
    let path = Source::find(&session, &settings.paths.sessions())?.writable().map_err(BadUsage)?;
    let mut check = Recording::read(&path)?.check();
    let checker = Checker::new(settings.options());

    // In this order, so that an added passage can be corrected and quoted, and a team answers on what then stands.
    if let Some(amendment) = evidence.amendment(&check) {
        amend(&checker, &path, &mut check, amendment).await?;
    }
    if let Some(amendment) = corrections.amendment(&check.ledger) {
        amend(&checker, &path, &mut check, amendment).await?;
    }
    for amendment in quotes.amendment(&check)?.into_iter().chain(remarks.amendments()) {
        amend(&checker, &path, &mut check, amendment).await?;
    }
    Ok(())
}
