//! Keyless search through the MediaWiki API. Requests go one at a time, as Wikimedia asks.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use async_trait::async_trait;
use reqwest::{Client, StatusCode, header};
use serde::Deserialize;
use url::Url;

use super::{Provider, Search};
use crate::evidence::keywords::keywords;
use crate::session::Document;

const ENGLISH: &str = "https://en.wikipedia.org";
const RESULTS: usize = 5;
/// How many results are read in full. The rest give their introductions.
const WHOLE_ARTICLES: usize = 2;
const MAX_KEYWORDS: usize = 12;
const MAX_QUERY_CHARACTERS: usize = 300;
const LONGEST_WAIT: u64 = 10;

#[derive(Deserialize)]
struct Answer {
    query: Option<Pages>,
    error: Option<Refusal>,
}

#[derive(Deserialize)]
struct Refusal {
    info: String,
}

#[derive(Deserialize)]
struct Pages {
    #[serde(default)]
    pages: Vec<Page>,
}

#[derive(Deserialize)]
struct Page {
    title: String,
    /// The search rank. Pages arrive in another order.
    #[serde(default)]
    index: usize,
    #[serde(default)]
    extract: String,
}

pub struct Wikipedia {
    client: Client,
    site: Url,
}

impl Wikipedia {
    pub fn new(address: Option<&str>, contact: Option<&str>) -> Result<Self> {
        let site = Url::parse(address.unwrap_or(ENGLISH)).ok().filter(Url::has_host);
        let site = site.with_context(|| format!("wikipedia_url is not an address. Write it like {ENGLISH}"))?;
        let agent =
            format!("crossexam/{} ({})", env!("CARGO_PKG_VERSION"), contact.unwrap_or("a terminal fact-checking tool"));
        let client = Client::builder()
            .user_agent(agent)
            .connect_timeout(Duration::from_secs(8))
            .timeout(Duration::from_secs(15))
            .build();
        Ok(Self { client: client.context("contact in config.yaml must be one line of plain text")?, site })
    }

    async fn pages(&self, parameters: &[(&str, &str)]) -> Result<Vec<Page>> {
        let common = [
            ("action", "query"),
            ("format", "json"),
            ("formatversion", "2"),
            ("prop", "extracts"),
            ("explaintext", "1"),
        ];
        let host = self.site.host_str().unwrap_or_default();
        let send = async || {
            let sent = self.client.get(self.site.join("/w/api.php")?).query(&common).query(parameters).send().await;
            sent.map_err(|_| anyhow!("could not reach {host}. Check the connection, or bring evidence of your own"))
        };
        let mut response = send().await?;
        if response.status() == StatusCode::TOO_MANY_REQUESTS {
            let wait = response
                .headers()
                .get(header::RETRY_AFTER)
                .and_then(|value| value.to_str().ok()?.parse().ok())
                .unwrap_or(5);
            ensure!(
                wait <= LONGEST_WAIT,
                "{host} is limiting requests. Wait {wait} seconds, or set `contact` in config.yaml"
            );
            tokio::time::sleep(Duration::from_secs(wait)).await;
            response = send().await?;
        }
        ensure!(response.status().is_success(), "{host} answered {}. Try again later", response.status());
        let answer: Answer = response
            .json()
            .await
            .map_err(|_| anyhow!("{host} did not answer as Wikipedia does. Check for a proxy or a sign-in page"))?;
        if let Some(refusal) = answer.error {
            bail!("{host} refused the search: {}", refusal.info);
        }
        let mut pages = answer.query.map(|query| query.pages).unwrap_or_default();
        pages.sort_by_key(|page| page.index);
        Ok(pages)
    }

    async fn search(&self, words: &[String], joint: &str) -> Result<Vec<Page>> {
        let query: String = words.join(joint).chars().take(MAX_QUERY_CHARACTERS).collect();
        self.pages(&[
            ("generator", "search"),
            ("gsrsearch", &query),
            ("gsrlimit", &RESULTS.to_string()),
            ("exintro", "1"),
        ])
        .await
    }

    fn document(&self, page: Page) -> Document {
        let mut url = self.site.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.clear().extend(["wiki", &page.title.replace(' ', "_")]);
        }
        let lines = page
            .extract
            .lines()
            .take_while(|line| !["== See also ==", "== References ==", "== Notes =="].contains(line));
        let text = lines.filter(|line| !line.is_empty() && !line.starts_with("==")).collect::<Vec<_>>().join("\n\n");
        Document { text, title: Some(page.title), url: Some(url.into()), date: None, origin: self.name().into() }
    }
}

#[async_trait]
impl Search for Wikipedia {
    fn name(&self) -> &'static str {
        Provider::Wikipedia.title()
    }

    async fn find(&self, claim: &str) -> Result<Vec<Document>> {
        // Keywords alone, because the search reads quotes, dashes and `word:` as operators.
        let words: Vec<String> =
            keywords(claim).into_iter().map(|word| word.replace(':', " ")).take(MAX_KEYWORDS).collect();
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let mut pages = self.search(&words, " ").await?;
        if pages.is_empty() && words.len() > 1 {
            pages = self.search(&words, " OR ").await?;
        }
        for page in pages.iter_mut().take(WHOLE_ARTICLES) {
            // If this fails, the introduction is still evidence.
            let whole = self.pages(&[("titles", &page.title)]).await.unwrap_or_default().pop();
            if let Some(whole) = whole.filter(|whole| !whole.extract.is_empty()) {
                page.extract = whole.extract;
            }
        }
        Ok(pages.into_iter().map(|page| self.document(page)).filter(|document| !document.text.is_empty()).collect())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::test_support::server::{Answer, Server};

    async fn find(server: &Server) -> Result<Vec<Document>> {
        Wikipedia::new(Some(&server.url()), Some("desk@news.example"))?.find("The \"buses\" are -free").await
    }

    #[tokio::test]
    async fn results_come_by_rank_and_the_best_are_read_whole() {
        let server = Server::start(|request| {
            let pages = match &request.path {
                path if path.contains("gsrsearch=buses+free") => {
                    return Answer::status(200, r#"{"batchcomplete": true}"#);
                }
                path if path.contains("gsrsearch=buses+OR+free") => {
                    json!([{"title": "Bus", "index": 2, "extract": "A bus."}, {"title": "Free transit?", "index": 1, "extract": "Intro."}])
                }
                path if path.contains("titles=Free") => {
                    json!([{"title": "Free transit?", "extract": "Intro.\n\n== Cities ==\nBody.\n== References ==\nA book."}])
                }
                _ => return Answer::status(500, ""),
            };
            Answer::status(200, json!({"query": {"pages": pages}}).to_string())
        });
        let found = find(&server).await.unwrap();
        assert_eq!(
            found.iter().map(|document| document.text.as_str()).collect::<Vec<_>>(),
            ["Intro.\n\nBody.", "A bus."]
        );
        assert!(found[0].url.as_ref().unwrap().ends_with("/wiki/Free_transit%3F"));
        assert!(server.requests()[0].header("user-agent").unwrap().contains("desk@news.example"));
    }

    #[tokio::test]
    async fn a_failure_is_not_an_empty_result() {
        assert!(find(&Server::start(|_| Answer::status(200, "{}"))).await.unwrap().is_empty());
        let cases = [
            (200, r#"{"error": {"code": "x", "info": "Search is busy"}}"#, "Search is busy"),
            (200, "<html>", "sign-in page"),
            (429, "", "Wait 60 seconds"),
        ];
        for (status, body, cause) in cases {
            let error = find(&Server::start(move |_| Answer::status(status, body).header("retry-after", "60")))
                .await
                .unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}
