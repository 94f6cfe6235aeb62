//! Whether a passage is too old to speak to a claim. Last year's fares say nothing of a change this week.
//!
//! A passage that is called too early is hidden from the verdict. So where a claim can be dated in two ways, the way
//! that hides less is taken.

use std::sync::LazyLock;

use jiff::ToSpan;
use jiff::civil::{Date, date};
use regex::Regex;

use crate::base::day::{Dated, Day};
use crate::base::language::Language;
use crate::base::text::{is_among, pattern, words};
use crate::session::{Claim, Document};

/// A passage this many days older than an event is well before it.
const WELL_BEFORE: i32 = 120;
/// Support this many days older than an event is for an earlier one like it. Events are announced months ahead.
const STALE: i32 = 365;
/// Words that put a claim in these very days.
const PRESENT: &str = "today yesterday tonight now currently still";
/// So do these, after "this".
const NEAR_SPANS: &str = "morning afternoon evening weekend week month";
/// Words that tie a claim to the time when it was made.
const RECENT: &str = "today yesterday tonight now just recently currently latest breaking new newly week month";
/// A claim whose verb is one of these states how things are, and old evidence can bear on that.
const LASTING: &str =
    "is are isn't aren't has have contains contain causes cause cures cure prevents prevent can cannot was were orbits";
const EVENTS: &str = "died dead arrested resigned banned closed free cancelled announced signed passed won fired \
    elected appointed sacked convicted acquitted jailed sentenced fined reopened";
/// Words that measure a claim against the past, beside any superlative.
const COMPARING: &str = "ever never always record history first since than before most least best worst \
    unprecedented doubled tripled halved";

/// Four digits after a word of time, with nothing after them that they could be counting.
static SURE_YEAR: LazyLock<Regex> = LazyLock::new(|| {
    let of_time =
        "in|during|since|january|february|march|april|may|june|july|august|september|october|november|december";
    pattern(&format!(r"(?i)\b(?:{of_time}) ([0-9]{{4}})[.,;:!?)]*$|\b(?:{of_time}) ([0-9]{{4}})[.,;:!?)]\s"))
});

/// The first day of `word`, if it could be a year that had begun by `latest`.
fn year_start(word: &str, latest: Date) -> Option<Date> {
    let year = word.parse().ok().filter(|year| word.len() == 4 && (1000..=latest.year()).contains(year))?;
    Some(date(year, 1, 1))
}

fn names_a_year(text: &str, latest: Date) -> bool {
    let numbers = SURE_YEAR.captures_iter(text).filter_map(|groups| groups.get(1).or(groups.get(2)));
    numbers.into_iter().any(|number| year_start(number.as_str(), latest).is_some())
}

/// Old evidence is just what refutes a record.
fn compares_with_the_past(words: &[String]) -> bool {
    let is_superlative = |word: &str| word.ends_with("est") && !is_among(word, RECENT);
    words.iter().any(|word| is_among(word, COMPARING) || is_superlative(word))
}

/// When the claimed event took place at the earliest, if the claim is of an event and that can be told.
fn event_day(claim: &Claim, today: Day) -> Option<Date> {
    let words = words(&claim.text);
    // Only in English can a record be told from an event.
    if claim.language != Language::English || compares_with_the_past(&words) {
        return None;
    }
    let has = |list: &str| words.iter().any(|word| is_among(word, list));
    let said = claim.date.map(Day::first);
    let latest = said.unwrap_or(today.first());

    let by_year = words.iter().filter_map(|word| year_start(word, latest)).min();
    if names_a_year(&claim.text, latest) {
        return by_year;
    }
    // Any such number may be a count, as in "2000 buses". So it can move the day back, and never sets one.
    let by_date = said.filter(|_| has(RECENT) || has(EVENTS) || !has(LASTING))?;
    Some(by_year.unwrap_or(by_date))
}

/// An earlier fact-check of the same claim always counts, since old hoaxes come round again.
pub fn predates(passage: &Document, claim: &Claim, today: Day) -> bool {
    let Some(written) = passage.date.as_ref().and_then(Dated::day) else { return false };
    let Some(event) = event_day(claim, today) else { return false };
    written.last() < event.saturating_sub(WELL_BEFORE.days())
}

