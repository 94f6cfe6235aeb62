//! What a person adds to a check after it has ended. These types are part of the session format.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Corrected, Numbered, PassageId, Side, Speech, Verdict, Warning};

/// Changed evidence, and the verdict on it. The debate stays as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    /// Every passage that is struck from now on.
    pub struck: BTreeSet<PassageId>,
    /// They share a line with the verdict on them, so that a crash cannot keep one without the other.
    pub added: Vec<Numbered>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub corrected: Vec<Corrected>,
    pub verdict: Verdict,
    /// From the reading of the files that were added.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    pub at: Timestamp,
}

/// A person's question, and a team's answer. It plays no part in the verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    pub side: Side,
    pub question: String,
    pub answer: Speech,
    pub model: String,
    /// The host that the question went to, if any.
    #[serde(default)]
    pub host: Option<String>,
    pub at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub text: String,
    pub by: Option<String>,
    pub at: Timestamp,
}
