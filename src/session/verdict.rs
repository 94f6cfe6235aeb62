//! The Analysis Agent's verdict, and a person's. These types are part of the session format.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Grounds, Label, PassageId, Side, Stage, Step};
use crate::base::text::capitalise;

/// A node of the debate graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Node {
    Claim,
    Passage(PassageId),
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
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attention {
    pub node: Node,
    /// Its attention, scaled by its effect. The weights of all nodes add up to 1.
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
    /// For a passage's sentence, that sentence among its neighbours, which may turn its meaning round.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
}

impl Highlight {
    /// What is fair to quote away from its passage.
    pub fn quotation(&self) -> &str {
        self.context.as_deref().unwrap_or(&self.text)
    }

    pub fn toward(&self) -> Label {
        Label::from_truth(self.effect > 0.0)
    }
}

/// What a reader must know before relying on a verdict's label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "about", rename_all = "snake_case")]
pub enum Caveat {
    /// The Chinese weights go by wording alone.
    ChineseLean,
    NotEnglish,
    /// What would refute the claim is from well before the claimed event.
    TooEarly,
    NoEvidence,
    /// There are passages, and none of them can be taken at its word.
    AllSetAside,
    /// The weights never learned to read evidence.
    NeverRules,
    /// The odds of the likelier ruling, and those that a ruling needs.
    NotSure {
        best: f32,
        needed: f32,
    },
    Unsettled,
    /// The network would have ruled, and the Synthesis Agent read the evidence otherwise.
    Doubted {
        network: Label,
        reader: Label,
    },
    /// The Synthesis Agent ruled against what code worked out.
    AgainstSum,
    /// The claim is of an all-time record, and no passage looks that far back.
    NoHistory,
    /// The claim has a thing as decided, and a passage has it put off or lost.
    Undecided,
    /// The evidence never names the place that picks out the claim's subject.
    Namesake,
    /// A ruling in a language in which the readers err far more than in English.
    WeakLanguage,
    /// In such a language, no passage and the claim deny each other.
    NoPlainDenial,
    /// An earlier fact-check rated this claim one way, and the evidence or another fact-check goes the other.
    AgainstRating,
    /// The same of a passage whose stance a person set.
    AgainstPerson,
    /// As format 1 worded it.
    Legacy {
        text: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub label: Label,
    /// true / (true + false).
    pub p_true: f32,
    /// For true, false, mixed and unproven.
    pub odds: [f32; 4],
    pub device: String,
    pub caveat: Option<Caveat>,
    pub attention: Vec<Attention>,
    /// Heaviest first.
    pub highlights: Vec<Highlight>,
    #[serde(default)]
    pub grounds: Box<Grounds>,
}

impl Verdict {
    /// `false`, or `unproven, leaning false`.
    pub fn wording(&self) -> String {
        match self.label {
            Label::Unproven if (self.p_true - 0.5).abs() >= 0.05 => {
                format!("{}, leaning {}", self.label.name(), Label::from_truth(self.p_true > 0.5).name())
            }
            _ => self.label.name().into(),
        }
    }

    /// Takes away any lean toward true.
    pub fn lean_no_further_than_even(&mut self) {
        let [is_true, is_false, _, unproven] = &mut self.odds;
        *unproven += (*is_true - *is_false).max(0.0);
        *is_true = is_true.min(*is_false);
        self.p_true = self.p_true.min(0.5);
    }

    /// `p_true` in whole per cent. Rounding never makes it look certain.
    pub fn percent_true(&self) -> u8 {
        (self.p_true * 100.0).round().clamp(1.0, 99.0) as u8
    }

    /// The heaviest sentence of evidence that points the way the verdict does. In a text that was read whole, it must
    /// be from a passage that the reason cites.
    pub fn rests_on(&self) -> Option<&Highlight> {
        let reason = self.grounds.reason.as_deref().filter(|_| self.grounds.was_read_whole());
        let may_decide = |id| reason.is_none_or(|reason| super::citations::cited(reason).contains(&id));
        self.highlights.iter().find(|highlight| {
            matches!(highlight.node, Node::Passage(id) if may_decide(id)) && highlight.toward() == self.label
        })
    }
}

/// A person's own verdict. It is never shown as the machine's, nor the machine's as this.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    /// A step of the desk's own scale.
    pub rating: String,
    /// What that step counts as.
    pub label: Label,
    pub by: Option<String>,
    pub note: Option<String>,
    pub at: Timestamp,
}

impl Signature {
    /// Those of its reason.
    pub fn paragraphs(&self) -> impl Iterator<Item = &str> {
        self.note.iter().flat_map(|reason| reason.split("\n\n")).filter(|paragraph| !paragraph.trim().is_empty())
    }

    /// Whether it is signed as the answers of the bundled lessons are, which a model wrote.
    pub fn is_by_a_model(&self) -> bool {
        self.by.as_ref().is_some_and(|name| name.to_lowercase().contains("language model"))
    }
}

/// A step of a desk's rating scale.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grade {
    pub name: String,
    #[serde(deserialize_with = "super::label_or_bool")]
    pub counts_as: Label,
}

impl Grade {
    /// For a desk with no scale of its own. Best first.
    pub fn standard_scale() -> Vec<Self> {
        let labels = [Label::True, Label::Mixed, Label::Unproven, Label::False];
        labels.map(|label| Self { name: capitalise(label.name()), counts_as: label }).into()
    }
}
