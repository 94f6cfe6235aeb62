//! Finds the tables in a grid of cells, and in each its title, its header and its body.

use super::Heads;
use super::cell::{is_figure, is_placeholder, year};
use super::labels::{is_a_list_of_facts, opens_with_data};
use super::mend::cell;
use crate::base::table::Row;

const MOST_HEADER_ROWS: usize = 3;
/// Years that name neighbouring columns are no further apart than this. Counts that look like years mostly are.
const YEARS_APART: u16 = 10;

pub struct Shape<'a> {
    pub titles: &'a [Row],
    /// A name for each column. Empty if the table has no header.
    pub names: Vec<String>,
    pub body: &'a [Row],
    pub notes: &'a [Row],
}

pub fn filled(row: &Row) -> impl Iterator<Item = &String> {
    row.cells.iter().filter(|cell| !cell.is_empty())
}

/// One text, perhaps merged across the columns.
pub fn is_lone(row: &Row) -> bool {
    let Some(first) = filled(row).next() else { return true };
    filled(row).count() == 1 || (!is_figure(first) && filled(row).all(|cell| cell == first))
}

pub fn has_figures(row: &Row) -> bool {
    row.cells.iter().any(|cell| is_figure(cell))
}

fn first_cell(row: &Row) -> &str {
    row.cells.first().map_or("", String::as_str)
}

fn could_be_header(row: &Row) -> bool {
    let years: Vec<u16> = row.cells.iter().filter_map(|cell| year(cell)).collect();
    let are_years = years.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= YEARS_APART);
    !is_lone(row) && !has_figures(row) && are_years && !filled(row).any(|cell| is_placeholder(cell))
}

/// Sheets often hold one table under another. Each starts at its title, or else at its header.
pub fn tables(rows: &[Row]) -> Vec<&[Row]> {
    let mut found = Vec::new();
    let mut start = 0;
    let mut last_figures: Option<usize> = None;
    for (place, row) in rows.iter().enumerate() {
        if has_figures(row) {
            last_figures = Some(place);
        }
        let Some(last) = last_figures.filter(|_| could_be_header(row)) else { continue };
        let above = &rows[place - 1];
        // After a mere gap, figures that look like years are a header only if they are the last header's years.
        let has_only_years = filled(row).skip(1).all(|cell| year(cell).is_some());
        let repeats_years = || rows[start..place].iter().any(|header| header.cells.get(1..) == row.cells.get(1..));
        let is_set_apart = is_lone(above) || (row.line > above.line + 1 && (!has_only_years || repeats_years()));
        let heads_figures = |next: &Row| has_figures(next) && filled(next).count() <= filled(row).count() + 1;
        if is_set_apart && rows.get(place + 1).is_some_and(heads_figures) {
            let titles = rows[last + 1..place].iter().rev().take_while(|row| is_lone(row)).count().min(2);
            found.push(&rows[start..place - titles]);
            start = place - titles;
            last_figures = None;
        }
    }
    found.push(&rows[start..]);
    found
}

impl<'a> Shape<'a> {
    pub fn of(rows: &'a [Row], heads: Heads) -> Self {
        let (titles, rest) = rows.split_at(title_rows(rows));
        let (header, rest) = rest.split_at(if heads == Heads::Side { 0 } else { header_rows(rest, heads) });
        let (body, notes) = rest.split_at(rest.len() - rest.iter().rev().take_while(|row| is_lone(row)).count());
        Self { titles, names: names(header), body, notes }
    }
}

/// Lone texts, and pairs such as "Source, ONS" above a wider header.
fn title_rows(rows: &[Row]) -> usize {
    let is_narrow =
        |row: &Row| is_lone(row) || (filled(row).count() == 2 && row.cells.iter().take(2).all(|cell| !cell.is_empty()));
    let narrow = rows.iter().take_while(|row| is_narrow(row)).count();
    match rows.get(narrow) {
        Some(header) if could_be_header(header) && !first_cell(header).is_empty() && narrow <= 8 => narrow,
        _ => rows.iter().take_while(|row| is_lone(row)).count(),
    }
}

/// As `School, 11, 12, 13` does.
fn counts_columns(row: &Row) -> bool {
    let numbers: Option<Vec<u16>> = row.cells.iter().skip(1).map(|cell| cell.parse::<u16>().ok()).collect();
    let counts_up = |numbers: Vec<u16>| numbers.array_windows().all(|[one, next]| one.checked_add(1) == Some(*next));
    row.cells.len() > 3 && !is_figure(first_cell(row)) && numbers.is_some_and(counts_up)
}

/// Whether `above` names groups of columns, and so leaves gaps over a `row` that names every column.
fn names_groups(above: &Row, row: &Row) -> bool {
    let is_under_a_gap = |column: usize| cell(above, column).is_empty() && !cell(row, column).is_empty();
    let names_each =
        (0..above.cells.len()).all(|column| cell(above, column).is_empty() || !cell(row, column).is_empty());
    could_be_header(row) && names_each && (1..row.cells.len()).any(is_under_a_gap)
}

fn header_rows(rows: &[Row], heads: Heads) -> usize {
    let [first, _, ..] = rows else { return 0 };
    let is_data = || (has_figures(first) && !counts_columns(first)) || opens_with_data(rows);
    if heads != Heads::Top && (is_data() || is_a_list_of_facts(rows)) {
        return 0;
    }
    // A second row of names, or of units, has nothing of its own in the first column.
    let goes_on = |pair: &[Row]| {
        let [above, row] = [&pair[0], &pair[1]].map(first_cell);
        let is_nameless = row.is_empty() || row == above || (above.is_empty() && !is_lone(&pair[1]));
        let is_under_groups = pair[0].line == first.line && names_groups(&pair[0], &pair[1]);
        !has_figures(&pair[1]) && (is_nameless || is_under_groups)
    };
    let count = 1 + rows.windows(2).take(MOST_HEADER_ROWS - 1).take_while(|pair| goes_on(pair)).count();
    if rows[count..].iter().take(MOST_HEADER_ROWS).any(has_figures) { count } else { 1 }
}

/// A name above several columns is often written over the first of them alone.
fn names(header: &[Row]) -> Vec<String> {
    let width = header.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let mut names: Vec<Vec<&str>> = vec![Vec::new(); width];
    for (depth, row) in header.iter().enumerate() {
        let is_upper = depth + 1 < header.len();
        let mut group = "";
        for (column, parts) in names.iter_mut().enumerate() {
            let own = row.cells.get(column).map_or("", String::as_str);
            let is_under_new_group = header[..depth].iter().any(|above| {
                above
                    .cells
                    .get(column)
                    .is_some_and(|name| !name.is_empty() && Some(name) != above.cells.get(column.wrapping_sub(1)))
            });
            let part = if own.is_empty() && is_upper && column > 1 && !is_under_new_group { group } else { own };
            group = part;
            if !part.is_empty() && !parts.contains(&part) {
                parts.push(part);
            }
        }
    }
    names.into_iter().map(|parts| parts.join(" ")).collect()
}
