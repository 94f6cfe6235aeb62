//! One provider's endpoint: requests go to it at its pace, and its key shows in no message.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::{Client, Response, StatusCode, header};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::Url;

use super::provider::{Profile, Provider};
use crate::base::cache::Cache;
use crate::base::network::{self, is_web};
use crate::base::text::{one_line, shorten};
use crate::evidence::SearchOptions;

const LONGEST_WAIT: Duration = Duration::from_secs(11);

/// What the user has set for a provider.
#[derive(Clone, Debug, Default)]
pub struct Access {
    pub address: Option<String>,
    pub key: Option<SecretString>,
}

impl Access {
    /// The provider's endpoint, or what is still to be set.
    pub fn endpoint(&self, provider: Provider) -> Result<Url> {
        let Profile { id, address, path, key_variable, .. } = provider.profile();
        let name = provider.name();
        if let Some(variable) = key_variable {
            ensure!(self.key.is_some(), "{id} needs a key. Set {variable}, or leave {name} out of the search");
        }
        let setting = format!("{}, or `search_urls: {{{name}: …}}` in config.yaml", provider.address_variable());
        let address = self.address.as_deref().or(address);
        let address = address.with_context(|| format!("{id} needs an address. Set {setting}"))?;
        let base = address.trim().trim_end_matches('/').trim_end_matches(path);
        let url = Url::parse(&format!("{base}{path}")).ok().filter(is_web);
        url.with_context(|| format!("{id}'s address should be like https://example.com. Correct {setting}"))
    }
}

#[derive(Clone)]
pub struct Service {
    pub provider: Provider,
    pub endpoint: Url,
    /// Empty if it needs none.
    pub key: SecretString,
    pub cache: Arc<Cache>,
    client: Client,
}

impl Service {
    pub fn new(provider: Provider, options: &SearchOptions, cache: Arc<Cache>) -> Result<Self> {
        let access = options.access(provider);
        let contact = options.contact.as_deref().filter(|_| provider == Provider::Wikipedia);
        let client = network::client(contact).build();
        Ok(Self {
            provider,
            endpoint: access.endpoint(provider)?,
            key: access.key.unwrap_or_default().expose_secret().trim().into(),
            client: client.context("contact in config.yaml must be one line of plain text")?,
            cache,
        })
    }

    /// Wikipedia in another language. An address that the user set is kept.
    pub fn edition(&self, code: &str) -> Self {
        let address = self.endpoint.as_str().replacen("://en.wikipedia.org/", &format!("://{code}.wikipedia.org/"), 1);
        Self { endpoint: Url::parse(&address).unwrap_or_else(|_| self.endpoint.clone()), ..self.clone() }
    }

    fn host(&self) -> &str {
        self.endpoint.host_str().unwrap_or_default()
    }

    /// Words from the service, fit to show.
    pub fn quote(&self, text: &str) -> String {
        let key = self.key.expose_secret();
        let text = if key.is_empty() { text.to_owned() } else { text.replace(key, "…") };
        shorten(&one_line(&text), 160).trim_end_matches('.').to_owned()
    }

    /// The body of a good answer. A rate limit is waited out once, if it is short.
    pub async fn text(&self, query: &[(&str, &str)], key_header: Option<&str>) -> Result<String> {
        let mut has_retried = false;
        loop {
            let response = self.send(query, key_header).await?;
            let status = response.status();
            let wait = asked_wait(&response);
            tracing::debug!(source = %self.provider.id(), status = status.as_u16(), "a provider answered");
            let body = String::from_utf8_lossy(&network::body(response).await?).into_owned();
            if status.is_success() {
                return Ok(body);
            }
            if status != StatusCode::TOO_MANY_REQUESTS || has_retried || wait > LONGEST_WAIT {
                bail!("{} answered {status}{}. {}", self.host(), self.reason(&body), self.advice(status, wait));
            }
            has_retried = true;
            tokio::time::sleep(wait).await;
        }
    }

    /// Waits for this request's turn first.
    async fn send(&self, query: &[(&str, &str)], key_header: Option<&str>) -> Result<Response> {
        let turn = self.cache.book_turn(self.endpoint.as_str(), self.provider.profile().gap, LONGEST_WAIT);
        let wait = turn.context("too many searches are waiting for its rate limit. Run fewer checks at once")?;
        tokio::time::sleep(wait).await;

        let mut request =
            self.client.get(self.endpoint.clone()).query(query).header(header::ACCEPT, "application/json");
        if let Some(name) = key_header {
            request = request.header(name, self.key.expose_secret());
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

    pub async fn json(&self, query: &[(&str, &str)], key_header: Option<&str>) -> Result<Value> {
        let answer = serde_json::from_str(&self.text(query, key_header).await?).ok().filter(Value::is_object);
        answer.with_context(|| {
            format!(
                "{} did not answer as {} does. Check for a proxy or a sign-in page",
                self.host(),
                self.provider.id()
            )
        })
    }

    fn reason(&self, body: &str) -> String {
        let answer: Value = serde_json::from_str(body).unwrap_or_default();
        let reason =
            ["/error", "/error/message", "/error/detail"].iter().find_map(|path| answer.pointer(path)?.as_str());
        reason.map_or(String::new(), |reason| format!(": {}", self.quote(reason)))
    }

    fn advice(&self, status: StatusCode, wait: Duration) -> String {
        match (status.as_u16(), self.provider, self.provider.profile().key_variable) {
            (429, ..) if wait > LONGEST_WAIT => format!("Wait {} seconds", wait.as_secs()),
            (429, Provider::Wikipedia, _) => "Wait a minute, or set `contact` in config.yaml".into(),
            (429, _, Some(_)) => "Wait, or check what is left of your plan".into(),
            (403, Provider::Searxng, _) => "Add json to search.formats in its settings.yml".into(),
            (400..=403 | 422, _, Some(variable)) => format!("Check the key in {variable}"),
            (300..400 | 404, ..) => "Check its address".into(),
            _ => "Try again later".into(),
        }
    }
}

/// A second, unless the service names a wait.
fn asked_wait(response: &Response) -> Duration {
    let seconds = |name: &str| {
        let value = response.headers().get(name)?.to_str().ok()?;
        value.split(',').next()?.trim().parse().ok()
    };
    Duration::from_secs(seconds("retry-after").or_else(|| seconds("x-ratelimit-reset")).unwrap_or(1))
}
