//! A place to look for evidence. The library and each search provider are asked in the same way.

use anyhow::Result;
use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::base::day::Day;
use crate::base::language::Language;
use crate::session::{Claim, Document, FactCheck, SourceId};

const USUAL_DEPTH: usize = 5;

#[derive(Clone, Debug)]
pub struct Query {
    /// Each source reduces it to what it needs, and a provider is sent only keywords.
    pub text: String,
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
        Self { text: claim.text.clone(), language: claim.language, until: claim.until, depth: USUAL_DEPTH }
    }
}

/// What a search turned up, best first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Found {
    pub documents: Vec<Document>,
    pub fact_checks: Vec<FactCheck>,
}

impl Found {
    pub fn count(&self) -> usize {
        self.documents.len() + self.fact_checks.len()
    }
}

impl FromIterator<Document> for Found {
    fn from_iter<Documents: IntoIterator<Item = Document>>(documents: Documents) -> Self {
        Self { documents: documents.into_iter().collect(), fact_checks: Vec::new() }
    }
}

#[async_trait]
pub trait Source: Send + Sync {
    fn id(&self) -> SourceId;

    /// Finding nothing is not a failure.
    async fn find(&self, query: &Query) -> Result<Found>;

    /// How many of its best results are links whose pages are worth reading.
    fn pages_to_read(&self) -> usize {
        0
    }
}
