//! What the Synthesis Agent adds to a verdict. These types are part of the session format.

use serde::{Deserialize, Serialize};

use super::{Label, PassageId};

/// The chat model that read the evidence for the Synthesis Agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reader {
    pub model: String,
    pub host: Option<String>,
    /// If not, it could only cast doubt.
    pub is_calibrated: bool,
}

/// What the reader made of a claim, or of one of its parts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub label: Label,
    /// For true, false, mixed and unproven.
    pub odds: [f32; 4],
    /// As it was written. Only `Grounds::reason` has been checked against the passages.
    pub reasoning: String,
    /// It got a sum wrong even after it was corrected, so its odds are even.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_discarded: bool,
    /// It is on a running text, such as an article, and a sum or the entailment model came to the same.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_seconded: bool,
}

impl Finding {
    pub fn new(label: Label, odds: [f32; 4], reasoning: String) -> Self {
        Self { label, odds, reasoning, is_discarded: false, is_seconded: false }
    }

    /// What it counts as.
    pub fn standing_label(&self) -> Label {
        if self.is_discarded { Label::Unproven } else { self.label }
    }
}

/// One statement of a compound claim, with its own verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub claim: String,
    pub label: Label,
    pub p_true: f32,
}

/// A sum or a comparison that code has worked out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Working {
    pub text: String,
    /// Those that hold its figures.
    pub passages: Vec<PassageId>,
}

/// All of it is empty if no chat model was asked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Grounds {
    pub reader: Option<Reader>,
    /// One for the claim, or one for each part.
    pub findings: Vec<Finding>,
    /// Empty for a simple claim.
    pub parts: Vec<Part>,
    pub workings: Vec<Working>,
    /// Sentences that the passages which they cite bear out.
    pub reason: Option<String>,
    /// What would settle a claim that is unproven.
    pub missing: Option<String>,
    /// Why the verdict had to do without a reading.
    pub unread: Option<String>,
}

impl Grounds {
    /// Whether the ruling follows a reading of whole texts, and not the network's of their paragraphs.
    pub fn was_read_whole(&self) -> bool {
        matches!(self.findings.as_slice(), [finding] if finding.is_seconded)
    }
}
