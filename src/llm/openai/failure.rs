//! Sorts a server's failures into those worth another try and those that are not, and words them.

use async_openai::error::OpenAIError;
use reqwest::{Response, StatusCode};
use serde_json::Value;

use crate::base::text::{one_line, shorten};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remedy {
    /// Try again, after the server's own delay in seconds if it names one.
    Wait(Option<f32>),
    /// The server cannot be reached. If it has answered before, it may be restarting.
    Reconnect,
    /// The request was refused, perhaps for a field that can be dropped.
    Reword,
    /// The model answered badly, and may do better next time.
    AskAgain,
    Shorten,
    Stop,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Failure {
    pub cause: String,
    pub advice: &'static str,
    pub remedy: Remedy,
}

pub const HIDDEN_KEY: &str = "[key]";
const TRY_LATER: &str = "Check the server's log, or try again later";
pub const CHECK_ADDRESS: &str =
    "Check that the server is running, and that --base-url is its address (most end in /v1)";

impl Failure {
    pub fn passing(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), advice: TRY_LATER, remedy: Remedy::Wait(None) }
    }

    pub fn unreadable(cause: &str) -> Self {
        Self {
            cause: format!("sent a reply that {cause}"),
            advice: "Try again, or choose a more capable --model",
            remedy: Remedy::AskAgain,
        }
    }

    pub fn silence(seconds: f32) -> Self {
        Self {
            cause: format!("sent nothing for {seconds:.0} s"),
            advice: "Check the server, or raise `timeout` in config.yaml",
            remedy: Remedy::Wait(None),
        }
    }

    /// An error that came after status 200.
    pub fn in_stream(chunk: &Value) -> Self {
        match Self::of(StatusCode::INTERNAL_SERVER_ERROR, None, &chunk.to_string()) {
            Self { remedy: Remedy::Wait(_), .. } => {
                Self::passing(format!("reported an error in the middle of its reply ({})", message(chunk)))
            }
            lasting => Self { cause: lasting.cause.replacen("HTTP 500", "in its reply", 1), ..lasting },
        }
    }

    pub async fn from_response(response: Response) -> Self {
        let status = response.status();
        let delay = response.headers().get("retry-after").and_then(|value| retry_after(value.to_str().ok()?));
        Self::of(
            status,
            delay,
            &String::from_utf8_lossy(&crate::base::network::body(response).await.unwrap_or_default()),
        )
    }

    pub fn of(status: StatusCode, delay: Option<f32>, body: &str) -> Self {
        let said = serde_json::from_str(body).map_or_else(
            |_| if body.trim_start().starts_with('<') { "a web page".into() } else { body.into() },
            |json| message(&json),
        );
        let mentions = |words: &[&str]| words.iter().any(|word| body.to_lowercase().contains(word));
        let out_of_credit = mentions(&[
            "insufficient_quota",
            "credit_balance_exhausted",
            "usage_limit_exceeded",
            "spend_limit_exceeded",
        ]);
        let (what, advice, remedy) = match status.as_u16() {
            code if code == 402 || out_of_credit => {
                ("says that the account is out of credit", "Add credit, or use another --provider", Remedy::Stop)
            }
            401 | 403 => ("refused the key", "Check the key in {key}", Remedy::Stop),
            404 | 405 => (
                "has no such address or model",
                "Check --model, and that --base-url is right (most end in /v1)",
                Remedy::Stop,
            ),
            code if code == 413
                || code != 429
                    && mentions(&[
                        "context_length",
                        "context length",
                        "context_size",
                        "context size",
                        "context window",
                        "prompt is too long",
                    ]) =>
            {
                (
                    "cannot fit the prompt in its context",
                    "Give the server a longer context, or set `prompts: compact` in config.yaml",
                    Remedy::Shorten,
                )
            }
            400 | 422 => ("refused the request", "Check --model and --provider", Remedy::Reword),
            429 => ("is limiting requests", "Wait a while and try again", Remedy::Wait(delay)),
            408 | 500.. => ("failed", TRY_LATER, Remedy::Wait(delay)),
            200 => ("did not send a model's reply", CHECK_ADDRESS, Remedy::Stop),
            _ => ("gave an unexpected answer", CHECK_ADDRESS, Remedy::Stop),
        };
        let said = one_line(&said);
        let detail = if said.is_empty() { String::new() } else { format!(": {said}") };
        Self { cause: format!("{what} (HTTP {}{detail})", status.as_u16()), advice, remedy }
    }

    /// Servers word a refusal of pictures in many ways, and some give it as their own fault.
    pub fn with_pictures(self) -> Self {
        let cause = self.cause.to_lowercase();
        if !["image", "vision", "multimodal", "mmproj", "must be a string"].iter().any(|word| cause.contains(word)) {
            return self;
        }
        Self {
            cause: format!("has a model that cannot see pictures: it {}", self.cause),
            advice: crate::llm::NEEDS_VISION,
            remedy: Remedy::Stop,
        }
    }

    /// `key` is hidden before the text is shortened, or a part of it could be left.
    pub fn describe(&self, host: &str, key: &str) -> String {
        let cause = if key.is_empty() { self.cause.clone() } else { self.cause.replace(key, HIDDEN_KEY) };
        format!("{host} {}", shorten(&cause, 300))
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let root = anyhow::Chain::new(&error).last().map(ToString::to_string).unwrap_or_default();
        if error.is_connect() {
            Self { cause: format!("could not be reached ({root})"), advice: CHECK_ADDRESS, remedy: Remedy::Reconnect }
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
            OpenAIError::Boxed(inner) => {
                inner.downcast().map_or_else(|other| Self::passing(format!("failed ({other})")), |failure| *failure)
            }
            OpenAIError::JSONDeserialize(..) => Self::passing("sent a part of its reply that is not JSON"),
            _ => Self::passing("broke off or stalled in the middle of its reply"),
        }
    }
}

/// The message of an error body, in any of the shapes that servers use.
pub fn message(body: &Value) -> String {
    match body {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.first().map(message).unwrap_or_default(),
        _ => ["error", "message", "detail"].iter().find_map(|field| body.get(field)).map(message).unwrap_or_default(),
    }
}

/// `Retry-After` is a number of seconds or a date.
fn retry_after(value: &str) -> Option<f32> {
    let until_date = || {
        Some(jiff::fmt::rfc2822::parse(value).ok()?.timestamp().duration_since(jiff::Timestamp::now()).as_secs_f32())
    };
    value
        .trim()
        .parse()
        .ok()
        .or_else(until_date)
        .filter(|seconds: &f32| seconds.is_finite())
        .map(|seconds| seconds.max(0.0))
}
