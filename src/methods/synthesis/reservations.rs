//! Cases in which both readers go further than the evidence does, and code holds them back.

use std::sync::LazyLock;

use regex::Regex;

use super::comparison::{self, amounts::in_digits};
use super::seconding::unmentioned_names;
use crate::base::language::Language;
use crate::base::text::pattern;
use crate::evidence::{names, roles};
use crate::session::{Caveat, Check, Entry, Label, Stance};

static DECIDES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: approv(?:es|ed) | vot(?:es|ed)\ (?:to|for|in) | pass(?:es|ed) | agree[sd] | decide[sd]
        | adopt(?:s|ed) | back(?:s|ed) | sign(?:s|ed)\ off | go-ahead | green[-\ ]light
        | will | ban(?:s|ned) | scrap(?:s|ped) )\b",
    )
});
static NOT_DECIDED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: deferr?(?:ed|al|s)? | postpon(?:e|ed|es) | adjourn(?:ed)? | tabled | withdr(?:awn|ew) | shelved
        | referred\ back | put\ (?:off|on\ hold) | no\ (?:final\ )?(?:decision|vote) | voted\ down | thr(?:ew|own)\ out
        | (?:motion|proposal|application|bill)\ (?:was\ )?(?:lost|defeated|rejected|refused|failed) )\b",
    )
});

static TALLY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b (?: (?<for> [0-9]+ ) \ (?:votes?\ )? (?: for | in\ favou?r ) [,;]? \ (?:and\ |to\ )? (?<against> [0-9]+ )
                \ (?:votes?\ )? against
            | (?: for | in\ favou?r | ayes ) :? \ (?<for_listed> [0-9]+ ) [,;.]? \ (?: against | noes | nays ) :?
                \ (?<against_listed> [0-9]+ ) ) \b",
    )
});

/// Why a ruling of `label` must be withheld, if it must.
pub fn about(label: Label, check: &Check) -> Option<Caveat> {
    match label {
        Label::True if comparison::lacks_history(check) => Some(Caveat::NoHistory),
        Label::True if is_undecided(check) => Some(Caveat::Undecided),
        Label::False if may_be_on_a_namesake(check) => Some(Caveat::Namesake),
        _ => None,
    }
}

/// Whether the claim is grave, and none of its evidence that counts supports it. A lean toward true would then come
/// from wording, and be quoted as a finding.
pub fn is_bare_accusation(check: &Check) -> bool {
    let is_supported = check.ledger.counting().any(|entry| entry.passage.odds.likeliest() == Stance::Supports);
    roles::is_grave(&check.claim.text) && !check.ledger.is_empty() && !is_supported
}

/// The network cannot tell which of the two a passage is about, so it then needs the reader's agreement.
pub fn has_a_namesake_in_view(check: &Check) -> bool {
    let mentions_one = |entry: &Entry| roles::mentions_another(&check.claim.text, &entry.passage.source.text);
    let mut decisive =
        check.ledger.counting().filter(|entry| entry.passage.odds.likeliest() != Stance::Neutral).peekable();
    decisive.peek().is_some() && decisive.all(mentions_one)
}

/// Whether the claim picks out its subject by a place that a running text never gives. An article says where it is set.
fn may_be_on_a_namesake(check: &Check) -> bool {
    let sources = || check.ledger.counting().map(|entry| &entry.passage.source);
    let has_a_text = sources().zip(sources().skip(1)).any(|(one, next)| one.runs_with(next));
    let places = names::identifying_places(&check.claim.text);
    let is_english = check.claim.language == Language::English;
    has_a_text && is_english && unmentioned_names(check).iter().any(|name| places.contains(name))
}

