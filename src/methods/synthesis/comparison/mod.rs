//! Settles a claim about figures or dates in code, since neither reader can be trusted to compare two numbers.
//!
//! `shape` reads what the claim asserts. The chat model names the quantities from the claim alone, and is then asked
//! for each, unless `cells` finds them in a table. `settling` finds each answer in a passage, `outcome` does the
//! sum, and `footing` has the entailment model confirm its figures.

pub mod amounts;
mod cells;
pub mod dispute;
mod footing;
mod idioms;
mod outcome;
mod quantity;
mod rates;
mod rivals;
mod series;
mod settling;
mod shape;
#[cfg(test)]
mod tests;
mod timeline;
mod units;

use std::sync::LazyLock;

use anyhow::Result;
use futures_util::future::try_join_all;
use regex::Regex;
use serde_json::{Value, json};

pub use self::footing::Footing;
use self::outcome::Outcome;
use self::quantity::Found;
use self::settling::{settle, settle_rates};
use self::shape::{Shape, Sum};
use crate::base::day::Day;
use crate::base::language::Language;
use crate::base::text::{capitalise, pattern, sentences};
use crate::llm::{Priority, Request};
use crate::methods::Ask;
use crate::methods::prompts::{Prompts, Task};
use crate::session::{Check, Label, PassageId, Working};

static SECOND_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:\.|,? and)\s+B is "));
/// "Since records began" belongs to the claim, and not to its figure.
static NAME_END: LazyLock<Regex> = LazyLock::new(|| pattern(r"\.$| since records| ever\b"));
/// A passage gives a year, and the entailment model will not take that for the present.
static NOW: LazyLock<Regex> = LazyLock::new(|| pattern(r" (?:now|today|current|currently|latest|most recent)\b"));
static ALL_TIME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:ever|never|records?|recorded|all-time|history|since|yet|in \w+ years)\b"));
static LOOKS_BACK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:\w+est|most|least|worst|ever|never|record|records|all-time|history|peak\w*|high|low|first time|unprecedented)\b",
    )
});

/// A sum that bears a claim out, or tells against it.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub label: Label,
    pub working: Working,
    /// What each figure was taken for, as a sentence, with its passage.
    statements: Vec<(String, PassageId)>,
    /// Code picked its figures, such as a table's cells under the very labels that the claim gives.
    is_read_off: bool,
    /// It denies a record by a figure that may be of another kind.
    has_doubtful_rival: bool,
}

fn year_of_the_claim(check: &Check) -> f64 {
    check.claim.date.unwrap_or_else(Day::today).first().year().into()
}

fn shape_of(check: &Check) -> Option<Shape> {
    Shape::of(&check.claim.text, year_of_the_claim(check)).filter(|_| check.claim.language == Language::English)
}

pub fn is_called_for(check: &Check) -> bool {
    shape_of(check).is_some()
}

/// Whether only a sum can settle the claim.
pub fn needs_a_sum(check: &Check) -> bool {
    match shape_of(check) {
        _ if series::is_claimed(&check.claim.text) => true,
        // A record is often stated in words, and its sum may take the wrong rivals.
        None | Some(Shape::Record { .. }) => false,
        // So is the order in "Mayor quits after audit".
        Some(order @ Shape::Order { .. }) => has_enough(&order, check),
        Some(_) => true,
    }
}

/// Whether the claim is of an all-time record, and no passage looks that far back. A rise on last year proves no
/// record.
pub fn lacks_history(check: &Check) -> bool {
    let is_record = matches!(shape_of(check), Some(Shape::Record { .. })) && ALL_TIME.is_match(&check.claim.text);
    is_record && !check.ledger.counting().any(|entry| LOOKS_BACK.is_match(&entry.passage.source.titled()))
}

