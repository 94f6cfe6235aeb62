//! What a dialog is for, and the effect that it asks for once it is filled in.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::dialog::Dialog;
use super::{correcting, exporting};
use crate::base::text::one_line;
use crate::check::Brought;
use crate::check::{Amendment, typed};
use crate::config::Settings;
use crate::methods::bank::Entry;
use crate::session::{Check, Label, PassageId, Quotation, Side};
use crate::tui::messages::{Effect, Save};

pub const RIGHT_ANSWERS: [(Label, &str); 2] =
    [(Label::True, "The claim is true"), (Label::False, "The claim is false")];

/// The place of the option that turns an offer down.
pub const DECLINE: usize = 0;
/// The place of the option that keeps a note private.
pub const PRIVATE: usize = 0;

// The places of the dialogs' fields.
const ONLY_FIELD: usize = 0;
const SIGNER_NAME: usize = 0;
pub const SIGNER_REASON: usize = 1;
const KEYWORD: usize = 0;
const EXPLANATION: usize = 1;

/// After the origin of an experience that a person has reworded.
const EDITED: &str = ", edited";

pub enum Intent {
    Sign(PathBuf),
    Revise {
        session: PathBuf,
        /// The passage that each option stands for. A damaged session's numbers may have gaps.
        passages: Vec<PassageId>,
    },
    Correct {
        session: PathBuf,
        passage: PassageId,
    },
    Quote {
        session: PathBuf,
        /// What each option stands for.
        candidates: Vec<Quotation>,
    },
    Ask(PathBuf),
    Note(PathBuf),
    Calibrate,
    DeleteDownload(String),
    Export {
        check: Box<Check>,
        session: Option<PathBuf>,
    },
    MarkWrong {
        check: Box<Check>,
        /// The origin that the experience will have.
        origin: String,
    },
    /// `entry` is written in place of `old`, if there is one.
    Experience {
        old: Option<Entry>,
        entry: Box<Entry>,
    },
}

impl Dialog {
    pub fn is_declined(&self) -> bool {
        matches!(self.intent, Intent::Calibrate | Intent::DeleteDownload(_)) && self.chosen == Some(DECLINE)
    }

    /// Fails if something is still to be chosen or corrected.
    pub fn effect(&self, settings: &Settings) -> Result<Effect> {
        let chosen = || self.chosen.context("choose a rating first, with ↑ and ↓");
        match &self.intent {
            Intent::Sign(session) => {
                let rating = &settings.scale()[chosen()?].name;
                let reason = self.text(SIGNER_REASON);
                let name = self.text(SIGNER_NAME);
                let signature = settings.signer().signature(rating, Some(&reason), Some(&name))?;
                Ok(Effect::Save(Save::Sign(session.clone(), signature)))
            }
            Intent::Revise { session, passages } => {
                let struck = self.ticked().map(|option| passages[option]).collect();
                let brought = Brought::typed(&self.text(ONLY_FIELD));
                Ok(Effect::Amend(session.clone(), Amendment::Revise { struck, brought }))
            }
            Intent::Correct { session, passage } => {
                let corrections = [(*passage, correcting::correction(self)?)];
                Ok(Effect::Amend(session.clone(), Amendment::Correct(corrections.into())))
            }
            Intent::Quote { session, candidates } => {
                let quotations = self.ticked().map(|option| candidates[option].clone()).collect();
                Ok(Effect::Save(Save::Quote(session.clone(), quotations)))
            }
            Intent::Ask(session) => {
                let side = Side::BOTH[chosen()?];
                let question = typed("question", &self.text(ONLY_FIELD))?;
                Ok(Effect::Amend(session.clone(), Amendment::Ask(side, question)))
            }
            Intent::Note(session) => {
                let text = typed("note", &self.text(ONLY_FIELD))?;
                Ok(Effect::Save(Save::Note { session: session.clone(), text, is_private: chosen()? == PRIVATE }))
            }
            Intent::Calibrate => Ok(Effect::Calibrate),
            Intent::DeleteDownload(model) => Ok(Effect::Save(Save::DeleteDownload(model.clone()))),
            Intent::Export { check, session } => {
                let (format, target) = exporting::target(chosen()?, &self.text(ONLY_FIELD))?;
                Ok(Effect::Save(Save::Export { check: check.clone(), session: session.clone(), format, target }))
            }
            Intent::MarkWrong { check, origin } => {
                let (label, _) = RIGHT_ANSWERS[chosen()?];
                Ok(Effect::Propose { check: check.clone(), label, origin: origin.clone() })
            }
            Intent::Experience { old, entry } => {
                let new = self.edited(entry)?;
                Ok(Effect::Save(Save::ChangeBank { old: old.clone(), new: Some(new) }))
            }
        }
    }

    /// `entry` as the fields now have it.
    fn edited(&self, entry: &Entry) -> Result<Entry> {
        let mut new = Entry {
            keyword: one_line(&self.text(KEYWORD)),
            explanation: one_line(&self.text(EXPLANATION)),
            keep: true,
            ..entry.clone()
        };
        new.validate()?;
        if new.is_same(entry) {
            return Ok(new);
        }

        // What was measured was the old wording.
        new.advantage = None;
        new.trials = 0;
        let began_blank = entry.keyword.is_empty();
        if !began_blank && !entry.origin.ends_with(EDITED) {
            new.origin.push_str(EDITED);
        }
        Ok(new)
    }
}
