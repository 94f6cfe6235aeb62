//! What the steps of a check find. These types are part of the session format.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Side, Stage, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    True,
    False,
    Mixed,
    Unproven,
}

impl Label {
    pub fn name(self) -> &'static str {
        match self {
            Self::True => "true",
            Self::False => "false",
            Self::Mixed => "mixed",
            Self::Unproven => "unproven",
        }
    }

    pub fn from_truth(is_true: bool) -> Self {
        if is_true { Self::True } else { Self::False }
    }

    /// `None` unless this rules one way or the other.
    pub fn truth(self) -> Option<bool> {
        matches!(self, Self::True | Self::False).then_some(self == Self::True)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    Supports,
    Refutes,
    Neutral,
}

impl Stance {
    pub fn name(self) -> &'static str {
        match self {
            Self::Supports => "supports",
            Self::Refutes => "refutes",
            Self::Neutral => "neutral",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StanceOdds {
    pub supports: f32,
    pub refutes: f32,
    pub neutral: f32,
}

impl StanceOdds {
    pub fn likeliest(self) -> Stance {
        match self.supports.max(self.refutes) {
            best if best <= self.neutral => Stance::Neutral,
            best if best == self.supports => Stance::Supports,
            _ => Stance::Refutes,
        }
    }

    pub fn favouring(self, side: Side) -> f32 {
        match side {
            Side::Proponent => self.supports,
            Side::Opponent => self.refutes,
        }
    }
}

/// A text and where it came from. Evidence files in JSON Lines have this form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// A file's name, a search provider, or "pasted".
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub origin: String,
}

impl Document {
    /// What the models read: a passage may name its subject only in its title.
    pub fn titled(&self) -> String {
        match &self.title {
            Some(title) if !self.text.starts_with(title.as_str()) => format!("{title}: {}", self.text),
            _ => self.text.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// Counts from 1, as turns cite it.
    pub id: usize,
    #[serde(flatten)]
    pub source: Document,
    pub similarity: f32,
    pub odds: StanceOdds,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchReport {
    pub provider: String,
    pub found: usize,
    /// Set when the search failed, which is not the same as finding nothing.
    pub failure: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub passages: Vec<Passage>,
    /// How many passages these were chosen from.
    pub considered: usize,
    pub searches: Vec<SearchReport>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    Clear,
    Warning,
    Unsure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    pub signal: Signal,
    pub text: String,
}

/// A turn, or the Synthesis Agent's report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speech {
    pub text: String,
    /// Its bad citations, quotations and links.
    pub flags: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opinion {
    pub label: Label,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Experience {
    pub keyword: String,
    pub explanation: String,
    pub origin: String,
    pub similarity: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Retrieval {
    /// The Advisor's first query, and its second if the first found nothing close.
    pub queries: Vec<String>,
    pub experiences: Vec<Experience>,
    /// False if even the best match is under the threshold.
    pub close: bool,
}

/// How the Judger rated one analysis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    pub label: Label,
    /// From 1 to 10, one for each retrieved experience.
    pub scores: Vec<u8>,
    /// The reason for each score; empty where the model gives none.
    pub reasons: Vec<String>,
    /// Whether its reasoning leads to its own label.
    pub consistent: bool,
}

impl Rating {
    pub fn total(&self) -> u32 {
        self.scores.iter().map(|&score| u32::from(score)).sum()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub intuitive: Rating,
    pub informed: Rating,
    pub opinion: Opinion,
}

/// A node of the debate graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Node {
    Claim,
    Passage(usize),
    Turn(Stage, Side),
    Report,
}

impl Node {
    pub fn title(self) -> String {
        match self {
            Self::Claim => "the claim's wording".into(),
            Self::Passage(id) => format!("[{id}]"),
            Self::Turn(stage, side) => format!("the {}'s {}", side.name(), stage.title().to_lowercase()),
            Self::Report => "the report".into(),
        }
    }
}

impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Claim => write!(out, "claim"),
            Self::Passage(id) => write!(out, "evidence:{id}"),
            Self::Turn(stage, side) => Step::Turn(stage, side).fmt(out),
            Self::Report => write!(out, "report"),
        }
    }
}

impl From<Node> for String {
    fn from(node: Node) -> Self {
        node.to_string()
    }
}

impl TryFrom<String> for Node {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        if let Some(id) = name.strip_prefix("evidence:").and_then(|id| id.parse().ok()) {
            return Ok(Self::Passage(id));
        }
        match (name.as_str(), Step::try_from(name.clone())) {
            ("claim", _) => Ok(Self::Claim),
            ("report", _) => Ok(Self::Report),
            (_, Ok(Step::Turn(stage, side))) => Ok(Self::Turn(stage, side)),
            _ => Err(format!("unknown node \"{name}\"")),
        }
    }
}

/// The Analysis Agent's attention to one node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attention {
    pub node: Node,
    /// The weights of all nodes add up to 1.
    pub weight: f32,
    /// The log-odds of true with this node, less those without it.
    pub effect: f32,
}

/// The Analysis Agent's attention to one sentence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Highlight {
    pub node: Node,
    /// Where `text` starts in the node's text, in bytes.
    pub start: usize,
    pub text: String,
    pub weight: f32,
    /// The log-odds of true with this sentence, less those without it.
    pub effect: f32,
}

impl Highlight {
    pub fn toward(&self) -> Label {
        Label::from_truth(self.effect > 0.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub label: Label,
    /// true / (true + false).
    pub p_true: f32,
    /// For true, false, mixed and unproven.
    pub odds: [f32; 4],
    pub device: String,
    /// What a reader must know before relying on the label.
    pub caveat: Option<String>,
    pub attention: Vec<Attention>,
    /// Heaviest first.
    pub highlights: Vec<Highlight>,
}

impl Verdict {
    /// `false`, or `unproven, leaning false`.
    pub fn wording(&self) -> String {
        match self.label.truth() {
            None if (self.p_true - 0.5).abs() >= 0.05 => {
                format!("{}, leaning {}", self.label.name(), Label::from_truth(self.p_true > 0.5).name())
            }
            _ => self.label.name().into(),
        }
    }

    /// `p_true` in whole per cent. Rounding never makes it look certain.
    pub fn percent_true(&self) -> u8 {
        (self.p_true * 100.0).round().clamp(1.0, 99.0) as u8
    }

    /// The heaviest sentence of evidence that points the way the verdict does.
    pub fn rests_on(&self) -> Option<&Highlight> {
        self.highlights
            .iter()
            .find(|highlight| matches!(highlight.node, Node::Passage(_)) && highlight.toward() == self.label)
    }
}
