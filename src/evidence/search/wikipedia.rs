//! Keyless search through the MediaWiki API. Requests go one at a time, as Wikimedia asks.

use anyhow::{Result, bail};
use serde::Deserialize;
use url::Url;

use super::{Service, Terms};
use crate::evidence::Found;
use crate::session::Document;

const RESULTS: &str = "5";
/// How many results are read in full. The rest give their introductions.
const WHOLE_ARTICLES: usize = 2;
const MAX_QUERY_CHARACTERS: usize = 300;

#[derive(Deserialize)]
struct Page {
    title: String,
    /// The search rank. Pages arrive in another order.
    #[serde(default)]
    index: usize,
    #[serde(default)]
    extract: String,
}

async fn pages(service: &Service, parameters: &[(&str, &str)]) -> Result<Vec<Page>> {
    let common =
        [("action", "query"), ("format", "json"), ("formatversion", "2"), ("prop", "extracts"), ("explaintext", "1")];
    let mut answer = service.json(&[&common, parameters].concat(), None).await?;
    if let Some(refusal) = answer["error"]["info"].as_str() {
        bail!("it refused the search: {}. Try again later", service.quote(refusal));
    }
    let mut pages: Vec<Page> = answer
        .pointer_mut("/query/pages")
        .map(|pages| serde_json::from_value(pages.take()))
        .transpose()?
        .unwrap_or_default();
    pages.sort_by_key(|page| page.index);
    Ok(pages)
}

async fn search(service: &Service, terms: &Terms, joint: &str) -> Result<Vec<Page>> {
    let text: String = terms.keywords.join(joint).chars().take(MAX_QUERY_CHARACTERS).collect();
    pages(service, &[("generator", "search"), ("gsrsearch", &text), ("gsrlimit", RESULTS), ("exintro", "1")]).await
}

/// An article changes from day to day, so it has no date.
fn document(mut url: Url, page: Page) -> Document {
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop().pop().extend(["wiki", &page.title.replace(' ', "_")]);
    }
    let lines =
        page.extract.lines().take_while(|line| !["== See also ==", "== References ==", "== Notes =="].contains(line));
    let text = lines.filter(|line| !line.is_empty() && !line.starts_with("==")).collect::<Vec<_>>().join("\n\n");
    Document { text, title: Some(page.title), url: Some(url.into()), ..Document::default() }
}

pub(super) async fn find(service: &Service, terms: &Terms) -> Result<Found> {
    let service = &service.edition(terms.language.measured_code().unwrap_or("en"));
    let mut found = search(service, terms, " ").await?;
    if found.is_empty() && terms.keywords.len() > 1 {
        found = search(service, terms, " OR ").await?;
    }
    for page in found.iter_mut().take(WHOLE_ARTICLES) {
        // If this fails, the introduction is still evidence.
        let whole = pages(service, &[("titles", &page.title)]).await.unwrap_or_default().pop();
        if let Some(whole) = whole.filter(|whole| !whole.extract.is_empty()) {
            page.extract = whole.extract;
        }
    }
    Ok(found.into_iter().map(|page| document(service.endpoint.clone(), page)).collect())
}
