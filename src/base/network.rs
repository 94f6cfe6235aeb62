//! What every request to another program's server shares: which addresses count, and limits on the answer.

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use reqwest::{Client, ClientBuilder, Response, redirect};
use url::Url;

use crate::base::text::byte_size;

pub const MAX_BYTES: usize = 4_000_000;
pub const TIME_LIMIT: Duration = Duration::from_secs(12);
const TIME_TO_CONNECT: Duration = Duration::from_secs(8);

pub fn is_web(url: &Url) -> bool {
    ["http", "https"].contains(&url.scheme())
}

pub fn user_agent(contact: Option<&str>) -> String {
    format!("crossexam/{} ({})", env!("CARGO_PKG_VERSION"), contact.unwrap_or("a terminal fact-checking tool"))
}

/// A client that says who it is, and follows no redirect by itself.
pub fn client(contact: Option<&str>) -> ClientBuilder {
    Client::builder()
        .user_agent(user_agent(contact))
        .redirect(redirect::Policy::none())
        .connect_timeout(TIME_TO_CONNECT)
        .timeout(TIME_LIMIT)
}

pub async fn body(mut response: Response) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|_| anyhow!("its answer broke off. Try again later"))? {
        bytes.extend(chunk);
        ensure!(bytes.len() <= MAX_BYTES, "its answer is over the limit of {}", byte_size(MAX_BYTES as u64));
    }
    Ok(bytes)
}
