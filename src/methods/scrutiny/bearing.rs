//! A true report of a passage can end in a false word on which side it helps, as in "…, which supports the claim".

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::pattern;
use crate::session::{Check, Entry, PassageId, Side, Stance, Support};

/// The stance odds from which a passage is plainly on one side.
const PLAIN: f32 = 0.9;

static BEARING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?ix) ,["”]?\s+ (?:which\ )? (?: further\ | \w+ly\ )?
        (?: (?<helps> (?:support|confirm)(?:s|ing) | (?:is\ )?(?:consistent|in\ line)\ with | align(?:s|ing)\ with )
          | contradict(?:s|ing) | (?:refut|disprov)(?:es|ing) )
        \ (?:the|this)\ claim\b"#,
    )
});

/// Whether `sentence` says that the passages it has `cited` help one side, when each is plainly on the other.
pub fn is_reversed(sentence: &str, cited: &[&Entry]) -> bool {
    let Some(bearing) = BEARING.captures(sentence) else { return false };
    let other_side = if bearing.name("helps").is_some() { Side::Opponent } else { Side::Proponent };
    !cited.is_empty() && cited.iter().all(|entry| entry.passage.odds.favouring(other_side) >= PLAIN)
}

/// The most that `sentence` can be, if it says that the passages it has `cited` help the claim and none is on that side.
/// A hint may help, so that is only left unmarked.
pub fn when_overstated(sentence: &str, cited: &[&Entry]) -> Option<Support> {
    let says_it_helps = BEARING.captures(sentence).is_some_and(|bearing| bearing.name("helps").is_some());
    let all_are = |is_so: fn(Stance) -> bool| cited.iter().all(|entry| is_so(entry.passage.odds.likeliest()));
    if !says_it_helps || cited.is_empty() || !all_are(|stance| stance != Stance::Supports) {
        return None;
    }
    Some(if all_are(|stance| stance == Stance::Refutes) { Support::NotInPassage } else { Support::NoClaim })
}

/// A passage that plainly supports the claim, where `sentence` says that the evidence does not, and none is against it.
pub fn overlooked(sentence: &str, check: &Check) -> Option<PassageId> {
    static NO_SUPPORT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)\bthe evidence (?:provided )?does not (?:\w+ly )?(?:confirm|support)(?: or \w+)? the claim\b")
    });
    let plainly_for = |side| check.ledger.counting().find(|entry| entry.passage.odds.favouring(side) >= PLAIN);
    let is_denied_alone = NO_SUPPORT.is_match(sentence) && plainly_for(Side::Opponent).is_none();
    plainly_for(Side::Proponent).filter(|_| is_denied_alone).map(|entry| entry.id)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Passage, StanceOdds, Step};
    use crate::test_support::check_on;

    #[test]
    fn the_evidence_is_not_called_silent_on_a_claim_that_it_states() {
        let overlooked_among = |stances: &[Stance]| {
            let passage = |&stance| Passage { odds: StanceOdds::certain(stance), ..Passage::default() };
            let check = check_on("The dam burst", stances.iter().map(passage));
            overlooked("The evidence provided does not confirm the claim.", &check)
        };
        assert_eq!(overlooked_among(&[Stance::Neutral, Stance::Supports]), Some(2));
        assert_eq!(overlooked_among(&[Stance::Refutes, Stance::Supports]), None);
        assert_eq!(overlooked_among(&[Stance::Neutral]), None);
    }

    #[test]
    fn a_passage_that_is_not_for_the_claim_does_not_bear_out_that_it_is() {
        let at_most = |stance| {
            let passage = Passage { odds: StanceOdds::certain(stance), ..Passage::default() };
            when_overstated(
                "[1] says that it rained, which supports the claim.",
                &[&Entry::new(1, passage, Step::Evidence)],
            )
        };
        let expected = [None, Some(Support::NoClaim), Some(Support::NotInPassage)];
        assert_eq!([Stance::Supports, Stance::Neutral, Stance::Refutes].map(at_most), expected);
    }

    #[test]
    fn a_passage_is_not_claimed_for_the_side_that_it_is_against() {
        let reverses = |sentence, stance| {
            let passage = Passage { odds: StanceOdds::certain(stance), ..Passage::default() };
            is_reversed(sentence, &[&Entry::new(1, passage, Step::Evidence)])
        };
        let claimed_for = "[1] says that all twelve went home, further supporting the claim.";
        assert!(reverses(claimed_for, Stance::Refutes));
        assert!(!reverses(claimed_for, Stance::Neutral));
        assert!(reverses("[1] says that the dam burst, which directly contradicts the claim.", Stance::Supports));
        assert!(!reverses("[1] says that the dam held, which does not support the claim.", Stance::Refutes));
    }
}
