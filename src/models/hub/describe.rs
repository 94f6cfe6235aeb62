//! Asks the hub about one file, without downloading it.

use std::time::Instant;

use anyhow::{Context, Result, bail};
use reqwest::{Method, StatusCode, redirect};

use super::Hub;
use super::download::Wanted;
use super::files::is_plain_name;

const SHA256_DIGITS: usize = 64;
const MAX_REDIRECTS: usize = 5;

pub struct Description {
    pub commit: Option<String>,
    /// The hub gives it for large files only.
    pub sha256: Option<String>,
}

/// The hub redirects within itself for a small file or a renamed repository. It redirects to its store for a large
/// file, and describes the file in that redirect, so that one is not followed.
pub(super) fn redirects() -> redirect::Policy {
    redirect::Policy::custom(|attempt| {
        let earlier = attempt.previous();
        let stays_on_the_hub = earlier.first().is_some_and(|first| first.origin() == attempt.url().origin());
        if stays_on_the_hub && earlier.len() <= MAX_REDIRECTS { attempt.follow() } else { attempt.stop() }
    })
}

impl Hub {
    /// `None` if the hub says that it has no such file.
    pub(super) async fn describe(&self, wanted: &Wanted<'_>) -> Result<Option<Description>> {
        let began = Instant::now();
        let response = self.request(Method::HEAD, wanted)?.send().await;
        let status = response.as_ref().ok().map(|response| response.status().as_u16());
        tracing::debug!(status, took = ?began.elapsed(), "asked the hub about a file");

        let response = response.with_context(|| format!("could not reach {}; check your connection", self.endpoint))?;
        match response.status() {
            StatusCode::NOT_FOUND => return Ok(None),
            // The hub does not tell a private repository from one that does not exist.
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => bail!(self.does_not_offer(wanted.repo)),
            status if status.as_u16() >= 400 => bail!("{} answered {status}. Try again later", self.endpoint),
            _ => {}
        }

        let header = |name: &str| {
            let value = response.headers().get(name)?.to_str().ok()?.trim_matches('"');
            is_plain_name(value).then(|| value.to_owned())
        };
        let sha256 = header("x-linked-etag").filter(|tag| tag.len() == SHA256_DIGITS);
        Ok(Some(Description { commit: header("x-repo-commit"), sha256 }))
    }

    pub(super) fn does_not_offer(&self, what: &str) -> String {
        format!("{} does not offer {what}. Check the name; a gated model also needs HF_TOKEN", self.endpoint)
    }
}