/// `None` if the claim compares nothing, a figure is not in the passages, or the result is too close to call.
pub async fn find(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<Option<Comparison>> {
    if let Some(working) = series::first_break(check) {
        return Ok(Some(Comparison::resting_on(Outcome { holds: false, text: working.text }, working.passages)));
    }
    let Some(shape) = shape_of(check).filter(|shape| has_enough(shape, check)) else { return Ok(None) };
    let answer = async |task: &Task, values: Value| {
        let request = prompts.request(task, check, values)?;
        let lead = request.lead.clone();
        let text = ask.quietly(Request { priority: Priority::Watched, may_repeat: true, ..request }).await?.text;
        anyhow::Ok(text.strip_prefix(&lead).unwrap_or(&text).trim().to_owned())
    };

    let is_record = matches!(shape, Shape::Record { .. });
    let wanted = if is_record || matches!(shape, Shape::Sum(Sum::Amount, _)) { 1 } else { 2 };
    let named = answer(&prompts.tasks.quantities, json!({ "shape": shape.name() })).await?;
    // A model that goes over the examples first comes to this claim last.
    let own = named.rsplit("A is ").next().unwrap_or_default();
    let names: Vec<&str> = SECOND_NAME.split(own).filter_map(name_in).take(wanted).collect();
    if names.len() < wanted || names.contains(&"") {
        return Ok(None);
    }
    let undated = names.first_chunk().map(|both| timeline::without_made_up_years(*both, &check.claim.text));
    let names: Vec<&str> = undated.as_ref().map_or(names, |both| both.iter().map(String::as_str).collect());
    let pick = |name: &str| answer(&prompts.tasks.quantity, json!({ "quantity": name }));
    // The model is not asked for figures that code can find alone: a table's cells, or totals and their heads.
    let mut comparison = from_a_table(&shape, &names, check).or_else(|| settle(&shape, &names, &[], check));
    if let (None, Shape::Than { is_higher, .. }, Some(both)) = (&comparison, &shape, names.first_chunk())
        && let Some(terms) = rates::terms_to_ask_for(*both, check)
    {
        let answers = try_join_all(terms.iter().map(|term| pick(term))).await?;
        comparison = settle_rates(*is_higher, &terms, &answers, check);
    }
    if comparison.is_none() {
        let mut questions: Vec<_> = names.iter().map(|name| pick(name)).collect();
        questions.extend(is_record.then(|| answer(&prompts.tasks.rivals, json!({ "quantity": names[0] }))));
        comparison = settle(&shape, &names, &try_join_all(questions).await?, check);
    }
    Ok(comparison.filter(|comparison| comparison.label == Label::False || !says_more(&shape, check)))
}

/// Without its unit: asked for a length "in miles", a model converts it, and code cannot find the result.
fn name_in(text: &str) -> Option<&str> {
    let name = NAME_END.split(&text[sentences(text).into_iter().next()?]).next()?;
    let is_a_unit = |last: &str| units::Unit::named(last.trim_end_matches('.')).is_some();
    Some(name.rsplit_once(" in ").filter(|(_, last)| is_a_unit(last)).map_or(name, |(bare, _)| bare))
}

/// Code picked these figures, so there is no choice of the model's to confirm.
fn from_a_table(shape: &Shape, names: &[&str], check: &Check) -> Option<Comparison> {
    let answers = cells::both(*names.first_chunk()?, check)?.map(|cell| format!("{} [{}]", cell.written, cell.passage));
    Some(Comparison { is_read_off: true, ..settle(shape, names, &answers, check)? })
}

fn evidence(check: &Check) -> String {
    check.ledger.counting().map(|entry| entry.passage.source.titled()).collect::<Vec<_>>().join("\n")
}

fn has_enough(shape: &Shape, check: &Check) -> bool {
    let evidence = evidence(check);
    match shape {
        Shape::Order { .. } | Shape::Interval(_) => quantity::count_dates(check) >= 2,
        Shape::Sum(Sum::Amount | Sum::Share, _) => !amounts::all_in(&evidence).is_empty(),
        _ => amounts::all_in(&evidence).len() >= 2,
    }
}

/// Whether the claim has a figure that neither the sum nor the passages account for. A fall does not prove "fell to
/// 3%".
fn says_more(shape: &Shape, check: &Check) -> bool {
    let given = amounts::all_in(&evidence(check));
    let mut claimed = amounts::all_in(&check.claim.text);
    // As in "three to one".
    claimed.retain(|amount| amount.figure.written != "1");
    let unmatched = claimed.iter().filter(|amount| given.iter().all(|given| given.figure.value != amount.figure.value));
    let accounted_for = match shape {
        Shape::Sum(_, claimed) if claimed.written.contains('/') => 2,
        Shape::Sum(..) | Shape::Interval(_) | Shape::Record { since: Some(_), .. } => 1,
        _ => 0,
    };
    unmatched.count() > accounted_for
}

impl Comparison {
    fn resting_on(Outcome { holds, text }: Outcome, mut passages: Vec<PassageId>) -> Self {
        passages.sort_unstable();
        passages.dedup();
        let working = Working { text, passages };
        Self {
            label: Label::from_truth(holds),
            working,
            statements: Vec::new(),
            is_read_off: false,
            has_doubtful_rival: false,
        }
    }

    fn of<T>(outcome: Outcome, names: &[&str], figures: &[&Found<T>]) -> Self {
        let statement = |(name, found): (&&str, &&Found<T>)| {
            (format!("{} is {}.", capitalise(&NOW.replace_all(name, "")), found.written), found.passage)
        };
        let statements = names.iter().zip(figures).map(statement).collect();
        Self { statements, ..Self::resting_on(outcome, figures.iter().map(|found| found.passage).collect()) }
    }

    /// Empty if code picked them by no name.
    fn figures_named(&self) -> String {
        self.statements.iter().map(|(statement, _)| statement.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// For a reader that came to another result.
    pub fn note(&self) -> String {
        let figures = self.figures_named();
        let bearing = if self.label == Label::True { "agrees with" } else { "contradicts" };
        let named = if figures.is_empty() { String::new() } else { format!(" ({figures})") };
        format!("{}, which {bearing} the claim{named}", self.working.text)
    }
}
