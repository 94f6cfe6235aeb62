//! Finds figures that come from nowhere, in the argument around a sentence's statements.
//!
//! "This is a 400% rise" states nothing that a passage could entail. Its figure must still be given, or follow from two
//! that are.

use crate::methods::synthesis::comparison::amounts::in_digits;
use crate::methods::synthesis::figures::{Figure, as_headed, figures, values};
use crate::methods::synthesis::workings;
use crate::session::Check;

/// Up to this, a whole number may be a count or a multiple of the speaker's own.
const SMALL: u8 = 12;
/// A result may be off by this share of itself, as "about" allows.
const ROUGHLY: f64 = 0.03;
/// Shares that put words into figures, such as "half", "all" and "double".
const PLAIN_SHARES: [f64; 4] = [0.0, 50.0, 100.0, 200.0];

/// Whether every sum in `sentence` is right, and every figure has a source.
pub fn is_sound(sentence: &str, check: &Check) -> bool {
    let stated = figures(sentence);
    if stated.is_empty() {
        return true;
    }
    let sources = || check.ledger.citable().map(|entry| &entry.passage);
    let texts = sources().map(|passage| passage.as_read()).chain([check.claim.text.clone()]);
    let given: Vec<Figure> = texts.flat_map(|text| operands(&text)).collect();
    let dates = sources().filter_map(|passage| Some(passage.source.date.as_ref()?.to_string()));
    let in_dates: Vec<f64> = dates.chain(check.claim.date.map(String::from)).flat_map(|date| values(&date)).collect();
    let in_words: Vec<f64> = sources().flat_map(|passage| however_written(&passage.as_read())).collect();

    // A sum that is written out may take several steps.
    let sums = workings::check(sentence, check);
    let from_the_passages = sums.iter().filter(|sum| !sum.passages.is_empty());
    let in_sums: Vec<f64> = from_the_passages.flat_map(|sum| values(&sum.text)).collect();

    let is_given = |value: &f64| in_dates.contains(value) || in_words.contains(value);
    let is_summed = |figure: &Figure| in_sums.iter().any(|&value| is_near(figure, value));
    let has_source = |figure: &Figure| is_given(&figure.value) || is_summed(figure) || follows(figure, &given);
    stated.iter().all(has_source) && sums.iter().all(|sum| sum.was_right)
}

/// The figures of `fact` that one step of arithmetic gives from those of `premise`. Any small count would pass.
pub fn worked_out(fact: &str, premise: &str) -> Vec<f64> {
    let given = operands(premise);
    let is_telling = |figure: &Figure| figure.is_percentage || figure.value > SMALL.into() && !figure.may_be_a_year();
    let is_result = |figure: &Figure| is_telling(figure) && is_result_of(figure, &given);
    figures(fact).into_iter().filter(is_result).map(|figure| figure.value).collect()
}

/// Every figure that `text` gives, in digits, in words or under a heading.
pub fn however_written(text: &str) -> Vec<f64> {
    [values(text), values(&in_digits(text)), as_headed(text)].concat()
}

/// Sums of every "one" and "two" would give a source to any figure.
fn operands(text: &str) -> Vec<Figure> {
    let mut operands = figures(text);
    let mut in_words = figures(&in_digits(text));
    in_words.retain(|figure| figure.value > 2.0 && !operands.contains(figure));
    operands.extend(in_words);
    operands
}

fn follows(figure: &Figure, given: &[Figure]) -> bool {
    // A year is often reckoned from "next year" or "since", and is no quantity.
    let is_plain = if figure.is_percentage {
        PLAIN_SHARES.contains(&figure.value)
    } else {
        figure.may_be_a_year() || (0..=SMALL).any(|count| f64::from(count) == figure.value)
    };
    is_plain || given.iter().any(|one| is_near(figure, one.value)) || is_result_of(figure, given)
}

fn is_result_of(figure: &Figure, given: &[Figure]) -> bool {
    let fits = |result: f64| is_near(figure, result);
    let from_one = |one: &Figure| !figure.is_percentage && multiples(one).any(fits);
    let from_two = |a: &Figure| given.iter().any(|b| results(a, b, figure.is_percentage).into_iter().any(fits));
    given.iter().any(from_one) || given.iter().any(from_two)
}

fn is_near(figure: &Figure, result: f64) -> bool {
    (result - figure.value).abs() <= (figure.precision / 2.0).max(ROUGHLY * result)
}

fn multiples(figure: &Figure) -> impl Iterator<Item = f64> {
    let factors = if figure.may_be_a_year() { &[][..] } else { &[0.5, 2.0, 3.0, 12.0] };
    factors.iter().map(|factor| figure.value * factor)
}

/// What one step of arithmetic can make of two figures.
fn results(a: &Figure, b: &Figure, as_percentage: bool) -> Vec<f64> {
    let (first, second) = (a.value, b.value);
    let gap = (first - second).abs();
    if a.may_be_a_year() && b.may_be_a_year() {
        return if as_percentage { Vec::new() } else { vec![gap] };
    }
    let mut results = match (as_percentage, a.is_percentage, b.is_percentage) {
        (true, false, false) => vec![100.0 * first / second, 100.0 * gap / second],
        (true, true, true) => vec![first + second, gap, 100.0 * gap / second, 100.0 - first],
        (false, false, true) => [second, 100.0 + second, 100.0 - second].map(|share| first * share / 100.0).into(),
        (false, true, true) => vec![gap, first / second],
        (false, false, false) => vec![first + second, gap, first / second, first * second],
        (_, true, false) | (true, false, true) => Vec::new(),
    };
    results.retain(|result| result.is_finite());
    results
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Document, Passage};
    use crate::test_support::check_on;

    #[test]
    fn a_figure_in_an_argument_is_given_or_follows_from_two_that_are() {
        let passages = [
            "The toll was $8 in 2019, after a forty-week trial.",
            "It is now $14, and 35% of 64,000 drivers avoid it.",
        ];
        let passages = passages.map(|text| Passage { source: Document::new(text), ..Passage::default() });
        let check = check_on("The toll has doubled since 2019", passages);

        let sound = [
            "This is a 75% rise, and no doubling.",
            "Doubling would make it $16 by 2027.",
            "That means about 22,000 drivers, so 65% still pay [2].",
            "So $14 / $8 = 1.75.",
            "That is, ($14 - $8) / $14 = 0.43.",
            "A trial of 40 weeks is short.",
        ];
        for sentence in sound {
            assert!(is_sound(sentence, &check), "{sentence}");
        }
        for sentence in ["This is a 300% rise.", "That suggests a loss of $9 million.", "So $14 / $8 = 3."] {
            assert!(!is_sound(sentence, &check), "{sentence}");
        }
    }

    #[test]
    fn a_fact_may_give_a_figure_that_it_has_worked_out() {
        let premise = "It had 400 beds, and now has 520.";
        assert_eq!(worked_out("It gained 120 beds, or 30%, on 2 wards, and 77 nurses", premise), [120.0, 30.0]);
        assert_eq!(worked_out("The other 13 stay open", "Four of its 17 libraries will shut."), [13.0]);
    }
}
