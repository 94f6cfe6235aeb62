//! The entailment model bears out "rose from 655 to 590" if a passage has both figures.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::text::pattern;
use crate::evidence::keywords::negations;
use crate::methods::synthesis::figures::figures;

static CHANGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: (?<up> rose | risen | increased | grew | grown | climbed | went\ up | gone\ up )
            | fell | fallen | decreased | dropped | declined | shrank | went\ down | gone\ down )
        \ from\ (?<first_sign> [$£€]? ) (?<first> [0-9] (?:[0-9,.]*[0-9])? )
            (?<unit> %? (?:\ [a-z]+){0,2}? ) (?:\ in\ [0-9]{4})?
        \ to\ (?<last_sign> [$£€]? ) (?<last> [0-9] (?:[0-9,.]*[0-9])? ) (?<rest> [^0-9,;]{0,20} )",
    )
});

/// Whether `sentence` calls a fall a rise, or a rise a fall.
pub fn is_reversed(sentence: &str) -> bool {
    negations(sentence) == 0 && CHANGE.captures_iter(sentence).any(|change| goes_against(&change) == Some(true))
}

/// `None` if the figures are years, or may be in different units.
fn goes_against(change: &Captures<'_>) -> Option<bool> {
    let amount = |name: &str| figures(&change[name]).pop().filter(|figure| !figure.may_be_a_year());
    let (first, last) = (amount("first")?.value, amount("last")?.value);
    let are_alike = change["first_sign"] == change["last_sign"] && change["rest"].starts_with(&change["unit"]);
    // "From 900 to 1.2 million" may give its scale to the last figure alone.
    let may_change_scale = change["unit"].is_empty() && change["rest"].contains("illion");
    (are_alike && !may_change_scale).then_some(if change.name("up").is_some() { last < first } else { last > first })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_goes_the_way_of_its_figures() {
        let reversed = [
            "Wool rose from 73 to 81, and fish increased from 655 million dollars to 590 million dollars.",
            "The rate fell from 3.4% in 2023 to 4.1% in 2024.",
        ];
        let sound = [
            "Fares rose from $1.50 to $2.",
            "The wait grew from 90 minutes to 2 hours.",
            "Visits rose from 900,000 to 1.2 million.",
            "Prices fell from 2019 to 2023.",
            "The team rose from 5th to 2nd.",
        ];
        assert_eq!(reversed.map(is_reversed), [true; 2]);
        assert_eq!(sound.map(is_reversed), [false; 5]);
    }
}
