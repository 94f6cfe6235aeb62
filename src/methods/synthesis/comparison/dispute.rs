//! Tells a reader that has misjudged a sum from one that has seen something which the sum leaves out.
//!
//! A small model will write "that is a rise of 100%, and not a doubling". It is right to object to "doubled in secret",
//! or "in real terms", but then it has to speak of more than the two figures.

use std::collections::HashSet;

use crate::evidence::keywords::stems;
use crate::methods::synthesis::figures::values;
use crate::session::{Check, Working};

/// The sum itself tests what these say.
const COMPARING: &str = "double doubled doubles twice triple tripled trebled halved half times third thirds quarter \
    quarters fifth majority percent rose risen rise fell fallen fall dropped grew grown increase increased decrease \
    decreased declined went gone higher lower fewer less larger smaller bigger longer shorter nearly almost \
    between since year years last number total";

/// Whether the claim says no more than `working` tests, and `reasoning` takes nothing from the evidence but its figures.
pub fn is_on_the_arithmetic(working: &Working, reasoning: &str, check: &Check) -> bool {
    let words_of = |text: &str| -> HashSet<String> {
        (&stems(text) - &stems(COMPARING)).into_iter().filter(|word| !word.starts_with(char::is_numeric)).collect()
    };
    let text_of = |is_wanted: &dyn Fn(usize) -> bool| {
        let entries = check.ledger.counting().filter(|entry| is_wanted(entry.id));
        entries.map(|entry| entry.passage.source.titled()).collect::<Vec<_>>().join(" ")
    };
    let sources = text_of(&|id| working.passages.contains(&id));
    let claimed = words_of(&check.claim.text);
    let says_no_more = claimed.is_subset(&words_of(&sources));

    let beyond_the_claim = &words_of(&text_of(&|_| true)) - &claimed;
    let [given, said] = [sources.as_str(), reasoning].map(values);
    let operands: Vec<f64> = values(&working.text).into_iter().filter(|value| given.contains(value)).collect();
    let has_the_same_figures = !operands.is_empty() && operands.iter().all(|value| said.contains(value));
    says_no_more && has_the_same_figures && words_of(reasoning).is_disjoint(&beyond_the_claim)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::methods::synthesis::tests::check;

    #[test]
    fn a_dispute_is_on_the_arithmetic_only_if_neither_the_claim_nor_the_reader_brings_in_more() {
        let working = Working { text: "810 / 400 = 2.025, which is about 2".into(), passages: vec![1] };
        let evidence = ["Wages in Esk went from 400 to 810, after a public vote.", "Inflation took all of that."];
        let slip = "Wages in Esk rose from 400 to 810. That is a 100% increase, and not a doubling.";
        let cases = [
            ("Wages in Esk have doubled", slip, true),
            ("Wages in Esk have doubled in secret", slip, false),
            ("Wages in Esk have doubled", "Wages rose from 400 to 810, but so did inflation.", false),
            ("Wages in Esk have doubled", "Wages in Esk rose from 500 to 810.", false),
        ];
        for (claim, reasoning, expected) in cases {
            assert_eq!(is_on_the_arithmetic(&working, reasoning, &check(claim, &evidence)), expected, "{reasoning}");
        }
    }
}
