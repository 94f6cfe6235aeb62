//! Posts on Bluesky and Mastodon, whose pages show nothing without a browser. Each has an open API.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use url::Url;

use super::{Reach, follow};
use crate::base::day::Dated;
use crate::base::network::body;
use crate::base::text::{harmless, one_line};
use crate::evidence::SearchOptions;
use crate::evidence::formats::html;
use crate::evidence::search::{Call, Provider, Service};
use crate::session::{Document, Origin};

/// Bluesky's label for an author who asks not to be shown to readers who have not signed in.
const SIGNED_IN_ONLY: &str = "!no-unauthenticated";

/// Its publisher is its author. `None` if the link is to no post.
pub(super) async fn read(link: &Url, reach: Reach, options: &SearchOptions) -> Result<Option<Document>> {
    let path: Vec<&str> = link.path().trim_matches('/').split('/').collect();
    let is_number = |id: &str| id.bytes().all(|byte| byte.is_ascii_digit());
    let post = match path.as_slice() {
        ["profile", author, "post", key] if link.host_str() == Some("bsky.app") => {
            bluesky(author, key, options).await?
        }
        [user, id] if user.starts_with('@') && is_number(id) => return mastodon(link, id, reach).await,
        ["users", _, "statuses", id] if is_number(id) => return mastodon(link, id, reach).await,
        _ => return Ok(None),
    };
    finished(post, link).map(Some)
}

fn finished(post: Document, link: &Url) -> Result<Document> {
    ensure!(
        post.text.contains(char::is_alphanumeric),
        "the post has no words. If its claim is in a picture, give that with --media"
    );
    Ok(Document { url: Some(link.to_string()), origin: Origin::Link, ..post })
}

fn post(text: &str, name: &Value, handle: &Value, time: &Value) -> Document {
    let handle = format!("@{}", handle.as_str().unwrap_or_default());
    let author = name
        .as_str()
        .filter(|name| !name.trim().is_empty())
        .map_or(handle.clone(), |name| format!("{name} ({handle})"));
    Document {
        publisher: Some(one_line(&author)),
        date: time.as_str().and_then(Dated::read),
        ..Document::new(harmless(text).trim())
    }
}

async fn bluesky(author: &str, key: &str, options: &SearchOptions) -> Result<Document> {
    let uri = format!("at://{author}/app.bsky.feed.post/{key}");
    let call = Call::get(&[("uri", &uri), ("depth", "0"), ("parentHeight", "0")]);
    let answer = match Service::alone(Provider::Bluesky, options)?.json(&call).await {
        Err(error) if Service::status_of(&error) == Some(400) => {
            bail!("Bluesky has no such post. It may have been deleted")
        }
        answer => answer?,
    };
    let found =
        answer["thread"].get("post").context("Bluesky does not show that post. It may be blocked or deleted")?;
    let author = &found["author"];
    let mut labels = author["labels"].as_array().into_iter().flatten();
    ensure!(
        labels.all(|label| label["val"] != SIGNED_IN_ONLY),
        "its author shows posts only to people who are signed in"
    );
    let text = found["record"]["text"].as_str().unwrap_or_default();
    Ok(post(text, &author["displayName"], &author["handle"], &found["record"]["createdAt"]))
}

/// Other sites have addresses of the same form, so one that does not answer as Mastodon does is read as a page.
async fn mastodon(link: &Url, id: &str, reach: Reach) -> Result<Option<Document>> {
    let Ok((_, response)) = follow(link.join(&format!("/api/v1/statuses/{id}"))?, reach).await else { return Ok(None) };
    let answer: Value = serde_json::from_slice(&body(response).await?).unwrap_or_default();
    let status = answer.get("reblog").filter(|boosted| boosted.is_object()).unwrap_or(&answer);
    let Some(content) = status["content"].as_str() else { return Ok(None) };
    let text = format!("{}\n\n{}", status["spoiler_text"].as_str().unwrap_or_default(), html::text_of(content));
    let account = &status["account"];
    finished(post(&text, &account["display_name"], &account["acct"], &status["created_at"]), link).map(Some)
}
