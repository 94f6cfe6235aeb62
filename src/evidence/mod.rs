//! Evidence: where it comes from, how it is cut and ranked, and whether turns cite it truly.

pub mod citations;
pub mod files;
pub mod keywords;
mod passages;
pub mod rank;
pub mod search;

use regex::Regex;
use url::Url;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("patterns are written in the source, and tested")
}

/// A web address's host, without `www.`. The scheme may be missing.
pub fn site(address: &str) -> Option<String> {
    let url =
        Url::parse(address).ok().filter(Url::has_host).or_else(|| Url::parse(&format!("https://{address}")).ok())?;
    let host = url.host_str().filter(|host| host.contains('.') && ["http", "https"].contains(&url.scheme()))?;
    Some(host.trim_start_matches("www.").to_owned())
}

/// Whether `text` is a link and nothing else.
pub fn is_link(text: &str) -> bool {
    (text.starts_with("http://") || text.starts_with("https://")) && !text.contains(char::is_whitespace)
}
