//! The claim that a check is about. It is part of the session format.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::FactCheck;
use crate::base::day::Day;
use crate::base::language::Language;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub text: String,
    /// Told once, from the text, so that every step and every later version takes it for the same.
    pub language: Language,
    pub url: Option<String>,
    pub date: Option<Day>,
    pub speaker: Option<String>,
    /// The page or article that the claim was taken from. It is context, and never evidence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// The claims that this page rules on, if it is a fact-check.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub page_reviews: Vec<FactCheck>,
    /// Evidence dated after this day is left out. A date read from the claim's page does not set it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<Day>,
    /// The paths of pictures or a video that came with it. Their frames are not kept in the session.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub media: Vec<PathBuf>,
    /// The text just as it came, if control characters or odd spaces were taken out of it. It is never drawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verbatim: Option<String>,
    /// The user's own name for its row, if it came in a batch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row_id: Option<String>,
    /// It stands in for a claim that was on a damaged line, and cannot be checked.
    #[serde(skip)]
    pub is_lost: bool,
}

impl Claim {
    pub fn new(text: impl Into<String>) -> Self {
        Self::default().with_text(text)
    }

    /// The same claim in other words, whose language is told afresh.
    pub fn with_text(self, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { language: Language::of(&text), text, ..self }
    }

    pub(super) fn lost() -> Self {
        Self { is_lost: true, ..Self::new("(The claim was lost from this damaged file)") }
    }
}
