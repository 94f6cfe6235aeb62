//! Does the sum that a claim's shape calls for, and writes out the working.
//!
//! Each function gives `None` if the figures cannot be compared, or the result is too close to call.

use std::cmp::Ordering;

use jiff::civil::Date;

use super::amounts::{self, Amount};
use super::quantity::Found;
use super::shape::{Claimed, Interval, Relation, Sum};
use super::units::Unit;
use crate::base::day::Day;
use crate::base::text::{count, words};
use crate::methods::synthesis::figures::spelt;

/// A result this near what is claimed, as a share of it, bears it out. People round.
const NEAR: f64 = 0.06;
/// From this far it is wrong. In between, that is for a person to say.
const FAR: f64 = 0.15;
/// Figures so many times apart come from a lost "million", or measure different things.
const ABSURD: f64 = 50.0;
/// A record's rivals are of about its size.
const RIVAL_RANGE: f64 = 5.0;

pub struct Outcome {
    pub holds: bool,
    pub text: String,
}

fn link(left: f64, right: f64) -> &'static str {
    match left.total_cmp(&right) {
        Ordering::Less => "is less than",
        Ordering::Equal => "is",
        Ordering::Greater => "is more than",
    }
}

fn is_within(times: f64, one: f64, other: f64) -> bool {
    (1.0 / times..times).contains(&(one / other).abs())
}

/// In the claim's own unit of each measure, or else in the first figure's.
fn in_common_units(figures: &[&Found<Amount>], claim: &str) -> Option<Vec<f64>> {
    let claimed = amounts::all_in(claim);
    let given: Vec<&Amount> = figures.iter().map(|found| &found.value).collect();
    let mut currencies: Vec<char> =
        given.iter().copied().chain(&claimed).filter_map(|amount| amount.figure.currency).collect();
    currencies.dedup();
    let is_mixed = given.iter().any(|amount| amount.figure.is_percentage != given[0].figure.is_percentage);
    // The model gives one figure twice when the other is missing.
    let repeats = given[1..].iter().any(|amount| amount.figure.value == given[0].figure.value);
    if currencies.len() > 1 || is_mixed || repeats {
        return None;
    }

    // A unit may follow a figure, or stand alone as in "a mile".
    let mut units: Vec<Unit> = claimed.iter().filter_map(|amount| amount.unit).collect();
    units.extend(words(claim).iter().filter_map(|word| Unit::named(word)));
    units.extend(given.iter().filter_map(|amount| amount.unit));
    let factor = |own: Unit| units.iter().find(|unit| unit.measure == own.measure).map(|unit| own.size / unit.size);
    Some(given.iter().map(|amount| amount.size() * amount.unit.and_then(factor).unwrap_or(1.0)).collect())
}

pub fn of_sum(sum: Sum, claimed: &Claimed, figures: &[&Found<Amount>], claim: &str) -> Option<Outcome> {
    let sizes = in_common_units(figures, claim)?;
    let written: Vec<&str> = figures.iter().map(|found| found.written.as_str()).collect();
    let is_in_percent = claimed.written.ends_with('%');
    let has_percentages = figures[0].value.figure.is_percentage;
    let (result, working) = match (sum, sizes.as_slice(), written.as_slice()) {
        (Sum::Amount, &[a], _) if is_in_percent == has_percentages => (a, None),
        (Sum::Share, &[a], _) if has_percentages => (a, None),
        (Sum::Share, &[a, b], _) if a > b => return None,
        // The passage gives the multiple itself, as in "12 times higher".
        (Sum::Multiple, &[a, _], _) if a == claimed.size && figures[0].value.figure.currency.is_none() => return None,
        (Sum::Multiple | Sum::Share | Sum::Rate, &[a, b], [one, other]) => (a / b, Some(format!("{one} / {other}"))),
        // Between two percentages, "up 2%" may mean two points.
        (Sum::Rise | Sum::Fall | Sum::Excess | Sum::Shortfall, ..) if is_in_percent && has_percentages => return None,
        (Sum::Rise | Sum::Excess, &[a, b], [one, other]) => ((a - b) / b, Some(format!("({one} - {other}) / {other}"))),
        (Sum::Fall | Sum::Shortfall, &[a, b], [one, other]) => {
            ((b - a) / b, Some(format!("({other} - {one}) / {other}")))
        }
        _ => return None,
    };
    if !is_within(ABSURD, result, claimed.size) {
        return None;
    }

    let holds = bears_out(sum, claimed, result)?;
    let is_rounded = holds && claimed.relation == Relation::About && result != claimed.size;
    let comparison =
        format!("{} {}", if is_rounded { "is about" } else { link(result, claimed.size) }, claimed.written);
    let result = if is_in_percent { format!("{}%", spelt((result * 1000.0).round() / 10.0)) } else { spelt(result) };
    let text = match working {
        Some(working) if result == claimed.written => format!("{working} = {result}"),
        Some(working) => format!("{working} = {result}, which {comparison}"),
        // The readers can match a figure with itself.
        None if written[0] == claimed.written => return None,
        None => format!("{} {comparison}", written[0]),
    };
    Some(Outcome { holds, text })
}

