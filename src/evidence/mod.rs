//! Evidence: where it comes from, how it is sifted, cut and ranked, and whether turns cite it truly.

mod article;
pub mod claim_review;
mod copies;
pub mod earlier;
pub mod fetch;
pub mod files;
pub mod keywords;
pub mod library;
pub mod passages;
pub mod rank;
pub mod search;
mod sift;
mod timing;

use crate::session::{Document, FactCheck};

/// What searches turned up.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Found {
    pub documents: Vec<Document>,
    pub fact_checks: Vec<FactCheck>,
}

impl Found {
    pub fn count(&self) -> usize {
        self.documents.len() + self.fact_checks.len()
    }

    pub fn extend(&mut self, other: Self) {
        self.documents.extend(other.documents);
        self.fact_checks.extend(other.fact_checks);
    }
}

impl FromIterator<Document> for Found {
    fn from_iter<Documents: IntoIterator<Item = Document>>(documents: Documents) -> Self {
        Self { documents: documents.into_iter().collect(), fact_checks: Vec::new() }
    }
}
