//! A check as a lesson: which slides it has, and what the teacher says at each.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::wording;
use crate::base::bundled;
use crate::session::{Check, Document, Entry, Origin, Passage, PassageId, Side, Signature, Stage};

/// What a stage is for, and a question for the class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cue {
    pub note: String,
    pub question: String,
    /// What a good answer does, for the worksheet's key.
    #[serde(default)]
    pub look_for: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Guide {
    pub(super) claim: Cue,
    pub(super) first_vote: Cue,
    pub(super) evidence: Cue,
    opening: Cue,
    cross_examination: Cue,
    rebuttal: Cue,
    closing: Cue,
    pub(super) second_vote: Cue,
    pub(super) reveal: Cue,
    pub(super) highlights: Cue,
    pub(super) opinions: Cue,
    pub(super) answer: Cue,
}

/// In the order of the lesson.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Slide {
    Claim,
    FirstVote,
    NoEvidence,
    Passage(PassageId),
    Turn(Stage, Side),
    SecondVote,
    Reveal,
    Highlights,
    Opinions,
    Answer,
}

impl Guide {
    pub fn load(config_folder: &Path) -> Result<Self> {
        bundled::yaml(config_folder, "prompts/en/lesson.yaml", |_| Ok(()))
    }

    pub fn cue(&self, slide: Slide) -> &Cue {
        match slide {
            Slide::Claim => &self.claim,
            Slide::FirstVote => &self.first_vote,
            Slide::NoEvidence | Slide::Passage(_) => &self.evidence,
            Slide::Turn(Stage::Opening, _) => &self.opening,
            Slide::Turn(Stage::CrossExamination, _) => &self.cross_examination,
            Slide::Turn(Stage::Rebuttal, _) => &self.rebuttal,
            Slide::Turn(Stage::Closing, _) => &self.closing,
            Slide::SecondVote => &self.second_vote,
            Slide::Reveal => &self.reveal,
            Slide::Highlights => &self.highlights,
            Slide::Opinions => &self.opinions,
            Slide::Answer => &self.answer,
        }
    }
}

/// It names whoever signed the answer, who may be neither the teacher nor a person.
pub fn answer_title(check: &Check) -> String {
    match check.signatures.last() {
        Some(signature) if signature.is_by_a_model() => "The answer, written by a language model".into(),
        Some(Signature { by: Some(name), .. }) => format!("The answer, signed by {name}"),
        _ => "The answer".into(),
    }
}

/// An earlier fact-check's ruling is the answer, so it is kept back until the reveal.
pub fn is_for_class(entry: &Entry) -> bool {
    entry.passage.source.origin != Origin::FactCheck && !entry.is_struck()
}

/// A file's name is the teacher's own, and may give the answer away.
pub fn source(passage: &Passage) -> String {
    wording::source(&Document { origin: Origin::Unknown, ..passage.source.clone() })
}

pub fn slides(check: &Check) -> Result<Vec<Slide>> {
    ensure!(
        check.verdict().is_some(),
        "this check reached no verdict, so it makes no lesson. Resume it, or choose another"
    );
    let for_class = check.ledger.entries().iter().filter(|entry| is_for_class(entry));
    let mut evidence: Vec<Slide> = for_class.map(|entry| Slide::Passage(entry.id)).collect();
    if evidence.is_empty() {
        evidence.push(Slide::NoEvidence);
    }

    let mut slides = vec![Slide::Claim, Slide::FirstVote];
    slides.extend(evidence);
    slides.extend(check.turns().map(|(stage, side, _)| Slide::Turn(stage, side)));
    slides.extend([Slide::SecondVote, Slide::Reveal, Slide::Highlights, Slide::Opinions, Slide::Answer]);
    Ok(slides)
}
