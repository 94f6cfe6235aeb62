//! Undoes the ways in which people save room on a sheet, so that each row has all its own cells.

use std::collections::HashSet;

use super::cell::{is_figure, year};
use super::shape::{filled, has_figures, is_lone};
use crate::base::table::Row;
use crate::base::text::is_among;

/// Of the notes that are repeated after each row.
const LONGEST_NOTE: usize = 200;
const MOST_NOTES: usize = 2;

pub fn cell(row: &Row, column: usize) -> &str {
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
        let is_key = |text: &str| is_name(text) || year(text).is_some();
        wide.iter().filter(|row| is_key(cell(row, column)) && is_figure(cell(row, column + 1))).count() >= 2
    };
    let has_figures_before = |gap: usize| wide.iter().any(|row| row.cells.iter().take(gap).any(|it| is_figure(it)));
    let parts_tables = |&gap: &usize| {
        is_empty(gap) && names_figures(gap + 1) && has_figures_before(gap) && stands_by_itself(rows, gap + 1)
    };
    let gap = (2..width).find(parts_tables)?;

    let take = |row: &mut Row| {
        let cells = row.cells.split_off((gap + 1).min(row.cells.len()));
        Row { line: row.line, cells }
    };
    Some(rows.iter_mut().map(take).collect())
}

/// An empty column may be only a spacer. A table of its own has a title, the left one's names, or another length.
fn stands_by_itself(rows: &[Row], start: usize) -> bool {
    let is_title = |row: &Row| {
        let title = cell(row, start);
        !title.is_empty() && row.cells.iter().skip(start).all(|text| text.is_empty() || text == title)
    };
    let has_title = rows.iter().take_while(|row| !has_figures(row)).any(is_title);
    let left_names: HashSet<&str> = rows.iter().map(|row| cell(row, 0)).filter(|name| !name.is_empty()).collect();
    let shares_names = rows.iter().any(|row| left_names.contains(cell(row, start)));
    let is_one_sided = |row: &Row| {
        let (left, right) = row.cells.split_at(start.min(row.cells.len()));
        left.iter().all(String::is_empty) || right.iter().all(String::is_empty)
    };
    has_title || shares_names || rows.iter().filter(|row| has_figures(row)).any(is_one_sided)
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

/// The notes under a table that bear no mark, each with the names of the rows that it mentions.
pub fn general_notes<'a>(notes: &'a [String], body: &'a [Row]) -> Vec<(&'a String, HashSet<&'a str>)> {
    let is_general = |note: &&String| {
        let label = note.split([':', ' ']).next().unwrap_or_default().to_lowercase();
        is_among(&label, "note notes nb n.b. caution") && note.contains(' ') && note.len() <= LONGEST_NOTE
    };
    let mentioned =
        |note: &str| body.iter().map(|row| cell(row, 0)).filter(|name| is_name(name) && note.contains(name)).collect();
    notes.iter().filter(is_general).take(MOST_NOTES).map(|note| (note, mentioned(note))).collect()
}
