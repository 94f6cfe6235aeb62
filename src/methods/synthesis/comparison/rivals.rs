//! Which figures a record has to beat. The chat model lists every figure of about the right kind.

use std::sync::LazyLock;

use regex::Regex;

use super::amounts::{self, Amount};
use super::quantity::{Found, year_of};
use crate::base::text::{pattern, sentences};
use crate::session::Check;

const PERIODS: &str = "January|February|March|April|May|June|July|August|September|October|November|December|\
    spring|summer|autumn|winter";

/// Earlier years than `since` do not count, and "the wettest January" is not beaten by a November.
pub fn is_in_the_running(rival: &Found<Amount>, since: Option<f64>, check: &Check) -> bool {
    let is_late_enough = since.is_none_or(|since| year_of(rival, check).is_some_and(|year| year > since));
    is_late_enough && !is_of_another_period(rival, check).unwrap_or(false)
}

fn is_of_another_period(rival: &Found<Amount>, check: &Check) -> Option<bool> {
    static CLASS: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"(?:\west|worst) ({PERIODS})\b")));
    static PERIOD: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"\b(?:{PERIODS})\b")));
    let claimed = CLASS.captures(&check.claim.text)?.get(1)?.as_str();
    let is_a_month = |period: &str| period.starts_with(char::is_uppercase);

    let text = &check.ledger.get(rival.passage)?.passage.source.text;
    let holds_it = |sentence: &&str| amounts::all_in(sentence).iter().any(|it| it.size() == rival.value.size());
    let sentence = sentences(text).into_iter().map(|range| &text[range]).find(holds_it)?;
    let mut named: Vec<&str> = PERIOD.find_iter(sentence).map(|period| period.as_str()).collect();
    named.retain(|period| is_a_month(period) == is_a_month(claimed));
    Some(!named.is_empty() && !named.contains(&claimed))
}

/// If so, a greater figure beside it is likely to be of another kind, and may only cast doubt.
pub fn tells_of_a_broken_record(check: &Check) -> bool {
    static BROKEN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?ix) \b(?: (?:sur)?pass | beat | break | broke | exceed | topp | eclips | smash )\w*
            \ (?:the|its|their|his|her)\ (?: previous | old | former )\ (?:\S+\ )? (?: high | low | record | best | peak )\b",
        )
    });
    BROKEN.is_match(&super::evidence(check))
}
