//! The Wayback Machine's copy of a page that is gone. Its terms allow research only, so it is asked only if chosen.

use anyhow::{Context, Result, ensure};
use url::Url;

use super::{Page, Reach, fetch, reviewed_at};
use crate::base::address::is_on_the_public_web;
use crate::base::day::{Dated, Day};
use crate::evidence::SearchOptions;
use crate::evidence::search::{Call, Provider, Service};
use crate::session::Warning;

/// The newest copy from no later than `until`.
pub(super) async fn copy_of(link: &Url, until: Option<Day>, options: &SearchOptions) -> Result<Page> {
    let is_the_users_own_archive = options.access(Provider::Wayback).address.is_some();
    ensure!(is_on_the_public_web(link) || is_the_users_own_archive, "a private address is not sent to an archive");

    let service = Service::alone(Provider::Wayback, options)?;
    let last = until.map(|day| day.last().strftime("%Y%m%d235959").to_string());
    let mut call = Call::get(&[("url", link.as_str()), ("filter", "statuscode:200"), ("limit", "-1")]);
    call.add("to", last.as_deref());
    let captures = service.text(&call).await?;
    let time = captures.lines().rev().filter_map(|line| line.split(' ').nth(1)).find(|time| day_of(time).is_some());
    let time = time.context("the Wayback Machine has no copy of it from that time")?;

    // With `id_`, the page comes as it was, without the archive's own banner.
    let mut page = fetch(service.endpoint.join(&format!("../../web/{time}id_/{link}"))?, Reach::Named).await?;
    // The archive may redirect to a capture of another day.
    let copy = page.document.url.replace(link.to_string()).unwrap_or_default();
    let day = copy.split("/web/").nth(1).and_then(day_of).context("the Wayback Machine led away from its copy")?;
    ensure!(
        until.is_none_or(|until| !day.is_after(until)),
        "the Wayback Machine's copy is from {day}, after the claim's date"
    );

    reviewed_at(link, &mut page.document);
    page.document.date.get_or_insert(Dated::On(day));
    page.warnings.push(Warning::Archived { link: link.to_string(), copy, day });
    Ok(page)
}

/// `time` starts like 20220119141446.
fn day_of(time: &str) -> Option<Day> {
    time.get(..8)?.parse().ok()
}
