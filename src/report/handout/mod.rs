//! A lesson on paper: a worksheet of two sides, and a key with an answer to each of its questions.

mod fit;
mod key;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::lesson::{self, Guide, Slide};
use super::{page, wording};
use crate::session::{Check, PassageId, Side, Stage, Step};

const ASSIGNED: &str = "A language model wrote the turns, for sides that it was assigned. An argument is not evidence.";

/// All that a class is given. None of it depends on the verdict.
#[derive(Clone, Serialize)]
struct Sheet {
    claim: String,
    provenance: String,
    guide: Guide,
    passages: Vec<Excerpt>,
    assigned: &'static str,
    rounds: Vec<Round>,
    /// The size of its type, in points.
    size: f32,
    /// The ruled lines under a question.
    rules: u8,
    is_shortened: bool,
    /// Passages for which there was no room.
    left_out: Vec<PassageId>,
}

#[derive(Clone, Serialize)]
struct Excerpt {
    id: PassageId,
    source: String,
    text: String,
}

#[derive(Clone, Serialize)]
struct Round {
    title: &'static str,
    question: String,
    turns: Vec<Turn>,
}

#[derive(Clone, Serialize)]
struct Turn {
    team: String,
    text: String,
}

impl Sheet {
    /// A check that makes no slides makes no worksheet either.
    fn of(check: &Check, guide: Guide) -> Result<Self> {
        lesson::slides(check)?;
        let for_class = check.ledger.entries().iter().filter(|entry| lesson::is_for_class(entry));
        let passages = for_class.map(|entry| Excerpt {
            id: entry.id,
            source: lesson::source(&entry.passage),
            text: entry.passage.source.text.clone(),
        });
        let whole = Self {
            claim: check.claim.text.clone(),
            provenance: wording::provenance(&check.claim),
            passages: passages.collect(),
            assigned: ASSIGNED,
            rounds: Stage::all().filter_map(|stage| Round::of(check, stage, &guide)).collect(),
            guide,
            size: 0.0,
            rules: 0,
            is_shortened: false,
            left_out: Vec::new(),
        };
        Ok(fit::to_two_sides(&whole))
    }
}

impl Round {
    /// `None` if neither team spoke.
    fn of(check: &Check, stage: Stage, guide: &Guide) -> Option<Self> {
        let turn = |side| {
            let speech = check.speech(Step::Turn(stage, side))?;
            Some(Turn { team: wording::team(side), text: speech.text.clone() })
        };
        let turns: Vec<Turn> = Side::BOTH.into_iter().filter_map(turn).collect();
        let question = guide.cue(Slide::Turn(stage, Side::Proponent)).question.clone();
        (!turns.is_empty()).then_some(Self { title: stage.title(), question, turns })
    }
}

pub fn worksheet(check: &Check, config_folder: &Path) -> Result<String> {
    let sheet = Sheet::of(check, Guide::load(config_folder)?)?;
    page::render(include_str!("../pages/worksheet.html"), &json!(sheet))
}

pub fn answer_key(check: &Check, config_folder: &Path) -> Result<String> {
    let sheet = Sheet::of(check, Guide::load(config_folder)?)?;
    page::render(include_str!("../pages/answers.html"), &key::values(check, &sheet))
}
