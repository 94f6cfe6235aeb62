//! What a person does to a saved check. Each act is appended to its session, so the original stays.

mod correct;
mod notes;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;

use super::plan::Reading;
use super::reading::Readings;
use super::run::Run;
use super::{Brought, Checker, Need, gather, verdict};
use crate::base::progress::Reporter;
use crate::base::text::{explain, one_line};
use crate::evidence::Found;
use crate::evidence::rank::Room;
use crate::methods::analysis::Depth;
use crate::methods::debate::answer;
use crate::session::{
    Check, Correction, Ending, Event, Exchange, Happening, PassageId, Quotation, Reader, Recording, Revision, Setup,
    Side, Step, Verdict, Writer,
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
    /// Scores again. Each correction takes the place of its passage's earlier one.
    Correct(BTreeMap<PassageId, Correction>),
    /// Every key quotation that is to stand.
    Quote(Vec<Quotation>),
    Ask(Side, String),
    Note(String),
    PrivateNote(String),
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
            Amendment::PrivateNote(text) => return self.private_note(session, &text),
            Amendment::Quote(quotations) => return self.quote(session, quotations),
            _ if !has_verdict => bail!("this check has not reached a verdict. Resume it first, or check it afresh"),
            Amendment::Ask(side, question) => {
                Happening::TeamAsked { exchange: self.ask_team(&check, side, &question, progress).await? }
            }
            Amendment::Correct(corrections) => {
                Happening::EvidenceRevised { revision: self.correct(&check, corrections, progress).await? }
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
        for &id in &struck {
            correct::entry(&check.ledger, id)?;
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
        Ok(Revision { struck, added, warnings, ..self.revision(check, verdict) })
    }

    async fn correct(
        &self,
        check: &Check,
        corrections: BTreeMap<PassageId, Correction>,
        progress: &Reporter,
    ) -> Result<Revision> {
        let changes = correct::changes(&check.ledger, corrections)?;
        let run = self.run_aside(check, &[], Need::Scoring, progress).await?;
        let leaves_a_stance = |correction: &Correction| correction.stance.is_none() && !correction.is_empty();
        if changes.values().any(leaves_a_stance) && !run.toolkit.reads_stances(check.claim.language) {
            self.prepare(check.claim.language, Need::Everything, progress).await?;
        }

        progress.working("Scoring again");
        let mut corrected = Vec::new();
        for (id, correction) in changes {
            corrected.push(correct::judge(&run, check, id, correction).await?);
        }
        let mut revised = check.clone();
        revised.ledger.correct(&corrected);
        let verdict = self.decide_again(&run, revised, progress).await?;
        Ok(Revision { corrected, ..self.revision(check, verdict) })
    }

    /// One that leaves the evidence as it is.
    fn revision(&self, check: &Check, verdict: Verdict) -> Revision {
        Revision {
            struck: check.ledger.struck(),
            added: Vec::new(),
            corrected: Vec::new(),
            verdict,
            warnings: Vec::new(),
            by: self.options.author.clone(),
            at: Timestamp::now(),
        }
    }

    /// Only the model that read the evidence before reads it again. With another, the verdict would move for a reason
    /// other than the change, and the evidence would go somewhere new.
    async fn decide_again(&self, run: &Run, check: Check, progress: &Reporter) -> Result<Verdict> {
        let ask = run.asker(Step::Amendment);
        let Some(reader) = check.first_verdict().and_then(|verdict| verdict.grounds.reader.clone()) else {
            return verdict::decide(run, check, Readings::None, Depth::Sentences, &ask).await;
        };
        if let Err(error) = self.load_reader(&reader, &check, progress).await {
            let alone = verdict::decide(run, check, Readings::None, Depth::Sentences, &ask).await?;
            return Ok(verdict::without_reading(alone, explain(&error)));
        }
        progress.working("Reading the evidence again");
        // An asker holds the chat model that was loaded when it was made.
        let ask = run.asker(Step::Amendment);
        let readings = Readings::of(run, check.clone(), Reading::Weighed, &ask).await;
        verdict::decide(run, check, readings, Depth::Sentences, &ask).await
    }

    async fn load_reader(&self, reader: &Reader, check: &Check, progress: &Reporter) -> Result<()> {
        let another = || format!("it was first read by {}. Choose that model to have it read again", reader.model);
        ensure!(self.options.model.may_be(&reader.model, reader.host.as_deref()), another());
        let setup = self.prepare(check.languages(&[]), Need::Everything, progress).await?.setup();
        ensure!(setup.model == reader.model, another());
        Ok(())
    }
}
