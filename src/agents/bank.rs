//! RoE's bank of experiences, searched by sentence embedding.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::bundled;
use crate::models::Readers;
use crate::session::Experience;

const RETRIEVED: usize = 3;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    keyword: String,
    explanation: String,
    origin: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bank {
    /// Who wrote the entries that do not say so themselves.
    origin: String,
    experiences: Vec<Entry>,
}

impl Bank {
    pub fn load(config_folder: &Path) -> Result<Self> {
        bundled::yaml(config_folder, "assets/experiences.yaml", |bank: &Self| {
            ensure!(!bank.experiences.is_empty(), "it holds no experiences");
            Ok(())
        })
    }

    /// The experiences closest to `query`, best first.
    pub fn search(&self, query: &str, readers: &Readers) -> Result<Vec<Experience>> {
        let texts: Vec<String> =
            self.experiences.iter().map(|entry| format!("{}. {}", entry.keyword, entry.explanation)).collect();
        let rate = |(entry, similarity): (&Entry, f32)| Experience {
            keyword: entry.keyword.clone(),
            explanation: entry.explanation.clone(),
            origin: entry.origin.as_ref().unwrap_or(&self.origin).clone(),
            similarity,
        };
        let mut found: Vec<Experience> =
            self.experiences.iter().zip(readers.likeness(query, &texts)?).map(rate).collect();
        found.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        found.truncate(RETRIEVED);
        Ok(found)
    }
}
