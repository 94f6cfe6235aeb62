//! Whether a passage is too old to speak to a claim. Last year's fares say nothing of a change this week.

use jiff::ToSpan;
use jiff::civil::Date;

use crate::base::text::{is_among, words};
use crate::session::{Claim, Document};

/// A passage this many days older than an event is well before it.
const WELL_BEFORE: i32 = 120;
/// Words that tie a claim to the time when it was made.
const RECENT: &str = "today yesterday tonight now just recently currently latest breaking new newly week month";
/// A claim whose verb is one of these states how things are, and old evidence can bear on that.
const LASTING: &str =
    "is are isn't aren't has have contains contain causes cause cures cure prevents prevent can cannot was were orbits";
const EVENTS: &str =
    "died dead arrested resigned banned closed free cancelled announced signed passed won fired elected";

fn year(word: &str) -> Option<i16> {
    word.parse().ok().filter(|year| word.len() == 4 && (1000..3000).contains(year))
}

/// When the claimed event took place at the earliest, if the claim is of an event and that can be told.
fn event_day(claim: &Claim) -> Option<Date> {
    let words = words(&claim.text);
    let has = |list: &str| words.iter().any(|word| is_among(word, list));
    let said: Option<Date> = claim.date.as_ref().and_then(|date| date.parse().ok());
    match words.iter().filter_map(|word| year(word)).max() {
        Some(year) => Date::new(year, 1, 1).ok().map(|start| said.map_or(start, |said| said.min(start))),
        None => said.filter(|_| has(RECENT) || has(EVENTS) || !has(LASTING)),
    }
}

/// An earlier fact-check of the same claim always counts, since old hoaxes come round again.
pub fn predates(passage: &Document, claim: &Claim) -> bool {
    let written = passage
        .date
        .as_ref()
        .and_then(|date| date.parse().ok().or_else(|| Date::new(year(date.get(..4)?)?, 12, 31).ok()));
    passage.origin != super::earlier::ORIGIN
        && written
            .zip(event_day(claim))
            .is_some_and(|(written, event): (Date, Date)| written < event.saturating_sub(WELL_BEFORE.days()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_evidence_is_too_early_for_an_event_but_not_for_a_lasting_fact() {
        let cases = [
            ("The mayor resigns", Some("2026-05-04"), "2019-03-01", true),
            ("Buses are now cheap", Some("2026-05-04"), "2019", true),
            ("Fares fell in 2026", None, "2019-03-01", true),
            ("The mayor resigns", Some("2026-05-04"), "2026-04-01", false),
            ("The mayor resigns", None, "2019-03-01", false),
            ("Fares fell in 2012", Some("2026-05-04"), "2019-03-01", false),
            ("The Earth is flat", Some("2026-05-04"), "2019-03-01", false),
        ];
        for (text, said, written, expected) in cases {
            let claim = Claim { text: text.into(), date: said.map(Into::into), ..Claim::default() };
            assert_eq!(
                predates(&Document { date: Some(written.into()), ..Document::default() }, &claim),
                expected,
                "{text}"
            );
        }
    }
}
