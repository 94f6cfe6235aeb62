//! What a passage means by "today" or "on Friday", which only the day it was published can tell.
//!
//! The entailment model never sees that day, and a small chat model makes no use of it. Both take "approved today" to
//! deny "approved last week". So the models read such words as the claim would put them. The cues are English.

use std::sync::LazyLock;

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};
use regex::{Captures, Regex};

use super::figures;
use crate::base::day::{Dated, Day};
use crate::base::text::pattern;
use crate::session::{Claim, Document};

const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// A weekday with a date after it needs no telling.
static RELATIVE_DAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?x) \b(?: (?<same> [Tt]oday | [Tt]onight | [Tt]his\ (?:morning|afternoon|evening) )
        | (?<eve> [Yy]esterday | [Ll]ast\ night )
        | [Oo]n\ (?<weekday>{}) ) \b (?<more> ['’]s | ,?\ [0-9] | ,?\ \p{{Lu}}\w+\ [0-9] )?",
        WEEKDAYS.join("|")
    ))
});
static FUTURE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:will|due|expected|plans?|set to|[Ff]rom|until)\b"));
static SAYS_WHEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) \b(?: January | February | March | April | May | June | July | August | September | October | November
        | December | in\ (?:19|20)[0-9]{2} | (?i: today | yesterday | (?:last|this)\ (?:week|month|year) ) )\b",
    )
});

/// All that the models read in place of the passage's own words: its days, and numbers that the claim spells otherwise.
pub fn days_meant(source: &Document, claim: &Claim, today: Day) -> Vec<(String, String)> {
    // Numbers go first, so that none is looked for in a date that was put in.
    [figures::as_claimed(&source.text, claim), days(source, claim, today)].concat()
}

/// Each of the passage's words for a day, and the day. None if the claim names no time.
fn days(source: &Document, claim: &Claim, today: Day) -> Vec<(String, String)> {
    let published = source.date.as_ref().and_then(Dated::day).filter(|day| day.first() == day.last());
    let Some(published) = published.filter(|_| SAYS_WHEN.is_match(&claim.text)) else { return Vec::new() };

    let mut meant = Vec::new();
    let mut unclear = Vec::new();
    for found in RELATIVE_DAY.captures_iter(&source.text) {
        let words = found.name("more").map_or(&found[0], |more| found[0].trim_end_matches(more.as_str())).to_owned();
        match day_of(&found, published.first(), &source.text) {
            Some(day) => meant.push((words, in_the_claims_terms(day, claim, today))),
            None => unclear.push(words),
        }
    }
    // The same words are replaced wherever they stand.
    meant.retain(|(words, _)| !unclear.contains(words));
    meant.sort();
    meant.dedup();
    meant
}

/// `None` for a weekday that may be still to come.
fn day_of(found: &Captures<'_>, published: Date, text: &str) -> Option<Date> {
    if found.name("more").is_some() {
        return None;
    }
    let Some(name) = found.name("weekday") else {
        return if found.name("eve").is_some() { published.yesterday().ok() } else { Some(published) };
    };
    let place = WEEKDAYS.iter().position(|weekday| *weekday == name.as_str()).filter(|_| !FUTURE.is_match(text))?;
    let days_ago = published.weekday().since(Weekday::Monday.wrapping_add(place as i64));
    published.checked_sub(days_ago.days()).ok()
}

fn in_the_claims_terms(day: Date, claim: &Claim, today: Day) -> String {
    let made = claim.date.unwrap_or(today).first();
    let days_ago = made.duration_since(day).as_hours() / 24;
    let weeks_ago = (days_ago - i64::from(made.weekday().to_monday_zero_offset()) + 6).div_euclid(7);
    let years_ago = i64::from(made.year() - day.year());
    let months_ago = 12 * years_ago + i64::from(made.month() - day.month());
    let terms = [
        ("today", days_ago == 0),
        ("yesterday", days_ago == 1),
        // People count weeks loosely.
        ("this week", (0..7).contains(&days_ago)),
        ("last week", weeks_ago == 1 || (5..=10).contains(&days_ago)),
        ("this month", months_ago == 0),
        ("last month", months_ago == 1),
        ("this year", years_ago == 0),
        ("last year", years_ago == 1),
    ];

    let said = claim.text.to_lowercase();
    let date = day.strftime("on %A %-d %B %Y");
    match terms.into_iter().find(|(term, fits)| *fits && said.contains(term)) {
        Some((term, _)) => format!("{term} ({date})"),
        None => date.to_string(),
    }
}

pub fn tells_of_another_day(text: &str) -> bool {
    RELATIVE_DAY.captures_iter(text).any(|found| found.name("same").is_none())
}

pub fn tells_of_its_own_day(text: &str) -> bool {
    static ITS_DAY: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)\b(?:today|tonight|this (?:morning|afternoon|evening))\b"));
    ITS_DAY.is_match(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Passage;

    /// The passage is of Wednesday 4 March 2026, and the claim of the Thursday after next.
    fn as_read(claim: &str, text: &str) -> String {
        let source = Document { date: Dated::read("2026-03-04"), ..Document::new(text) };
        let days = days_meant(&source, &Claim::new(claim), "2026-03-12".parse().unwrap());
        Passage { source, days, ..Passage::default() }.as_read()
    }

    #[test]
    fn a_passages_day_is_read_as_the_claim_would_put_it() {
        let cases = [
            ("The dam opened last week", "It opened today.", "It opened last week (on Wednesday 4 March 2026)."),
            ("The dam opened yesterday", "It opened yesterday.", "It opened on Tuesday 3 March 2026."),
            ("The dam opened in March", "It opened on Friday.", "It opened on Friday 27 February 2026."),
            ("The dam opened this year", "It opened last night.", "It opened this year (on Tuesday 3 March 2026)."),
        ];
        for (claim, text, expected) in cases {
            assert_eq!(as_read(claim, text), expected);
        }
    }

    #[test]
    fn a_day_that_is_unclear_or_beside_the_point_is_left_alone() {
        let cases = [
            ("The dam has opened", "It opened today."),
            ("The dam opened in March", "It will open on Friday."),
            ("The dam opened in March", "It opened on Friday, 6 February."),
            ("The dam opened in March", "Today's dams are larger."),
        ];
        for (claim, text) in cases {
            assert_eq!(as_read(claim, text), text);
        }
    }
}
