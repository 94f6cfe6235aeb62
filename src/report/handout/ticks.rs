//! Which box to tick for each passage. It always says whose reading that is, since the machine's may be wrong.

use super::Sheet;
use crate::report::{grounds, lesson, wording};
use crate::session::{Bearing, Check, Doubt, Entry, Label, Stance, Standing};

fn box_for(stance: Stance) -> &'static str {
    match stance {
        Stance::Supports => "For",
        Stance::Refutes => "Against",
        Stance::Neutral => "Neither",
    }
}

/// `“Bats fly”`, if only one part has gone that way.
fn part(check: &Check, side: Stance) -> String {
    let label = Label::from_truth(side == Stance::Supports);
    let parts = check.verdict().into_iter().flat_map(|verdict| &verdict.grounds.parts);
    match parts.filter(|part| part.label == label).collect::<Vec<_>>()[..] {
        [only] => format!("one part: “{}”", only.claim.trim_end_matches('.')),
        _ => "one part of the claim".into(),
    }
}

fn figure(check: &Check, entry: &Entry) -> String {
    let workings = check.verdict().into_iter().flat_map(|verdict| &verdict.grounds.workings);
    let sums: Vec<String> = workings.filter(|sum| sum.passages.contains(&entry.id)).map(grounds::working).collect();
    let together = match check.label().and_then(Label::truth) {
        Some(true) => ", and the sum is For",
        Some(false) => ", and the sum is Against",
        None => "",
    };
    format!("It gives a figure for the machine's sum{together}: {}.", sums.join("; "))
}

/// A passage that does not count may still plainly take a side, and a pupil who sees that is right.
fn set_aside(entry: &Entry) -> String {
    let why = wording::standing(entry).unwrap_or_default();
    let stance = entry.correction.stance.unwrap_or(entry.as_gathered().odds.likeliest());
    let reading = match entry.correction.stance {
        Some(_) => format!("A person set it as {}", box_for(stance)),
        None => format!("The machine reads it as {}", box_for(stance)),
    };
    match entry.standing {
        Standing::SetAside(Doubt::Replaced) => format!("{reading}, but out of date: a later passage replaces it."),
        _ if stance != Stance::Neutral => format!("{reading}, but it does not count: {why}."),
        _ => format!("Whichever side it seems to take, it does not count: {why}."),
    }
}

fn tick(check: &Check, entry: &Entry) -> String {
    match check.bearing(entry) {
        Bearing::Plain(stance) if entry.correction.stance.is_some() => {
            format!("A person set it as {}.", box_for(stance))
        }
        Bearing::Plain(stance) => format!("The machine reads it as {}.", box_for(stance)),
        Bearing::Guessed(stance) => {
            format!("The machine is unsure. It guesses {}; Neither may be right.", box_for(stance))
        }
        Bearing::OnAPart(side) => format!("The machine reads it as {} {}.", box_for(side), part(check, side)),
        Bearing::Figure => figure(check, entry),
        Bearing::SetAside => set_aside(entry),
    }
}

/// Each source is named just as the worksheet names it.
pub fn passages(check: &Check, sheet: &Sheet) -> Vec<String> {
    let point = |entry: &Entry| {
        let source = lesson::source(&entry.passage);
        let finder = entry.found_by().map(|side| format!(" Found by the {side}.")).unwrap_or_default();
        let is_on_the_sheet = sheet.excerpts().any(|passage| passage.id == entry.id);
        let absent = if is_on_the_sheet { "" } else { " Not on the worksheet." };
        format!("[{}] {} Source: {}.{finder}{absent}", entry.id, tick(check, entry), source.trim_end_matches('.'))
    };
    let mut points: Vec<String> = check.ledger.citable().map(point).collect();
    if points.is_empty() {
        points.push("There is no evidence, so there is no source to trust.".into());
    }
    points
}
