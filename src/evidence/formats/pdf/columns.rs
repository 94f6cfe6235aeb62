//! A PDF table's columns, and the names over them.

use super::lines::{Word, median};
use super::tables::Row;

const MOST_HEADER_ROWS: usize = 4;
/// A line no further under another than this, in its size, is wrapped within the same cell.
pub const WRAPPED: f64 = 1.3;

/// A header that names every column is whole. A row under it that has a name of its own is then data.
pub fn header_rows(rows: &[Row]) -> usize {
    let widest = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let first_column_ends = median(rows.iter().filter(|row| row.cells.len() == widest).map(|row| row.cells[0].right));
    let goes_on = |[above, row]: &&[Row; 2]| {
        let is_data = above.cells.len() + 1 >= widest && row.cells[0].left < first_column_ends;
        !row.has_figures() && (!is_data || row.baseline - above.baseline < WRAPPED * row.size)
    };
    let count = if rows[0].has_figures() { 0 } else { 1 + rows.array_windows().take_while(goes_on).count() };
    let count = if count > MOST_HEADER_ROWS || count == rows.len() { 1 } else { count };
    // A lone text just above the figures names a section of them.
    rows[..count].iter().rposition(|row| row.cells.len() > 1).map_or(0, |last| last + 1)
}

/// Each one's left and right. Only the fuller rows count, as a cell of another may span several.
pub fn columns(header: &[Row], body: &[Row]) -> Vec<(f64, f64)> {
    let widest = body.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let fuller = body.iter().filter(|row| row.cells.len() * 4 > widest * 3);
    let mut spans: Vec<(f64, f64)> = fuller.flat_map(|row| &row.cells).map(|cell| (cell.left, cell.right)).collect();
    spans.sort_by(|one, other| one.0.total_cmp(&other.0));
    spans.dedup_by(|next, span| {
        let overlaps = next.0 < span.1;
        span.1 = if overlaps { span.1.max(next.1) } else { span.1 };
        overlaps
    });
    // A column with nothing in it would lend its name to a neighbour that has one of its own.
    let names = header.last().map_or(&[][..], |row| &row.cells);
    let is_named = |span: &(f64, f64)| names.iter().any(|name| overlap(name, span) > 0.0);
    let is_over_nothing =
        |name: &&Word| spans.get(nearest(name, &spans)).is_some_and(|span| overlap(name, span) < 0.0 && is_named(span));
    let empty: Vec<(f64, f64)> = names.iter().filter(is_over_nothing).map(|name| (name.left, name.right)).collect();
    if names.len() > spans.len() {
        spans.extend(empty);
        spans.sort_by(|one, other| one.0.total_cmp(&other.0));
    }
    spans
}

/// Negative if they are apart.
fn overlap(cell: &Word, &(left, right): &(f64, f64)) -> f64 {
    cell.right.min(right) - cell.left.max(left)
}

pub fn nearest(cell: &Word, columns: &[(f64, f64)]) -> usize {
    (0..columns.len())
        .max_by(|&one, &other| overlap(cell, &columns[one]).total_cmp(&overlap(cell, &columns[other])))
        .unwrap_or(0)
}

pub fn header_names(header: &[Row], columns: &[(f64, f64)]) -> Vec<String> {
    let (groups, lower) = match header {
        [top, lower @ ..] if top.cells.len() * 2 <= columns.len() && has_repeats(&names_over(lower, columns)) => {
            (&top.cells[..], lower)
        }
        _ => (&[][..], header),
    };
    // A name for a group of columns is centred over them, and reaches halfway to the next group's.
    let middle = |left: f64, right: f64| (left + right) / 2.0;
    let centres: Vec<f64> = groups.iter().map(|group| middle(group.left, group.right)).collect();
    let reach = centres.array_windows().map(|[centre, next]| (next - centre) / 2.0).reduce(f64::min).unwrap_or(0.0);
    let grouped = |(name, column): (String, &(f64, f64))| {
        // Figures are set to the right, so a column's own name shows better where its middle is.
        let names = lower.iter().flat_map(|row| &row.cells);
        let own = names.max_by(|one, other| overlap(one, column).total_cmp(&overlap(other, column)));
        let span = own.map_or(*column, |own| (own.left, own.right));
        let distance = |centre: &f64| (centre - middle(span.0, span.1)).abs();
        let over = groups
            .iter()
            .zip(&centres)
            .filter(|(group, centre)| overlap(group, &span) > 0.0 || distance(centre) < reach);
        let nearest = over.min_by(|one, other| distance(one.1).total_cmp(&distance(other.1)));
        nearest.map_or(name.clone(), |(group, _)| format!("{} {name}", group.text))
    };
    names_over(lower, columns).into_iter().zip(columns).map(grouped).collect()
}

fn has_repeats(names: &[String]) -> bool {
    (1..names.len()).any(|at| !names[at].is_empty() && names[..at].contains(&names[at]))
}

fn names_over(header: &[Row], columns: &[(f64, f64)]) -> Vec<String> {
    let mut names = vec![String::new(); columns.len()];
    for cell in header.iter().flat_map(|row| &row.cells) {
        let own = nearest(cell, columns);
        for (at, (name, column)) in names.iter_mut().zip(columns).enumerate() {
            if at == own || overlap(cell, column) > (column.1 - column.0) / 2.0 {
                *name += &format!(" {}", cell.text);
            }
        }
    }
    names
}
