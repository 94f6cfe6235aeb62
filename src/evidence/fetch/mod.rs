//! Reads a page from the web, within limits of size, time and redirects.

mod posts;
mod wayback;

use std::borrow::Cow;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::{Response, header};
use serde::Serialize;
use url::{Host, Url};

use super::SearchOptions;
use super::formats::{self, Contents, Format, html};
use super::search::Provider;
use crate::base::address::{is_public, site};
use crate::base::cache::Cache;
use crate::base::day::Day;
use crate::base::environment::environment;
use crate::base::network::{TIME_LIMIT, body, client, is_web};
use crate::base::storage::extension;
use crate::base::text::{decode, pattern, shorten};
use crate::session::{Document, Origin, Warning};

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

#[derive(Debug)]
pub struct Page {
    pub document: Document,
    pub warnings: Vec<Warning>,
    /// All its text is one person's, who is its publisher.
    pub is_post: bool,
}

/// The page is no longer where it was.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Gone(String);

/// The page or the post at a link that the user gave. An archive's copy may be no later than `until`.
pub async fn named_page(link: &str, until: Option<Day>, options: &SearchOptions) -> Result<Page> {
    let failed = |error: anyhow::Error| {
        let has_archive = options.providers().contains(&Provider::Wayback);
        let or_archive = if error.is::<Gone>() && !has_archive { ", or add wayback to --search" } else { "" };
        let says_what_to_do = error.to_string().contains(". ");
        let advice =
            if says_what_to_do { String::new() } else { format!(". Paste the page's text instead{or_archive}") };
        anyhow!("could not read {}: {error:#}{advice}", shorten(link, 80))
    };
    named(link, until, options).await.map_err(failed)
}

async fn named(link: &str, until: Option<Day>, options: &SearchOptions) -> Result<Page> {
    ensure!(!options.offline, "this run is offline");
    let reach = if options.allow_private_links { Reach::Any } else { Reach::Named };
    let url = Url::parse(link).context("it is not a web address")?;
    if let Some(document) = posts::read(&url, reach, options).await? {
        return Ok(Page { document, warnings: Vec::new(), is_post: true });
    }
    match page(link, reach).await {
        Err(gone) if gone.is::<Gone>() && options.providers().contains(&Provider::Wayback) => {
            wayback::copy_of(&url, until, options).await.map_err(|error| anyhow!("{gone}, and {error:#}"))
        }
        read => read,
    }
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
        let read = async { Ok(page(link, self.reach).await?.document) };
        self.cache.remember(&PageKey { link, reach: self.reach }, read).await
    }
}

async fn page(link: &str, reach: Reach) -> Result<Page> {
    let link = Url::parse(link).context("it is not a web address")?;
    let timed = tokio::time::timeout(TIME_LIMIT, fetch(link, reach)).await;
    timed.map_err(|_| anyhow!("it took over {} seconds", TIME_LIMIT.as_secs()))?
}

async fn fetch(link: Url, reach: Reach) -> Result<Page> {
    let (url, response) = follow(link, reach).await?;
    let kind = content_type(&response);
    let is_readable = format_of(&url, &kind).is_some()
        || ["text/", "octet-stream", "document"].iter().any(|known| kind.contains(known));
    ensure!(is_readable, "it is {kind}, and not a page");

    let bytes = body(response).await?;
    tokio::task::spawn_blocking(move || read(&url, &bytes, &kind)).await?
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
        let response = sent.map_err(|_| Gone(format!("{host} could not be reached")))?;
        match response.headers().get(header::LOCATION).filter(|_| response.status().is_redirection()) {
            Some(next) => {
                hop = hop.join(&String::from_utf8_lossy(next.as_bytes())).context("it redirects to no address")?
            }
            None if response.status().is_success() => return Ok((hop, response)),
            None => {
                let status = response.status();
                ensure!(!html::is_robot_check(&decode(&body(response).await.unwrap_or_default())), html::ROBOT_CHECK);
                ensure!(![404, 410].contains(&status.as_u16()), Gone(format!("{host} answered {status}")));
                bail!("{host} answered {status}")
            }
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
            Err(_) => bail!(Gone(format!("{name} could not be found"))),
        },
    }
}

fn is_proxied(url: &Url) -> bool {
    let is_set = |name: &str| environment(name).is_some() || environment(&name.to_uppercase()).is_some();
    is_set(&format!("{}_proxy", url.scheme())) || is_set("all_proxy")
}

/// What `url` names, by its type or else by its name.
fn format_of(url: &Url, kind: &str) -> Option<Format> {
    let by_name = Format::of_extension(&extension(Path::new(url.path())));
    let (_, subtype) = kind.split(';').next()?.trim().split_once('/')?;
    match subtype {
        "html" | "xhtml+xml" => Some(Format::Html),
        "plain" => by_name.filter(|format| *format != Format::Json).or(Some(Format::Plain)),
        "tab-separated-values" => Some(Format::Separated),
        "rfc822" => Some(Format::Mail),
        subtype => Format::of_extension(subtype).filter(|format| *format != Format::Json).or(by_name),
    }
}

/// A page's own word on its encoding comes before any guess.
fn in_utf8<'a>(bytes: &'a [u8], kind: &str) -> Cow<'a, [u8]> {
    let declared = format!("{kind} {}", String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]));
    let charset = pattern(r#"(?i)charset=["']?([\w-]+)"#).captures(&declared);
    let encoding = charset.and_then(|found| encoding_rs::Encoding::for_label(found[1].as_bytes()));
    let is_text =
        (kind.starts_with("text/") || kind.contains("html")) && !bytes.contains(&0) && !bytes.starts_with(b"%PDF-");
    encoding
        .filter(|_| is_text)
        .map_or(bytes.into(), |encoding| encoding.decode(bytes).0.into_owned().into_bytes().into())
}

fn read(url: &Url, bytes: &[u8], kind: &str) -> Result<Page> {
    let Contents { mut documents, warnings } =
        formats::read(&shorten(url.as_str(), 80), &in_utf8(bytes, kind), format_of(url, kind))?;
    ensure!(documents.len() == 1, "it holds several documents. Download it, and give the file");
    // A page can claim any address for itself, so the one that it came from is kept.
    let mut document = Document { url: Some(url.to_string()), origin: Origin::Link, ..documents.remove(0) };
    reviewed_at(url, &mut document);
    Ok(Page { document, warnings, is_post: false })
}

/// Nor can a page's ratings be in another's name.
fn reviewed_at(url: &Url, page: &mut Document) {
    for review in &mut page.claim_reviews {
        review.url = Some(url.to_string());
        review.publisher = site(url.as_str()).unwrap_or_default();
    }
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
            ..Document::default()
        };
        assert_eq!(crate::evidence::passages::cut(&page.document), [expected]);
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
