//! When each of two figures is from. The chat model is asked to name the later first, and often does not.

use std::sync::LazyLock;

use regex::Regex;

use super::amounts::{self, Amount, in_digits};
use super::quantity::{Found, sentence_of, year_of};
use crate::base::day::Day;
use crate::base::text::pattern;
use crate::session::Check;

pub static YEAR: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:19|20)[0-9]{2}\b"));
static EARLIER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:previous(?:ly)?|earlier|prior|before|ago|original|initial|old|former)\b"));
static YEAR_BEFORE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:previous|prior) year|year (?:before|earlier)"));
static IN_ONE_YEAR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:(?:last|this|past|in a) year|year[ -]on[ -]year|in (?:19|20)[0-9]{2})\b"));
static LATER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:now|today|current(?:ly)?|latest|later|recent|new|after|this (?:year|month))\b"));

/// It goes by the years in their names, or else by the names' words, or else by the years beside the figures.
pub fn starts_with_the_earlier(names: [&str; 2], figures: [&Found<Amount>; 2], check: &Check) -> bool {
    let by_named_year = names.map(|name| year_in(name).map(f64::from));
    let by_words = names.map(|name| Some(f64::from(LATER.is_match(name)) - f64::from(EARLIER.is_match(name))));
    let by_passage = figures.map(|found| year_of(found, check));
    let is_earlier = |[one, other]: [Option<f64>; 2]| one.zip(other).filter(|(a, b)| a != b).map(|(a, b)| a < b);
    [by_named_year, by_words, by_passage].into_iter().find_map(is_earlier).unwrap_or(false)
}

/// Whether one figure was asked for as the year before the other's, and the years beside them lie further apart.
pub fn skips_a_year(names: &[&str], figures: [&Found<Amount>; 2], check: &Check) -> bool {
    let [one, other] = figures.map(|found| year_of(found, check));
    let are_far_apart = one.zip(other).is_some_and(|(one, other)| (one - other).abs() > 1.0);
    are_far_apart && names.iter().any(|name| YEAR_BEFORE.is_match(name)) && IN_ONE_YEAR.is_match(&check.claim.text)
}

/// The figures beside `start` from which a change might also be measured. None if the claim gives the year of `start`.
pub fn other_starts(start: &Found<Amount>, check: &Check) -> Vec<Found<Amount>> {
    let is_pinned = year_of(start, check).is_some_and(|year| check.claim.text.contains(&year.to_string()));
    let beside = sentence_of(start, check).filter(|_| !is_pinned).map(amounts::all_in).unwrap_or_default();
    beside.into_iter().map(|value| Found::amount(value, start.passage)).collect()
}

pub fn year_in(text: &str) -> Option<i16> {
    YEAR.find(text)?.as_str().parse().ok()
}

/// The model names a change's figures from the claim alone, and makes up years where that has none.
pub fn without_made_up_years(names: [&str; 2], claim: &str) -> [String; 2] {
    let years = names.map(year_in);
    [0, 1].map(|place| {
        let Some(year) = years[place].filter(|year| !claim.contains(&year.to_string())) else {
            return names[place].to_owned();
        };
        let in_words = match years[1 - place].map(|other| other - year) {
            Some(1) => "the previous year",
            Some(gap) if in_digits(claim).contains(&format!(" {gap} years")) => {
                &format!("the year {gap} years earlier")
            }
            Some(2..) => "the earlier year",
            Some(..0) => "the latest year",
            Some(0) | None => return names[place].to_owned(),
        };
        // As in "the 2024 fare".
        let before_a_noun = format!("the {year} ");
        YEAR.replace(&names[place].replace(&before_a_noun, &format!("{in_words}'s ")), in_words).into_owned()
    })
}

/// With the year that each means, where it says "last year" or the like. `newest` is the evidence's latest.
pub fn with_years(names: [&str; 2], check: &Check, newest: Option<i16>) -> [String; 2] {
    let present = check.claim.date.unwrap_or_else(Day::today).first().year();
    let said = |text: &str| match text {
        _ if text.contains("last year") => Some(present - 1),
        _ if text.contains("this year") => Some(present),
        _ => year_in(text),
    };
    // "The latest year" is the claim's own, if it has one.
    let latest = || said(&check.claim.text).filter(|_| !check.claim.text.contains("since")).or(newest);
    let is_the_later = |place: usize| {
        LATER.is_match(names[place]) || (YEAR_BEFORE.is_match(names[1 - place]) && !EARLIER.is_match(names[place]))
    };
    let own = [0, 1].map(|place| said(names[place]).or_else(|| latest().filter(|_| is_the_later(place))));
    [0, 1].map(|place| {
        let before_the_other = own[1 - place].filter(|_| YEAR_BEFORE.is_match(names[place])).map(|year| year - 1);
        match before_the_other.or(own[place]) {
            Some(year) => format!("{} {year}", names[place]),
            None => names[place].to_owned(),
        }
    })
}
