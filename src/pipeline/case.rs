//! What a user asks to have checked, and the limits on it.

use anyhow::{Context, Result, ensure};
use jiff::civil::Date;

use crate::evidence::{is_link, site};
use crate::session::{Check, Claim, Document, Event, Happening};
use crate::text::{one_line, shorten};

pub const MAX_CLAIM_CHARACTERS: usize = 1000;
const MAX_DETAIL_CHARACTERS: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Case {
    pub claim: Claim,
    pub documents: Vec<Document>,
}

impl Case {
    /// Tidies what was typed. A blank detail counts as not given.
    pub fn new(typed: Claim) -> Result<Self> {
        let text = one_line(&typed.text);
        let length = text.chars().count();
        ensure!(text.contains(char::is_alphanumeric), "the headline is empty. Type or paste the claim to check");
        ensure!(
            length <= MAX_CLAIM_CHARACTERS,
            "the headline has {length} characters and the limit is {MAX_CLAIM_CHARACTERS}. Give the one claim to check, and the rest as evidence"
        );
        ensure!(
            !is_link(&text),
            "this is a link, and crossexam does not fetch pages. Give the page's headline, with the link as its address (--url)"
        );
        let detail = |name: &str, value: Option<String>| {
            let value = value.as_deref().map(one_line).filter(|value| !value.is_empty());
            ensure!(
                value.as_ref().is_none_or(|value| value.chars().count() <= MAX_DETAIL_CHARACTERS),
                "the {name} is over {MAX_DETAIL_CHARACTERS} characters. Shorten it"
            );
            Ok(value)
        };
        let url = detail("address", typed.url)?;
        if let Some(url) = &url {
            site(url).with_context(|| {
                format!("\"{}\" is not a web address. Write it like https://example.com/story", shorten(url, 60))
            })?;
        }
        let date = detail("date", typed.date)?.as_deref().map(iso_date).transpose()?;
        Ok(Self { claim: Claim { text, url, date, speaker: detail("speaker", typed.speaker)? }, documents: Vec::new() })
    }

    /// A recording's claim, with the evidence that was brought to it, or else the passages that it used.
    pub fn from_recording(events: &[Event]) -> Self {
        let check = Check::fold(events);
        let brought = events.iter().find_map(|event| {
            if let Happening::EvidenceBrought { documents } = &event.what { Some(documents.clone()) } else { None }
        });
        Self {
            documents: brought
                .unwrap_or_else(|| check.passages().iter().map(|passage| passage.source.clone()).collect()),
            claim: check.claim,
        }
    }
}

/// Day-first and month-first numbers cannot be told apart, so neither is taken.
fn iso_date(text: &str) -> Result<String> {
    let spelled = || {
        ["%Y/%m/%d", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y"]
            .iter()
            .find_map(|format| Date::strptime(format, text).ok())
    };
    let date =
        text.get(..10).and_then(|day| day.parse().ok()).or_else(spelled).filter(|date: &Date| date.year() >= 1000);
    Ok(date
        .with_context(|| {
            format!("\"{}\" is not a date that crossexam can read. Write it like 2026-05-04", shorten(text, 40))
        })?
        .to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claim(text: &str, url: &str, date: &str) -> Result<Claim> {
        Case::new(Claim { text: text.into(), url: Some(url.into()), date: Some(date.into()), speaker: None })
            .map(|case| case.claim)
    }

    #[test]
    fn what_was_typed_is_tidied() {
        for date in ["2026-05-04", "2026-05-04T09:00:00Z", "4 May 2026", "May 4, 2026"] {
            let expected = Claim { text: "Buses are free".into(), date: Some("2026-05-04".into()), ..Claim::default() };
            assert_eq!(claim(" Buses\r\nare\u{a0}free ", " ", date).unwrap(), expected);
        }
    }

    #[test]
    fn each_refusal_names_its_cause() {
        let long = "x".repeat(1_000_000);
        let cases = [
            (" …", "", "", "empty"),
            (&long, "", "", "limit is 1000"),
            ("https://a.example/b", "", "", "link"),
            ("a", "no address", "", "web address"),
            ("a", "", "04/05/26", "like 2026-05-04"),
        ];
        for (text, url, date, cause) in cases {
            assert!(claim(text, url, date).unwrap_err().to_string().contains(cause), "{cause}");
        }
    }
}
