//! Which parts of a check run. A user's check has all of them; an evaluation takes some out to see what they are worth.

use std::path::Path;

use anyhow::{Result, ensure};

use super::Need;
use crate::methods::analysis::Depth;
use crate::methods::bank::journal::{self, Fate, Miss};
use crate::methods::bank::{Bank, Entry};
use crate::methods::reflect::Lesson;
use crate::session::Step;

/// Whose answer is wanted. Only the steps that it needs are run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// The verdict and both second opinions.
    Everything,
    Verdict,
    FactAgent,
    Roe,
    /// The chat model on its own.
    Baseline {
        reasons_first: bool,
    },
    /// One of FactAgent's tools, by its place in the workflow.
    Tool(u8),
    /// The passages alone.
    Evidence,
}

impl Goal {
    /// The step that holds the answer.
    pub fn step(self) -> Step {
        match self {
            Self::Everything | Self::Verdict | Self::Baseline { .. } => Step::Verdict,
            Self::FactAgent => Step::Checklist,
            Self::Roe => Step::Judger,
            Self::Tool(index) => Step::Tool(index),
            Self::Evidence => Step::Evidence,
        }
    }
}

/// Who gives the verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Judge {
    Analyst(Depth),
    ChatModel,
}

/// What becomes of the Synthesis Agent's own reading of the evidence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Weighed,
    /// It is not asked for.
    Left,
    /// It is asked for whatever the model's weight, and does not move the verdict.
    Measured,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub goal: Goal,
    pub searches: bool,
    /// Leaves out found fact-checks, and pages from those who publish them, which would give a labelled claim away.
    pub is_blind: bool,
    /// How many passages the first search takes, in place of the usual number.
    pub passages: Option<usize>,
    pub debates: bool,
    /// Whether the teams search for themselves.
    pub researches: bool,
    /// Whether the Synthesis Agent reports on the debate.
    pub reports: bool,
    pub reading: Reading,
    pub judge: Judge,
    /// Names in FactAgent's workflow.
    pub without_tools: Vec<&'static str>,
    pub roe: Variant,
}

/// A whole check.
impl Default for Plan {
    fn default() -> Self {
        Self {
            goal: Goal::Everything,
            searches: true,
            is_blind: false,
            passages: None,
            debates: true,
            researches: true,
            reports: true,
            reading: Reading::Weighed,
            judge: Judge::Analyst(Depth::Sentences),
            without_tools: Vec::new(),
            roe: Variant::default(),
        }
    }
}

impl Plan {
    /// The verdict alone.
    pub fn quick() -> Self {
        Self { goal: Goal::Verdict, debates: false, ..Self::default() }
    }

    pub fn need(&self) -> Need {
        if self.is_verdict_alone() && self.reading == Reading::Left { Need::Scoring } else { Need::Everything }
    }

    /// If so, only the Synthesis Agent's reading could need a chat model.
    pub fn is_verdict_alone(&self) -> bool {
        self.goal == Goal::Verdict && !self.debates && self.judge != Judge::ChatModel
    }
}

/// How RoE's experiences are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Lookup {
    /// By the Advisor's query
    #[default]
    Advisor,
    /// Always those with the most advantage
    Fixed,
    Random,
    /// Those learned from the claims most like this one
    News,
    /// By the text of the two analyses
    #[value(skip)]
    Analyses,
}

/// What RoE's experiences are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stock {
    #[default]
    Bank,
    /// Every lesson that passed the safeguard, with none merged or dropped.
    Unmanaged,
    /// The right analyses themselves, with no Reflector.
    Analyses,
    Nothing,
}

/// One of the forms of RoE that its paper compares.
#[derive(Clone, Copy, Debug, Default)]
pub struct Variant {
    pub lookup: Lookup,
    pub stock: Stock,
    pub without_informed: bool,
}

impl Variant {
    /// What this variant makes of the bank at `path`.
    pub fn bank(self, path: &Path) -> Result<Bank> {
        let bank = match (self.stock, self.lookup) {
            (Stock::Nothing, _) => Bank::default(),
            (Stock::Analyses, _) => from_journal(path, right_analysis)?,
            (Stock::Unmanaged, _) | (_, Lookup::News) => from_journal(path, useful_lesson)?,
            (Stock::Bank, _) => Bank::open(path)?,
        };
        Ok(if bank.experiences.is_empty() { Bank::of(vec![plain_criterion()]) } else { bank })
    }
}

/// Each entry has its claim for an origin.
fn from_journal(bank: &Path, lesson_of: fn(Miss) -> Option<Lesson>) -> Result<Bank> {
    let mut entries = Vec::new();
    for trace in journal::read(bank)? {
        if let Some(lesson) = trace.miss.and_then(lesson_of) {
            entries.push(Entry::new(lesson, trace.claim));
        }
    }
    ensure!(
        !entries.is_empty(),
        "this variant of RoE is built from the misses that a bank learned from, and this bank has none. \
        Run `crossexam learn` first"
    );
    Ok(Bank::of(entries))
}

fn right_analysis(miss: Miss) -> Option<Lesson> {
    Some(Lesson { keyword: miss.right.text, explanation: format!("That claim was {}.", miss.right.label.name()) })
}

fn useful_lesson(miss: Miss) -> Option<Lesson> {
    (miss.fate == Fate::Useful).then_some(miss.lesson)
}

/// With no experiences, the Judger has this one thing to score by.
fn plain_criterion() -> Entry {
    let lesson = Lesson {
        keyword: "Sound reasoning".into(),
        explanation: "The conclusion should follow from the evidence.".into(),
    };
    Entry::new(lesson, "no experience".into())
}
