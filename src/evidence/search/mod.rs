//! Search providers on the web. Each has a file that speaks its API, and `service` makes any of them a `Source`.

mod access;
mod brave;
mod europe_pmc;
mod fact_check;
mod gdelt;
mod provider;
mod searxng;
mod serpapi;
mod service;
mod tavily;
mod terms;
#[cfg(test)]
mod tests;
mod wikipedia;
mod world_bank;

use std::sync::Arc;

use anyhow::{Result, anyhow};
use async_trait::async_trait;
use futures_util::future::join_all;
use serde::Serialize;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

pub use self::access::Access;
pub use self::provider::{Provider, Scope};
pub(super) use self::service::{Call, Service};
use self::terms::Terms;
use super::{Found, Purpose, Query, SearchOptions, Source};
use crate::base::address::is_link;
use crate::base::cache::Cache;
use crate::base::day::{Dated, Day};
use crate::base::text::one_line;
use crate::session::{Document, Origin, SearchReport, SourceId};

/// Results taken from each provider, and how many of those have their pages read.
const RESULTS: usize = 8;
const PAGES: usize = 4;
const PAGES_FOR_A_VARIANT: usize = 2;

/// What a cached answer depends on.
#[derive(Serialize)]
struct AnswerKey<'a> {
    endpoint: &'a str,
    terms: &'a Terms,
}

async fn in_time<T>(deadline: Option<Instant>, work: impl Future<Output = Result<T>>) -> Result<T> {
    let Some(deadline) = deadline else { return work.await };
    timeout_at(deadline, work).await.map_err(|_| anyhow!("it was too slow to wait for. Try again later"))?
}

impl Service {
    async fn ask(&self, terms: &Terms, deadline: Option<Instant>) -> Result<Found> {
        match self.provider {
            Provider::Wikipedia => wikipedia::find(self, terms, deadline).await,
            Provider::Gdelt => gdelt::find(self, terms).await,
            Provider::Tavily => tavily::find(self, terms).await,
            Provider::EuropePmc => europe_pmc::find(self, terms, deadline).await,
            Provider::WorldBank => world_bank::find(self, terms).await,
            Provider::SerpApi => serpapi::find(self, terms).await,
            Provider::Brave => brave::find(self, terms).await,
            Provider::Searxng => searxng::find(self, terms).await,
            Provider::FactCheck => fact_check::find(self, terms).await,
            Provider::Wayback | Provider::Crossref | Provider::Bluesky | Provider::DataCommons => {
                Err(anyhow!("{} takes no queries", self.id()))
            }
        }
    }

    /// With a question that it should be able to answer.
    async fn try_out(&self) -> Result<Found> {
        let text = match self.provider {
            Provider::EuropePmc => "measles vaccine",
            Provider::WorldBank => "Kenya's population",
            Provider::Wayback => {
                let captures = self.text(&Call::get(&[("url", "example.com"), ("limit", "1")])).await?;
                return Ok(captures.lines().map(Document::new).collect());
            }
            _ => "moon landing",
        };
        self.ask(&Terms::of(&Query::new(text)), None).await
    }
}

#[async_trait]
impl Source for Service {
    fn id(&self) -> SourceId {
        self.provider.id()
    }

    fn suits(&self, query: &Query) -> bool {
        let is_variant = query.purpose == Purpose::Variant;
        match self.provider {
            Provider::EuropePmc => !is_variant && europe_pmc::suits(&Terms::of(query)),
            Provider::WorldBank => !is_variant && world_bank::suits(&Terms::of(query)),
            // It allows one request in five seconds.
            Provider::Gdelt => !is_variant,
            // Earlier rulings are looked up by the claim alone.
            Provider::FactCheck => query.purpose == Purpose::Claim,
            _ => true,
        }
    }

    async fn find(&self, query: &Query, deadline: Option<Instant>) -> Result<Found> {
        let terms = Terms::of(query);
        if terms.keywords.is_empty() {
            return Ok(Found::default());
        }
        let key = AnswerKey { endpoint: self.endpoint.as_str(), terms: &terms };
        if let Some(found) = self.cache.get(&key) {
            return Ok(found);
        }
        let mut found = self.ask(&terms, deadline).await?;
        for document in &mut found.documents {
            document.origin = Origin::Search(self.id());
        }
        let is_whole = found.unread == 0 && found.setback.is_none();
        if is_whole && self.lets_results_be_kept() {
            self.cache.put(&key, &found);
        }
        Ok(found)
    }

    fn pages_to_read(&self, query: &Query) -> usize {
        match self.provider {
            // Their APIs give the texts themselves.
            Provider::Wikipedia | Provider::EuropePmc | Provider::WorldBank => 0,
            _ if query.purpose == Purpose::Variant => PAGES_FOR_A_VARIANT,
            _ => PAGES,
        }
    }

    fn lets_results_be_kept(&self) -> bool {
        self.provider != Provider::Brave
    }
}

/// Asks each provider that is turned on afresh, and reads no page behind a link.
pub async fn try_out(options: &SearchOptions) -> Result<Vec<SearchReport>> {
    let cache = Arc::new(Cache::open(&options.cache_file)?);
    let open = |&provider: &Provider| Service::new(provider, options, Arc::clone(&cache));
    let services = options.providers().iter().map(open).collect::<Result<Vec<_>>>()?;
    let mut reports = Vec::new();
    for (service, answer) in services.iter().zip(join_all(services.iter().map(Service::try_out)).await) {
        reports.push(SearchReport::of(service.id(), &answer));
        reports.extend(answer.ok().and_then(|found| found.setback));
    }
    Ok(reports)
}

/// A service's names for the fields of a result.
struct Fields {
    url: &'static str,
    snippet: &'static str,
    date: &'static str,
}

fn links(results: &Value, fields: Fields) -> Found {
    results.as_array().into_iter().flatten().filter_map(|result| link(result, &fields)).take(RESULTS).collect()
}

fn link(result: &Value, fields: &Fields) -> Option<Document> {
    let text = |field: &str| result[field].as_str().map(one_line).filter(|text| !text.is_empty());
    let date = |written: String| Day::today().ago(&written).map(Dated::On).or_else(|| Dated::read(&written));
    Some(Document {
        url: Some(text(fields.url).filter(|url| is_link(url))?),
        text: text(fields.snippet).unwrap_or_default(),
        title: text("title"),
        date: text(fields.date).and_then(date),
        ..Document::default()
    })
}
