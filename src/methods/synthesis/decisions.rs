//! A proposal is no decision. Minutes describe a scheme as if it were settled, and only then say what became of it.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::pattern;
use crate::session::{Check, Entry, Stance};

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

/// Whether the claim has a thing as decided, and a passage that leans against it says that it was put off or lost.
pub fn is_undecided(check: &Check) -> bool {
    let says_so = |Entry { passage, .. }: &Entry| {
        passage.odds.likeliest() == Stance::Refutes && NOT_DECIDED.is_match(&passage.source.text)
    };
    let claim = &check.claim.text;
    DECIDES.is_match(claim) && !NOT_DECIDED.is_match(claim) && check.ledger.counting().any(says_so)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Claim, Document, Passage, StanceOdds};

    #[test]
    fn a_decision_is_in_doubt_if_a_passage_against_it_has_it_put_off_or_lost() {
        let cases = [
            ("Esk approves a toll", "Resolved that the matter be deferred.", Stance::Refutes, true),
            ("Esk will build a pool", "The motion was lost.", Stance::Refutes, true),
            ("Esk approves a toll", "The item on bins was deferred.", Stance::Neutral, false),
            ("Esk approves a toll", "Drivers are angry.", Stance::Refutes, false),
            ("Esk voted to postpone a toll", "The toll was postponed.", Stance::Refutes, false),
            ("Esk debated a toll", "The matter was deferred.", Stance::Refutes, false),
        ];
        for (claim, text, stance, expected) in cases {
            let passage =
                Passage { source: Document::new(text), odds: StanceOdds::certain(stance), ..Passage::default() };
            let mut check = Check { claim: Claim::new(claim), ..Check::default() };
            check.ledger.revise(&check.ledger.number_new(vec![passage]), &[].into());
            assert_eq!(is_undecided(&check), expected, "{claim} | {text}");
        }
    }
}