fn bears_out(sum: Sum, claimed: &Claimed, result: f64) -> Option<bool> {
    let gap = ((result - claimed.size) / claimed.size).abs();
    // What has trebled has also doubled, in most people's mouths.
    let understates = match sum {
        Sum::Multiple => (result > claimed.size) == (claimed.size > 1.0),
        Sum::Rise | Sum::Fall | Sum::Excess | Sum::Shortfall => result > claimed.size,
        Sum::Share | Sum::Rate | Sum::Amount => false,
    };
    match claimed.relation {
        Relation::About if gap < NEAR => Some(true),
        Relation::About => (gap >= FAR && !understates).then_some(false),
        Relation::Over => Some(result > claimed.size),
        Relation::AtLeast => Some(result >= claimed.size),
        Relation::Under => Some(result < claimed.size),
        Relation::AtMost => Some(result <= claimed.size),
    }
}

pub fn of_pair(is_higher: bool, one: &Found<Amount>, other: &Found<Amount>) -> Option<Outcome> {
    let &[a, b] = in_common_units(&[one, other], "")?.as_slice() else { return None };
    let text = format!("{} {} {}", one.written, link(a, b), other.written);
    is_within(ABSURD, a, b).then_some(Outcome { holds: (a > b) == is_higher, text })
}

/// Each is written as a sum with its result.
pub fn of_rates(is_higher: bool, one: &Found<Amount>, other: &Found<Amount>) -> Option<Outcome> {
    let text = format!("{}, which {} {}", one.written, link(one.value.size(), other.value.size()), other.written);
    Some(Outcome { text, ..of_pair(is_higher, one, other)? })
}

/// Also gives the rivals that the working names. A figure that lies between two others is no record either way.
pub fn of_record<'a>(
    is_highest: Option<bool>,
    own: &Found<Amount>,
    rivals: &'a [Found<Amount>],
) -> Option<(Outcome, Vec<&'a Found<Amount>>)> {
    let lead_over = |rival: &'a Found<Amount>| {
        let &[a, b] = in_common_units(&[own, rival], "")?.as_slice() else { return None };
        is_within(RIVAL_RANGE, a, b).then_some((a - b, rival))
    };
    let mut leads: Vec<(f64, &Found<Amount>)> = rivals.iter().filter_map(lead_over).collect();
    leads.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let (&(over_highest, highest), &(over_lowest, lowest)) = (leads.first()?, leads.last()?);

    let against = |lead: f64, rival: &'a Found<Amount>, holds: bool| {
        (Outcome { holds, text: format!("{} {} {}", own.written, link(lead, 0.0), rival.written) }, vec![rival])
    };
    match is_highest {
        Some(true) => Some(against(over_highest, highest, over_highest > 0.0)),
        Some(false) => Some(against(over_lowest, lowest, over_lowest < 0.0)),
        None => (over_highest < 0.0 && over_lowest > 0.0).then(|| {
            let text = format!("{} lies between {} and {}", own.written, lowest.written, highest.written);
            (Outcome { holds: false, text }, vec![lowest, highest])
        }),
    }
}

/// A year and a day within it are in no order.
pub fn of_order(is_before: bool, one: &Found<Day>, other: &Found<Day>) -> Option<Outcome> {
    let is_after = one.value.is_after(other.value);
    let text = format!("{} is {} {}", one.written, if is_after { "after" } else { "before" }, other.written);
    (is_after || other.value.is_after(one.value)).then_some(Outcome { holds: is_after != is_before, text })
}

/// A date may be only a month or a year, so the shortest and the longest gap must give the same answer.
pub fn of_interval(interval: &Interval, one: &Found<Day>, other: &Found<Day>) -> Option<Outcome> {
    let Interval { is_before, unit, claimed } = interval;
    let is_after = one.value.is_after(other.value);
    let order = of_order(is_before.unwrap_or(!is_after), one, other)?;
    if !order.holds {
        return Some(order);
    }

    let (earlier, later) = if is_after { (other.value, one.value) } else { (one.value, other.value) };
    let gap = |from: Date, to: Date| from.until(to).and_then(|span| span.total((*unit, from))).ok();
    let shortest = gap(earlier.last(), later.first())?;
    let longest = gap(earlier.first(), later.last())?;
    let middle = shortest.midpoint(longest);
    // People count from year to year, or month to month, when that is all that they know.
    let ends = if claimed.relation == Relation::About { [middle; 2] } else { [shortest, longest] };
    let [holds, still_holds] = ends.map(|gap| lasts_as_claimed(claimed, gap));
    let is_too_vague = longest - shortest > 2.0 * (1.0 + NEAR);
    let holds = holds.filter(|_| holds == still_holds && !(is_too_vague && claimed.relation == Relation::About))?;

    let name = claimed.written.rsplit(' ').next()?.trim_end_matches('s');
    let length = match (middle * 10.0).round() / 10.0 {
        _ if shortest == longest && middle.fract() == 0.0 => count(middle as usize, name),
        _ if shortest == longest && middle < 1.0 => count((later.first() - earlier.first()).get_days() as usize, "day"),
        whole if whole.fract() == 0.0 => format!("about {}", count(whole as usize, name)),
        length => format!("about {length} {name}s"),
    };
    let side = if is_after { "after" } else { "before" };
    Some(Outcome { holds, text: format!("{} is {length} {side} {}", one.written, other.written) })
}

/// "Three years" is said of anything from two and a half to nearly four.
fn lasts_as_claimed(claimed: &Claimed, gap: f64) -> Option<bool> {
    let excess = gap - claimed.size;
    match claimed.relation {
        Relation::About if (-0.5..1.0).contains(&excess) || (excess / claimed.size).abs() < NEAR => Some(true),
        Relation::About => (excess.abs() > 1.0 && (excess / claimed.size).abs() >= FAR).then_some(false),
        _ => bears_out(Sum::Amount, claimed, gap),
    }
}
