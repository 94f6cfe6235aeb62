//! Asks every source at once, and reads the pages behind the best links. One that fails costs only its own results.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use futures_util::future::join_all;
use tokio::time::{Instant, timeout};

use super::fetch::PageReader;
use super::library::LibrarySource;
use super::search::Service;
use super::{Found, Query, SearchOptions, Source, Usage};
use crate::base::address::page_key;
use crate::base::cache::Cache;
use crate::base::day::is_later;
use crate::base::text::explain;
use crate::models::Readers;
use crate::session::{Document, FactCheck, Origin, SearchReport, SourceId};

/// How long someone who is watching waits for a provider, and then for the pages behind its links.
const PATIENCE: Duration = Duration::from_secs(5);
const PATIENCE_WITH_PAGES: Duration = Duration::from_secs(3);
/// The time that a source is given to hand over what it has.
const GRACE: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Searched {
    pub found: Found,
    pub reports: Vec<SearchReport>,
    /// Pages that could not be read.
    pub unread: usize,
    /// The library's fact-checks, which may only share a word with the query. Its report does not count them.
    pub library_checks: Vec<FactCheck>,
}

impl Searched {
    /// Adds another query's results. Each provider keeps one report, which fails only if the first search did.
    pub fn add(&mut self, more: Self) {
        let mut seen: HashSet<String> =
            self.found.documents.iter().filter_map(|document| page_key(document.url.as_ref()?)).collect();
        for document in more.found.documents.into_iter().filter(|document| is_new_page(document, &mut seen)) {
            let report = self.reports.iter_mut().find(|report| document.origin == Origin::Search(report.provider));
            report.into_iter().for_each(|report| report.found += 1);
            self.found.documents.push(document);
        }
        self.unread += more.unread;
    }

    pub fn has_answer_from(&self, source: SourceId) -> bool {
        self.reports.iter().any(|report| report.provider == source && report.failure.is_none())
    }
}

/// By default there is nowhere to look.
#[derive(Default)]
pub struct Sources {
    sources: Vec<Arc<dyn Source>>,
    pages: Option<Arc<PageReader>>,
    is_watched: bool,
}

impl Sources {
    pub fn open(options: &SearchOptions, readers: &Arc<Readers>) -> Result<Self> {
        let mut all = Self::remote(options)?;
        if options.sources().contains(&SourceId::Library) {
            let library = LibrarySource { file: options.library_file.clone(), readers: Arc::clone(readers) };
            all.sources.insert(0, Arc::new(library));
        }
        Ok(all)
    }

    /// The providers alone, which need no model.
    pub fn remote(options: &SearchOptions) -> Result<Self> {
        if options.providers().is_empty() {
            return Ok(Self::default());
        }
        options.check_terms()?;
        let cache = Arc::new(Cache::open(&options.cache_file)?);
        let mut sources: Vec<Arc<dyn Source>> = Vec::new();
        for provider in options.engines() {
            sources.push(Arc::new(Service::new(provider, options, Arc::clone(&cache))?));
        }
        Ok(Self {
            sources,
            pages: Some(Arc::new(PageReader::new(options, cache))),
            is_watched: options.usage == Usage::Watched,
        })
    }

    pub fn ids(&self) -> Vec<SourceId> {
        self.sources.iter().map(|source| source.id()).collect()
    }

    pub async fn search(&self, query: &Query) -> Searched {
        self.search_each(|_| Some(query)).await
    }

    /// Whether any provider takes a query like this one.
    pub fn would_send(&self, query: &Query) -> bool {
        self.sources.iter().any(|source| source.id().is_remote() && source.suits(query))
    }

