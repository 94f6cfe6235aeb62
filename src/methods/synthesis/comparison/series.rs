//! "Has risen every year", against a passage that lists the years. Both readers miss a dip in the middle.

use std::sync::LazyLock;

use regex::Regex;

use super::amounts::{self, Amount};
use super::shape::{DOWN, UP};
use super::timeline::{YEAR, year_in};
use crate::base::text::pattern;
use crate::session::{Check, Stance, Working};

/// Fewer figures are a comparison, and no series.
const FEWEST: usize = 3;

static UNBROKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?ix) \b(?: (?<up>{UP}) | {DOWN} ) \ (?:\w+\ ){{0,2}}
        (?: (?:every|each)\ (?:single\ )?year | year\ after\ year )"
    ))
});

pub fn is_claimed(claim: &str) -> bool {
    UNBROKEN.is_match(claim)
}

/// Each year with its one figure, in order of time. Empty unless all the figures follow, or all precede, their years.
fn series(text: &str) -> Vec<(i16, Amount)> {
    let years = YEAR.find_iter(text).filter_map(|year| year_in(year.as_str()));
    let between: Vec<Vec<Amount>> = YEAR.split(text).map(amounts::all_in).collect();
    let (before_the_years, after_the_years) = (&between[..between.len() - 1], &between[1..]);
    let figures = match [before_the_years, after_the_years].map(|gaps| gaps.iter().all(|gap| gap.len() == 1)) {
        [true, false] => before_the_years,
        [false, true] => after_the_years,
        _ => return Vec::new(),
    };
    let mut series: Vec<(i16, Amount)> = years.zip(figures.concat()).collect();
    series.sort_by_key(|(year, _)| *year);
    series
}

/// The first step that goes the wrong way. Only a passage that seems to support the claim is sure to be on its measure.
pub fn first_break(check: &Check) -> Option<Working> {
    let claim = &check.claim.text;
    let rises = UNBROKEN.captures(claim)?.name("up").is_some();
    let span: Vec<i16> = YEAR.find_iter(claim).filter_map(|year| year_in(year.as_str())).collect();
    // "For the last three years" does not say which of the listed years it means.
    let span = *span.first()?..=span.get(1).copied().unwrap_or(i16::MAX);

    check.ledger.counting().filter(|entry| entry.passage.odds.likeliest() == Stance::Supports).find_map(|entry| {
        let mut series = series(&entry.passage.source.text);
        series.retain(|(year, _)| span.contains(year));
        let steps = series.iter().zip(series.iter().skip(1)).filter(|_| series.len() >= FEWEST);
        let mut steps = steps.filter(|((earlier, _), (later, _))| earlier != later);
        let ((earlier, from), (later, to)) =
            steps.find(|((_, from), (_, to))| if rises { to.size() < from.size() } else { to.size() > from.size() })?;
        let way = if rises { "less" } else { "more" };
        let text = format!("{} in {later} is {way} than {} in {earlier}", to.written(), from.written());
        Some(Working { text, passages: vec![entry.id] })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Document, Passage, StanceOdds};
    use crate::test_support::check_on;

    fn broken(claim: &str, text: &str) -> Option<String> {
        let odds = StanceOdds::certain(Stance::Supports);
        let check = check_on(claim, [Passage { source: Document::new(text), odds, ..Passage::default() }]);
        first_break(&check).map(|working| working.text)
    }

    #[test]
    fn one_step_the_wrong_way_within_the_claims_years_breaks_a_run() {
        let listed = "Rents were as follows. 2020: £500. 2021: £560. 2022: £540. 2023: £600. 2024: £610.";
        let told = "It was £500 in 2020, £560 in 2021, £540 in 2022, £600 in 2023 and £610 in 2024.";
        for text in [listed, told] {
            let dip = broken("Rents have risen every year since 2020", text);
            assert_eq!(dip.as_deref(), Some("£540 in 2022 is less than £560 in 2021"));
            let rise = broken("Rents fell each year from 2022 to 2024", text);
            assert_eq!(rise.as_deref(), Some("£600 in 2023 is more than £540 in 2022"));
            assert_eq!(broken("Rents have risen every year since 2022", text), None);
            assert_eq!(broken("Rents have risen since 2020", text), None);
        }
        assert_eq!(
            broken("Rents have risen every year since 2020", "In 2020, 40 flats cost £500. By 2021, 9 did."),
            None
        );
    }
}
