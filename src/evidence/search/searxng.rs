//! A SearXNG instance, which asks other engines in turn.

use anyhow::{Result, ensure};
use async_trait::async_trait;

use super::{Query, Search, Service, links};
use crate::evidence::Found;

pub struct Searxng;

#[async_trait]
impl Search for Searxng {
    async fn find(&self, service: &Service, query: &Query) -> Result<Found> {
        let answer = service.json(&[("q", &query.text()), ("format", "json")], None).await?;
        let found = links(&answer["results"], ["url", "content", "publishedDate"]);
        let failed = answer["unresponsive_engines"].as_array().into_iter().flatten();
        let failed: Vec<&str> = failed.filter_map(|engine| engine[0].as_str().or(engine.as_str())).collect();
        ensure!(
            found.count() > 0 || failed.is_empty(),
            "its engines did not answer: {}. Try again later",
            service.quote(&failed.join(", "))
        );
        Ok(found)
    }
}
