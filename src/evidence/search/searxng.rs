//! A SearXNG instance, which asks other engines in turn.

use anyhow::{Result, ensure};

use super::{Call, Fields, Service, Terms, links};
use crate::evidence::Found;

pub(super) async fn find(service: &Service, terms: &Terms) -> Result<Found> {
    let answer =
        service.json(&Call::get(&[("q", &terms.sentence), ("format", "json"), ("language", terms.code())])).await?;
    let found = links(&answer["results"], Fields { url: "url", snippet: "content", date: "publishedDate" });
    let failed = answer["unresponsive_engines"].as_array().into_iter().flatten();
    let failed: Vec<&str> = failed.filter_map(|engine| engine[0].as_str().or(engine.as_str())).collect();
    ensure!(
        found.count() > 0 || failed.is_empty(),
        "its engines did not answer: {}. Try again later",
        service.quote(&failed.join(", "))
    );
    Ok(found)
}
