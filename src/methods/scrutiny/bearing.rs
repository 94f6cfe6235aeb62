//! A true report of a passage can end in a false word on which side it helps, as in "…, which supports the claim".

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::pattern;
use crate::session::{Entry, Side};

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Passage, Stance, StanceOdds, Step};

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
