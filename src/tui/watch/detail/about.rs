//! The whole claim, what the check ran with, and what went wrong on the way.

use crate::report::{remarks, wording};
use crate::session::{Check, Setup};
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, bold, rich};

const NAME_WIDTH: usize = 9;

pub fn check(painter: Painter<'_>) -> Vec<Lines> {
    let Painter { check, theme, width, .. } = painter;

    let mut table = Vec::new();
    for (name, value) in facts(check) {
        if let Some(value) = value {
            table.extend(rich(format!("{name:NAME_WIDTH$}"), theme.muted).plain(value).wrap(width));
        }
    }

    let mut paragraphs = vec![bold(&check.claim.text).wrap(width), table];
    paragraphs.extend(warnings(painter));
    if let Some(body) = &check.claim.body {
        paragraphs.push(bold("Taken from").wrap(width));
        paragraphs.push(painter.muted(body));
    }
    paragraphs
}

/// Each warning, and why the check ended early if it did.
pub fn warnings(painter: Painter<'_>) -> Vec<Lines> {
    let mut texts = remarks::warnings(painter.check);
    texts.extend(wording::ending(painter.check));
    texts.iter().map(|text| painter.warning(text)).collect()
}

fn facts(check: &Check) -> [(&'static str, Option<String>); 8] {
    let Check { claim, setup, tokens_read, tokens_written, .. } = check;
    [
        ("Speaker", claim.speaker.clone()),
        ("Address", claim.url.clone()),
        ("Date", claim.date.map(String::from)),
        ("Model", Some(model(setup))),
        ("Device", Some(device(setup))),
        ("Search", Some(sources(setup))),
        ("Sent", Some(wording::destination(check))),
        ("Tokens", Some(format!("{tokens_read} read, {tokens_written} written"))),
    ]
}

fn model(setup: &Setup) -> String {
    match &setup.host {
        Some(host) => format!("{}, at {host}", setup.model),
        None => format!("{}, built in, on {}", setup.model, setup.device),
    }
}

fn device(setup: &Setup) -> String {
    match &setup.device_note {
        Some(reason) => format!("{}, as {reason}", setup.device),
        None => setup.device.clone(),
    }
}

fn sources(setup: &Setup) -> String {
    let names: Vec<String> = setup.search.iter().map(ToString::to_string).collect();
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
