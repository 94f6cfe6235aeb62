//! The library as a place to look for evidence.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;
use tokio::time::Instant;

use super::Library;
use crate::evidence::{Found, Query, Source};
use crate::models::Readers;
use crate::session::SourceId;

#[derive(Clone)]
pub struct LibrarySource {
    /// Opened for each search, so that a library that cannot be read costs only that search.
    pub file: PathBuf,
    pub readers: Arc<Readers>,
}

impl LibrarySource {
    fn search(&self, query: &Query) -> Result<Found> {
        let library = Library::open_to_read(&self.file)?;
        let hits = library.search(query, query.depth, self.readers.embedder())?;
        let documents = hits.into_iter().map(|hit| hit.passage).collect();
        Ok(Found { documents, fact_checks: library.fact_checks(query)?, ..Found::default() })
    }
}

#[async_trait]
impl Source for LibrarySource {
    fn id(&self) -> SourceId {
        SourceId::Library
    }

    async fn find(&self, query: &Query, _: Option<Instant>) -> Result<Found> {
        let library = self.clone();
        let query = query.clone();
        tokio::task::spawn_blocking(move || library.search(&query)).await?
    }
}
