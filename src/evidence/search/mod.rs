//! Search providers behind one trait.

mod wikipedia;

use std::time::Duration;

use anyhow::{Result, bail};
use async_trait::async_trait;
use futures_util::future::join_all;

use crate::config::ConfigFile;
use crate::session::{Document, SearchReport};
use crate::text::explain;

const TIME_LIMIT: Duration = Duration::from_secs(40);

#[async_trait]
pub trait Search: Send + Sync {
    fn name(&self) -> &'static str;
    /// An empty list means that the search worked and found nothing.
    async fn find(&self, claim: &str) -> Result<Vec<Document>>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Provider {
    Wikipedia,
}

impl Provider {
    pub fn parse_list(names: &str) -> Result<Vec<Self>> {
        let mut providers = Vec::new();
        for name in names.split(',').map(str::trim) {
            match name.to_lowercase().as_str() {
                "none" | "" => {}
                "wikipedia" | "web" => providers.push(Self::Wikipedia),
                _ => bail!("there is no search provider \"{name}\". Choose wikipedia, web or none"),
            }
        }
        providers.dedup();
        Ok(providers)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Wikipedia => "Wikipedia",
        }
    }

    pub fn open(self, config: &ConfigFile) -> Result<Box<dyn Search>> {
        match self {
            Self::Wikipedia => {
                Ok(Box::new(wikipedia::Wikipedia::new(config.wikipedia_url.as_deref(), config.contact.as_deref())?))
            }
        }
    }
}

/// Asks every provider at once. One that fails costs only its own results.
pub async fn find_all(searches: &[Box<dyn Search>], claim: &str) -> (Vec<Document>, Vec<SearchReport>) {
    let results = join_all(searches.iter().map(|search| tokio::time::timeout(TIME_LIMIT, search.find(claim)))).await;
    let (mut documents, mut reports) = (Vec::new(), Vec::new());
    for (search, result) in searches.iter().zip(results) {
        let (found, failure) = match result {
            Ok(Ok(found)) => (found, None),
            Ok(Err(error)) => (Vec::new(), Some(explain(&error))),
            Err(_) => {
                (Vec::new(), Some(format!("It gave no answer in {} seconds. Try again later.", TIME_LIMIT.as_secs())))
            }
        };
        reports.push(SearchReport { provider: search.name().into(), found: found.len(), failure });
        documents.extend(found);
    }
    (documents, reports)
}
