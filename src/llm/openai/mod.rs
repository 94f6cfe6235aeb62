//! Any OpenAI-compatible server, streamed.
//!
//! async-openai's own retries are replaced: they cannot be shown or capped, and they lose the
//! status of an error whose body is not in OpenAI's exact shape.

mod body;
mod endpoint;
mod failure;
pub mod profile;
mod reply;
#[cfg(test)]
mod tests;
mod transport;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use async_openai::config::OpenAIConfig;
use async_trait::async_trait;
use futures_util::StreamExt;
use serde_json::Value;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use self::body::Dialect;
pub use self::body::chat_example;
pub use self::endpoint::Endpoint;
use self::failure::{Failure, Remedy};
use self::reply::Gathered;
use super::{LanguageModel, Listener, Notice, Priority, Reply, Request, TooLong};

const TRIES: u32 = 4;
/// For a server that has answered before, and so is unsteady rather than down.
const PATIENT_TRIES: u32 = 9;
/// A server that asks for a longer wait than this, in seconds, is given up on.
const LONGEST_WAIT: f32 = 60.0;
const LONGEST_BACKOFF: f32 = 3.0;
/// Long, because a local server may load its model or queue a call before it says anything.
pub const USUAL_TIMEOUT: Duration = Duration::from_secs(300);
/// A silence is shown after this long.
const NOTICEABLE: Duration = Duration::from_secs(20);
/// Background calls at once. The debate's own calls never wait for a place.
const BACKGROUND_CALLS: usize = 8;

pub struct Server {
    client: async_openai::Client<OpenAIConfig>,
    endpoint: Endpoint,
    pub model: String,
    dialect: Mutex<Dialect>,
    background: Semaphore,
    has_answered: AtomicBool,
}

impl Server {
    /// Without a `model`, a server of the user's own is asked which one it has.
    pub async fn connect(endpoint: Endpoint, model: Option<&str>) -> Result<Self> {
        let (profile, variable) = (endpoint.profile, Endpoint::key_variable(endpoint.profile));
        ensure!(
            endpoint.key.chars().all(|c| c.is_ascii_graphic()),
            "{variable} holds a space or a character that no key has. Set it again"
        );
        ensure!(
            profile.key_variable.is_none() || !endpoint.key.is_empty(),
            "{} needs a key. Set {variable}",
            profile.title
        );
        let http = transport::client(&endpoint)?;
        let model = match model {
            Some(model) => model.to_owned(),
            None if profile.key_variable.is_some() => {
                bail!("{} needs the name of a model. Give it with --model", profile.title)
            }
            None => transport::first_model(&http, &endpoint).await?,
        };
        // Left unset, these would be read from OpenAI's variables and sent to any server.
        let config = OpenAIConfig::new()
            .with_api_base(endpoint.base())
            .with_api_key(&endpoint.key)
            .with_org_id("")
            .with_project_id("");
        let keyless = endpoint.key.is_empty();
        let transport = tower::service_fn(move |request| transport::send(http.clone(), request, keyless));
        Ok(Self {
            client: async_openai::Client::with_config(config).with_http_service(transport),
            dialect: Mutex::new(Dialect::of(profile)),
            endpoint,
            model,
            background: Semaphore::new(BACKGROUND_CALLS),
            has_answered: AtomicBool::new(false),
        })
    }

    fn dialect(&self) -> std::sync::MutexGuard<'_, Dialect> {
        self.dialect.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for the server's next word. Keep-alive comments do not count as one.
    async fn heard<T>(&self, next: impl Future<Output = T>, listener: Listener<'_>) -> Result<T, Failure> {
        let (mut next, limit) = (std::pin::pin!(next), self.endpoint.timeout);
        let first = NOTICEABLE.min(limit / 2);
        if let Ok(word) = timeout(first, &mut next).await {
            return Ok(word);
        }
        let reason = format!("{} has gone quiet", self.endpoint.host());
        listener(Notice::Stalled { reason, seconds: (limit - first).as_secs_f32() });
        timeout(limit - first, next).await.map_err(|_| Failure::silence(limit.as_secs_f32()))
    }

    async fn try_once(&self, dialect: &Dialect, request: &Request, listener: Listener<'_>) -> Result<Reply, Failure> {
        let chat = self.client.chat();
        let mut stream =
            self.heard(chat.create_stream_byot::<_, Value>(dialect.body(&self.model, request)), listener).await??;
        let mut gathered = Gathered::hiding(&self.endpoint.key);
        while let Some(chunk) = self.heard(stream.next(), listener).await? {
            gathered.add(&chunk?)?;
            if gathered.takes_back() && request.choices.is_empty() {
                listener(Notice::Retrying { reason: "That was the model's reasoning".into(), seconds: 0.0 });
            }
            // JSON is never shown.
            if let Some(text) = gathered.unsent().filter(|_| request.choices.is_empty()) {
                listener(Notice::Text(text));
            }
        }
        self.dialect().reasons_first |= gathered.ran_out(request);
        gathered.finish(request).inspect(|_| self.has_answered.store(true, Ordering::Relaxed))
    }
}

#[async_trait]
impl LanguageModel for Server {
    async fn complete(&self, request: &Request, listener: Listener<'_>) -> Result<Reply> {
        let _place =
            if request.priority == Priority::Background { Some(self.background.acquire().await?) } else { None };
        let (mut tries, mut slow_tries) = (0, 0);
        loop {
            let (dialect, began) = (self.dialect().clone(), Instant::now());
            let failure = match self.try_once(&dialect, request, listener).await {
                Ok(reply) => return Ok(reply),
                Err(failure) if request.pictures.is_empty() => failure,
                Err(failure) => failure.with_pictures(),
            };
            let has_answered = self.has_answered.load(Ordering::Relaxed);
            let backoff = LONGEST_BACKOFF.min(0.5 * 2f32.powi(tries as i32));
            let (seconds, most_tries) = match failure.remedy {
                Remedy::Reword => {
                    let mut current = self.dialect();
                    // Another call may have met the same refusal first.
                    if *current != dialect || current.adapt(&failure.cause) {
                        continue;
                    }
                    (0.0, 0)
                }
                Remedy::Wait(asked) => (asked.unwrap_or(backoff), if has_answered { PATIENT_TRIES } else { TRIES }),
                Remedy::Reconnect if has_answered => (backoff, PATIENT_TRIES),
                Remedy::AskAgain => (0.0, TRIES),
                Remedy::Shorten => bail!(TooLong(self.endpoint.explain(&failure).to_string())),
                Remedy::Reconnect | Remedy::Stop => (0.0, 0),
            };
            tries += 1;
            // A try that timed out is repeated only once.
            slow_tries += u32::from(began.elapsed() >= self.endpoint.timeout);
            if tries >= most_tries || slow_tries > 1 || seconds > LONGEST_WAIT {
                return Err(self.endpoint.explain(&failure));
            }
            listener(Notice::Retrying { reason: failure.describe(&self.endpoint.host(), &self.endpoint.key), seconds });
            tokio::time::sleep(Duration::from_secs_f32(seconds)).await;
        }
    }
}
