//! What a person does to a saved check. Each act is appended to its session, so the original stays.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;

use super::Toolkits;
use super::recorder::Recorder;
use super::steps::Steps;
use crate::base::progress::Reporter;
use crate::base::text::{one_line, words};
use crate::config::Settings;
use crate::evidence::Found;
use crate::evidence::rank::{self, Room};
use crate::methods::analysis::Depth;
use crate::methods::debate;
use crate::session::{
    Check, Document, Ending, Event, Exchange, Happening, Note, Passage, Recording, Revision, Side, Step, Writer,
};

const MAX_CHARACTERS: usize = 2000;
/// Of a long document, only the passages nearest the claim are added.
const ADDED: Room = Room { passages: 4, bytes: 2400 };

#[derive(Clone, Debug, PartialEq)]
pub enum Amendment {
    /// Scores again. `struck` is every passage that is to be left out.
    Revise {
        struck: BTreeSet<usize>,
        documents: Vec<Document>,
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

/// Adds to the end of a session. Gives the event.
pub fn append(session: &Path, what: Happening) -> Result<Event> {
    let event = Event { t: Recording::read(session)?.check().elapsed, what };
    Writer::reopen(session)
        .and_then(|mut writer| writer.append(&event))
        .with_context(|| format!("could not write to {}", session.display()))?;
    Ok(event)
}

pub fn note(session: &Path, text: &str, settings: &Settings) -> Result<Event> {
    append(
        session,
        Happening::NoteAdded {
            note: Note { text: typed("note", text)?, by: settings.file.name.clone(), at: Timestamp::now() },
        },
    )
}

/// Gives the event that was added.
pub async fn amend(
    session: &Path,
    amendment: Amendment,
    toolkits: &Toolkits,
    settings: &Settings,
    progress: &Reporter,
) -> Result<Event> {
    let check = Recording::read(session)?.check();
    let (revisions, at, recorder) = (check.revisions.len(), Timestamp::now(), Recorder::aside(check.clone()));
    let what = match amendment {
        Amendment::Note(text) => return note(session, &text, settings),
        _ if !matches!(check.ending, Some(Ending::Finished { .. })) || check.verdict().is_none() => {
            bail!("this check has not reached a verdict. Resume it first, or check it afresh")
        }
        Amendment::Ask(side, question) => {
            let (question, toolkit) =
                (typed("question", &question)?, toolkits.for_claim(&check.claim.text, settings, progress).await?);
            progress.working(&format!("The {} is answering", side.name()));
            let steps = Steps::new(&toolkit, &recorder, settings);
            let answer =
                debate::answer(&toolkit.prompts, side, &question, &check, &steps.asker(Step::Synthesis)).await?;
            let crate::session::Setup { model, host, .. } = toolkit.setup();
            Happening::TeamAsked { exchange: Exchange { side, question, answer, model, host, at } }
        }
        Amendment::Revise { struck, documents } => {
            if let Some(id) = struck.iter().find(|id| !(1..=check.passages().len()).contains(id)) {
                bail!("there is no passage {id}; this check has {}", check.passages().len());
            }
            let was_struck = check.revisions.last().map(|revision| revision.struck.clone()).unwrap_or_default();
            ensure!(
                struck != was_struck || !documents.is_empty(),
                "nothing was struck, restored or added, so the score would be the same"
            );
            let needs_stances = !documents.is_empty()
                && crate::base::language::Language::of(&check.claim.text) == crate::base::language::Language::Chinese;
            let toolkit = match needs_stances {
                true => toolkits.for_claim(&check.claim.text, settings, progress).await?,
                false => toolkits.for_scoring(&check.claim.text, settings, progress).await?,
            };
            progress.working("Scoring again");
            Happening::EvidenceRevised {
                revision: Steps::new(&toolkit, &recorder, settings).revise(check, struck, documents).await?,
            }
        }
    };
    let is_unchanged = Recording::read(session)?.check().revisions.len() == revisions;
    ensure!(is_unchanged, "someone changed this check's evidence meanwhile. Open it again");
    append(session, what)
}

impl Steps<'_> {
    async fn revise(&self, mut check: Check, struck: BTreeSet<usize>, documents: Vec<Document>) -> Result<Revision> {
        let (claim, wants_more) = (check.claim.clone(), !documents.is_empty());
        let mut added = self
            .compute(move |toolkit| rank::choose(&claim, documents, Found::default(), ADDED, &toolkit.readers))
            .await?
            .0
            .passages;
        added.retain(|new| check.passages().iter().all(|old| words(&old.source.text) != words(&new.source.text)));
        ensure!(
            !wants_more || !added.is_empty(),
            "that evidence is here already, is the claim's own page, or is later than the claim's date. Nothing was changed"
        );
        let mut added: Vec<Passage> =
            (check.passages().len() + 1..).zip(added).map(|(id, passage)| Passage { id, ..passage }).collect();
        self.mend_stances(&mut added).await?;

        // The old verdict stands in while the new one is worked out.
        let verdict = check.verdict().cloned().context("this check has no verdict")?;
        let revision = Revision { struck, added, verdict, at: Timestamp::now() };
        check.apply(&Event { t: 0, what: Happening::EvidenceRevised { revision: revision.clone() } });
        let verdict =
            self.compute(move |toolkit| toolkit.analyst.verdict(&check, &toolkit.readers, Depth::Sentences)).await?;
        Ok(Revision { verdict, ..revision })
    }
}
