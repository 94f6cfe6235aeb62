//! Language models behind one trait. Dropping a call's future cancels it.

pub mod builtin;
mod choice;
mod halt;
pub mod openai;
mod outcome;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;
use serde::{Deserialize, Serialize};

pub use self::choice::{BUILTIN, ModelChoice};
pub use self::halt::{Halt, Lasting};
use crate::base::text::shorten;

pub const NEEDS_VISION: &str = "Choose a vision model with --provider or --base-url, or type the claim without --media";

/// When calls must queue, the debate goes first, because someone is watching it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Priority {
    Watched,
    #[default]
    Background,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Request {
    pub system: String,
    /// What many calls share. It comes before the instruction, so a model reads it only once.
    pub context: String,
    pub instruction: String,
    /// The first words of the answer, which keep a small model on course.
    pub lead: String,
    /// If given, the built-in model writes two sentences, and begins the second with these words.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub then: String,
    /// If any, the answer is one of these, and the text is the reason for it.
    pub choices: Vec<Choice>,
    /// If given, the built-in model writes its reason first, and makes its choice after these words.
    pub conclusion: String,
    /// Whether a server is asked to show the odds of each choice.
    pub wants_odds: bool,
    /// The length to aim for. Zero asks for a choice alone.
    pub tokens: usize,
    pub temperature: f32,
    pub priority: Priority,
    /// Earlier answers, whose wording this one should not repeat.
    pub avoid: Vec<String>,
    /// Whether the built-in model may say a thing twice, as a list must.
    pub may_repeat: bool,
    /// Whether the built-in model may end without a full stop, as a search query does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_a_phrase: bool,
    /// The numbers of the passages that may be cited.
    pub citable: Vec<usize>,
    /// Data URLs, for a model that can see.
    pub pictures: Vec<Arc<str>>,
    /// The passages, turns and other long texts in the prompt, which can be cut short if it does not fit.
    pub quoted: Vec<String>,
    /// The built-in model waits for its word at the end of each sentence.
    #[serde(skip)]
    pub referee: Option<Arc<dyn Referee>>,
}

pub trait Referee: std::fmt::Debug + Send + Sync {
    /// If the last sentence of `text` must be written again, the words to begin it with, or none if the text is to end
    /// before it. It may block.
    fn objection(&self, text: &str) -> Option<String>;

    /// If those `words` open a quotation, the texts that may follow them.
    fn quotations(&self, words: &str) -> Vec<String>;
}

impl Request {
    pub fn user_message(&self) -> String {
        format!("{}\n\n{}", self.context.trim(), self.instruction.trim()).trim().to_owned()
    }

    /// With each quoted text cut to `limit` characters.
    pub fn trimmed(&self, limit: usize) -> Self {
        let trim = |whole: &str| {
            let mut text = whole.to_owned();
            for quoted in &self.quoted {
                text = text.replace(quoted, &shorten(quoted, limit));
            }
            text
        };
        Self { context: trim(&self.context), instruction: trim(&self.instruction), ..self.clone() }
    }
}

/// The lengths that quoted texts are cut to, in turn, until a prompt fits.
pub const TRIMS: [usize; 3] = [400, 200, 100];

/// The prompt does not fit the model's context.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TooLong(pub String);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    /// What the agents and a server's JSON call this choice.
    pub name: String,
    /// The built-in model's word for it, whose first token's logit is read.
    #[serde(default)]
    pub say: String,
    /// The first words of the built-in model's reason.
    #[serde(default)]
    pub then: String,
    /// Added to the logit, to cancel the built-in model's habit of giving one answer.
    #[serde(default)]
    pub bias: f32,
    /// Each takes the place of `bias` for the models whose names hold its key. It is empty in a `Request`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub bias_on: BTreeMap<String, f32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    /// The name of the choice made.
    pub choice: Option<String>,
    /// The probability of each choice, where the model shows it.
    pub odds: Vec<f32>,
    /// Prompt tokens that were not already cached.
    pub tokens_read: usize,
    pub tokens_written: usize,
    /// The server read only a part of the prompt, and did not say so.
    #[serde(default)]
    pub read_in_part: bool,
    /// It reached the limit on its length, and its last words were dropped.
    #[serde(default)]
    pub was_cut: bool,
}

/// What happens during a call.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Text(String),
    /// This end of the text so far is taken back.
    Withdrawn(String),
    /// Nothing has come for a while. If that goes on for `seconds`, the call counts as failed.
    Stalled {
        reason: String,
        seconds: f32,
    },
    /// The call failed and starts again after a wait; its text so far is void.
    Retrying {
        reason: String,
        seconds: f32,
    },
}

pub type Listener<'a> = &'a mut (dyn FnMut(Notice) + Send);

#[async_trait]
pub trait LanguageModel: Send + Sync {
    async fn complete(&self, request: &Request, listener: Listener<'_>) -> Result<Reply>;
}
