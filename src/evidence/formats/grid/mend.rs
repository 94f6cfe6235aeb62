//! Undoes the ways in which people save room on a sheet, so that each row has all its own cells.

use super::cell::is_figure;
use super::shape::{filled, is_lone};
use crate::base::table::Row;
use crate::base::text::is_among;

fn cell(row: &Row, column: usize) -> &str {
    row.cells.get(column).map_or("", String::as_str)
}

fn is_name(cell: &str) -> bool {
    cell.contains(char::is_alphabetic) && !is_figure(cell)
}

pub fn is_total(row: &Row) -> bool {
    filled(row).next().is_some_and(|name| name.to_lowercase().split(' ').any(|word| is_among(word, "total totals")))
}

/// Takes out a second table that stands to the right of an empty column, and has its own names for its rows.
pub fn take_table_beside(rows: &mut [Row]) -> Option<Vec<Row>> {
    let width = rows.iter().map(|row| row.cells.len()).max()?;
    let wide: Vec<&Row> = rows.iter().filter(|row| !is_lone(row)).collect();
    let is_empty = |column: usize| wide.iter().all(|row| cell(row, column).is_empty());
    let names_figures = |column: usize| {
        wide.iter().filter(|row| is_name(cell(row, column)) && is_figure(cell(row, column + 1))).count() >= 2
    };
    let has_figures_before = |gap: usize| wide.iter().any(|row| row.cells.iter().take(gap).any(|it| is_figure(it)));
    let gap = (2..width).find(|&gap| is_empty(gap) && names_figures(gap + 1) && has_figures_before(gap))?;

    let take = |row: &mut Row| {
        let cells = row.cells.split_off((gap + 1).min(row.cells.len()));
        Row { line: row.line, cells }
    };
    Some(rows.iter_mut().map(take).collect())
}

/// Saved as CSV, a name that was merged down several rows is left in the first alone.
pub fn with_groups_named(body: &[Row]) -> Vec<Row> {
    let mut rows = body.to_vec();
    let is_in_a_group = |row: &Row| cell(row, 0).is_empty() && is_name(cell(row, 1)) && !is_total(row);
    let has_groups = rows.first().is_some_and(|first| is_name(cell(first, 0)))
        && rows.iter().filter(|row| is_in_a_group(row)).count() * 3 >= rows.len().max(4);
    let mut group = String::new();
    for row in rows.iter_mut().filter(|row| has_groups && !is_lone(row)) {
        if is_in_a_group(row) {
            row.cells[0].clone_from(&group);
        } else {
            group = cell(row, 0).into();
        }
    }
    rows
}

/// The notes under a table whose mark, such as `*` or `[p]`, one of this row's cells bears.
pub fn footnotes<'a>(row: &'a Row, notes: &'a [String]) -> impl Iterator<Item = &'a String> {
    const SIGNS: [char; 3] = ['*', '†', '‡'];
    notes.iter().filter(|note| {
        let signs = &note[..note.len() - note.trim_start_matches(SIGNS).len()];
        let bracketed = note.find(']').filter(|_| note.starts_with('[')).map(|end| &note[..=end]);
        let mark = bracketed.unwrap_or(signs);
        let bears_it = |cell: &String| cell.strip_suffix(mark).is_some_and(|rest| !rest.ends_with(SIGNS));
        !mark.is_empty() && filled(row).any(bears_it)
    })
}
