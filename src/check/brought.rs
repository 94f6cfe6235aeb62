//! The evidence that a user brings, from what they named to documents with text in them.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::base::address::is_link;
use crate::base::day::Day;
use crate::evidence::formats::Contents;
use crate::evidence::{SearchOptions, fetch, files, typed};
use crate::session::{Document, Warning};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Brought {
    /// One with no text stands for a page that is still to be read.
    pub documents: Vec<Document>,
    /// Files, folders and links that are still to be read.
    pub places: Vec<PathBuf>,
    /// What their reading left out, or may have got wrong.
    pub warnings: Vec<Warning>,
}

impl Brought {
    pub fn named(places: Vec<PathBuf>) -> Self {
        Self { places, ..Self::default() }
    }

    /// The passages and links in what was typed as evidence, and the files that it names.
    pub fn typed(evidence: &str) -> Self {
        let (documents, places) = typed::read(evidence);
        Self { documents, places, warnings: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.documents.is_empty() && self.places.is_empty()
    }

    pub fn needs_reading(&self) -> bool {
        !self.places.is_empty() || self.documents.iter().any(|document| document.text.is_empty())
    }

    /// Leaves only documents, in the order given. Files come first, as a mistake in one is quick to find.
    pub async fn read(self, until: Option<Day>, options: &SearchOptions) -> Result<Self> {
        let Contents { mut documents, mut warnings } = tokio::task::spawn_blocking(move || self.read_files()).await??;
        for document in documents.iter_mut().filter(|document| document.text.is_empty()) {
            let page = fetch::named_page(document.url.as_deref().unwrap_or_default(), until, options).await?;
            *document = page.document;
            warnings.extend(page.warnings);
        }
        Ok(Self { documents, places: Vec::new(), warnings })
    }

    fn read_files(self) -> Result<Contents> {
        let mut contents = Contents { documents: self.documents, warnings: self.warnings };
        for place in &self.places {
            match place.to_str().filter(|text| is_link(text)) {
                Some(link) => contents.documents.push(Document { url: Some(link.into()), ..Document::default() }),
                None => contents.add(files::read(place)?),
            }
        }
        Ok(contents)
    }
}
