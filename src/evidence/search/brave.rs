//! Brave's web search.

use anyhow::Result;

use super::{Fields, Service, Terms, links};
use crate::evidence::Found;

pub(super) async fn find(service: &Service, terms: &Terms) -> Result<Found> {
    let text = terms.text();
    let range = terms.until.map(|day| format!("1990-01-01to{day}"));
    let mut parameters = vec![("q", text.as_str()), ("count", "10"), ("text_decorations", "false")];
    parameters.extend(range.as_deref().map(|range| ("freshness", range)));
    let answer = service.json(&parameters, Some("X-Subscription-Token")).await?;
    Ok(links(&answer["web"]["results"], Fields { url: "url", snippet: "description", date: "page_age" }))
}
