//! Keyless news search through GDELT's DOC 2.0 API. It gives links with no text, and refusals as plain text.

use anyhow::{Result, bail, ensure};
use jiff::{SignedDuration, Timestamp, ToSpan};
use serde_json::Value;

use super::{Call, Fields, Service, Terms, links};
use crate::evidence::Found;

/// An article must have every word, so a long list finds nothing.
const MAX_WORDS: usize = 6;
const SHORTEST_WORD: usize = 3;
/// It refuses shorter words.
const SPELT_OUT: [(&str, &str); 6] = [
    ("US", "\"United States\""),
    ("UK", "\"United Kingdom\""),
    ("EU", "\"European Union\""),
    ("UN", "\"United Nations\""),
    ("WHO", "\"World Health Organization\""),
    ("AI", "\"artificial intelligence\""),
];
/// Its refusals outlast the gap that it asks for, and asking again prolongs them.
const REST: SignedDuration = SignedDuration::from_mins(5);

pub(super) async fn find(service: &Service, terms: &Terms) -> Result<Found> {
    let key = ("failed at", service.endpoint.as_str());
    let is_resting = service.cache.get(&key).is_some_and(|at| Timestamp::now().duration_since(at) < REST);
    ensure!(
        !is_resting,
        "it failed a moment ago, so it is left alone for five minutes. For news, add tavily to the search"
    );
    search(service, terms).await.inspect_err(|_| service.cache.put(&key, &Timestamp::now()))
}

fn usable(word: &str) -> Option<&str> {
    let spelt_out = SPELT_OUT.iter().find(|(short, _)| *short == word).map(|(_, long)| *long);
    spelt_out.or((word.chars().count() >= SHORTEST_WORD && word.chars().all(char::is_alphanumeric)).then_some(word))
}

async fn search(service: &Service, terms: &Terms) -> Result<Found> {
    let words: Vec<&str> = terms.keywords.iter().filter_map(|word| usable(word)).take(MAX_WORDS).collect();
    if words.is_empty() {
        return Ok(Found::default());
    }
    let language = terms.language.name().unwrap_or("english").to_lowercase();
    let text = format!("{} sourcelang:{language}", words.join(" "));
    let mut parameters = vec![
        ("query", text.as_str()),
        ("mode", "artlist"),
        ("format", "json"),
        ("maxrecords", "20"),
        ("sort", "hybridrel"),
    ];
    let span = terms.until.map(|day| {
        [day.saturating_sub(90.days()).strftime("%Y%m%d000000").to_string(), day.strftime("%Y%m%d235959").to_string()]
    });
    parameters.extend(span.iter().flat_map(|[start, end]| [("startdatetime", start.as_str()), ("enddatetime", end)]));
    let body = service.text(&Call::get(&parameters)).await?;
    // Titles reach the JSON with control characters and stray escapes in them.
    let mended = || body.replace(char::is_control, " ").replace("\\'", "'");
    match serde_json::from_str::<Value>(&body).or_else(|_| serde_json::from_str(&mended())) {
        Ok(answer) => Ok(links(&answer["articles"], Fields { url: "url", snippet: "", date: "seendate" })),
        Err(_) if body.trim_start().starts_with(['<', '{']) || body.trim().is_empty() => {
            bail!("its answer could not be read. Try again later")
        }
        Err(_) => bail!("it refused the search: {}. Try again later", service.quote(&body)),
    }
}
