//! Passages that take the place of earlier ones. The ledger works out which those are, as evidence comes and goes.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::pattern;
use crate::session::{Document, Update};

static CORRECTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: corrections? | corrected | clarification | retract\w+ | supersed\w+ | revis(?:ed|ion)
        | (?:earlier|previous)\ (?:version|report|estimate|story|article|figure)
        | (?:wrongly|incorrectly|mistakenly|erroneously)\ \w+ | (?:the|this|our)\ (?:error|mistake)
        | (?:contained|made)\ an?\ (?:\w+\ )?(?:error|mistake) | mis(?:stat|report|quot|identifi)ed | transposed
        | should\ have\ (?:said|read) )\b",
    )
});
/// The claim says outright that it is about the present.
static NOW: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:now|still|current(?:ly)?|remains?|no longer|any ?more|at present)\b"));
static STATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:is|are|will)\b"));
static CHANGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: reopen\w* | lifted | resumed? | ended | repealed | overturned | reversed | scrapped | withdrawn
        | resigned | stepped\ down | succeed(?:ed|ing|s) | sworn\ in | (?:took|takes)\ (?:over|office|effect)
        | cancell?ed | called\ off | abandoned | shelved | revoked | rescinded | annulled
        | came\ into\ (?:force|effect) | no\ longer )\b",
    )
});

/// Of two passages on a lasting fact, the later is no likelier to be right. So most are no update at all.
pub fn update(claim: &str, source: &Document) -> Option<Update> {
    let text = source.titled();
    if NOW.is_match(claim) || (STATE.is_match(claim) && CHANGE.is_match(&text)) {
        return Some(Update::LaterState);
    }
    CORRECTION.is_match(&text).then_some(Update::Correction)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_correction_or_news_of_a_passing_state_is_an_update() {
        let cases = [
            ("The bridge is still shut", "Cars crossed the bridge today.", Some(Update::LaterState)),
            ("The bridge is shut", "The bridge reopened today.", Some(Update::LaterState)),
            ("The town will get a pool", "The pool was cancelled in May.", Some(Update::LaterState)),
            ("The hall cost £84m", "We wrongly said that it cost £84m.", Some(Update::Correction)),
            ("The hall cost £84m", "Our story contained a bad mistake. It cost £48m.", Some(Update::Correction)),
            ("Vaccines are dangerous", "Vaccines are very dangerous.", None),
            ("The bridge shut in May", "The bridge reopened today.", None),
        ];
        for (claim, text, expected) in cases {
            assert_eq!(update(claim, &Document::new(text)), expected, "{claim} | {text}");
        }
    }
}