    /// A source for which there is no query, or none that suits it, is not asked.
    pub async fn search_each<'a>(&self, query_for: impl Fn(SourceId) -> Option<&'a Query>) -> Searched {
        let mut asked = Vec::new();
        let mut calls = Vec::new();
        for source in &self.sources {
            if let Some(query) = query_for(source.id()).filter(|query| source.suits(query)) {
                asked.push((source, query));
                calls.push(self.ask(source, query));
            }
        }
        let answers = join_all(calls).await;
        let until = asked.first().and_then(|(_, query)| query.until);

        let mut searched = Searched::default();
        let mut readings = Vec::new();
        let mut seen_pages = HashSet::new();
        for ((source, query), (mut report, mut found)) in asked.into_iter().zip(answers) {
            if source.id().is_remote() {
                found.documents.retain(|document| is_new_page(document, &mut seen_pages));
            } else {
                report.found = found.documents.len();
                searched.library_checks.clone_from(&found.fact_checks);
            }
            let mut pages_left = source.pages_to_read(query);
            for mut document in found.documents {
                if !source.lets_results_be_kept() {
                    (document.text, document.title) = Default::default();
                }
                let is_worth_reading = pages_left > 0 && !is_later(document.date.as_ref(), until);
                pages_left -= usize::from(is_worth_reading);
                readings.push(self.fill(document, is_worth_reading));
            }
            searched.found.fact_checks.extend(found.fact_checks);
            searched.unread += found.unread;
            searched.reports.extend([report].into_iter().chain(found.setback));
        }
        for reading in join_all(readings).await {
            searched.unread += usize::from(reading.is_err());
            let (Ok(document) | Err(document)) = reading;
            // A later one goes on even with no text, so that it is counted among those left out.
            if !document.text.is_empty() || is_later(document.date.as_ref(), until) {
                searched.found.documents.push(document);
            }
        }
        searched
    }

    /// The result with its page in place of its snippet. If the page cannot be read, the error is the result as it was.
    async fn fill(&self, result: Document, is_worth_reading: bool) -> Result<Document, Document> {
        let (Some(pages), Some(link), true) = (&self.pages, &result.url, is_worth_reading) else { return Ok(result) };
        let (pages, link) = (Arc::clone(pages), link.clone());
        let reading = async move { pages.read(&link).await };
        let Ok(page) = within(self.is_watched.then_some(PATIENCE_WITH_PAGES), reading).await else {
            return Err(result);
        };
        Ok(Document {
            title: page.title.or(result.title),
            date: page.date.or(result.date),
            origin: result.origin,
            ..page
        })
    }

    async fn ask(&self, source: &Arc<dyn Source>, query: &Query) -> (SearchReport, Found) {
        let start = Instant::now();
        let patience = (self.is_watched && source.id().is_remote()).then_some(PATIENCE);
        let (asked, query) = (Arc::clone(source), query.clone());
        let finding = async move { asked.find(&query, patience.map(|patience| start + patience - GRACE)).await };
        let answer = within(patience, finding).await;
        let report = SearchReport::of(source.id(), &answer);
        let failed = report.failure.is_some();
        tracing::info!(source = %report.provider, found = report.found, failed, took = ?start.elapsed(), "searched");
        (report, answer.unwrap_or_default())
    }
}

/// Work that is late goes on by itself, so that its answer is in the cache for the next check.
async fn within<T: Send + 'static>(
    patience: Option<Duration>,
    work: impl Future<Output = Result<T>> + Send + 'static,
) -> Result<T> {
    let Some(patience) = patience else { return work.await };
    let late = |_| {
        anyhow!(
            "it gave no answer in {} seconds, so the check went on without it. Check again to retry",
            patience.as_secs()
        )
    };
    timeout(patience, tokio::spawn(work)).await.map_err(late)??
}

fn is_new_page(document: &Document, seen: &mut HashSet<String>) -> bool {
    document.url.as_deref().and_then(page_key).is_none_or(|key| seen.insert(key))
}

impl SearchReport {
    pub(super) fn of(provider: SourceId, answer: &Result<Found>) -> Self {
        Self { provider, found: answer.as_ref().map_or(0, Found::count), failure: answer.as_ref().err().map(explain) }
    }
}
