//! How often the library's search finds a labelled claim one of its own passages.

use std::path::Path;

use anyhow::{Result, ensure};

use super::eval::Record;
use crate::evidence::library::Library;
use crate::evidence::{Query, passages};
use crate::models::Embedder;

pub struct Recall {
    pub found: usize,
    /// Those that have evidence to look for.
    pub claims: usize,
}

/// Of the claims in `file`, in the `top` results for each.
pub fn measure(library: &Library, file: &Path, top: usize, embedder: Embedder<'_>) -> Result<Recall> {
    let mut records = Record::read_all(file)?;
    records.retain(|record| !record.evidence.is_empty());
    ensure!(!records.is_empty(), "{} holds no claim with evidence to look for", file.display());

    let mut found = 0;
    for record in &records {
        let own: Vec<String> = record.evidence.iter().flat_map(passages::cut).map(|passage| passage.text).collect();
        let hits = library.search(&Query::new(&record.claim), top, embedder)?;
        found += usize::from(hits.iter().any(|hit| own.contains(&hit.passage.text)));
    }
    Ok(Recall { found, claims: records.len() })
}
