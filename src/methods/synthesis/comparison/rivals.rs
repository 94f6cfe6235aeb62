//! Which figures a record has to beat. The chat model lists some of another kind, and misses others.

use std::sync::LazyLock;

use regex::Regex;

use super::amounts::{self, Amount};
use super::quantity::{Found, sentence_of, year_of};
use crate::base::text::{pattern, sentences, words};
use crate::evidence::keywords::stems;
use crate::evidence::names::{certain_names, is_in};
use crate::session::Check;

const PERIODS: &str = "January|February|March|April|May|June|July|August|September|October|November|December|\
    spring|summer|autumn|winter";

/// Counts of the very thing that the claim names, as "571 burglaries" is, in dated sentences that name nowhere else.
pub fn unlisted(own: &Found<Amount>, check: &Check) -> Vec<Found<Amount>> {
    let claim = &check.claim.text;
    let (claimed, claim_words) = (&stems(claim) - &stems("years months weeks days"), words(claim));
    let is_on_the_subject = |sentence: &&str| certain_names(sentence).iter().all(|name| is_in(name, &claim_words));
    let mut rivals = Vec::new();
    for entry in check.ledger.counting() {
        let text = &entry.passage.source.text;
        for sentence in sentences(text).into_iter().map(|range| &text[range]).filter(is_on_the_subject) {
            let counts_it = |amount: &Amount| {
                let noun = amounts::counted_by(amount, sentence);
                noun.split(' ').next().is_some_and(|noun| !stems(noun).is_disjoint(&claimed))
            };
            let counts = amounts::all_in(sentence).into_iter().filter(counts_it);
            rivals.extend(counts.map(|value| Found::amount(value, entry.id)));
        }
    }
    // One from the record's own year is a part of it, such as a month's, and a later one is a target.
    let own_year = year_of(own, check).unwrap_or_else(|| super::year_of_the_claim(check));
    rivals.retain(|rival| year_of(rival, check).is_some_and(|year| year < own_year));
    rivals
}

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

    let sentence = sentence_of(rival, check)?;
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
