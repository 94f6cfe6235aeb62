//! The figures and dates that the chat model picks out, each found again in a passage.

use std::sync::LazyLock;

use regex::Regex;

use super::amounts::{self, Amount};
use crate::base::day::Day;
use crate::base::text::{pattern, sentences};
use crate::methods::synthesis::figures::{Token, tokens};
use crate::session::citations::{cited, without_footnotes};
use crate::session::{Check, Entry, PassageId};

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let month = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";
    pattern(&format!(
        r"\b(?:(?:[0-9]{{1,2}} )?{month} (?:[0-9]{{1,2}}, )?)?[12][0-9]{{3}}(?:-[0-9]{{2}}-[0-9]{{2}})?\b"
    ))
});
/// It leaves the figure open, or gives a range.
static INEXACT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(?:not|unknown|than|over|under|above|below|least|between|up to)\b|[0-9] ?(?:[–-]|to) ?[$£€]?[0-9]")
});

#[derive(Clone, Debug)]
pub struct Found<T> {
    pub value: T,
    /// As a working shows it.
    pub written: String,
    pub passage: PassageId,
}

/// Those that `answer` cites come first.
fn sources<'a>(answer: &str, check: &'a Check) -> Vec<&'a Entry> {
    let mut entries: Vec<&Entry> = check.ledger.counting().collect();
    entries.sort_by_key(|entry| !cited(answer).contains(&entry.id));
    entries
}

pub fn count_dates(text: &str) -> usize {
    DATE.find_iter(text).count()
}

pub fn day(answer: &str, check: &Check) -> Option<Found<Day>> {
    let written = DATE.find(answer)?.as_str();
    let day: Day = written.parse().ok()?;
    let holds =
        |entry: &&Entry| DATE.find_iter(&entry.passage.source.text).any(|date| date.as_str().parse().ok() == Some(day));
    Some(Found { value: day, written: written.into(), passage: sources(answer, check).into_iter().find(holds)?.id })
}

/// The one amount that `answer` gives, if a passage holds it or its two parts.
pub fn amount(answer: &str, check: &Check) -> Option<Found<Amount>> {
    let said = without_footnotes(answer);
    // Of "117 + 63 = 180", the result is the answer.
    let result = said.rsplit('=').next()?;
    let first_clause = result.split([';', '(']).next()?.split(", ").next()?;
    let picked = amounts::all_in(first_clause).into_iter().next()?;
    let before_figure = first_clause.split(&picked.figure.written).next()?;
    let is_range = INEXACT
        .find(first_clause)
        .is_some_and(|found| found.as_str().starts_with(char::is_numeric) && !DATE.is_match(first_clause));
    if INEXACT.is_match(before_figure) || is_range {
        return None;
    }
    let sources = sources(answer, check);
    as_it_stands(&picked, &sources).or_else(|| as_a_total(&picked, &sources))
}

/// Those of the amounts in `answer` that a passage holds.
pub fn every_amount(answer: &str, check: &Check) -> Vec<Found<Amount>> {
    let sources = sources("", check);
    let without_dates = DATE.replace_all(answer, "");
    amounts::all_in(&without_dates).iter().filter_map(|picked| as_it_stands(picked, &sources)).collect()
}

fn as_it_stands(picked: &Amount, sources: &[&Entry]) -> Option<Found<Amount>> {
    sources.iter().find_map(|entry| {
        let mut given = amounts::all_in(&entry.passage.source.titled()).into_iter();
        let given = given.find(|given| given.figure.value == picked.figure.value)?;
        // A table gives its units in the header, and the model adds them.
        let is_bare = !given.figure.is_percentage && given.figure.currency.is_none() && given.unit.is_none();
        let value = if is_bare { picked.clone() } else { given };
        Some(Found { written: value.written(), value, passage: entry.id })
    })
}

fn as_a_total(picked: &Amount, sources: &[&Entry]) -> Option<Found<Amount>> {
    sources.iter().find_map(|entry| {
        let given = amounts::all_in(&entry.passage.source.text);
        let mut pairs =
            given.iter().enumerate().flat_map(|(place, one)| given[place + 1..].iter().map(move |other| (one, other)));
        let is_total = |sum: f64| (sum - picked.figure.value).abs() < picked.figure.precision / 2.0;
        let (one, other) = pairs.find(|(one, other)| is_total(one.figure.value + other.figure.value))?;
        let written = format!("({} + {})", one.written(), other.written());
        Some(Found { value: picked.clone(), written, passage: entry.id })
    })
}

/// The year that stands nearest to `found` in its sentence.
pub fn year_of(found: &Found<Amount>, check: &Check) -> Option<f64> {
    let text = &check.ledger.get(found.passage)?.passage.source.text;
    sentences(text).into_iter().find_map(|range| {
        let tokens = tokens(&text[range]);
        let figures = || tokens.iter().enumerate().filter_map(|(place, token)| Some((place, Token::figure(token)?)));
        let (own_place, _) = figures().find(|(_, figure)| figure.value == found.value.figure.value.abs())?;
        let years = figures().filter(|(_, figure)| figure.may_be_a_year());
        years.min_by_key(|(place, _)| place.abs_diff(own_place)).map(|(_, year)| year.value)
    })
}
