//! From the chat model's answers to a comparison.

use super::amounts::Amount;
use super::quantity::{self, Found};
use super::shape::{Shape, Sum};
use super::{Comparison, outcome, rates, rivals, timeline};
use crate::session::Check;

fn later_first<'a>(
    shape: &Shape,
    names: &[&'a str],
    answers: &'a [String],
    check: &Check,
) -> (Vec<&'a str>, Vec<&'a str>) {
    if let ([one, other], [first, second]) = (names, answers)
        && shape.is_over_time(&check.claim.text)
        && let [Some(a), Some(b)] = [first, second].map(|answer| quantity::amount(answer, check))
        && timeline::starts_with_the_earlier([one, other], [&a, &b], check)
    {
        return (vec![other, one], vec![second, first]);
    }
    (names.to_vec(), answers.iter().map(String::as_str).collect())
}

/// `answers` has one for each of `names`, and then one with a record's rivals.
pub fn settle(shape: &Shape, names: &[&str], answers: &[String], check: &Check) -> Option<Comparison> {
    let (names, answers) = later_first(shape, names, answers, check);
    let names = names.as_slice();
    let amount = |place: usize| quantity::amount(answers.get(place)?, check);
    let day = |place: usize| quantity::day(answers.get(place)?, check);
    if let (Some(later), Some(earlier)) = (amount(0), amount(1))
        && timeline::skips_a_year(names, [&later, &earlier], check)
    {
        return None;
    }
    match shape {
        Shape::Sum(sum, claimed) => {
            let first = amount(0)?;
            // A share may be given as it is.
            let stands_alone = *sum == Sum::Amount || (*sum == Sum::Share && first.value.figure.is_percentage);
            let second = if stands_alone { None } else { Some(amount(1)?) };
            let figures: Vec<_> = [&first].into_iter().chain(&second).collect();
            let work_out = |figures: &[&Found<_>]| outcome::of_sum(*sum, claimed, figures, &check.claim.text);
            let outcome = work_out(&figures)?;
            let starts = second.iter().filter(|_| !outcome.holds && shape.is_over_time(&check.claim.text));
            let mut other_starts = starts.flat_map(|start| timeline::other_starts(start, check));
            let holds_from_another = other_starts.any(|start| work_out(&[&first, &start]).is_some_and(|it| it.holds));
            (!holds_from_another).then(|| Comparison::of(outcome, names, &figures))
        }
        Shape::Than { is_higher, .. } => {
            // Code found these itself, so there is no choice of the model's to confirm.
            if let Some([one, other]) = rates::both(*names.first_chunk()?, check) {
                let outcome = outcome::of_rates(*is_higher, &one.found, &other.found)?;
                return Some(Comparison::resting_on(outcome, [one.passages, other.passages].concat()));
            }
            let (one, other) = (amount(0)?, amount(1)?);
            Some(Comparison::of(outcome::of_pair(*is_higher, &one, &other)?, names, &[&one, &other]))
        }
        Shape::Record { is_highest, since } => {
            let listed = quantity::every_amount(answers.get(1)?, check);
            settle_record(*is_highest, *since, names, &amount(0)?, &listed, check)
        }
        Shape::Order { is_before } => {
            let (one, other) = (day(0)?, day(1)?);
            Some(Comparison::of(outcome::of_order(*is_before, &one, &other)?, names, &[&one, &other]))
        }
        Shape::Interval(interval) => {
            let (one, other) = (day(0)?, day(1)?);
            Some(Comparison::of(outcome::of_interval(interval, &one, &other)?, names, &[&one, &other]))
        }
    }
}

/// `listed` are the rivals that the model gave.
fn settle_record(
    is_highest: Option<bool>,
    since: Option<f64>,
    names: &[&str],
    own: &Found<Amount>,
    listed: &[Found<Amount>],
    check: &Check,
) -> Option<Comparison> {
    let mut rivals = [listed, &rivals::unlisted(own, check)].concat();
    rivals.retain(|rival| rivals::is_in_the_running(rival, since, check));
    let (outcome, named) = outcome::of_record(is_highest, own, &rivals)?;
    let were_listed = named.iter().all(|rival| listed.iter().any(|it| it.value == rival.value));
    let has_doubtful_rival = !outcome.holds && (!were_listed || rivals::tells_of_a_broken_record(check));
    let figures = [&[own], named.as_slice()].concat();
    Some(Comparison { has_doubtful_rival, ..Comparison::of(outcome, names, &figures) })
}

/// `terms` name one side's total and heads, and then the other's.
pub fn settle_rates(is_higher: bool, terms: &[String; 4], answers: &[String], check: &Check) -> Option<Comparison> {
    let figures: Vec<_> = answers.iter().map(|answer| quantity::amount(answer, check)).collect::<Option<_>>()?;
    let [total, heads, other_total, other_heads] = figures.as_slice() else { return None };
    let one = rates::divided(&total.value, &heads.value, total.passage)?;
    let other = rates::divided(&other_total.value, &other_heads.value, other_total.passage)?;
    let names = terms.each_ref().map(String::as_str);
    Some(Comparison::of(outcome::of_rates(is_higher, &one, &other)?, &names, &figures.iter().collect::<Vec<_>>()))
}
