//! Sorts a server's failures into those worth another try and those that are not, and words them.

use std::sync::LazyLock;

use async_openai::error::OpenAIError;
use regex::Regex;
use reqwest::{Response, StatusCode};
use serde_json::Value;

use super::delay;
use super::retry::LONGEST_WAIT;
use super::secrets::Secrets;
use crate::base::network;
use crate::base::text::{one_line, pattern, shorten};
use crate::llm::NEEDS_VISION;

pub const CHECK_ADDRESS: &str =
    "Check that the server is running, and that --base-url is its address (most end in /v1)";
const TRY_LATER: &str = "Check the server's log, or try again later";
/// In characters.
const LONGEST_CAUSE: usize = 300;

const CREDIT_WORDS: &[&str] =
    &["insufficient_quota", "credit_balance_exhausted", "usage_limit_exceeded", "spend_limit_exceeded"];
const CONTEXT_WORDS: &[&str] =
    &["context_length", "context length", "context_size", "context size", "context window", "prompt is too long"];
const DAILY_WORDS: &[&str] = &["per-day", "per day", "perday", "daily"];
const MODERATION_WORDS: &[&str] = &["moderation", "flagged", "content_filter", "content management policy"];
const PICTURE_WORDS: &[&str] = &["image", "vision", "multimodal", "mmproj", "must be a string"];

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Remedy {
    /// Try again, after the server's own delay in seconds if it names one.
    Wait(Option<f32>),
    /// As `Wait`, for a rate limit, which every other call would meet too.
    Pause(Option<f32>),
    /// The server cannot be reached. If it has answered before, it may be restarting.
    Reconnect,
    /// The request was refused, perhaps for a field that can be dropped.
    Reword,
    /// The model answered badly, and may do better next time.
    AskAgain,
    /// The cap was reached, perhaps because the model thinks before it answers.
    MakeRoom,
    Shorten,
    /// This call cannot succeed, though others may.
    Skip,
    /// No call can.
    Stop,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Failure {
    /// Follows the server's name. It may repeat the key or the prompt, so it is never logged.
    pub cause: String,
    /// `{key}` stands for the variable that holds the key.
    pub advice: &'static str,
    pub remedy: Remedy,
    /// HTTP's, if the failure came as a response of its own.
    pub status: Option<u16>,
}

impl Failure {
    pub fn new(cause: impl Into<String>, advice: &'static str, remedy: Remedy) -> Self {
        Self { cause: cause.into(), advice, remedy, status: None }
    }

    pub fn passing(cause: impl Into<String>) -> Self {
        Self::new(cause, TRY_LATER, Remedy::Wait(None))
    }

    pub fn unreadable(cause: &str) -> Self {
        let advice = "Try again, or choose a more capable --model";
        Self::new(format!("sent a reply that {cause}"), advice, Remedy::AskAgain)
    }

    pub fn silence(seconds: f32) -> Self {
        let advice = "Check the server, or raise `timeout` in config.yaml";
        Self::new(format!("sent nothing for {seconds:.0} s"), advice, Remedy::Wait(None))
    }

    pub fn no_room() -> Self {
        Self::new(
            "used up the room for its reply",
            "Turn its thinking off, or choose another --model",
            Remedy::MakeRoom,
        )
    }

    /// An error that came after status 200. Its code is the status that it would have had.
    pub fn in_stream(chunk: &Value) -> Self {
        let code = chunk["error"]["code"].as_u64().and_then(|code| StatusCode::from_u16(code.try_into().ok()?).ok());
        let status = code.filter(|code| code.as_u16() >= 400).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let Self { cause, advice, remedy, .. } = Self::of(status, None, &chunk.to_string());
        if matches!(remedy, Remedy::Wait(_)) {
            return Self::new(
                format!("reported an error in the middle of its reply ({})", message(chunk)),
                advice,
                remedy,
            );
        }
        Self::new(cause.replacen(&format!("HTTP {}", status.as_u16()), "in its reply", 1), advice, remedy)
    }

    pub async fn from_response(response: Response) -> Self {
        let status = response.status();
        let delay = delay::in_headers(response.headers())
            .filter(|_| status == 429 || response.headers().contains_key("retry-after"));
        let body = network::body(response).await.unwrap_or_default();
        Self::of(status, delay, &String::from_utf8_lossy(&body))
    }

    pub fn of(status: StatusCode, delay: Option<f32>, body: &str) -> Self {
        let status = status.as_u16();
        let plain = Self::diagnose(status, delay.or_else(|| delay::in_body(body)), body);
        let said = one_line(&summary(body));
        let detail = if said.is_empty() { String::new() } else { format!(": {said}") };
        Self { cause: format!("{} (HTTP {status}{detail})", plain.cause), status: Some(status), ..plain }
    }

    fn diagnose(status: u16, delay: Option<f32>, body: &str) -> Self {
        if status == 402 || mentions(body, CREDIT_WORDS) {
            let advice = "Add credit, or use another --provider";
            return Self::new("says that the account is out of credit", advice, Remedy::Stop);
        }

        let is_too_long = status == 413 || mentions(body, CONTEXT_WORDS);
        match status {
            // OpenAI forbids them for some models, with the status that otherwise means a bad key.
            403 if mentions(body, &["logprobs"]) => Self::new("refused the request", TRY_LATER, Remedy::Reword),
            400 | 403 if mentions(body, MODERATION_WORDS) => Self::new(
                "would not take this text, under its rules on content",
                "Use another --provider or --model",
                Remedy::Skip,
            ),
            400 if mentions(body, &["output limit was reached"]) => Self::no_room(),
            401 | 403 => Self::new("refused the key", "Check the key in {key}", Remedy::Stop),
            404 | 405 => {
                let advice = "Check --model, and that --base-url is right (most end in /v1)";
                Self::new("has no such address or model", advice, Remedy::Stop)
            }
            // A limit for the day can name a short wait, which changes nothing.
            429 if mentions(body, DAILY_WORDS) => {
                Self::new("allows no more requests today", "Resume tomorrow, or use another --model", Remedy::Stop)
            }
            429 if delay.is_some_and(|seconds| seconds > LONGEST_WAIT) => {
                Self::new("is limiting requests for over a minute", "Resume later", Remedy::Stop)
            }
            429 => Self::new("is limiting requests", "Wait a while and try again", Remedy::Pause(delay)),
            _ if is_too_long => {
                let advice = "Give the server a longer context, or set `prompts: compact` in config.yaml";
                Self::new("cannot fit the prompt in its context", advice, Remedy::Shorten)
            }
            400 | 422 => Self::new("refused the request", "Check --model and --provider", Remedy::Reword),
            408 | 500.. => Self::new("failed", TRY_LATER, Remedy::Wait(delay)),
            200 => Self::new("did not send a model's reply", CHECK_ADDRESS, Remedy::Stop),
            _ => Self::new("gave an unexpected answer", CHECK_ADDRESS, Remedy::Stop),
        }
    }

    /// Servers word a refusal of pictures in many ways, and some give it as their own fault.
    pub fn with_pictures(self) -> Self {
        if !mentions(&self.cause, PICTURE_WORDS) {
            return self;
        }
        let cause = format!("has a model that cannot see pictures: it {}", self.cause);
        Self { cause, advice: NEEDS_VISION, remedy: Remedy::Skip, ..self }
    }

    /// Secrets are hidden before the text is shortened, or a part of one could be left.
    pub fn describe(&self, host: &str, secrets: &Secrets) -> String {
        let mut cause = self.cause.clone();
        secrets.hide_in(&mut cause);
        format!("{host} {}", shorten(&cause, LONGEST_CAUSE))
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let root = anyhow::Chain::new(&error).last().map(ToString::to_string).unwrap_or_default();
        if error.is_connect() {
            Self::new(format!("could not be reached ({root})"), CHECK_ADDRESS, Remedy::Reconnect)
        } else if error.is_timeout() {
            Self::passing("stopped answering")
        } else {
            Self::passing(format!("broke off ({root})"))
        }
    }
}

impl From<OpenAIError> for Failure {
    fn from(error: OpenAIError) -> Self {
        match error {
            // Our transport's own failures come back in a box.
            OpenAIError::Boxed(inner) => match inner.downcast() {
                Ok(failure) => *failure,
                Err(other) => Self::passing(format!("failed ({other})")),
            },
            OpenAIError::JSONDeserialize(..) => Self::passing("sent a part of its reply that is not JSON"),
            _ => Self::passing("broke off or stalled in the middle of its reply"),
        }
    }
}

static MARKUP: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?is)<(?:script|style)\b.*?</(?:script|style)>|<[^>]*>"));

fn mentions(text: &str, words: &[&str]) -> bool {
    let text = text.to_lowercase();
    words.iter().any(|word| text.contains(word))
}

/// What is worth showing of an error's body.
fn summary(body: &str) -> String {
    match serde_json::from_str(body) {
        Ok(json) => message(&json),
        Err(_) if body.trim_start().starts_with('<') => {
            format!("a web page that says: {}", MARKUP.replace_all(body, " "))
        }
        Err(_) => body.into(),
    }
}

/// The message of an error body, in any of the shapes that servers use.
fn message(body: &Value) -> String {
    let inner = match body {
        Value::String(text) => return text.clone(),
        Value::Array(items) => items.first(),
        _ => ["error", "message", "detail"].iter().find_map(|field| body.get(field)),
    };
    // OpenRouter's own message says only that a provider failed. OpenAI names a refused field beside its message.
    let cause = body["metadata"]["raw"].as_str().map(summary);
    let field = body["param"].as_str().map(|field| format!("({field})"));
    [inner.map(message), cause, field].into_iter().flatten().collect::<Vec<_>>().join(" ")
}
