//! Any OpenAI-compatible server, streamed.
//!
//! async-openai's own retries are replaced: they cannot be shown or capped, and they lose the
//! status of an error whose body is not in OpenAI's exact shape.

mod body;
mod failure;
pub mod profile;
mod reply;
#[cfg(test)]
mod tests;

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use async_trait::async_trait;
use futures_util::StreamExt;
use serde_json::Value;
use tokio::sync::Semaphore;
use url::Url;

use self::body::Dialect;
pub use self::body::chat_example;
use self::failure::{Failure, Remedy};
use self::profile::Profile;
use self::reply::Gathered;
use super::{LanguageModel, Listener, Notice, Priority, Reply, Request};

const TRIES: u32 = 4;
/// A server that asks for a longer wait than this, in seconds, is given up on.
const LONGEST_WAIT: f32 = 60.0;
/// Long, because a local server may load its model or queue a call before it says anything.
const SILENCE: Duration = Duration::from_secs(300);
/// Background calls at once. The debate's own calls never wait for a place.
const BACKGROUND_CALLS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint {
    pub profile: &'static Profile,
    pub base_url: Url,
    /// Empty for a server that needs none.
    pub key: String,
}

impl Endpoint {
    pub fn key_variable(profile: &Profile) -> &'static str {
        profile.key_variable.unwrap_or("CROSSEXAM_API_KEY")
    }

    pub fn host(&self) -> String {
        let host = self.base_url.host_str().unwrap_or_default();
        self.base_url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
    }

    fn base(&self) -> &str {
        self.base_url.as_str().trim_end_matches('/')
    }

    fn explain(&self, failure: &Failure) -> anyhow::Error {
        anyhow!(
            "{}. {}",
            failure.describe(&self.host(), &self.key),
            failure.advice.replace("{key}", Self::key_variable(self.profile))
        )
    }
}

pub struct Server {
    client: async_openai::Client<OpenAIConfig>,
    endpoint: Endpoint,
    pub model: String,
    dialect: Mutex<Dialect>,
    background: Semaphore,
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
        let http = reqwest::Client::builder()
            .connect_timeout(Duration::from_secs(10))
            .read_timeout(SILENCE)
            .redirect(reqwest::redirect::Policy::none())
            .build()?;
        let model = match model {
            Some(model) => model.to_owned(),
            None if profile.key_variable.is_some() => {
                bail!("{} needs the name of a model. Give it with --model", profile.title)
            }
            None => first_model(&http, &endpoint).await?,
        };
        // Left unset, these would be read from OpenAI's variables and sent to any server.
        let config = OpenAIConfig::new()
            .with_api_base(endpoint.base())
            .with_api_key(&endpoint.key)
            .with_org_id("")
            .with_project_id("");
        let keyless = endpoint.key.is_empty();
        let transport = tower::service_fn(move |request| send(http.clone(), request, keyless));
        Ok(Self {
            client: async_openai::Client::with_config(config).with_http_service(transport),
            dialect: Mutex::new(Dialect::of(profile)),
            endpoint,
            model,
            background: Semaphore::new(BACKGROUND_CALLS),
        })
    }

    fn dialect(&self) -> std::sync::MutexGuard<'_, Dialect> {
        self.dialect.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn try_once(&self, dialect: &Dialect, request: &Request, listener: Listener<'_>) -> Result<Reply, Failure> {
        let mut stream = self.client.chat().create_stream_byot::<_, Value>(dialect.body(&self.model, request)).await?;
        let mut gathered = Gathered::default();
        while let Some(chunk) = stream.next().await {
            gathered.add(&chunk?)?;
            // JSON is never shown.
            if let Some(text) = gathered.unsent().filter(|_| request.choices.is_empty()) {
                listener(Notice::Text(text));
            }
        }
        self.dialect().reasons_first |= gathered.ran_out(request);
        gathered.finish(request)
    }
}

#[async_trait]
impl LanguageModel for Server {
    async fn complete(&self, request: &Request, listener: Listener<'_>) -> Result<Reply> {
        let _place =
            if request.priority == Priority::Background { Some(self.background.acquire().await?) } else { None };
        let mut tries = 0;
        loop {
            let dialect = self.dialect().clone();
            let failure = match self.try_once(&dialect, request, listener).await {
                Ok(reply) => return Ok(reply),
                Err(failure) if request.pictures.is_empty() => failure,
                Err(failure) => failure.with_pictures(),
            };
            let seconds = match failure.remedy {
                Remedy::Reword => {
                    let mut current = self.dialect();
                    // Another call may have met the same refusal first.
                    if *current != dialect || current.adapt(&failure.cause) {
                        continue;
                    }
                    None
                }
                Remedy::Wait(asked) => Some(asked.unwrap_or(0.5 * 2f32.powi(tries as i32))),
                Remedy::Stop => None,
            };
            tries += 1;
            let Some(seconds) = seconds.filter(|&seconds| tries < TRIES && seconds <= LONGEST_WAIT) else {
                return Err(self.endpoint.explain(&failure));
            };
            listener(Notice::Retrying { reason: failure.describe(&self.endpoint.host(), &self.endpoint.key), seconds });
            tokio::time::sleep(Duration::from_secs_f32(seconds)).await;
        }
    }
}

async fn send(
    http: reqwest::Client,
    request: HttpRequestFactory,
    keyless: bool,
) -> Result<reqwest::Response, OpenAIError> {
    let boxed = |failure: Failure| OpenAIError::Boxed(Box::new(failure));
    let mut request = request.build().await?;
    if keyless {
        request.headers_mut().remove("authorization");
    }
    let response = http.execute(request).await.map_err(|error| boxed(error.into()))?;
    let kind = response.headers().get("content-type").and_then(|value| value.to_str().ok()).unwrap_or_default();
    let is_stream = response.status().is_success() && !kind.contains("html") && !kind.contains("application/json");
    if is_stream { Ok(response) } else { Err(boxed(Failure::from_response(response).await)) }
}

async fn first_model(http: &reqwest::Client, endpoint: &Endpoint) -> Result<String> {
    let mut request = http.get(format!("{}/models", endpoint.base())).timeout(Duration::from_secs(20));
    if !endpoint.key.is_empty() {
        request = request.bearer_auth(&endpoint.key);
    }
    let response = request.send().await.map_err(|error| endpoint.explain(&error.into()))?;
    if matches!(response.status().as_u16(), 401 | 403) {
        return Err(endpoint.explain(&Failure::from_response(response).await));
    }
    let list: Value = response.json().await.unwrap_or_default();
    let id = list["data"][0]["id"].as_str().map(str::to_owned);
    id.with_context(|| {
        format!("{} lists no models. Name one with --model. {}", endpoint.host(), failure::CHECK_ADDRESS)
    })
}
