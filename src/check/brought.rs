//! The evidence that a user brings, from what they named to documents with text in them.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::base::address::is_link;
use crate::evidence::{SearchOptions, fetch, files};
use crate::session::Document;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Brought {
    /// One with no text stands for a page that is still to be read.
    pub documents: Vec<Document>,
    /// Files, folders and links that are still to be read.
    pub places: Vec<PathBuf>,
}

impl Brought {
    pub fn is_empty(&self) -> bool {
        self.documents.is_empty() && self.places.is_empty()
    }

    pub fn needs_reading(&self) -> bool {
        !self.places.is_empty() || self.documents.iter().any(|document| document.text.is_empty())
    }

    /// Leaves only documents, in the order given. Files come first, as a mistake in one is quick to find.
    pub(super) async fn read(self, options: &SearchOptions) -> Result<Self> {
        let mut documents = tokio::task::spawn_blocking(move || self.read_files()).await??;
        for document in documents.iter_mut().filter(|document| document.text.is_empty()) {
            *document = fetch::named_page(document.url.as_deref().unwrap_or_default(), options).await?;
        }
        Ok(Self { documents, places: Vec::new() })
    }

    fn read_files(self) -> Result<Vec<Document>> {
        let mut documents = self.documents;
        for place in &self.places {
            match place.to_str().filter(|text| is_link(text)) {
                Some(link) => documents.push(Document { url: Some(link.into()), ..Document::default() }),
                None => documents.extend(files::read(place)?),
            }
        }
        Ok(documents)
    }
}
