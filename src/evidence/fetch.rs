//! Reads a page from the web, within limits of size, time and redirects.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::{Response, header};
use serde::Serialize;
use url::{Host, Url};

use super::{SearchOptions, article, files};
use crate::base::address::is_public;
use crate::base::cache::Cache;
use crate::base::environment::environment;
use crate::base::network::{TIME_LIMIT, body, client, is_web};
use crate::base::text::{decode, pattern, shorten};
use crate::session::{Document, Origin};

const MAX_REDIRECTS: usize = 5;
/// How far into a page its encoding may be declared.
const HEAD_BYTES: usize = 2048;

/// Which private and loopback addresses a link may lead to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
enum Reach {
    /// None. Anyone can get a link into search results.
    Public,
    /// The one that the link itself names, for a link that the user gave.
    Named,
    Any,
}

impl Reach {
    fn allows(self, link: &Url, hop: &Url, addresses: &[SocketAddr]) -> bool {
        let is_public = addresses.iter().all(|address| is_public(address.ip()));
        let is_named = link.host() == hop.host() && link.port() == hop.port();
        match self {
            Self::Public => is_public,
            Self::Named => is_public || is_named,
            Self::Any => true,
        }
    }
}

/// The page at a link that the user gave.
pub async fn named_page(link: &str, options: &SearchOptions) -> Result<Document> {
    let reach = if options.allow_private_links { Reach::Any } else { Reach::Named };
    let read = async {
        ensure!(!options.offline, "crossexam is set to work offline");
        page(link, reach).await
    };
    read.await
        .map_err(|error| anyhow!("could not read {}: {error:#}. Paste the page's text instead", shorten(link, 80)))
}

/// Reads the pages behind search results, and remembers them for a while.
pub struct PageReader {
    reach: Reach,
    cache: Arc<Cache>,
}

/// What a cached page depends on.
#[derive(Serialize)]
struct PageKey<'a> {
    link: &'a str,
    reach: Reach,
}

impl PageReader {
    pub fn new(options: &SearchOptions, cache: Arc<Cache>) -> Self {
        Self { reach: if options.allow_private_links { Reach::Any } else { Reach::Public }, cache }
    }

    pub async fn read(&self, link: &str) -> Result<Document> {
        self.cache.remember(&PageKey { link, reach: self.reach }, page(link, self.reach)).await
    }
}

async fn page(link: &str, reach: Reach) -> Result<Document> {
    let timed = tokio::time::timeout(TIME_LIMIT, fetch(link, reach)).await;
    timed.map_err(|_| anyhow!("it took over {} seconds", TIME_LIMIT.as_secs()))?
}

async fn fetch(link: &str, reach: Reach) -> Result<Document> {
    let link = Url::parse(link).context("it is not a web address")?;
    let (url, response) = follow(link, reach).await?;
    let kind = content_type(&response);
    let is_readable = ["text/", "html", "pdf", "octet-stream"].iter().any(|known| kind.contains(known));
    ensure!(is_readable, "it is {kind}, and not a page");

    let bytes = body(response).await?;
    let document = tokio::task::spawn_blocking(move || document(&bytes, &kind)).await??;
    ensure!(document.text.contains(char::is_alphanumeric), "it has no text without a browser");
    // A page can claim any address for itself, so the one that it came from is kept.
    Ok(Document { url: Some(url.into()), origin: Origin::Link, ..document })
}

fn content_type(response: &Response) -> String {
    let declared = response.headers().get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    declared.unwrap_or("text/html").to_lowercase()
}

async fn follow(link: Url, reach: Reach) -> Result<(Url, Response)> {
    let mut hop = link.clone();
    for _ in 0..=MAX_REDIRECTS {
        ensure!(is_web(&hop), "it leads to something other than a web page");
        let host = hop.host_str().unwrap_or_default().to_owned();
        let addresses = resolve(&hop).await?;
        ensure!(
            reach.allows(&link, &hop, &addresses),
            "it leads to a private address, which needs `allow_private_links: true` in config.yaml"
        );
        // Connecting to the very addresses that were judged leaves a second look-up no say.
        let sent = client(None).resolve_to_addrs(&host, &addresses).build()?.get(hop.clone()).send().await;
        let response = sent.map_err(|_| anyhow!("{host} could not be reached"))?;
        match response.headers().get(header::LOCATION).filter(|_| response.status().is_redirection()) {
            Some(next) => {
                hop = hop.join(&String::from_utf8_lossy(next.as_bytes())).context("it redirects to no address")?
            }
            None if response.status().is_success() => return Ok((hop, response)),
            None => bail!("{host} answered {}", response.status()),
        }
    }
    bail!("it redirects more than {MAX_REDIRECTS} times")
}

