//! Which of two figures is the earlier. The chat model is asked to name the later first, and often does not.

use std::sync::LazyLock;

use regex::Regex;

use super::amounts::Amount;
use super::quantity::{Found, year_of};
use crate::base::text::pattern;
use crate::session::Check;

static YEAR: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:19|20)[0-9]{2}\b"));
static EARLIER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:previous(?:ly)?|earlier|prior|before|ago|original|initial|old|former)\b"));
static LATER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:now|today|current(?:ly)?|latest|later|recent|new|after|this (?:year|month))\b"));

/// It goes by the years in their names, or else by the names' words, or else by the years beside the figures.
pub fn starts_with_the_earlier(names: [&str; 2], figures: [&Found<Amount>; 2], check: &Check) -> bool {
    let by_named_year = names.map(|name| YEAR.find(name).and_then(|year| year.as_str().parse().ok()));
    let by_words = names.map(|name| Some(f64::from(LATER.is_match(name)) - f64::from(EARLIER.is_match(name))));
    let by_passage = figures.map(|found| year_of(found, check));
    let is_earlier = |[one, other]: [Option<f64>; 2]| one.zip(other).filter(|(a, b)| a != b).map(|(a, b)| a < b);
    [by_named_year, by_words, by_passage].into_iter().find_map(is_earlier).unwrap_or(false)
}
