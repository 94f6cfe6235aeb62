//! Tables in plain text whose columns are lined up with spaces.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use unicode_width::UnicodeWidthStr;

use super::grid::{Grid, is_figure};
use crate::base::text::pattern;

/// Words with no more than one space between them.
static CELL: LazyLock<Regex> = LazyLock::new(|| pattern(r"\S+(?: \S+)*"));
/// In bytes. No one lines up a longer line by eye.
const LONGEST_LINE: usize = 400;

/// Each with the columns of the screen that it takes.
fn cells(line: &str) -> Vec<(Range<usize>, &str)> {
    let place = |cell: &regex::Match<'_>| line[..cell.start()].width()..line[..cell.end()].width();
    CELL.find_iter(line).map(|cell| (place(&cell), cell.as_str())).collect()
}

fn is_rule(line: &str) -> bool {
    line.trim_matches(['-', '=', '_', ' ']).is_empty()
}

pub fn may_be_a_row(line: &str) -> bool {
    line.len() <= LONGEST_LINE && (line.trim().contains("  ") || is_rule(line))
}

/// `None` unless there are figures, and each cell stands under just one of the first line's.
pub fn table(lines: &[&str]) -> Option<Grid> {
    if !lines.iter().all(|line| may_be_a_row(line)) {
        return None;
    }
    let rows: Vec<_> = lines.iter().filter(|line| !is_rule(line)).map(|line| cells(line)).collect();
    let (header, body) = rows.split_first()?;
    let mut columns: Vec<Range<usize>> = header.iter().map(|(place, _)| place.clone()).collect();
    // The rows' names often have no header.
    let first = columns.first()?.start;
    if body.iter().all(|row| row.first().is_some_and(|(name, _)| name.end <= first)) {
        columns.insert(0, 0..first);
    }

    let placed = |row: &Vec<(Range<usize>, &str)>| {
        let mut texts = vec![String::new(); columns.len()];
        for (place, text) in row {
            let mut over =
                (0..columns.len()).filter(|&at| columns[at].start < place.end && place.start < columns[at].end);
            let column = over.next().filter(|&at| over.next().is_none() && texts[at].is_empty())?;
            texts[column] = (*text).into();
        }
        Some(texts)
    };
    let has_figures = body.iter().flatten().any(|(_, text)| is_figure(text));
    rows.iter().map(placed).collect::<Option<Vec<_>>>().filter(|_| has_figures).map(Grid::of)
}
