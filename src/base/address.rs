//! Web addresses: whose they are, which are the same page, and which lead inside a private network.

use std::net::IpAddr;

use url::{Host, Url};

use super::network::is_web;

/// What stands before the host of a page's copy for phones.
const MOBILE_PREFIXES: [&str; 2] = ["m.", "amp."];

/// The scheme may be missing.
fn parse(address: &str) -> Option<Url> {
    let url = match Url::parse(address) {
        Ok(url) if url.has_host() => url,
        _ => Url::parse(&format!("https://{address}")).ok()?,
    };
    is_web(&url).then_some(url)
}

/// A web address's host, without `www.`.
pub fn site(address: &str) -> Option<String> {
    let url = parse(address)?;
    let host = url.host_str().filter(|host| host.contains(['.', ':']) || address.contains("://"))?;
    Some(host.trim_start_matches("www.").trim_end_matches('.').to_owned())
}

/// The part of the host that someone registered: `bbc.co.uk` for `news.bbc.co.uk`, but all of `a.blogspot.com`.
pub fn registrable_domain(address: &str) -> Option<String> {
    let site = site(address)?;
    if site.parse::<IpAddr>().is_ok() {
        return Some(site);
    }
    Some(psl::domain_str(&site).unwrap_or(&site).to_owned())
}

/// The site and the path, in lower case: `example.com/news`.
pub fn place(address: &str) -> Option<String> {
    let site = site(address)?;
    let path = parse(address)?.path().trim_end_matches('/').to_lowercase();
    Some(format!("{site}{path}"))
}

/// Whether a query parameter only says how the reader came to the page.
fn is_tracking(name: &str) -> bool {
    name.starts_with("utm_") || ["fbclid", "gclid", "ref", "amp"].contains(&name)
}

/// Equal for the spellings of one page's address. `None` for a site's front door, which names no story.
pub fn page_key(address: &str) -> Option<String> {
    let url = parse(address)?;
    let parameters = url.query_pairs().filter(|(name, _)| !is_tracking(name));
    let query: String = parameters.map(|(name, value)| format!("&{name}={value}")).collect();
    let place = place(address)?;
    let mut page = place.trim_end_matches("/amp");
    for prefix in MOBILE_PREFIXES {
        page = page.trim_start_matches(prefix);
    }
    if !page.contains('/') && query.is_empty() {
        return None;
    }
    let port = url.port().unwrap_or(0);
    Some(format!("{page}:{port}{query}"))
}

/// Whether `text` is a link and nothing else.
pub fn is_link(text: &str) -> bool {
    (text.starts_with("http://") || text.starts_with("https://")) && !text.contains(char::is_whitespace)
}

/// Going by its name alone. An office's own names end in no public suffix.
pub fn is_on_the_public_web(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => psl::suffix(name.as_bytes()).is_some_and(|suffix| suffix.is_known()),
        Some(Host::Ipv4(address)) => is_public(address.into()),
        Some(Host::Ipv6(address)) => is_public(address.into()),
        None => false,
    }
}

/// Whether the address is on the public internet, by IANA's special-purpose registries.
pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => !matches!(
            address.octets(),
            [0 | 10 | 127 | 224.., ..]
                | [100, 64..=127, ..]
                | [169, 254, ..]
                | [172, 16..=31, ..]
                | [192, 168, ..]
                | [192, 0, 0 | 2, _]
                | [198, 18 | 19, ..]
                | [198, 51, 100, _]
                | [203, 0, 113, _]
        ),
        IpAddr::V6(address) => match address.segments() {
            // NAT64 and 6to4 carry an IPv4 address inside.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                let carried = u32::from(high) << 16 | u32::from(low);
                is_public(IpAddr::V4(carried.into()))
            }
            [0x2001, 0..0x200 | 0xdb8, ..] => false,
            [first, ..] => (0x2000..0x3fff).contains(&first),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_public_internet_is_public() {
        let private = "127.0.0.1 0.0.0.0 10.1.2.3 172.31.0.1 192.168.1.1 169.254.0.9 100.64.0.1 224.0.0.1 \
            255.255.255.255 :: ::1 fe80::1 fd00::1 ff02::1 ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::a00:1 2002:7f00:1:: \
            2001::1";
        let public = "93.184.216.34 172.32.0.1 100.128.0.1 2606:2800::1 ::ffff:93.184.216.34 64:ff9b::5db8:d822";
        for (addresses, expected) in [(private, false), (public, true)] {
            for address in addresses.split(' ') {
                assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
            }
        }
    }

    #[test]
    fn a_domain_is_what_its_owner_registered() {
        assert_eq!(registrable_domain("https://News.BBC.co.uk/a").unwrap(), "bbc.co.uk");
        assert_eq!(registrable_domain("a.blogspot.com").unwrap(), "a.blogspot.com");
        assert_eq!(registrable_domain("http://abcnews.com.co./x").unwrap(), "abcnews.com.co");
    }

    #[test]
    fn spellings_of_one_page_meet() {
        let key = page_key("https://www.a.example/story/?id=1");
        assert_eq!(page_key("http://m.a.example/story/amp?utm_source=x&id=1#top"), key);
        assert_ne!(page_key("https://a.example/story?id=2"), key);
        assert_eq!(page_key("https://a.example/"), None);
    }
}
