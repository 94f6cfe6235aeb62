//! A plan that is told as done.
//!
//! A chat model sees that nothing has been decided, and so calls the claim unproven. But the claim says that it has.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::day::{Dated, Day};
use crate::base::text::pattern;
use crate::methods::analysis::pooling::PLAIN;
use crate::session::{Check, Entry, Finding, Label, Stance, StanceOdds};

/// After this many days, the plan may have gone through.
const FRESH_DAYS: i32 = 30;

static ONLY_A_PLAN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: no\ (?:final\ )?(?:decision|vote) | consult(?:ing|ation) | propos(?:als?|e[ds]) | recommend(?:s|ed)
        | draft | (?: not | not\ yet | yet\ to )\ (?:be\ |been\ )? (?: vote | decide | approve | pass )\w* )\b",
    )
});
/// The claim itself is of a plan, as "Esk to ban cars" is.
static NOT_DONE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: will | would | could | may | might | plan\w* | (?:set|going|is|are)\ to | propos\w+ | recommend\w*
        | consult\w* | draft | consider\w* | wants? | said | says )\b | ^(?:\S+\ ){1,4} to\ ",
    )
});

/// `finding`, with its `unproven` counted as `false` if the claim's deed is only a plan. `stances` are those of the
/// passages that count.
pub fn as_heard(finding: &Finding, check: &Check, stances: &[StanceOdds]) -> Finding {
    if finding.is_discarded || finding.label != Label::Unproven || !is_only_a_plan(check, stances) {
        return finding.clone();
    }
    let [is_true, is_false, mixed, unproven] = finding.odds;
    Finding { label: Label::False, odds: [is_true, is_false + unproven, mixed, 0.0], ..finding.clone() }
}

fn is_only_a_plan(check: &Check, stances: &[StanceOdds]) -> bool {
    let claimed_on = check.claim.date.unwrap_or_else(Day::today).first();
    let says_so = |(entry, odds): (&Entry, &StanceOdds)| {
        let source = &entry.passage.source;
        let age = source.date.as_ref().and_then(Dated::day).map(|day| (claimed_on - day.first()).get_days());
        odds.refutes >= PLAIN && age.is_some_and(|days| days <= FRESH_DAYS) && ONLY_A_PLAN.is_match(&source.text)
    };
    let has_support = stances.iter().any(|odds| odds.likeliest() == Stance::Supports);
    !NOT_DONE.is_match(&check.claim.text) && !has_support && check.ledger.counting().zip(stances).any(says_so)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Document, Passage};
    use crate::test_support::check_on;

    #[test]
    fn only_fresh_news_of_a_plan_makes_its_being_done_false() {
        const PLAN: &str = "Esk is consulting on a ban.";
        let cases = [
            ("Esk has banned cars", PLAN, "2026-05-01", Stance::Refutes, Label::False),
            ("Esk has banned cars", PLAN, "2026-01-01", Stance::Refutes, Label::Unproven),
            ("Esk has banned cars", PLAN, "2026-05-01", Stance::Neutral, Label::Unproven),
            ("Esk has banned cars", "Esk has many cars.", "2026-05-01", Stance::Refutes, Label::Unproven),
            ("Esk will ban cars", PLAN, "2026-05-01", Stance::Refutes, Label::Unproven),
            ("Esk to ban cars", PLAN, "2026-05-01", Stance::Refutes, Label::Unproven),
        ];
        for (claim, text, date, stance, expected) in cases {
            let source = Document { date: Dated::read(date), ..Document::new(text) };
            let mut check = check_on(claim, [Passage { source, ..Passage::default() }]);
            check.claim.date = "2026-05-10".parse().ok();
            let unsure = Finding::new(Label::Unproven, [0.0, 0.2, 0.0, 0.8], String::new());
            let heard = as_heard(&unsure, &check, &[StanceOdds::certain(stance)]);
            assert_eq!(heard.label, expected, "{claim} | {text} | {date}");
        }
    }
}