/// Minutes describe a scheme as if it were settled, and only then say what became of it.
fn is_undecided(check: &Check) -> bool {
    let says_so = |Entry { passage, .. }: &Entry| {
        passage.odds.likeliest() == Stance::Refutes && NOT_DECIDED.is_match(&passage.source.text)
    };
    let claim = &check.claim.text;
    let is_outvoted = |Entry { passage, .. }: &Entry| {
        passage.odds.likeliest() != Stance::Neutral && ends_in_defeat(&passage.source.text)
    };
    let is_in_doubt = check.ledger.counting().any(|entry| says_so(entry) || is_outvoted(entry));
    DECIDES.is_match(claim) && !NOT_DECIDED.is_match(claim) && is_in_doubt
}

/// Whether the last vote in `text` had more against than for. Neither reader compares the two.
fn ends_in_defeat(text: &str) -> bool {
    TALLY.captures_iter(&in_digits(text)).last().is_some_and(|tally| {
        let votes = |names: [&str; 2]| names.iter().find_map(|name| tally.name(name)?.as_str().parse::<u32>().ok());
        votes(["against", "against_listed"]) > votes(["for", "for_listed"])
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Document, Doubt, Locator, Passage, StanceOdds};
    use crate::test_support::check_on;

    #[test]
    fn only_a_running_text_is_expected_to_give_the_place_that_picks_out_the_subject() {
        let on_a_namesake = |claim: &str, locator: Locator| {
            let passage = |text| Passage {
                source: Document { locator: locator.clone(), ..Document::new(text) },
                ..Passage::default()
            };
            let check = check_on(claim, ["The Odeon in Esk has shut.", "It was old."].map(passage));
            about(Label::False, &check) == Some(Caveat::Namesake)
        };
        assert!(on_a_namesake("The Odeon in Oakby has shut", Locator::on_page(1)));
        assert!(!on_a_namesake("The Odeon is in Oakby", Locator::on_page(1)));
        assert!(!on_a_namesake("The Odeon in Esk has shut", Locator::on_page(1)));
        assert!(!on_a_namesake("The Odeon in Oakby has shut", Locator::default()));
    }

    #[test]
    fn an_accusation_is_bare_if_its_evidence_has_no_support_that_counts() {
        let passage = |doubt| Passage { odds: StanceOdds::certain(Stance::Supports), doubt, ..Passage::default() };
        assert!(is_bare_accusation(&check_on("Orde took bribes", [passage(Some(Doubt::Repeats))])));
        assert!(!is_bare_accusation(&check_on("Orde took bribes", [passage(None)])));
        assert!(!is_bare_accusation(&check_on("Orde opened a fair", [passage(Some(Doubt::Repeats))])));
    }

    #[test]
    fn a_decision_is_in_doubt_if_a_passage_against_it_has_it_put_off_or_lost() {
        let cases = [
            ("Esk approves a toll", "Resolved that the matter be deferred.", Stance::Refutes, true),
            ("Esk will build a pool", "The motion was lost.", Stance::Refutes, true),
            ("Esk voted to sell the pier", "The vote: four for, five against.", Stance::Supports, true),
            ("Esk voted to sell the pier", "For: 9. Against: 12.", Stance::Supports, true),
            ("Esk voted to sell the pier", "12 votes in favour and 9 against.", Stance::Supports, false),
            (
                "Esk voted to sell the pier",
                "Amendment: 2 for, 7 against. Sale: 7 for, 2 against.",
                Stance::Supports,
                false,
            ),
            ("Esk voted to sell the pier", "On bins: four for, five against.", Stance::Neutral, false),
            ("Esk approves a toll", "The item on bins was deferred.", Stance::Neutral, false),
            ("Esk approves a toll", "Drivers are angry.", Stance::Refutes, false),
            ("Esk voted to postpone a toll", "The toll was postponed.", Stance::Refutes, false),
            ("Esk debated a toll", "The matter was deferred.", Stance::Refutes, false),
        ];
        for (claim, text, stance, expected) in cases {
            let passage =
                Passage { source: Document::new(text), odds: StanceOdds::certain(stance), ..Passage::default() };
            assert_eq!(
                about(Label::True, &check_on(claim, [passage])),
                expected.then_some(Caveat::Undecided),
                "{claim} | {text}"
            );
        }
    }
}
