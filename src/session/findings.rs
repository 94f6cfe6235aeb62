//! What the agents find. These types are part of the session format.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{PassageId, Sentence};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::IntoStaticStr, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Label {
    True,
    False,
    Mixed,
    Unproven,
    NotCheckable,
}

impl Label {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn named(name: &str) -> Option<Self> {
        name.parse().ok()
    }

    /// The name, for people.
    pub fn title(self) -> &'static str {
        if self == Self::NotCheckable { "not checkable" } else { self.name() }
    }

    pub fn from_truth(is_true: bool) -> Self {
        if is_true { Self::True } else { Self::False }
    }

    /// `None` unless this rules one way or the other.
    pub fn truth(self) -> Option<bool> {
        matches!(self, Self::True | Self::False).then_some(self == Self::True)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Signal {
    Clear,
    Warning,
    Unsure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    pub signal: Signal,
    pub text: String,
    /// Empty for a tool that reads no evidence.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sentences: Vec<Sentence>,
}

/// A turn, or the Synthesis Agent's report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Speech {
    pub text: String,
    pub flags: Vec<Flag>,
    /// Empty if they were not checked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sentences: Vec<Sentence>,
}

/// Something in a speech that the evidence does not bear out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flag {
    /// Where it is in the speech, in bytes.
    pub span: Range<usize>,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    NoSuchPassage(usize),
    /// It cites, quotes or links to a passage that a person had struck.
    Struck(PassageId),
    /// It is in neither the evidence nor the claim.
    Quotation,
    /// It is in neither the evidence nor the claim.
    Link,
    /// The speech reached the limit on its length. Its span is empty.
    Cut,
    /// As format 1 worded it. Its span is empty.
    Legacy(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opinion {
    pub label: Label,
    pub text: String,
    /// What one that is `unproven` would say if it had to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lean: Option<Label>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sentences: Vec<Sentence>,
}

impl Opinion {
    pub fn new(label: Label, text: impl Into<String>) -> Self {
        Self { label, text: text.into(), lean: None, sentences: Vec::new() }
    }

    /// Its label if that is true or false, or else its lean.
    pub fn leaning(&self) -> Option<Label> {
        self.label.truth().map(Label::from_truth).or(self.lean)
    }

    /// The same as a mere lean.
    pub fn withheld(self) -> Self {
        Self { label: Label::Unproven, lean: self.leaning(), ..self }
    }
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

/// What intake takes a text to be. Only a claim is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Claim,
    Opinion,
    Question,
    Prediction,
}

/// For files that people write, where `true` and `false` often stand without quotation marks.
pub fn label_or_bool<'de, Source: serde::Deserializer<'de>>(source: Source) -> Result<Label, Source::Error> {
    let name = serde_json::Value::deserialize(source)?.to_string();
    Label::named(&name.trim_matches('"').trim().to_lowercase())
        .ok_or_else(|| serde::de::Error::custom(format!("{name} is not true, false, mixed or unproven")))
}
