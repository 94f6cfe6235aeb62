//! The amendments that need no model: notes, and the choice of quotations.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;

use super::{append, correct, typed};
use crate::base::text::shorten;
use crate::check::Checker;
use crate::session::{Choice, Event, Happening, Ledger, Note, Quotation, Recording};

const NAMED_CHARACTERS: usize = 60;

impl Checker {
    /// One that exports hold. Gives the event that was added, as the others here do.
    pub fn note(&self, session: &Path, text: &str) -> Result<Event> {
        append(session, Happening::NoteAdded { note: self.note_on(session, text)? })
    }

    pub fn private_note(&self, session: &Path, text: &str) -> Result<Event> {
        append(session, Happening::PrivateNoteAdded { note: self.note_on(session, text)? })
    }

    fn note_on(&self, session: &Path, text: &str) -> Result<Note> {
        Recording::read(session)?;
        Ok(Note { text: typed("note", text)?, by: self.options.author.clone(), at: Timestamp::now() })
    }

    /// `wanted` takes the place of all that was chosen before.
    pub fn quote(&self, session: &Path, wanted: Vec<Quotation>) -> Result<Event> {
        let ledger = Recording::read(session)?.check().ledger;
        let mut quotations = Vec::new();
        for quotation in wanted {
            let quotation = in_its_passages_words(&quotation, &ledger)?;
            if !quotations.contains(&quotation) {
                quotations.push(quotation);
            }
        }
        let choice = Choice { quotations, by: self.options.author.clone(), at: Timestamp::now() };
        append(session, Happening::QuotationsChosen { choice })
    }
}

fn in_its_passages_words(Quotation { passage: id, text }: &Quotation, ledger: &Ledger) -> Result<Quotation> {
    let entry = correct::entry(ledger, *id)?;
    ensure!(!entry.is_struck(), "passage {id} is struck, so it cannot be quoted. Restore it first");
    let whole = &entry.passage.source.text;
    let place = Quotation::place(text, whole).with_context(|| {
        format!("passage {id} does not say “{}”. Copy whole words from it", shorten(text, NAMED_CHARACTERS))
    })?;
    Ok(Quotation { passage: *id, text: whole[place].into() })
}