/// Empty where only a proxy can look names up, which leaves the judging to the proxy.
async fn resolve(url: &Url) -> Result<Vec<SocketAddr>> {
    let port = url.port_or_known_default().unwrap_or_default();
    match url.host().context("it names no host")? {
        Host::Ipv4(address) => Ok(vec![(address, port).into()]),
        Host::Ipv6(address) => Ok(vec![(address, port).into()]),
        Host::Domain(name) => match tokio::net::lookup_host((name, port)).await {
            Ok(addresses) => Ok(addresses.collect()),
            Err(_) if is_proxied(url) => Ok(Vec::new()),
            Err(_) => bail!("{name} could not be found"),
        },
    }
}

fn is_proxied(url: &Url) -> bool {
    let is_set = |name: &str| environment(name).is_some() || environment(&name.to_uppercase()).is_some();
    is_set(&format!("{}_proxy", url.scheme())) || is_set("all_proxy")
}

fn document(bytes: &[u8], kind: &str) -> Result<Document> {
    if bytes.starts_with(b"%PDF-") {
        return Ok(Document::new(files::pdf(bytes)?));
    }
    let declared = format!("{kind} {}", String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]));
    let charset = pattern(r#"(?i)charset=["']?([\w-]+)"#).captures(&declared);
    let encoding = charset.and_then(|found| encoding_rs::Encoding::for_label(found[1].as_bytes()));
    let text = encoding.map_or_else(|| decode(bytes), |encoding| encoding.decode(bytes).0.into_owned());
    ensure!(!text.contains('\0'), "it is not a page of text");
    if kind.starts_with("text/plain") { Ok(Document::new(text)) } else { article::read(&text) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::server::{Answer, Server};
    use crate::test_support::web::story;

    #[test]
    fn a_private_address_is_reached_only_if_the_user_named_it_or_allows_all() {
        let link = Url::parse("http://desk.example/a").unwrap();
        let other = Url::parse("http://desk.example:81/a").unwrap();
        let public: SocketAddr = "93.184.216.34:80".parse().unwrap();
        let private: SocketAddr = "10.0.0.1:80".parse().unwrap();
        let allowed = |hop, addresses: &[_]| {
            [Reach::Public, Reach::Named, Reach::Any].map(|reach| reach.allows(&link, hop, addresses))
        };
        assert_eq!(allowed(&other, &[public]), [true, true, true]);
        assert_eq!(allowed(&link, &[public, private]), [false, true, true]);
        assert_eq!(allowed(&other, &[private]), [false, false, true]);
    }

    #[tokio::test]
    async fn a_page_gives_its_article_and_where_it_ended_up() {
        let server = Server::start(|request| match request.path.as_str() {
            "/short" => Answer::status(302, "").header("location", "/story"),
            _ => story("Fares stay put", "2026-05-01", "Fares stay at €2 through next year."),
        });
        let page = page(&format!("{}/short", server.url()), Reach::Named).await.unwrap();
        let expected = Document {
            text: "Fares stay at €2 through next year.".into(),
            title: Some("Fares stay put".into()),
            url: Some(format!("{}/story", server.url())),
            date: crate::base::day::Dated::read("2026-05-01"),
            publisher: Some("Riverton Post".into()),
            origin: Origin::Link,
        };
        assert_eq!(page, expected);
    }

    #[tokio::test]
    async fn each_limit_is_named() {
        let server = Server::start(|request| match request.path.as_str() {
            "/loop" => Answer::status(301, "").header("location", "/loop"),
            "/ftp" => Answer::status(301, "").header("location", "file:///a"),
            "/huge" => Answer::status(200, "a".repeat(crate::base::network::MAX_BYTES + 1)),
            "/photo" => Answer::status(200, "").header("content-type", "image/png"),
            _ => Answer::status(404, ""),
        });
        let causes =
            [("loop", "more than 5"), ("ftp", "other than"), ("huge", "4 MB"), ("photo", "image/png"), ("gone", "404")];
        for (path, cause) in causes {
            let error = page(&format!("{}/{path}", server.url()), Reach::Named).await.unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}
