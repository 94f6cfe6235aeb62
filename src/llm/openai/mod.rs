//! Any OpenAI-compatible server, streamed.
//!
//! async-openai's own retries are replaced: they cannot be shown or capped, and they lose the
//! status of an error whose body is not in OpenAI's exact shape.

mod answer;
mod body;
mod crowd;
mod delay;
mod endpoint;
mod failure;
mod logprobs;
pub mod profile;
mod reply;
mod retry;
mod secrets;
#[cfg(test)]
mod tests;
mod transport;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use async_openai::config::OpenAIConfig;
use async_trait::async_trait;
use futures_util::StreamExt;
use parking_lot::Mutex;
use secrecy::ExposeSecret;
use serde_json::Value;
use tokio::sync::Semaphore;
use tokio::time::timeout;

pub use self::body::chat_example;
use self::body::{Dialect, Habit, Trial};
use self::crowd::Crowd;
pub use self::endpoint::{Endpoint, Key};
use self::failure::{Failure, Remedy};
use self::reply::Gathered;
use self::retry::Tries;
use super::{LanguageModel, Listener, Notice, Priority, Reply, Request, TooLong, outcome};

/// Long, because a local server may load its model or queue a call before it says anything.
pub const USUAL_TIMEOUT: Duration = Duration::from_secs(300);
/// A silence is shown after this long.
const NOTICEABLE: Duration = Duration::from_secs(20);

pub struct Server {
    client: async_openai::Client<OpenAIConfig>,
    endpoint: Endpoint,
    pub model: String,
    dialect: Mutex<Dialect>,
    /// The debate's own calls never wait for a place.
    background: Semaphore,
    crowd: Crowd,
    /// While a rate limit holds, no call is sent.
    paused_until: Mutex<Instant>,
    has_answered: AtomicBool,
}

impl Server {
    /// Without a `model`, a server of the user's own is asked which one it has.
    pub async fn connect(endpoint: Endpoint, model: Option<&str>) -> Result<Self> {
        endpoint.check_key()?;
        let profile = endpoint.profile;
        let http = transport::client(&endpoint)?;
        let model = match model {
            Some(model) => model.to_owned(),
            None if profile.is_paid() => bail!("{} needs the name of a model. Give it with --model", profile.title),
            None => transport::first_model(&http, &endpoint).await?,
        };

        // Left unset, these would be read from OpenAI's variables and sent to any server.
        let config = OpenAIConfig::new()
            .with_api_base(endpoint.base())
            .with_api_key(endpoint.key.expose_secret())
            .with_org_id("")
            .with_project_id("");
        let target = endpoint.clone();
        let transport = tower::service_fn(move |request| transport::send(http.clone(), request, target.clone()));

        Ok(Self {
            client: async_openai::Client::with_config(config).with_http_service(transport),
            dialect: Mutex::new(Dialect::of(profile)),
            endpoint,
            model,
            background: Semaphore::new(profile.background_calls),
            crowd: Crowd::default(),
            paused_until: Mutex::new(Instant::now()),
            has_answered: AtomicBool::new(false),
        })
    }

    async fn try_persistently(&self, request: &Request, listener: Listener<'_>) -> Result<Reply> {
        let _place = match request.priority {
            Priority::Background => Some(self.background.acquire().await?),
            Priority::Watched => None,
        };

        let mut tries = Tries::default();
        let mut trial = Trial::default();
        loop {
            self.wait_out_pause(listener).await;
            let turn = self.crowd.turn().await;
            let known = self.dialect.lock().clone();
            let dialect = trial.of(known.clone());
            let began = Instant::now();
            let mut gathered = Gathered::hiding(self.endpoint.secrets());
            let failure = match self.try_once(&dialect, request, &mut gathered, listener).await {
                Ok(reply) => {
                    self.learn(&known, dialect, &gathered, request);
                    return Ok(reply);
                }
                Err(failure) if request.pictures.is_empty() => failure,
                Err(failure) => failure.with_pictures(),
            };
            let took = began.elapsed();
            let was_slow = took >= self.endpoint.timeout;
            if was_slow && matches!(failure.remedy, Remedy::Wait(_)) && self.endpoint.may_be_small() {
                self.crowd.timed_out(&turn);
            }
            drop(turn);
            tracing::warn!(status = failure.status, remedy = %failure.remedy, ?took, "a try at a call failed");

            match failure.remedy {
                Remedy::Shorten => bail!(TooLong(self.endpoint.explain(&failure).to_string())),
                Remedy::Reword if self.reword(&known, &failure) || !std::mem::replace(&mut trial.is_bare, true) => {
                    continue;
                }
                Remedy::MakeRoom if !std::mem::replace(&mut trial.has_room, true) => {
                    listener(Notice::Retrying { reason: "The model needs room to think".into(), seconds: 0.0 });
                    continue;
                }
                Remedy::AskAgain if gathered.is_empty() && !request.choices.is_empty() => trial.empty_choices += 1,
                _ => {}
            }

            let has_answered = self.has_answered.load(Ordering::Relaxed);
            let Some(seconds) = tries.wait_after(failure.remedy, was_slow, has_answered) else {
                return Err(self.endpoint.explain(&failure));
            };
            tracing::info!(tries.faults, tries.bad_answers, seconds, "waiting to try a call again");
            listener(Notice::Retrying { reason: self.endpoint.describe(&failure), seconds });
            let wait = Duration::from_secs_f32(seconds);
            if matches!(failure.remedy, Remedy::Pause(_)) {
                let mut until = self.paused_until.lock();
                *until = (Instant::now() + wait).max(*until);
            }
            tokio::time::sleep(wait).await;
        }
    }

