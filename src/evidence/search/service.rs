//! One provider's endpoint: requests go to it at its pace, and its key shows in no message.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};
use reqwest::{Client, Response, StatusCode, header};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::Url;

use super::provider::Provider;
use crate::base::cache::{Cache, Pace};
use crate::base::network;
use crate::base::text::{one_line, shorten};
use crate::evidence::{SearchOptions, Usage};

/// For a rate limit: when someone is watching, and when no one is.
const SHORT_WAIT: Duration = Duration::from_secs(11);
const LONG_WAIT: Duration = Duration::from_secs(600);
/// GDELT can take this long, and its late answer still serves the next check.
const TIME_LIMIT: Duration = Duration::from_secs(30);
/// What Wikipedia allows a client that gives no contact.
const ANONYMOUS_REQUESTS_A_MINUTE: u32 = 10;

/// One request.
#[derive(Default)]
pub struct Call {
    /// Segments to add to the endpoint's path.
    pub path: Vec<String>,
    pub query: Vec<(&'static str, String)>,
    pub headers: Vec<(&'static str, SecretString)>,
    /// With one, the request is a POST.
    pub body: Option<Value>,
}

impl Call {
    pub fn get(query: &[(&'static str, &str)]) -> Self {
        Self { query: query.iter().map(|(name, value)| (*name, (*value).to_owned())).collect(), ..Self::default() }
    }

    pub fn add(&mut self, name: &'static str, value: Option<&str>) {
        self.query.extend(value.map(|value| (name, value.to_owned())));
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Refusal {
    status: StatusCode,
    message: String,
}

#[derive(Clone)]
pub struct Service {
    pub provider: Provider,
    pub endpoint: Url,
    /// Empty if it has none.
    pub key: SecretString,
    pub cache: Arc<Cache>,
    pub options: Arc<SearchOptions>,
    client: Client,
}

impl Service {
    pub fn new(provider: Provider, options: &SearchOptions, cache: Arc<Cache>) -> Result<Self> {
        let access = options.access(provider);
        let contact = options.contact.as_deref().filter(|_| provider.is_told_the_contact());
        let client = network::client(contact).timeout(TIME_LIMIT).build();
        Ok(Self {
            provider,
            endpoint: access.endpoint(provider)?,
            key: access.key.unwrap_or_default().expose_secret().trim().into(),
            client: client.context("contact in config.yaml must be one line of plain text")?,
            options: Arc::new(options.clone()),
            cache,
        })
    }

    /// For one that is not asked beside others.
    pub fn alone(provider: Provider, options: &SearchOptions) -> Result<Self> {
        Self::new(provider, options, Arc::new(Cache::open(&options.cache_file)?))
    }

    /// Wikipedia in another language. An address that the user set is kept.
    pub fn edition(&self, code: &str) -> Self {
        let address = self.endpoint.as_str().replacen("://en.wikipedia.org/", &format!("://{code}.wikipedia.org/"), 1);
        Self { endpoint: Url::parse(&address).unwrap_or_else(|_| self.endpoint.clone()), ..self.clone() }
    }

    /// The HTTP status, if `error` is a service's refusal.
    pub fn status_of(error: &Error) -> Option<u16> {
        error.downcast_ref::<Refusal>().map(|refusal| refusal.status.as_u16())
    }

    fn host(&self) -> &str {
        self.endpoint.host_str().unwrap_or_default()
    }

    pub fn has_key(&self) -> bool {
        !self.key.expose_secret().is_empty()
    }

    fn is_anonymous_at_wikipedia(&self) -> bool {
        self.provider == Provider::Wikipedia && self.options.contact.is_none()
    }

    fn longest_wait(&self) -> Duration {
        if self.options.usage == Usage::Watched { SHORT_WAIT } else { LONG_WAIT }
    }

    /// Words from the service, fit to show.
    pub fn quote(&self, text: &str) -> String {
        let text = if self.has_key() { text.replace(self.key.expose_secret(), "…") } else { text.to_owned() };
        shorten(&one_line(&text), 160).trim_end_matches('.').to_owned()
    }

    /// The body of a good answer. A rate limit is waited out once, if it is short.
    pub async fn text(&self, call: &Call) -> Result<String> {
        let mut has_retried = false;
        loop {
            let response = self.send(call).await?;
            let status = response.status();
            let wait_in_header = asked_wait(&response);
            tracing::debug!(source = %self.provider.id(), status = status.as_u16(), "a provider answered");
            let body = String::from_utf8_lossy(&network::body(response).await?).into_owned();
            if status.is_success() {
                return Ok(body);
            }
            let answer: Value = serde_json::from_str(&body).unwrap_or_default();
            let wait =
                Duration::from_secs(wait_in_header.or(answer["error"]["retry_after_seconds"].as_u64()).unwrap_or(1));
            if status != StatusCode::TOO_MANY_REQUESTS || has_retried || wait > self.longest_wait() {
                let message =
                    format!("{} answered {status}{}. {}", self.host(), self.reason(&answer), self.advice(status, wait));
                return Err(Refusal { status, message }.into());
            }
            has_retried = true;
            tokio::time::sleep(wait).await;
        }
    }

    async fn wait_for_turn(&self) -> Result<()> {
        let a_minute = self.is_anonymous_at_wikipedia().then_some(ANONYMOUS_REQUESTS_A_MINUTE);
        let turn = self.cache.book_turn(
            self.provider.name(),
            Pace { gap: self.provider.profile().gap, a_minute },
            self.longest_wait(),
        );
        let wait = turn.context(if a_minute.is_some() {
            "it allows 10 requests a minute with no contact address. Wait a minute, or set `contact` in config.yaml"
        } else {
            "too many searches are waiting for its rate limit. Run fewer checks at once"
        })?;
        tokio::time::sleep(wait).await;
        Ok(())
    }

    async fn send(&self, call: &Call) -> Result<Response> {
        self.wait_for_turn().await?;
        let mut url = self.endpoint.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.extend(&call.path);
        }
        let mut request = match &call.body {
            Some(body) => self.client.post(url).json(body),
            None => self.client.get(url),
        };
        request = request.query(&call.query).header(header::ACCEPT, "application/json");
        for (name, value) in &call.headers {
            request = request.header(*name, value.expose_secret());
        }
        // The client's own message would hold the address, and any key in it.
        request.send().await.map_err(|error| {
            let host = self.host();
            if error.is_timeout() {
                anyhow!("{host} gave no answer in time. Try again later")
            } else {
                anyhow!("could not reach {host}. Check the connection, or bring evidence of your own")
            }
        })
    }

    pub async fn json(&self, call: &Call) -> Result<Value> {
        let answer =
            serde_json::from_str(&self.text(call).await?).ok().filter(|it: &Value| it.is_object() || it.is_array());
        answer.with_context(|| {
            format!(
                "{} did not answer as {} does. Check for a proxy or a sign-in page",
                self.host(),
                self.provider.id()
            )
        })
    }

    fn reason(&self, answer: &Value) -> String {
        // Tavily's words to a client with no key are an offer to pay.
        let paths: &[&str] = match self.provider {
            Provider::Tavily if !self.has_key() => &["/error/code", "/detail/error"],
            _ => &["/error", "/error/message", "/error/detail", "/detail/error"],
        };
        let reason = paths.iter().find_map(|path| answer.pointer(path)?.as_str());
        reason.map_or(String::new(), |reason| format!(": {}", self.quote(reason)))
    }

    fn advice(&self, status: StatusCode, wait: Duration) -> String {
        match (status.as_u16(), self.provider, self.provider.profile().key_variable) {
            (400..500, Provider::Tavily, Some(variable)) if !self.has_key() => {
                format!("With no key it allows only light use. Wait, or set {variable} to a free key")
            }
            (429, ..) if self.is_anonymous_at_wikipedia() => {
                format!("Wait {} seconds, or set `contact` in config.yaml", wait.as_secs().max(60))
            }
            (429, ..) if wait > SHORT_WAIT => format!("Wait {} seconds", wait.as_secs()),
            (429 | 432 | 433, _, Some(_)) => "Wait, or check what is left of your plan".into(),
            (403, Provider::Searxng, _) => "Add json to search.formats in its settings.yml".into(),
            (403, Provider::Wayback, _) => "The site's owner has had it taken out of the archive".into(),
            (400..=403 | 422, _, Some(variable)) => format!("Check the key in {variable}"),
            (300..400 | 404, ..) => "Check its address".into(),
            _ => "Try again later".into(),
        }
    }
}

/// In seconds.
fn asked_wait(response: &Response) -> Option<u64> {
    let seconds = |name: &str| {
        let value = response.headers().get(name)?.to_str().ok()?;
        value.split(',').next()?.trim().parse().ok()
    };
    seconds("retry-after").or_else(|| seconds("x-ratelimit-reset"))
}
