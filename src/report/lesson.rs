//! A check as a lesson: which slides it has, and what the teacher says at each.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::evidence::earlier;
use crate::session::{Check, Document, Passage, Side, Stage};

/// What a stage is for, and a question for the class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cue {
    pub note: String,
    pub question: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Guide {
    claim: Cue,
    first_vote: Cue,
    evidence: Cue,
    opening: Cue,
    cross_examination: Cue,
    rebuttal: Cue,
    closing: Cue,
    second_vote: Cue,
    reveal: Cue,
    highlights: Cue,
    opinions: Cue,
    answer: Cue,
}

/// In the order of the lesson.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Slide {
    Claim,
    FirstVote,
    NoEvidence,
    Passage(usize),
    Turn(Stage, Side),
    SecondVote,
    Reveal,
    Highlights,
    Opinions,
    Answer,
}

impl Guide {
    pub fn load(config_folder: &Path) -> Result<Self> {
        crate::base::bundled::yaml(config_folder, "prompts/en/lesson.yaml", |_| Ok(()))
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

/// An earlier fact-check's ruling is the answer, so it is kept back until the reveal.
pub fn is_for_class(check: &Check, passage: &Passage) -> bool {
    passage.source.origin != earlier::ORIGIN && !check.is_struck(passage.id)
}

/// A file's name is the teacher's own, and may give the answer away.
pub fn source(passage: &Passage) -> String {
    crate::report::wording::source(&Document { origin: String::new(), ..passage.source.clone() })
}

pub fn slides(check: &Check) -> Result<Vec<Slide>> {
    ensure!(
        check.verdict().is_some(),
        "this check reached no verdict, so it makes no lesson. Resume it, or choose another"
    );
    let passages: Vec<Slide> = check
        .passages()
        .iter()
        .filter(|passage| is_for_class(check, passage))
        .map(|passage| Slide::Passage(passage.id))
        .collect();
    Ok([
        vec![Slide::Claim, Slide::FirstVote],
        if passages.is_empty() { vec![Slide::NoEvidence] } else { passages },
        check.turns().map(|(stage, side, _)| Slide::Turn(stage, side)).collect(),
        vec![Slide::SecondVote, Slide::Reveal, Slide::Highlights, Slide::Opinions, Slide::Answer],
    ]
    .concat())
}
