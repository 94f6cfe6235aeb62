//! Keyless search through the MediaWiki API. Requests go one at a time, as Wikimedia asks.
//!
//! Its index is always today's. For a dated claim, each article is then read as it stood on that day.

use anyhow::{Result, bail};
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::Value;
use tokio::time::Instant;

use super::{Call, Service, Terms, in_time};
use crate::base::day::Dated;
use crate::evidence::formats::html;
use crate::evidence::{Found, Purpose};
use crate::session::Document;

const MAX_QUERY_CHARACTERS: usize = 300;
/// Its licence asks to be named wherever the text goes.
const PUBLISHER: &str = "Wikipedia (CC BY-SA 4.0)";
/// The headings from which an article is only lists of sources.
const ENDINGS: [&str; 14] = [
    "See also",
    "References",
    "Notes",
    "External links",
    "Véase también",
    "Referencias",
    "Voir aussi",
    "Notes et références",
    "Siehe auch",
    "Literatur",
    "Einzelnachweise",
    "参见",
    "参考文献",
    "参考资料",
];

#[derive(Deserialize)]
struct Hit {
    title: String,
    /// The search rank. Pages arrive in another order.
    #[serde(default)]
    index: usize,
    /// Today's introduction.
    #[serde(default)]
    extract: String,
}

async fn ask(service: &Service, parameters: &[(&'static str, &str)]) -> Result<Value> {
    let answer =
        service.json(&Call::get(&[parameters, &[("format", "json"), ("formatversion", "2")]].concat())).await?;
    if let Some(refusal) = answer["error"]["info"].as_str() {
        bail!("it refused the search: {}. Try again later", service.quote(refusal));
    }
    Ok(answer)
}

/// The relaxed profile finds a page that has half of the words. The usual one needs them all.
async fn search(service: &Service, terms: &Terms) -> Result<Vec<Hit>> {
    let text: String = terms.keywords.join(" ").chars().take(MAX_QUERY_CHARACTERS).collect();
    let finding = [
        ("generator", "search"),
        ("gsrsearch", &text),
        ("gsrlimit", "5"),
        ("gsrqdprofile", "perfield_builder_relaxed"),
    ];
    let reading = [("action", "query"), ("prop", "extracts"), ("exintro", "1"), ("explaintext", "1")];
    let mut answer = ask(service, &[finding, reading].concat()).await?;
    let pages = answer.pointer_mut("/query/pages").map(|pages| serde_json::from_value(pages.take()));
    let mut hits: Vec<Hit> = pages.transpose()?.unwrap_or_default();
    hits.sort_by_key(|hit| hit.index);
    Ok(hits)
}

/// Today's text changes from day to day, so it has no date.
fn titled(service: &Service, title: &str, text: Document) -> Document {
    let mut url = service.endpoint.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop().pop().extend(["wiki", &title.replace(' ', "_")]);
    }
    Document { title: Some(title.into()), url: Some(url.into()), publisher: Some(PUBLISHER.into()), ..text }
}

/// With its tables. `None` if it had not been written by `until`.
async fn article(service: &Service, title: &str, until: Option<Date>) -> Result<Option<Document>> {
    let parsed = async |which| {
        let answer = ask(service, &[("action", "parse"), which, ("prop", "text"), ("redirects", "1")]).await?;
        let page = answer["parse"]["text"].as_str().unwrap_or_default().to_owned();
        let text =
            tokio::task::spawn_blocking(move || html::article(&page, |heading| ENDINGS.contains(&heading))).await??;
        anyhow::Ok(titled(service, title, text))
    };
    let Some(until) = until else { return parsed(("page", title)).await.map(Some) };

    let start = format!("{until}T23:59:59Z");
    let newest = [("rvlimit", "1"), ("rvdir", "older"), ("rvstart", &start), ("rvprop", "ids|timestamp")];
    let answer =
        ask(service, &[&[("action", "query"), ("prop", "revisions"), ("titles", title)], &newest[..]].concat()).await?;
    let revision = &answer["query"]["pages"][0]["revisions"][0];
    let Some(id) = revision["revid"].as_u64().map(|id| id.to_string()) else { return Ok(None) };
    Ok(Some(Document {
        url: Some(service.endpoint.join(&format!("index.php?oldid={id}"))?.into()),
        date: revision["timestamp"].as_str().and_then(Dated::read),
        ..parsed(("oldid", &id)).await?
    }))
}

pub(super) async fn find(service: &Service, terms: &Terms, deadline: Option<Instant>) -> Result<Found> {
    let service = &service.edition(terms.code());
    // Requests are few, so they go mostly to the claim's own search.
    let whole_articles = match terms.purpose {
        Purpose::Claim => 2,
        Purpose::Variant if terms.until.is_none() => 0,
        Purpose::Variant | Purpose::Team => 1,
    };
    let mut found = Found::default();
    let mut failure = None;
    for (rank, Hit { title, extract, .. }) in search(service, terms).await?.into_iter().enumerate() {
        let introduction = titled(service, &title, Document::new(extract.replace('\n', "\n\n")));
        let introduction = terms.until.is_none().then_some(introduction);
        if rank >= whole_articles {
            found.documents.extend(introduction);
            continue;
        }
        let key = (service.endpoint.as_str(), &title, terms.until);
        match in_time(deadline, service.cache.remember(&key, article(service, &title, terms.until))).await {
            Ok(whole) => found.documents.extend(whole.filter(|whole| !whole.text.is_empty()).or(introduction)),
            Err(error) => {
                found.unread += 1;
                found.documents.extend(introduction);
                failure = Some(error);
            }
        }
    }
    failure.filter(|_| found.documents.is_empty()).map_or(Ok(found), Err)
}
