//! The steps of a check. Their `Ord` is the order in which a person steps through them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
        match self {
            Self::Proponent => Label::True,
            Self::Opponent => Label::False,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Proponent => "proponent",
            Self::Opponent => "opponent",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Proponent => "Proponent",
            Self::Opponent => "Opponent",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Opening,
    CrossExamination,
    Rebuttal,
    Closing,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Opening, Self::CrossExamination, Self::Rebuttal, Self::Closing];

    pub fn name(self) -> &'static str {
        match self {
            Self::Opening => "opening",
            Self::CrossExamination => "cross_examination",
            Self::Rebuttal => "rebuttal",
            Self::Closing => "closing",
        }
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Step {
    Intake,
    Evidence,
    /// In a self-designed workflow, the model's choice of tools.
    Plan,
    /// Whether the claim is political, which decides if some tools apply.
    Political,
    /// An index into the setup's tools.
    Tool(u8),
    Turn(Stage, Side),
    Intuitive(u8),
    Informed,
    Advisor,
    Synthesis,
    Checklist,
    Judger,
    Verdict,
}

impl Step {
    pub const INTUITIVE: [Self; 3] = [Self::Intuitive(0), Self::Intuitive(1), Self::Intuitive(2)];

    pub fn turns() -> impl Iterator<Item = Self> {
        Stage::ALL.into_iter().flat_map(|stage| Side::BOTH.map(|side| Self::Turn(stage, side)))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Intake => write!(out, "intake"),
            Self::Evidence => write!(out, "evidence"),
            Self::Plan => write!(out, "plan"),
            Self::Political => write!(out, "political"),
            Self::Tool(index) => write!(out, "tool:{index}"),
            Self::Turn(stage, side) => write!(out, "turn:{}:{}", stage.name(), side.name()),
            Self::Intuitive(index) => write!(out, "intuitive:{index}"),
            Self::Informed => write!(out, "informed"),
            Self::Advisor => write!(out, "advisor"),
            Self::Synthesis => write!(out, "synthesis"),
            Self::Checklist => write!(out, "checklist"),
            Self::Judger => write!(out, "judger"),
            Self::Verdict => write!(out, "verdict"),
        }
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
        use Step::*;
        let found = match name.split_once(':') {
            Some(("tool", index)) => index.parse().ok().map(Tool),
            Some(("intuitive", index)) => index.parse().ok().map(Intuitive),
            Some(_) => Step::turns().find(|step| step.to_string() == name),
            None => [Intake, Evidence, Plan, Political, Informed, Advisor, Synthesis, Checklist, Judger, Verdict]
                .into_iter()
                .find(|step| step.to_string() == name),
        };
        found.ok_or_else(|| format!("unknown step \"{name}\""))
    }
}
