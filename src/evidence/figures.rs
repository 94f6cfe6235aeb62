//! A passage's numbers, spelt as the claim spells them. The entailment model takes 1240 to deny 1,240.

use std::sync::LazyLock;

use regex::{Match, Regex};

use crate::base::language::Language;
use crate::base::text::pattern;
use crate::session::Claim;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]+(?:[.,][0-9]+)*"));
static IN_ENGLISH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.[0-9]+)?$"));
static YEAR: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:19|20)[0-9]{2}$"));

/// The same for every spelling of one number. `None` for a code, a date or a list.
fn value(number: &str) -> Option<String> {
    let digits = if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number };
    IN_ENGLISH.is_match(number).then(|| digits.replace(',', ""))
}

/// Pieces of `text`, and what the models read in their place.
pub fn as_claimed(text: &str, claim: &Claim) -> Vec<(String, String)> {
    // In other languages, 1,240 may be little more than one.
    if claim.language != Language::English {
        return Vec::new();
    }
    let claimed: Vec<&str> = NUMBER.find_iter(&claim.text).map(|number| number.as_str()).collect();
    let numbers: Vec<Match<'_>> = NUMBER.find_iter(text).collect();
    let respelt = |number: &Match<'_>| {
        let own = value(number.as_str()).filter(|_| !claimed.contains(&number.as_str()))?;
        let spelling = claimed.iter().find(|claimed| value(claimed).as_ref() == Some(&own))?;
        let is_a_year = YEAR.is_match(number.as_str()) && !text[..number.start()].ends_with(": ");

        // A piece is replaced wherever it stands, so it takes in its neighbours, and must be part of no longer number.
        let before = &text[text.floor_char_boundary(number.start().saturating_sub(1))..number.start()];
        let after = &text[number.end()..text.ceil_char_boundary(number.end() + 1)];
        let piece = format!("{before}{}{after}", number.as_str());
        let is_whole = |(at, _): (usize, &str)| {
            numbers.iter().any(|other| other.start() == at + before.len() && other.len() == number.len())
        };
        let is_safe = !is_a_year && text.match_indices(&piece).all(is_whole);
        is_safe.then(|| (piece.clone(), format!("{before}{spelling}{after}")))
    };
    let mut pieces: Vec<_> = numbers.iter().filter_map(respelt).collect();
    pieces.sort();
    pieces.dedup();
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Document, Passage};

    #[test]
    fn only_the_claims_own_number_is_respelt() {
        let cases = [
            (
                "The town had 1,240 thefts",
                "Thefts: 1240, Cost: 12400, Staff: 31240.",
                "Thefts: 1,240, Cost: 12400, Staff: 31240.",
            ),
            ("The town had 1240 thefts", "It had 1,240.", "It had 1240."),
            ("The rate in the town is 4.1%", "Rate: 4.10%", "Rate: 4.1%"),
            ("The town had 2,010 thefts", "It shut in 2010.", "It shut in 2010."),
            ("The town had 1,240 thefts", "Rate: 1.240, Code: 01240", "Rate: 1.240, Code: 01240"),
        ];
        for (claim, text, expected) in cases {
            let days = as_claimed(text, &Claim::new(claim));
            assert_eq!(Passage { source: Document::new(text), days, ..Passage::default() }.as_read(), expected);
        }
    }
}
