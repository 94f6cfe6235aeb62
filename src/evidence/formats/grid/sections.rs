//! Which rows of a table stand under a heading within it.
//!
//! A row with only a name may be such a heading, or just a name with no figures. Taken for a heading, it would get the
//! figures of others, so it is one only where the table shows that it is.

use std::collections::{HashMap, HashSet};

use super::cell::is_figure;
use super::mend::{cell, is_total};
use super::shape::{filled, is_lone};
use super::{CAPTION_CHARACTERS, Grid, Heads, plainly};
use crate::base::table::Row;

pub enum Standing {
    Heading,
    /// Its headings, each with a full stop and a space. Empty if it has none.
    Under(String),
}

/// One for each row of `body`.
pub fn standings(grid: &Grid, body: &[Row]) -> Vec<Standing> {
    let has_sections = grid.heads == Heads::Side || repeats_its_names(body);
    let names: HashSet<&str> = body.iter().filter(|row| !is_lone(row)).map(|row| cell(row, 0)).collect();
    let indent = |row: &Row| grid.indents.get(&row.line).copied().unwrap_or(0);

    let mut standings = Vec::new();
    let mut section = String::new();
    let mut parents: Vec<&Row> = Vec::new();
    for (at, row) in body.iter().enumerate() {
        parents.retain(|parent| indent(parent) < indent(row));
        let below = body.get(at + 1).filter(|below| names.contains(cell(below, 0)));
        let may_head = is_lone(row) && plainly(row).len() <= CAPTION_CHARACTERS && !names.contains(cell(row, 0));
        if may_head && below.is_some_and(|below| has_sections || is_set_as_a_heading(row, below)) {
            section = format!("{}. ", plainly(row).trim_end_matches(':'));
            standings.push(Standing::Heading);
            continue;
        }
        // It may be a heading all the same, and then the last one is over.
        if may_head || (at + 1 == body.len() && ends_in_a_grand_total(body)) {
            section.clear();
        }
        let within: String = parents.iter().map(|parent| format!("{}. ", cell(parent, 0))).collect();
        standings.push(Standing::Under(format!("{section}{within}")));
        if (1..=CAPTION_CHARACTERS).contains(&cell(row, 0).len()) && !is_total(row) {
            parents.push(row);
        }
    }
    standings
}

/// Merged across the table, followed by a colon, or in a column that the rows under it leave empty.
fn is_set_as_a_heading(row: &Row, below: &Row) -> bool {
    let name = cell(row, 0);
    filled(row).count() > 1 || name.ends_with(':') || (!name.is_empty() && cell(below, 0).is_empty())
}

/// Whether the runs of rows between lone texts mostly go through the same names, each once.
fn repeats_its_names(body: &[Row]) -> bool {
    let mut last_run_of: HashMap<[&str; 2], usize> = HashMap::new();
    let mut later_rows = 0;
    let mut repeats = 0;
    for (place, run) in body.split(is_lone).filter(|run| !run.is_empty()).enumerate() {
        for row in run.iter().filter(|row| !is_total(row)) {
            let second = Some(cell(row, 1)).filter(|second| !is_figure(second) && row.cells.len() > 2);
            match last_run_of.insert([cell(row, 0), second.unwrap_or_default()], place) {
                Some(last) if last == place => return false,
                Some(_) => repeats += 1,
                None => {}
            }
            later_rows += usize::from(place > 0);
        }
    }
    repeats > 0 && repeats * 2 >= later_rows
}

/// A section's own total has the same name as the others have, and does not follow one.
fn ends_in_a_grand_total(body: &[Row]) -> bool {
    let [rest @ .., last] = body else { return false };
    let name = cell(last, 0).to_lowercase();
    let is_named_so = is_total(last) || name == "all" || name.starts_with("all ") || name.starts_with("overall");
    let is_new = rest.iter().all(|row| cell(row, 0) != cell(last, 0));
    let follows_a_total = rest.last().is_some_and(is_total);
    (is_named_so && follows_a_total) || (is_new && (is_named_so || is_the_sum(last, rest)))
}

fn is_the_sum(last: &Row, rest: &[Row]) -> bool {
    let amount = |row: &Row| cell(row, 1).replace([',', '£', '$', '€'], "").parse::<f64>().ok();
    let sum: f64 = rest.iter().filter(|row| !is_total(row)).filter_map(amount).sum();
    amount(last).is_some_and(|total| total > 0.0 && (total - sum).abs() < total * 1e-6)
}
