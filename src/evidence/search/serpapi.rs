//! Google's results through SerpApi, which FactAgent's paper uses.

use anyhow::{Result, bail};
use secrecy::ExposeSecret;

use super::{Call, Fields, Service, Terms, links};
use crate::evidence::Found;

pub(super) async fn find(service: &Service, terms: &Terms) -> Result<Found> {
    let language = if terms.code() == "zh" { "zh-cn" } else { terms.code() };
    let mut call = Call::get(&[
        ("engine", "google"),
        ("q", &terms.sentence),
        ("hl", language),
        ("api_key", service.key.expose_secret()),
    ]);
    call.add("tbs", terms.until.map(|day| day.strftime("cdr:1,cd_max:%-m/%-d/%Y").to_string()).as_deref());
    let answer = service.json(&call).await?;
    // Finding nothing also sets `error`, but the search still counts as a success.
    if let Some(error) = answer["error"].as_str().filter(|_| answer["search_metadata"]["status"] != "Success") {
        bail!("it refused the search: {}", service.quote(error));
    }
    Ok(links(&answer["organic_results"], Fields { url: "link", snippet: "snippet", date: "date" }))
}
