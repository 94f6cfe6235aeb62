//! CSV and TSV as evidence. They do not say how they write decimals or where a cell ends, so any doubt is named.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::Contents;
use super::grid::{Decimals, Grid, is_figure};
use super::layout::Layout;
use super::sheets::{Budget, listed};
use crate::base::table::{self, Row};
use crate::session::Locator;

pub fn read(file: &str, text: &str) -> Result<Contents> {
    let separator = table::separator_of(text);
    let mut budget = Budget::default();
    let mut rows = Vec::new();
    for row in table::all_rows(text, separator) {
        let row = row?;
        budget.spend(1, row.cells.len())?;
        rows.push(row);
    }

    let expects_commas = separator == Some(b';');
    let ragged = ragged_lines(&rows);
    let doubts = [doubt_on_decimals(&rows, expects_commas), doubt_on_cells(&ragged)];
    let mut layout = Layout::default();
    let grid = Grid { rows, expects_commas, ragged: HashSet::from_iter(ragged), ..Grid::default() };
    layout.add_sheet(grid, Locator::default());
    Ok(Contents::doubted(layout.finish(), file, doubts.into_iter().flatten()))
}

fn doubt_on_decimals(rows: &[Row], expects_commas: bool) -> Option<String> {
    let example = match Decimals::of(rows, expects_commas) {
        Decimals::Both(example) => example,
        Decimals::Neither(Some(example)) if expects_commas => example,
        _ => return None,
    };
    Some(format!(
        "It does not show whether the mark in a figure such as {example} is for decimals, so its figures were left as \
        written. To settle it, save it as .xlsx."
    ))
}

fn doubt_on_cells(ragged: &[u64]) -> Option<String> {
    (!ragged.is_empty()).then(|| {
        format!(
            "There are more cells than the header has in row {}, so they were given no column's name. Put quotation \
            marks round any text that holds the separator.",
            listed(ragged)
        )
    })
}

/// Those with a cell past the end of every header above them.
fn ragged_lines(rows: &[Row]) -> Vec<u64> {
    let mut rows_as_wide: HashMap<usize, usize> = HashMap::new();
    for row in rows {
        *rows_as_wide.entry(row.cells.len()).or_default() += 1;
    }
    let usual = rows_as_wide.into_iter().max_by_key(|&(width, rows)| (rows, width)).map(|(width, _)| width);

    let mut width = 1;
    let mut ragged = Vec::new();
    for run in rows.chunk_by(|one, next| one.cells.len() == next.cells.len()) {
        let first = &run[0].cells;
        let is_header = !first.iter().any(|cell| is_figure(cell)) && (run.len() > 1 || Some(first.len()) == usual);
        if width == 1 || is_header {
            width = width.max(first.len());
        }
        let overflows = |row: &&Row| row.cells.iter().skip(width).any(|cell| !cell.is_empty());
        ragged.extend(run.iter().filter(overflows).map(|row| row.line));
    }
    ragged
}
