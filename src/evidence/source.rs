//! A place to look for evidence. The library and each search provider are asked in the same way.

use anyhow::Result;
use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::base::day::Day;
use crate::base::language::Language;
use crate::session::{Claim, Document, FactCheck, SearchReport, SourceId};

const USUAL_DEPTH: usize = 5;

/// Whose words a query is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Purpose {
    Claim,
    /// The model's other wording of the claim, or of a part of it.
    Variant,
    Team,
}

#[derive(Clone, Debug)]
pub struct Query {
    /// Each source reduces it to what it needs.
    pub text: String,
    pub purpose: Purpose,
    pub language: Language,
    /// Sources that can are asked for nothing later.
    pub until: Option<Day>,
    /// How many passages are asked of the library.
    pub depth: usize,
}

impl Query {
    /// For words that belong to no claim.
    pub fn new(text: &str) -> Self {
        Self::of(&Claim::new(text))
    }

    pub fn of(claim: &Claim) -> Self {
        Self {
            text: claim.text.clone(),
            purpose: Purpose::Claim,
            language: claim.language,
            until: claim.until,
            depth: USUAL_DEPTH,
        }
    }
}

/// What a search turned up, best first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Found {
    pub documents: Vec<Document>,
    pub fact_checks: Vec<FactCheck>,
    /// Results whose pages could not be read.
    #[serde(skip)]
    pub unread: usize,
    /// The failure of another service that the search relied on.
    #[serde(skip)]
    pub setback: Option<SearchReport>,
}

impl Found {
    pub fn count(&self) -> usize {
        self.documents.len() + self.fact_checks.len()
    }
}

impl FromIterator<Document> for Found {
    fn from_iter<Documents: IntoIterator<Item = Document>>(documents: Documents) -> Self {
        Self { documents: documents.into_iter().collect(), ..Self::default() }
    }
}

#[async_trait]
pub trait Source: Send + Sync {
    fn id(&self) -> SourceId;

    /// A specialist is asked only about its subject.
    fn suits(&self, _query: &Query) -> bool {
        true
    }

    /// Finding nothing is not a failure. One that makes several requests gives what it has by `deadline`.
    async fn find(&self, query: &Query, deadline: Option<Instant>) -> Result<Found>;

    /// How many of its best results are links whose pages are worth reading.
    fn pages_to_read(&self, _query: &Query) -> usize {
        0
    }

    /// If not, its terms allow only the pages behind its links to be kept.
    fn lets_results_be_kept(&self) -> bool {
        true
    }
}