    async fn wait_out_pause(&self, listener: Listener<'_>) {
        let wait = self.paused_until.lock().saturating_duration_since(Instant::now());
        if !wait.is_zero() {
            listener(Notice::Retrying {
                reason: format!("{} is limiting requests", self.endpoint.host()),
                seconds: wait.as_secs_f32(),
            });
            tokio::time::sleep(wait).await;
        }
    }

    /// Whether the next request will differ from the `refused` one.
    fn reword(&self, refused: &Dialect, failure: &Failure) -> bool {
        let mut current = self.dialect.lock();
        // Another call may have met the same refusal first.
        *current != *refused || current.adapt(&failure.cause)
    }

    /// Later calls go straight to the form that `worked`, unless another has changed what was `known` meanwhile.
    fn learn(&self, known: &Dialect, worked: Dialect, gathered: &Gathered, request: &Request) {
        self.has_answered.store(true, Ordering::Relaxed);
        self.crowd.answered();
        let habit = match (known.habit, worked.habit) {
            _ if gathered.reasoned() => Habit::ThinksFirst,
            // A server may hide reasoning altogether, so only a long answer shows that the room was not for that.
            (Habit::Unknown, Habit::ThinksFirst) if gathered.is_longer_than(request.tokens) => Habit::RunsOn,
            (_, habit) => habit,
        };
        let mut current = self.dialect.lock();
        if *current == *known {
            *current = worked;
            current.habit = habit;
        }
    }

    async fn try_once(
        &self,
        dialect: &Dialect,
        request: &Request,
        gathered: &mut Gathered,
        listener: Listener<'_>,
    ) -> Result<Reply, Failure> {
        let reply = self.stream(dialect, request, gathered, listener).await.and_then(|()| gathered.finish(request));
        // Thinking need not be tagged, so what was cut off may be no answer at all. An error may follow the cut.
        let may_be_thinking =
            dialect.habit == Habit::Unknown || (dialect.habit == Habit::RunsOn && gathered.reasoned());
        let has_chosen = reply.as_ref().is_ok_and(|reply| reply.choice.is_some());
        if gathered.was_capped() && may_be_thinking && !has_chosen { Err(Failure::no_room()) } else { reply }
    }

    async fn stream(
        &self,
        dialect: &Dialect,
        request: &Request,
        gathered: &mut Gathered,
        listener: Listener<'_>,
    ) -> Result<(), Failure> {
        let chat = self.client.chat();
        let opening = chat.create_stream_byot::<_, Value>(dialect.body(&self.model, request));
        let mut stream = self.heard(opening, listener).await??;
        while let Some(chunk) = self.heard(stream.next(), listener).await? {
            gathered.add(&chunk?)?;
            // A choice comes as JSON, which is never shown.
            if request.choices.is_empty() {
                show_progress(gathered, listener);
            }
        }
        Ok(())
    }

    /// Waits for the server's next word. Keep-alive comments do not count as one.
    async fn heard<T>(&self, next: impl Future<Output = T>, listener: Listener<'_>) -> Result<T, Failure> {
        let mut next = std::pin::pin!(next);
        let limit = self.endpoint.timeout;
        let unnoticed = NOTICEABLE.min(limit / 2);
        if let Ok(word) = timeout(unnoticed, &mut next).await {
            return Ok(word);
        }

        tracing::info!(silence = ?unnoticed, "the server has gone quiet");
        let rest = limit - unnoticed;
        let reason = format!("{} has gone quiet", self.endpoint.host());
        listener(Notice::Stalled { reason, seconds: rest.as_secs_f32() });
        timeout(rest, next).await.map_err(|_| Failure::silence(limit.as_secs_f32()))
    }
}

fn show_progress(gathered: &mut Gathered, listener: Listener<'_>) {
    if gathered.takes_back() {
        listener(Notice::Retrying { reason: "That was the model's reasoning".into(), seconds: 0.0 });
    }
    if let Some(text) = gathered.unsent() {
        listener(Notice::Text(text));
    }
}

#[async_trait]
impl LanguageModel for Server {
    async fn complete(&self, request: &Request, listener: Listener<'_>) -> Result<Reply> {
        outcome::logged(self.endpoint.profile.name, request, self.try_persistently(request, listener)).await
    }
}
