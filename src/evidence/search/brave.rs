//! Brave's web search.

use anyhow::Result;
use async_trait::async_trait;

use super::{Query, Search, Service, links};
use crate::evidence::Found;

pub struct Brave;

#[async_trait]
impl Search for Brave {
    async fn find(&self, service: &Service, query: &Query) -> Result<Found> {
        let (text, range) = (query.text(), query.until.map(|day| format!("1990-01-01to{day}")));
        let mut parameters = vec![("q", text.as_str()), ("count", "10"), ("text_decorations", "false")];
        parameters.extend(range.as_deref().map(|range| ("freshness", range)));
        let answer = service.json(&parameters, Some("X-Subscription-Token")).await?;
        Ok(links(&answer["web"]["results"], ["url", "description", "page_age"]))
    }
}
