//! Search providers on the web. Each has a file that speaks its API, and `service` makes any of them a `Source`.

mod brave;
mod fact_check;
mod gdelt;
mod provider;
mod searxng;
mod serpapi;
mod service;
#[cfg(test)]
mod tests;
mod wikipedia;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use async_trait::async_trait;
use futures_util::future::join_all;
use jiff::civil::Date;
use serde::Serialize;
use serde_json::Value;

pub use self::provider::{Provider, Scope};
pub use self::service::Access;
pub(super) use self::service::Service;
use super::keywords::{is_common_in, keywords};
use super::{Found, Query, SearchOptions, Source};
use crate::base::address::is_link;
use crate::base::cache::Cache;
use crate::base::day::{Dated, Day};
use crate::base::language::Language;
use crate::base::text::one_line;
use crate::session::{Document, Origin, SearchReport, SourceId};

const TIME_LIMIT: Duration = Duration::from_secs(40);
const MAX_KEYWORDS: usize = 12;
const MAX_KEYWORD_CHARACTERS: usize = 24;
/// Results taken from each provider, and how many of those have their pages read.
const RESULTS: usize = 8;
const PAGES: usize = 4;

/// All that a provider is told. Keywords alone, because services read quotes, dashes and `word:` as operators.
#[derive(Serialize)]
struct Terms {
    keywords: Vec<String>,
    until: Option<Date>,
    /// English, in place of one that was not measured.
    language: Language,
}

impl Terms {
    fn of(query: &Query) -> Self {
        let mut keywords = keywords(&query.text.replace(':', " "));
        let language = Some(query.language).filter(|language| language.measured_code().is_some()).unwrap_or_default();
        keywords.retain(|word| word.chars().count() <= MAX_KEYWORD_CHARACTERS && !is_common_in(language, word));
        keywords.truncate(MAX_KEYWORDS);
        Self { keywords, until: query.until.map(Day::last), language }
    }

    fn text(&self) -> String {
        self.keywords.join(" ")
    }
}

/// What a cached answer depends on.
#[derive(Serialize)]
struct AnswerKey<'a> {
    endpoint: &'a str,
    terms: &'a Terms,
}

impl Service {
    async fn ask(&self, terms: &Terms) -> Result<Found> {
        match self.provider {
            Provider::Wikipedia => wikipedia::find(self, terms).await,
            Provider::Gdelt => gdelt::find(self, terms).await,
            Provider::SerpApi => serpapi::find(self, terms).await,
            Provider::Brave => brave::find(self, terms).await,
            Provider::Searxng => searxng::find(self, terms).await,
            Provider::FactCheck => fact_check::find(self, terms).await,
        }
    }
}

#[async_trait]
impl Source for Service {
    fn id(&self) -> SourceId {
        self.provider.id()
    }

    async fn find(&self, query: &Query) -> Result<Found> {
        let terms = Terms::of(query);
        if terms.keywords.is_empty() {
            return Ok(Found::default());
        }
        let key = AnswerKey { endpoint: self.endpoint.as_str(), terms: &terms };
        let answer = self.cache.remember(&key, self.ask(&terms));
        let late = |_| anyhow!("it gave no answer in {} seconds. Try again later", TIME_LIMIT.as_secs());
        let mut found = tokio::time::timeout(TIME_LIMIT, answer).await.map_err(late)??;
        for document in &mut found.documents {
            document.origin = Origin::Search(self.id());
        }
        Ok(found)
    }

    fn pages_to_read(&self) -> usize {
        // Wikipedia's API gives the articles themselves.
        if self.provider == Provider::Wikipedia { 0 } else { PAGES }
    }
}

/// Asks each provider afresh, and reads no page.
pub async fn try_out(options: &SearchOptions, query: &Query) -> Result<Vec<SearchReport>> {
    let cache = Arc::new(Cache::open(&options.cache_file)?);
    let open = |&provider: &Provider| Service::new(provider, options, Arc::clone(&cache));
    let services = options.providers().iter().map(open).collect::<Result<Vec<_>>>()?;
    let terms = Terms::of(query);
    let ask = async |service: &Service| SearchReport::of(service.id(), &service.ask(&terms).await);
    Ok(join_all(services.iter().map(ask)).await)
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
