//! Asks every source at once, and reads the pages behind the best links. One that fails costs only its own results.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use futures_util::future::join_all;

use super::fetch::PageReader;
use super::library::LibrarySource;
use super::search::Service;
use super::{Found, Query, SearchOptions, Source};
use crate::base::address::page_key;
use crate::base::cache::Cache;
use crate::base::day::is_later;
use crate::base::text::explain;
use crate::models::Readers;
use crate::session::{Document, FactCheck, SearchReport, SourceId};

#[derive(Default)]
pub struct Searched {
    pub found: Found,
    pub reports: Vec<SearchReport>,
    /// Pages that could not be read.
    pub unread: usize,
    /// The library's fact-checks, which may only share a word with the query. Its report does not count them.
    pub library_checks: Vec<FactCheck>,
}

/// By default there is nowhere to look.
#[derive(Default)]
pub struct Sources {
    sources: Vec<Box<dyn Source>>,
    pages: Option<PageReader>,
}

impl Sources {
    pub fn open(options: &SearchOptions, readers: &Arc<Readers>) -> Result<Self> {
        let mut all = Self::remote(options)?;
        if options.sources().contains(&SourceId::Library) {
            let library = LibrarySource { file: options.library_file.clone(), readers: Arc::clone(readers) };
            all.sources.insert(0, Box::new(library));
        }
        Ok(all)
    }

    /// The providers alone, which need no model.
    pub fn remote(options: &SearchOptions) -> Result<Self> {
        if options.providers().is_empty() {
            return Ok(Self::default());
        }
        let cache = Arc::new(Cache::open(&options.cache_file)?);
        let mut sources: Vec<Box<dyn Source>> = Vec::new();
        for &provider in options.providers() {
            sources.push(Box::new(Service::new(provider, options, Arc::clone(&cache))?));
        }
        Ok(Self { sources, pages: Some(PageReader::new(options, cache)) })
    }

    pub fn ids(&self) -> Vec<SourceId> {
        self.sources.iter().map(|source| source.id()).collect()
    }

    pub async fn search(&self, query: &Query) -> Searched {
        self.search_each(|_| Some(query)).await
    }

    /// A source for which there is no query is not asked.
    pub async fn search_each<'a>(&self, query_for: impl Fn(SourceId) -> Option<&'a Query>) -> Searched {
        let sources = self.sources.iter().map(Box::as_ref);
        let asked: Vec<_> = sources.filter_map(|source| Some((source, query_for(source.id())?))).collect();
        let mut calls = Vec::new();
        for &(source, query) in &asked {
            calls.push(ask(source, query));
        }
        let answers = join_all(calls).await;
        let until = asked.first().and_then(|(_, query)| query.until);

        let mut searched = Searched::default();
        let mut readings = Vec::new();
        let mut seen_pages = HashSet::new();
        for ((source, _), (mut report, mut found)) in asked.into_iter().zip(answers) {
            if source.id().is_remote() {
                found.documents.retain(|document| is_new_page(document, &mut seen_pages));
            } else {
                report.found = found.documents.len();
                searched.library_checks.clone_from(&found.fact_checks);
            }
            let mut pages_left = source.pages_to_read();
            for document in found.documents {
                let is_worth_reading = pages_left > 0 && !is_later(document.date.as_ref(), until);
                pages_left -= usize::from(is_worth_reading);
                readings.push(self.fill(document, is_worth_reading));
            }
            searched.found.fact_checks.extend(found.fact_checks);
            searched.reports.push(report);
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
        let Ok(page) = pages.read(link).await else { return Err(result) };
        Ok(Document {
            title: page.title.or(result.title),
            date: page.date.or(result.date),
            origin: result.origin,
            ..page
        })
    }
}

async fn ask(source: &dyn Source, query: &Query) -> (SearchReport, Found) {
    let start = Instant::now();
    let answer = source.find(query).await;
    let report = SearchReport::of(source.id(), &answer);
    let failed = report.failure.is_some();
    tracing::info!(source = %report.provider, found = report.found, failed, took = ?start.elapsed(), "searched");
    (report, answer.unwrap_or_default())
}

fn is_new_page(document: &Document, seen: &mut HashSet<String>) -> bool {
    document.url.as_deref().and_then(page_key).is_none_or(|key| seen.insert(key))
}

impl SearchReport {
    pub(super) fn of(provider: SourceId, answer: &Result<Found>) -> Self {
        Self { provider, found: answer.as_ref().map_or(0, Found::count), failure: answer.as_ref().err().map(explain) }
    }
}
