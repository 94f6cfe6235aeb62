//! Tavily's search of the web and the news, which allows light use with no key.

use anyhow::Result;
use secrecy::ExposeSecret;
use serde_json::json;

use super::{Call, Fields, RESULTS, Service, Terms, links};
use crate::evidence::Found;

pub(super) async fn find(service: &Service, terms: &Terms) -> Result<Found> {
    let mut body = json!({"query": terms.sentence, "max_results": RESULTS, "topic": "general"});
    if let Some(day) = terms.until {
        body["end_date"] = day.to_string().into();
    }
    let header = if service.has_key() {
        ("Authorization", format!("Bearer {}", service.key.expose_secret()).into())
    } else {
        ("X-Tavily-Access-Mode", "keyless".into())
    };
    let answer = service.json(&Call { headers: vec![header], body: Some(body), ..Call::default() }).await?;
    Ok(links(&answer["results"], Fields { url: "url", snippet: "content", date: "published_date" }))
}
