//! One provider's endpoint: requests go to it at its pace, and its key shows in no message.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::{Client, StatusCode, header};
use serde_json::Value;
use url::Url;

use super::Provider;
use crate::base::cache::Cache;
use crate::base::network::{self, is_web};
use crate::base::text::{one_line, shorten};

const LONGEST_WAIT: Duration = Duration::from_secs(11);

/// What the user has set for a provider.
#[derive(Clone, Default)]
pub struct Access {
    pub address: Option<String>,
    pub key: Option<String>,
}

impl std::fmt::Debug for Access {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Access").field("address", &self.address).finish_non_exhaustive()
    }
}

impl Access {
    /// The provider's endpoint, or what is still to be set.
    pub fn endpoint(&self, provider: Provider) -> Result<Url> {
        let profile = provider.profile();
        let setting =
            format!("{}, or `search_urls: {{{}: …}}` in config.yaml", provider.address_variable(), profile.name);
        if let Some(variable) = profile.key_variable {
            ensure!(
                self.key.is_some(),
                "{} needs a key. Set {variable}, or leave {} out of the search",
                profile.title,
                profile.name
            );
        }
        let address = self
            .address
            .as_deref()
            .or(profile.address)
            .with_context(|| format!("{} needs an address. Set {setting}", profile.title))?;
        let base = address.trim().trim_end_matches('/').trim_end_matches(profile.path);
        let url = Url::parse(&format!("{base}{}", profile.path)).ok().filter(is_web);
        url.with_context(|| {
            format!("{}'s address should be like https://example.com. Correct {setting}", profile.title)
        })
    }
}

#[derive(Clone)]
pub struct Service {
    pub provider: Provider,
    pub endpoint: Url,
    pub key: String,
    client: Client,
    cache: Arc<Cache>,
}

impl Service {
    pub fn new(provider: Provider, access: &Access, contact: Option<&str>, cache: Arc<Cache>) -> Result<Self> {
        let client = network::client(contact.filter(|_| provider == Provider::Wikipedia)).build();
        Ok(Self {
            provider,
            endpoint: access.endpoint(provider)?,
            key: access.key.as_deref().unwrap_or_default().trim().into(),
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
        let text = if self.key.is_empty() { text.to_owned() } else { text.replace(&self.key, "…") };
        shorten(&one_line(&text), 160).trim_end_matches('.').to_owned()
    }

    /// The body of a good answer. A rate limit is waited out once, if it is short.
    pub async fn text(&self, query: &[(&str, &str)], key_header: Option<&str>) -> Result<String> {
        let (host, gap, mut retried) = (self.host(), self.provider.profile().gap, false);
        loop {
            let turn = self.cache.book_turn(self.endpoint.as_str(), gap, LONGEST_WAIT);
            tokio::time::sleep(
                turn.context("too many searches are waiting for its rate limit. Run fewer checks at once")?,
            )
            .await;
            let request =
                self.client.get(self.endpoint.clone()).query(query).header(header::ACCEPT, "application/json");
            let request = key_header.into_iter().fold(request, |request, name| request.header(name, &self.key));
            // The client's own message would hold the address, and any key in it.
            let response = request.send().await.map_err(|error| match error.is_timeout() {
                true => anyhow!("{host} gave no answer in time. Try again later"),
                false => anyhow!("could not reach {host}. Check the connection, or bring evidence of your own"),
            })?;
            let status = response.status();
            let seconds =
                |name: &str| response.headers().get(name)?.to_str().ok()?.split(',').next()?.trim().parse().ok();
            let wait =
                Duration::from_secs(seconds("retry-after").or_else(|| seconds("x-ratelimit-reset")).unwrap_or(1));
            let body = String::from_utf8_lossy(&network::body(response).await?).into_owned();
            if status.is_success() {
                return Ok(body);
            }
            if status != StatusCode::TOO_MANY_REQUESTS || retried || wait > LONGEST_WAIT {
                bail!("{host} answered {status}{}. {}", self.reason(&body), self.advice(status, wait));
            }
            retried = true;
            tokio::time::sleep(wait).await;
        }
    }

    pub async fn json(&self, query: &[(&str, &str)], key_header: Option<&str>) -> Result<Value> {
        let answer = serde_json::from_str(&self.text(query, key_header).await?).ok().filter(Value::is_object);
        answer.with_context(|| {
            format!(
                "{} did not answer as {} does. Check for a proxy or a sign-in page",
                self.host(),
                self.provider.title()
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
