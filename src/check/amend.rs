//! What a person does to a saved check. Each act is appended to its session, so the original stays.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;

use super::plan::Reading;
use super::run::Run;
use super::{Brought, Checker, Need, gather, verdict};
use crate::base::progress::Reporter;
use crate::base::text::{explain, one_line};
use crate::evidence::Found;
use crate::evidence::rank::Room;
use crate::methods::analysis::Depth;
use crate::methods::debate::answer;
use crate::session::{
    Check, Ending, Event, Exchange, Happening, Note, PassageId, Reader, Recording, Revision, Setup, Side, Step,
    Verdict, Writer,
};

const MAX_CHARACTERS: usize = 2000;
/// Of a long document, only the passages nearest the claim are added.
const ADDED: Room = Room { passages: 4, bytes: 2400 };

#[derive(Clone, Debug, PartialEq)]
pub enum Amendment {
    /// Scores again. `struck` is every passage that is to be left out.
    Revise {
        struck: BTreeSet<PassageId>,
        brought: Brought,
    },
    Ask(Side, String),
    Note(String),
}

/// A person's `kind` of text, tidied.
pub fn typed(kind: &str, text: &str) -> Result<String> {
    let text = one_line(text);
    ensure!(!text.is_empty(), "the {kind} is empty. Type it first");
    ensure!(text.chars().count() <= MAX_CHARACTERS, "the {kind} is over {MAX_CHARACTERS} characters. Shorten it");
    Ok(text)
}

/// Adds to the end of a session, unless `allows` fails on the check as it then stands. Gives the event.
fn append_if(session: &Path, what: Happening, allows: impl FnOnce(&Check) -> Result<()>) -> Result<Event> {
    let could_not_write = || format!("could not write to {}", session.display());
    // Held before it is read, so that nothing is added in between.
    let mut writer = Writer::reopen(session).with_context(could_not_write)?;
    let check = Recording::read(session)?.check();
    allows(&check)?;
    let event = Event { t: check.elapsed, what };
    writer.append(&event).with_context(could_not_write)?;
    Ok(event)
}

/// Adds to the end of a session. Gives the event.
pub fn append(session: &Path, what: Happening) -> Result<Event> {
    append_if(session, what, |_| Ok(()))
}

impl Checker {
    /// Gives the event that was added.
    pub async fn amend(&self, session: &Path, amendment: Amendment, progress: &Reporter) -> Result<Event> {
        let check = Recording::read(session)?.check();
        let has_verdict = matches!(check.ending, Some(Ending::Finished { .. })) && check.verdict().is_some();
        let what = match amendment {
            Amendment::Note(text) => return self.note(session, &text),
            _ if !has_verdict => bail!("this check has not reached a verdict. Resume it first, or check it afresh"),
            Amendment::Ask(side, question) => {
                Happening::TeamAsked { exchange: self.ask_team(&check, side, &question, progress).await? }
            }
            Amendment::Revise { struck, brought } => {
                Happening::EvidenceRevised { revision: self.revise(&check, struck, brought, progress).await? }
            }
        };
        append_if(session, what, |now| {
            let is_unchanged = now.revisions.len() == check.revisions.len();
            ensure!(is_unchanged, "someone changed this check's evidence meanwhile. Open it again");
            Ok(())
        })
    }

    /// The one amendment that needs no model.
    pub fn note(&self, session: &Path, text: &str) -> Result<Event> {
        Recording::read(session)?;
        let note = Note { text: typed("note", text)?, by: self.options.author.clone(), at: Timestamp::now() };
        append(session, Happening::NoteAdded { note })
    }

    async fn ask_team(&self, check: &Check, side: Side, question: &str, progress: &Reporter) -> Result<Exchange> {
        let at = Timestamp::now();
        let question = typed("question", question)?;
        let run = self.run_aside(check, &[], Need::Everything, progress).await?;
        progress.working(&format!("The {side} is answering"));
        let answer = answer(run.prompts(), side, &question, check, &run.asker(Step::Amendment)).await?;
        let Setup { model, host, .. } = run.toolkit.setup();
        Ok(Exchange { side, question, answer, model, host, at })
    }

    async fn revise(
        &self,
        check: &Check,
        struck: BTreeSet<PassageId>,
        brought: Brought,
        progress: &Reporter,
    ) -> Result<Revision> {
        if let Some(id) = struck.iter().find(|&&id| check.ledger.get(id).is_none()) {
            bail!("there is no passage {id}; this check has {}", check.ledger.len());
        }
        ensure!(
            struck != check.ledger.struck() || !brought.is_empty(),
            "nothing was struck, restored or added, so the score would be the same"
        );
        let Brought { documents, warnings, .. } = brought.read(check.claim.until, &self.options.search).await?;
        let run = self.run_aside(check, &documents, Need::Scoring, progress).await?;
        if !documents.is_empty() && !run.toolkit.reads_stances(check.claim.language) {
            self.prepare(check.claim.language, Need::Everything, progress).await?;
        }

        progress.working("Scoring again");
        let mut added = Vec::new();
        if !documents.is_empty() {
            let chosen = gather::choose(&run, Step::Amendment, documents, Found::default(), ADDED).await?;
            added = check.ledger.number_new(chosen.passages);
            ensure!(
                !added.is_empty(),
                "that evidence is here already, is the claim's own page, or is later than the claim's date. \
                Nothing was changed"
            );
        }
        let mut revised = check.clone();
        revised.ledger.revise(&added, &struck);
        let verdict = self.decide_again(&run, revised, progress).await?;
        Ok(Revision { struck, added, verdict, warnings, at: Timestamp::now() })
    }

    /// Only the model that read the evidence before reads it again. With another, the verdict would move for a reason
    /// other than the change, and the evidence would go somewhere new.
    async fn decide_again(&self, run: &Run, check: Check, progress: &Reporter) -> Result<Verdict> {
        let ask = run.asker(Step::Amendment);
        let Some(reader) = check.first_verdict().and_then(|verdict| verdict.grounds.reader.clone()) else {
            return verdict::decide(run, check, Reading::Left, Depth::Sentences, &ask).await;
        };
        if let Err(error) = self.load_reader(&reader, &check, progress).await {
            let alone = verdict::decide(run, check, Reading::Left, Depth::Sentences, &ask).await?;
            return Ok(verdict::without_reading(alone, explain(&error)));
        }
        progress.working("Reading the evidence again");
        // An asker holds the chat model that was loaded when it was made.
        verdict::decide(run, check, Reading::Weighed, Depth::Sentences, &run.asker(Step::Amendment)).await
    }

    async fn load_reader(&self, reader: &Reader, check: &Check, progress: &Reporter) -> Result<()> {
        let another = || format!("it was first read by {}. Choose that model to have it read again", reader.model);
        ensure!(self.options.model.may_be(&reader.model, reader.host.as_deref()), another());
        let setup = self.prepare(check.languages(&[]), Need::Everything, progress).await?.setup();
        ensure!(setup.model == reader.model, another());
        Ok(())
    }
}
