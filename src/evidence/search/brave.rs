//! Brave's web search. Its terms bar keeping its results, so only the pages behind them are used.

use anyhow::Result;

use super::{Call, Fields, Service, Terms, links};
use crate::evidence::Found;

pub(super) async fn find(service: &Service, terms: &Terms) -> Result<Found> {
    let language = match terms.code() {
        "zh" => "zh-hans",
        "pt" => "pt-br",
        "ja" => "jp",
        code => code,
    };
    let mut call =
        Call::get(&[("q", &terms.sentence), ("count", "10"), ("text_decorations", "false"), ("search_lang", language)]);
    call.add("freshness", terms.until.map(|day| format!("1990-01-01to{day}")).as_deref());
    call.headers.push(("X-Subscription-Token", service.key.clone()));
    let answer = service.json(&call).await?;
    Ok(links(&answer["web"]["results"], Fields { url: "url", snippet: "description", date: "page_age" }))
}
