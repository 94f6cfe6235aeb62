//! Tells a reader that has misjudged a sum from one that has seen something which the sum leaves out.
//!
//! A small model will write "that is a rise of 100%, and not a doubling". It is right to object to "doubled in secret",
//! or "in real terms", but then it has to speak of more than the two figures.

use std::sync::LazyLock;

use super::Comparison;
use crate::evidence::keywords::{Stems, stems};
use crate::methods::synthesis::figures::values;
use crate::session::Check;

/// The sum itself tests what these say.
const COMPARING: &str = "double doubled doubles twice triple tripled trebled halved half times third thirds quarter \
    quarters fifth majority percent rose risen rise fell fallen fall dropped grew grown increase increased decrease \
    decreased declined went gone higher lower fewer less larger smaller bigger longer shorter nearly almost \
    between since year years last number total";

static COMPARING_STEMS: LazyLock<Stems> = LazyLock::new(|| stems(COMPARING));

/// Whether the claim says no more than `comparison` tests, and `reasoning` takes nothing from the evidence but its figures.
pub fn is_on_the_arithmetic(comparison: &Comparison, reasoning: &str, check: &Check) -> bool {
    let claimed = words_of(&check.claim.text);
    let says_no_more = claimed.is_subset(&words_of(&comparison.figures_named()));

    let evidence = super::evidence(check);
    let [given, said] = [evidence.as_str(), reasoning].map(values);
    let operands: Vec<f64> = values(&comparison.working.text).into_iter().filter(|it| given.contains(it)).collect();
    let has_the_same_figures = !operands.is_empty() && operands.iter().all(|value| said.contains(value));

    let beyond_the_claim = &words_of(&evidence) - &claimed;
    says_no_more && has_the_same_figures && words_of(reasoning).is_disjoint(&beyond_the_claim)
}

/// Less the figures, and the words that compare them.
fn words_of(text: &str) -> Stems {
    let mut words = stems(text);
    words.retain(|word| !COMPARING_STEMS.contains(word) && !word.starts_with(char::is_numeric));
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::methods::synthesis::comparison::outcome::Outcome;
    use crate::methods::synthesis::tests::check;

    #[test]
    fn a_dispute_is_on_the_arithmetic_only_if_neither_the_claim_nor_the_reader_brings_in_more() {
        let outcome = Outcome { holds: true, text: "810 / 400 = 2.025, which is about 2".into() };
        let statements = vec![("Wages in Esk is 810.".into(), 1), ("Wages in Esk last year is 400.".into(), 1)];
        let sum = Comparison { statements, ..Comparison::resting_on(outcome, vec![1]) };
        let evidence = ["Wages in Esk went from 400 to 810, after a public vote.", "Inflation took all of that."];
        let slip = "Wages in Esk rose from 400 to 810. That is a 100% increase, and not a doubling.";
        let cases = [
            ("Wages in Esk have doubled", slip, true),
            ("Wages in Esk have doubled in secret", slip, false),
            ("Wages in Esk have doubled after the vote", slip, false),
            ("Wages in Esk have doubled", "Wages rose from 400 to 810, but so did inflation.", false),
            ("Wages in Esk have doubled", "Wages in Esk rose from 500 to 810.", false),
        ];
        for (claim, reasoning, expected) in cases {
            assert_eq!(is_on_the_arithmetic(&sum, reasoning, &check(claim, &evidence)), expected, "{reasoning}");
        }
    }
}
