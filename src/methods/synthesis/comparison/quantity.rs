//! The figures and dates that the chat model picks out, each found again in a passage.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::amounts::{self, Amount};
use crate::base::day::{Dated, Day};
use crate::base::text::{pattern, sentences};
use crate::evidence::dating::tells_of_its_own_day;
use crate::methods::synthesis::figures::{Token, tokens};
use crate::session::citations::{cited, without_footnotes};
use crate::session::{Check, Document, Entry, PassageId};

const MONTH: &str = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"\b(?:(?:[0-9]{{1,2}} )?{MONTH} (?:[0-9]{{1,2}}, )?)?[12][0-9]{{3}}(?:-[0-9]{{2}}-[0-9]{{2}})?\b"
    ))
});
/// News gives most dates with no year.
static ANY_DATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r"{}|\b(?:(?<day_first>[0-9]{{1,2}} {MONTH})|(?<month_first>{MONTH} [0-9]{{1,2}}))\b", *DATE))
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

impl Found<Amount> {
    pub fn amount(value: Amount, passage: PassageId) -> Self {
        Self { written: value.written(), value, passage }
    }
}

/// Those that `answer` cites come first.
fn sources<'a>(answer: &str, check: &'a Check) -> Vec<&'a Entry> {
    let mut entries: Vec<&Entry> = check.ledger.counting().collect();
    entries.sort_by_key(|entry| !cited(answer).contains(&entry.id));
    entries
}

pub fn count_dates(check: &Check) -> usize {
    let sources = check.ledger.counting().map(|entry| &entry.passage.source);
    sources.map(|source| ANY_DATE.find_iter(&source.titled()).count() + usize::from(own_day(source).is_some())).sum()
}

fn own_day(source: &Document) -> Option<Day> {
    source.date.as_ref()?.day().filter(|_| tells_of_its_own_day(&source.text))
}

/// A date with no year is taken to be the one nearest to the day on which its passage was `published`.
fn day_in(found: &Captures<'_>, published: Option<Day>) -> Option<Day> {
    let comma = match (found.name("day_first"), found.name("month_first")) {
        (None, None) => return found[0].parse().ok(),
        (Some(_), _) => "",
        _ => ",",
    };
    let published = published?.first();
    let in_year = |year: i16| format!("{}{comma} {year}", &found[0]).parse::<Day>().ok();
    let days = (published.year() - 1..=published.year() + 1).filter_map(in_year);
    days.min_by_key(|day| day.first().duration_since(published).abs())
}

/// The first date that `answer` gives, if a passage holds it.
pub fn day(answer: &str, check: &Check) -> Option<Found<Day>> {
    let picked = ANY_DATE.captures(answer)?;
    sources(answer, check).into_iter().find_map(|entry| {
        let source = &entry.passage.source;
        let published = source.date.as_ref().and_then(Dated::day);
        let day = day_in(&picked, published)?;
        let in_figures = ANY_DATE.captures_iter(&source.text).filter_map(|found| day_in(&found, published));
        let mut given = in_figures.chain(own_day(source));
        given.any(|given| given == day).then(|| Found { value: day, written: picked[0].into(), passage: entry.id })
    })
}

/// The one amount that `answer` gives, if a passage holds it or its two parts.
pub fn amount(answer: &str, check: &Check) -> Option<Found<Amount>> {
    let said = without_footnotes(answer);
    if let Some(total) = added_up(&said, &sources(answer, check)) {
        return Some(total);
    }
    // Of "243 - 63 = 180", the result is the answer.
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
    // As in "2.5 miles (4 km)", where the model has converted the passage's figure.
    let unconverted = || {
        let given = amounts::all_in(result.split_once('(')?.1).into_iter().next()?;
        let is_same_measure = given.unit?.measure == picked.unit?.measure;
        as_it_stands(&given, &sources).filter(|_| is_same_measure)
    };
    as_it_stands(&picked, &sources).or_else(|| as_a_total(&picked, &sources)).or_else(unconverted)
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
        Some(Found::amount(value, entry.id))
    })
}

/// For an answer such as "117 + 63 = 170", whose terms are all of one passage's amounts. Nothing could check a choice
/// of only some of them.
fn added_up(said: &str, sources: &[&Entry]) -> Option<Found<Amount>> {
    let only_amount = |term: &str| <[Amount; 1]>::try_from(amounts::all_in(term)).ok().map(|[amount]| amount);
    let terms: Vec<Amount> = said.split('=').next()?.split('+').map(only_amount).collect::<Option<_>>()?;
    let values = |amounts: &[Amount]| amounts.iter().map(|amount| amount.figure.value).collect::<Vec<_>>();
    let holds_all = |entry: &&&Entry| {
        let mut given = amounts::all_in(&entry.passage.source.text);
        given.retain(|amount| amount.figure.currency == terms[0].figure.currency);
        values(&given) == values(&terms)
    };
    let kind = |term: &Amount| (term.unit, term.figure.currency, term.figure.is_percentage);
    let are_alike = terms.len() > 1 && terms.iter().all(|term| kind(term) == kind(&terms[0]));
    let passage = sources.iter().find(holds_all).filter(|_| are_alike)?.id;

    let mut value = terms[0].clone();
    value.figure.value = terms.iter().map(|term| term.figure.value).sum();
    Some(Found { value, written: written_as_a_sum(&terms), passage })
}

fn as_a_total(picked: &Amount, sources: &[&Entry]) -> Option<Found<Amount>> {
    sources.iter().find_map(|entry| {
        let given = amounts::all_in(&entry.passage.source.text);
        let mut pairs =
            given.iter().enumerate().flat_map(|(place, one)| given[place + 1..].iter().map(move |other| (one, other)));
        let is_total = |sum: f64| (sum - picked.figure.value).abs() < picked.figure.precision / 2.0;
        let (one, other) = pairs.find(|(one, other)| is_total(one.figure.value + other.figure.value))?;
        Some(Found { value: picked.clone(), written: written_as_a_sum([one, other]), passage: entry.id })
    })
}

fn written_as_a_sum<'a>(terms: impl IntoIterator<Item = &'a Amount>) -> String {
    format!("({})", terms.into_iter().map(Amount::written).collect::<Vec<_>>().join(" + "))
}

pub fn sentence_of<'a>(found: &Found<Amount>, check: &'a Check) -> Option<&'a str> {
    let text = &check.ledger.get(found.passage)?.passage.source.text;
    let holds_it = |sentence: &&str| amounts::all_in(sentence).iter().any(|it| it.size() == found.value.size());
    sentences(text).into_iter().map(|range| &text[range]).find(holds_it)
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