/// Whether what seems to support a claim tells of another year, as last winter's fog does not ground this winter's
/// planes.
pub fn is_stale(passage: &Document, claim: &Claim, today: Day) -> bool {
    let Some(written) = passage.date.as_ref().and_then(Dated::day) else { return false };
    let claim_words = words(&claim.text);
    let latest = claim.date.unwrap_or(today).first();
    let event = if names_a_year(&claim.text, latest) {
        event_day(claim, today).filter(|event| !passage.text.contains(&event.year().to_string()))
    } else {
        let has_a_near_span =
            claim_words.array_windows().any(|[word, next]| word == "this" && is_among(next, NEAR_SPANS));
        let is_of_the_present = has_a_near_span || claim_words.iter().any(|word| is_among(word, PRESENT));
        claim.date.map(Day::first).filter(|_| is_of_the_present && !compares_with_the_past(&claim_words))
    };
    event.is_some_and(|event| written.last() < event.saturating_sub(STALE.days()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_too_early(text: &str, said: Option<&str>, written: &str) -> bool {
        let claim = Claim { date: said.map(|day| day.parse().unwrap()), ..Claim::new(text) };
        let passage = Document { date: Dated::read(written), ..Document::default() };
        predates(&passage, &claim, date(2026, 12, 1).into())
    }

    #[test]
    fn old_evidence_is_too_early_for_an_event_but_not_for_a_lasting_fact() {
        let cases = [
            ("The mayor resigns", Some("2026-05-04"), "2019-03-01", true),
            ("The mayor has been jailed", Some("2026-05-04"), "2025-03-01", true),
            ("Buses are now cheap", Some("2026-05-04"), "2019", true),
            ("Fares fell in 2026", None, "2019-03-01", true),
            ("In March 2026, fares fell", None, "2019-03-01", true),
            ("The mayor won the 2024 election", Some("2026-05-04"), "2019-03-01", true),
            ("The mayor won the 2024 election", Some("2026-05-04"), "2024-11-20", false),
            ("The mayor resigns", Some("2026-05-04"), "2026-04-01", false),
            ("The mayor resigns", None, "2019-03-01", false),
            ("Fares fell in 2012", Some("2026-05-04"), "2019-03-01", false),
            ("Fares were higher in 2018, and fell in 2026", None, "2019-03-01", false),
            ("The Earth is flat", Some("2026-05-04"), "2019-03-01", false),
        ];
        for (text, said, written, expected) in cases {
            assert_eq!(is_too_early(text, said, written), expected, "{text}");
        }
    }

    #[test]
    fn support_from_another_year_is_stale_unless_it_foresees_this_one() {
        let stale = |text: &str, support: &str, written: &str| {
            let claim = Claim { date: "2026-05-04".parse().ok(), ..Claim::new(text) };
            is_stale(&Document { date: Dated::read(written), ..Document::new(support) }, &claim, Day::today())
        };
        assert!(stale("The lift is currently broken", "The lift is broken.", "2022-03-09"));
        assert!(stale("Fog shut the airport in 2026", "Fog shut the airport.", "2019-01-09"));
        assert!(stale("Drivers struck this week", "Drivers struck.", "2023-01-09"));
        assert!(!stale("The lift is currently broken", "The lift is broken.", "2025-11-09"));
        assert!(!stale("The treaty expired in 2026", "The treaty runs out in 2026.", "2019-01-09"));
        assert!(!stale("Quill won the prize", "Quill won the prize.", "2019-01-09"));
    }

    #[test]
    fn a_record_is_measured_against_old_evidence() {
        let claims = [
            "Unemployment just hit its lowest level in 50 years",
            "The river rose higher than at any time this century",
            "Riverton elected its first woman mayor",
            "Exports set a new record in 2026",
        ];
        for text in claims {
            assert!(!is_too_early(text, Some("2026-05-04"), "2019-03-01"), "{text}");
        }
    }

    #[test]
    fn a_count_a_price_or_a_year_to_come_hides_no_evidence() {
        let claims = [
            "Riverton has 2500 buses",
            "Riverton has 2024 buses",
            "The drug is found in 2020 samples",
            "A season ticket is $2025.",
            "The chance is one in 2500.",
            "Riverton is to be car-free in 2030",
        ];
        for text in claims {
            assert!(!is_too_early(text, None, "2019-03-01"), "{text}");
            assert!(!is_too_early(text, Some("2026-05-04"), "2026-04-01"), "{text}");
        }
        assert!(!is_too_early("Riverton has 2500 buses", Some("2026-05-04"), "2019-03-01"));
    }
}
