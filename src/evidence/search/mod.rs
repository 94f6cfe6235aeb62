//! Search providers behind one trait, asked all at once.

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

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use async_trait::async_trait;
use futures_util::future::join_all;
use jiff::civil::Date;
use serde_json::Value;

pub use self::provider::{Provider, Scope};
pub use self::service::Access;
use self::service::Service;
use super::Found;
use super::fetch::{self, Reach};
use super::keywords::keywords;
use crate::base::address::{is_link, page_key};
use crate::base::cache::Cache;
use crate::base::dates;
use crate::base::text::{explain, one_line};
use crate::config::Settings;
use crate::session::{Claim, Document, SearchReport};

const TIME_LIMIT: Duration = Duration::from_secs(40);
const MAX_KEYWORDS: usize = 12;
const MAX_KEYWORD_CHARACTERS: usize = 24;
/// Results taken from each provider, and how many of those have their pages read.
const RESULTS: usize = 8;
const PAGES: usize = 4;

/// All that a provider is told. Keywords alone, because services read quotes, dashes and `word:` as operators.
struct Query {
    keywords: Vec<String>,
    until: Option<Date>,
    is_chinese: bool,
}

impl Query {
    fn of(claim: &Claim) -> Self {
        let words = keywords(&claim.text.replace(':', " "))
            .into_iter()
            .filter(|word| word.chars().count() <= MAX_KEYWORD_CHARACTERS);
        Self {
            keywords: words.take(MAX_KEYWORDS).collect(),
            is_chinese: crate::base::language::Language::of(&claim.text) == crate::base::language::Language::Chinese,
            until: claim.until.as_ref().and_then(|date| date.parse().ok()),
        }
    }

    fn text(&self) -> String {
        self.keywords.join(" ")
    }
}

#[async_trait]
trait Search: Send + Sync {
    /// Best first. An empty list means that the search worked and found nothing.
    async fn find(&self, service: &Service, query: &Query) -> Result<Found>;
}

fn search_of(provider: Provider) -> &'static dyn Search {
    match provider {
        Provider::Wikipedia => &wikipedia::Wikipedia,
        Provider::Gdelt => &gdelt::Gdelt,
        Provider::SerpApi => &serpapi::SerpApi,
        Provider::Brave => &brave::Brave,
        Provider::Searxng => &searxng::Searxng,
        Provider::FactCheck => &fact_check::FactCheckTools,
    }
}

/// A list of links, given a service's names for their address, snippet and date.
fn links(list: &Value, [url, snippet, date]: [&str; 3]) -> Found {
    let link = |result: &Value| {
        let text = |field: &str| result[field].as_str().map(one_line).filter(|text| !text.is_empty());
        Some(Document {
            url: Some(text(url).filter(|url| is_link(url))?),
            text: text(snippet).unwrap_or_default(),
            title: text("title"),
            date: text(date).and_then(|date| {
                dates::read_relative(
                    &date,
                    jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::system()).date(),
                )
            }),
            ..Document::default()
        })
    };
    list.as_array().into_iter().flatten().filter_map(link).take(RESULTS).collect()
}

fn report(service: &Service, answer: &Result<Found>) -> SearchReport {
    SearchReport {
        provider: service.provider.title().into(),
        found: answer.as_ref().map_or(0, Found::count),
        failure: answer.as_ref().err().map(explain),
    }
}

pub struct Searched {
    pub found: Found,
    pub reports: Vec<SearchReport>,
    /// Pages that could not be read.
    pub unread: usize,
}

/// The providers that the user chose.
pub struct Web {
    services: Vec<Service>,
    cache: Arc<Cache>,
    reach: Reach,
}

impl Web {
    /// `None` if there is nothing to ask.
    pub fn open(settings: &Settings) -> Result<Option<Self>> {
        if settings.providers().is_empty() {
            return Ok(None);
        }
        let cache = Arc::new(Cache::open(&settings.paths.search_cache())?);
        let open = |&provider: &Provider| {
            Service::new(provider, settings.access(provider), settings.file.contact.as_deref(), cache.clone())
        };
        let services = settings.providers().iter().map(open).collect::<Result<_>>()?;
        Ok(Some(Self {
            services,
            cache,
            reach: if settings.file.allow_private_links { Reach::Any } else { Reach::Public },
        }))
    }

    /// A provider that fails costs only its own results.
    pub async fn search(&self, claim: &Claim) -> Searched {
        let query = Query::of(claim);
        let answers = join_all(self.services.iter().map(|service| self.ask(service, &query))).await;
        let (mut results, mut fact_checks, mut reports, mut seen) =
            (Vec::new(), Vec::new(), Vec::new(), HashSet::new());
        for (service, answer) in self.services.iter().zip(answers) {
            reports.push(report(service, &answer));
            let (title, found) = (service.provider.title(), answer.unwrap_or_default());
            fact_checks.extend(found.fact_checks);
            let is_new =
                |document: &Document| document.url.as_deref().and_then(page_key).is_none_or(|key| seen.insert(key));
            let mut pages = if service.provider == Provider::Wikipedia { 0 } else { PAGES };
            for document in found.documents.into_iter().filter(is_new) {
                let worth_reading = pages > 0 && !dates::is_later(document.date.as_deref(), claim.until.as_deref());
                pages -= usize::from(worth_reading);
                results.push(self.fill(Document { origin: title.into(), ..document }, worth_reading));
            }
        }
        let (mut documents, unread): (Vec<Document>, Vec<bool>) = join_all(results).await.into_iter().unzip();
        documents.retain(|document| {
            !document.text.is_empty() || dates::is_later(document.date.as_deref(), claim.until.as_deref())
        });
        Searched {
            found: Found { documents, fact_checks },
            reports,
            unread: unread.into_iter().filter(|&unread| unread).count(),
        }
    }

    /// Asks each provider afresh, and reads no page.
    pub async fn try_out(&self, claim: &Claim) -> Vec<SearchReport> {
        let query = &Query::of(claim);
        let ask = async |service: &Service| report(service, &search_of(service.provider).find(service, query).await);
        join_all(self.services.iter().map(ask)).await
    }

    async fn ask(&self, service: &Service, query: &Query) -> Result<Found> {
        if query.keywords.is_empty() {
            return Ok(Found::default());
        }
        let key = [service.endpoint.as_str(), &query.text(), &format!("{:?}", query.until)];
        let answer = self.cache.remember(&key, search_of(service.provider).find(service, query));
        let late = |_| anyhow!("it gave no answer in {} seconds. Try again later", TIME_LIMIT.as_secs());
        tokio::time::timeout(TIME_LIMIT, answer).await.map_err(late)?
    }

    /// The result with its page in place of its snippet, and whether that failed.
    async fn fill(&self, result: Document, worth_reading: bool) -> (Document, bool) {
        let Some(link) = result.url.as_deref().filter(|_| worth_reading) else { return (result, false) };
        match self.cache.remember(&[link, &format!("{:?}", self.reach)], fetch::page(link, self.reach)).await {
            Ok(page) => (
                Document {
                    title: page.title.or(result.title),
                    date: page.date.or(result.date),
                    origin: result.origin,
                    ..page
                },
                false,
            ),
            Err(_) => (result, true),
        }
    }
}
