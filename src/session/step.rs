//! The steps of a check, their names in its file, and the order in which a person steps through them.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumIter, EnumString, IntoEnumIterator, IntoStaticStr};

use super::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Side {
    Proponent,
    Opponent,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Proponent, Self::Opponent];

    pub fn other(self) -> Self {
        match self {
            Self::Proponent => Self::Opponent,
            Self::Opponent => Self::Proponent,
        }
    }

    pub fn assigned(self) -> Label {
        Label::from_truth(self == Self::Proponent)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Proponent => "Proponent",
            Self::Opponent => "Opponent",
        }
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumCount,
    EnumIter,
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    Opening,
    CrossExamination,
    Rebuttal,
    Closing,
}

impl Stage {
    /// Whether each team may search before its turn.
    pub fn has_searches(self) -> bool {
        matches!(self, Self::Opening | Self::Rebuttal)
    }

    /// In the order of the debate.
    pub fn all() -> StageIter {
        Self::iter()
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Opening => "Opening",
            Self::CrossExamination => "Cross-examination",
            Self::Rebuttal => "Rebuttal",
            Self::Closing => "Closing",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display)]
#[serde(into = "String", try_from = "String")]
#[strum(serialize_all = "snake_case")]
pub enum Step {
    Intake,
    Evidence,
    /// In a self-designed workflow, the model's choice of tools.
    Plan,
    /// Whether the claim is political, which decides if some tools apply.
    Political,
    /// An index into the setup's tools.
    #[strum(to_string = "tool:{0}")]
    Tool(u8),
    /// A team's own search, for its turn in this stage.
    #[strum(to_string = "search:{0}:{1}")]
    Search(Stage, Side),
    #[strum(to_string = "turn:{0}:{1}")]
    Turn(Stage, Side),
    #[strum(to_string = "intuitive:{0}")]
    Intuitive(u8),
    Informed,
    Advisor,
    Synthesis,
    Checklist,
    Judger,
    Verdict,
    /// Work that a person asks for after the verdict.
    Amendment,
    /// RoE's learning from a mistake.
    Reflection,
}

/// Where a step comes: its phase of the check, its round within that, and its place within the round.
type Position = (u8, u8, u8);

impl Step {
    pub const INTUITIVE: [Self; 3] = [Self::Intuitive(0), Self::Intuitive(1), Self::Intuitive(2)];

    /// Those whose name is one word.
    const PLAIN: [Self; 12] = [
        Self::Intake,
        Self::Evidence,
        Self::Plan,
        Self::Political,
        Self::Informed,
        Self::Advisor,
        Self::Synthesis,
        Self::Checklist,
        Self::Judger,
        Self::Verdict,
        Self::Amendment,
        Self::Reflection,
    ];

    pub fn turns() -> impl Iterator<Item = Self> {
        Stage::all().flat_map(|stage| Side::BOTH.map(|side| Self::Turn(stage, side)))
    }

    /// Both teams search before either speaks, and the second opinions follow the debate, so that no text is shown
    /// before a passage that it cites.
    fn position(self) -> Position {
        match self {
            Self::Intake => (0, 0, 0),
            Self::Evidence => (1, 0, 0),
            Self::Search(stage, side) => (2, stage as u8, side as u8),
            Self::Turn(stage, side) => (2, stage as u8, Side::BOTH.len() as u8 + side as u8),
            Self::Plan => (3, 0, 0),
            Self::Political => (4, 0, 0),
            Self::Tool(index) => (5, index, 0),
            Self::Intuitive(index) => (6, index, 0),
            Self::Informed => (7, 0, 0),
            Self::Advisor => (8, 0, 0),
            Self::Synthesis => (9, 0, 0),
            Self::Checklist => (10, 0, 0),
            Self::Judger => (11, 0, 0),
            Self::Verdict => (12, 0, 0),
            Self::Amendment => (13, 0, 0),
            Self::Reflection => (14, 0, 0),
        }
    }

    fn named(name: &str) -> Option<Self> {
        let parts: Vec<&str> = name.split(':').collect();
        match parts[..] {
            ["tool", index] => index.parse().ok().map(Self::Tool),
            ["intuitive", index] => index.parse().ok().map(Self::Intuitive),
            ["search", stage, side] => Some(Self::Search(stage.parse().ok()?, side.parse().ok()?)),
            ["turn", stage, side] => Some(Self::Turn(stage.parse().ok()?, side.parse().ok()?)),
            _ => Self::PLAIN.into_iter().find(|step| step.to_string() == name),
        }
    }
}

impl Ord for Step {
    fn cmp(&self, other: &Self) -> Ordering {
        self.position().cmp(&other.position())
    }
}

impl PartialOrd for Step {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<Step> for String {
    fn from(step: Step) -> Self {
        step.to_string()
    }
}

impl TryFrom<String> for Step {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::named(&name).ok_or_else(|| format!("unknown step \"{name}\""))
    }
}
