//! A lesson on paper: a worksheet of two sides, and a key with an answer to each of its questions.

mod fit;
mod key;
#[cfg(test)]
mod tests;
mod ticks;
mod turns;

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::lesson::{self, Guide, Slide};
use super::{page, wording};
use crate::session::{Check, Entry, PassageId, Side, Stage, Step};

const ASSIGNED: &str = "A language model wrote the turns, for sides that it was assigned. An argument is not evidence.";

/// All that a class is given. None of it depends on the verdict.
#[derive(Clone, Serialize)]
struct Sheet {
    claim: String,
    provenance: String,
    guide: Guide,
    passages: Vec<Excerpt>,
    /// Why some numbers are missing among the passages.
    gaps: String,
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
    /// For a team's find.
    search: Option<String>,
}

impl Excerpt {
    fn of(check: &Check, entry: &Entry) -> Self {
        Self {
            id: entry.id,
            source: lesson::source(&entry.passage),
            text: entry.passage.source.text.clone(),
            search: lesson::search(check, entry),
        }
    }
}

#[derive(Clone, Serialize)]
struct Round {
    title: &'static str,
    question: String,
    finds: Vec<Excerpt>,
    turns: Vec<Turn>,
}

#[derive(Clone, Serialize)]
struct Turn {
    team: String,
    text: String,
    /// Why the sheet lacks a passage that it cites.
    gaps: String,
}

impl Sheet {
    /// A check that makes no slides makes no worksheet either.
    fn of(check: &Check, guide: Guide) -> Result<Self> {
        lesson::slides(check)?;
        let gaps: Vec<String> = check.ledger.entries().iter().filter_map(lesson::absence).collect();
        let whole = Self {
            claim: check.claim.text.clone(),
            provenance: wording::provenance(&check.claim),
            passages: lesson::first_evidence(check).map(|entry| Excerpt::of(check, entry)).collect(),
            gaps: gaps.join(" "),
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

    /// The first passages, and then the finds.
    fn excerpts(&self) -> impl Iterator<Item = &Excerpt> {
        self.passages.iter().chain(self.rounds.iter().flat_map(|round| &round.finds))
    }

    fn excerpts_mut(&mut self) -> impl Iterator<Item = &mut Excerpt> {
        self.passages.iter_mut().chain(self.rounds.iter_mut().flat_map(|round| &mut round.finds))
    }
}

impl Round {
    /// `None` if neither team spoke.
    fn of(check: &Check, stage: Stage, guide: &Guide) -> Option<Self> {
        let turn = |side| {
            let speech = check.speech(Step::Turn(stage, side))?;
            Some(Turn {
                team: wording::team(side),
                text: speech.text.clone(),
                gaps: lesson::absences_in(check, &speech.text),
            })
        };
        let turns: Vec<Turn> = Side::BOTH.into_iter().filter_map(turn).collect();
        let question = guide.cue(Slide::Turn(stage, Side::Proponent)).question.clone();
        let finds = lesson::finds(check, stage).map(|entry| Excerpt::of(check, entry)).collect();
        (!turns.is_empty()).then_some(Self { title: stage.title(), question, finds, turns })
    }
}

/// What a teacher should know before printing the worksheet.
pub fn advice(check: &Check) -> Vec<String> {
    let mut advice = vec!["The answers are a page of their own: --format answer-key.".to_owned()];
    let unnamed = check.ledger.citable().filter(|entry| !lesson::is_named(&entry.passage.source));
    let ids: Vec<PassageId> = unnamed.map(|entry| entry.id).collect();
    if !ids.is_empty() {
        advice.push(format!("No site, publisher or title is known for {ids:?}. `amend --source N=NAME` sets one."));
    }
    advice
}

pub fn worksheet(check: &Check, config_folder: &Path) -> Result<String> {
    let sheet = Sheet::of(check, Guide::load(config_folder)?)?;
    page::render(include_str!("../pages/worksheet.html"), &json!(sheet))
}

pub fn answer_key(check: &Check, config_folder: &Path) -> Result<String> {
    let sheet = Sheet::of(check, Guide::load(config_folder)?)?;
    page::render(include_str!("../pages/answers.html"), &key::values(check, &sheet))
}
