//! Finds the tables on a page from where its words stand, as a PDF does not say.

use super::columns::{WRAPPED, columns, header_names, header_rows, nearest};
use super::lines::{Line, Word, median};
use crate::base::text::{ends_sentence, is_among};
use crate::evidence::formats::grid::{Grid, Heads, is_figure};

/// As shares of the font's size: the gap that parts two cells, and the one that parts two tables.
const CELL_GAP: f64 = 0.6;
const TABLE_GAP: f64 = 3.0;
/// A line of this many words, evenly spaced, is prose.
const PROSE_WORDS: usize = 6;
/// As multiples of the table's size.
const SMALLER: f64 = 0.92;
const LARGEST_HEADER: f64 = 1.3;
/// They stand where figures would, in a table of votes or of services.
const TICKS: &str = "X x ✓ ✔ ✗ ✘ ☒ ☐ ☑";
/// The lines of one cell are closer than this share of the distance between rows.
const CLOSER: f64 = 0.85;

pub struct Table {
    /// The places of its lines among the page's.
    pub lines: Vec<usize>,
    pub grid: Grid,
}

/// The lines that stand side by side, and their cells from left to right.
#[derive(Clone)]
pub struct Row {
    lines: Vec<usize>,
    pub cells: Vec<Word>,
    pub baseline: f64,
    pub size: f64,
}

impl Row {
    /// The first cell is the row's name, even if it is a number.
    pub fn has_figures(&self) -> bool {
        self.cells.iter().skip(1).any(|cell| is_figure(&cell.text) || is_among(&cell.text, TICKS))
    }
}

fn gaps(line: &Line) -> impl Iterator<Item = f64> {
    line.words.array_windows().map(|[word, next]| (next.left - word.right) / line.size)
}

fn is_wordy(line: &Line) -> bool {
    let figures = line.words.iter().filter(|word| is_figure(&word.text)).count();
    // After the first, which may follow a list's bullet.
    let widest_gap = gaps(line).skip(1).fold(0.0, f64::max);
    let usual_gap = median(gaps(line));
    let is_even = usual_gap < 1.2 * CELL_GAP && widest_gap < (1.2 * CELL_GAP).max(2.0 * usual_gap);
    let is_long = line.words.len() >= PROSE_WORDS || line.right() - line.left() > 18.0 * line.size;
    is_long && figures * 2 < line.words.len() && is_even
}

/// A long name for a row is followed by its figures. A paragraph's last line is short.
fn is_prose(lines: &[Line], at: usize) -> bool {
    let line = &lines[at];
    let names_figures = lines.get(at + 1).is_some_and(|next| next.is_beside(line) && is_figure(&next.words[0].text));
    let ends_paragraph = |above: &Line| {
        is_wordy(above) && !ends_sentence(&above.text()) && line.drop_from(above).is_some_and(|drop| drop < 1.6)
    };
    let is_alone =
        lines.get(at + 1).is_none_or(|next| !next.is_beside(line)) && gaps(line).all(|gap| gap < 1.2 * CELL_GAP);
    let is_prose = !names_figures && (is_wordy(line) || (is_alone && at > 0 && ends_paragraph(&lines[at - 1])));
    is_prose && !is_among_headers(line, lines)
}

/// A header may have many short words, but it is narrow, and level with several others.
fn is_among_headers(line: &Line, lines: &[Line]) -> bool {
    let is_header = |other: &&Line| {
        let is_alike = other.is_beside(line) && (other.size / line.size - 1.0).abs() < 0.05;
        is_alike && !is_wordy(other) && other.words[0].text.starts_with(char::is_uppercase)
    };
    line.right() - line.left() < 18.0 * line.size && lines.iter().filter(is_header).count() >= 3
}

fn cells(line: &Line) -> impl Iterator<Item = Word> {
    let is_one_cell = |word: &Word, next: &Word| {
        let is_sign =
            ["$", "£", "€", "-", "–"].contains(&word.text.as_str()) && next.left - word.right < 1.2 * line.size;
        // Figures stand closer than words do, and only thousands have a space within them.
        let are_figures = is_figure(&word.text) && is_figure(&next.text) && next.text.len() != 3;
        is_sign || (next.left - word.right < CELL_GAP * line.size && !are_figures)
    };
    line.words.chunk_by(is_one_cell).map(|words| Word {
        text: words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" "),
        left: words[0].left,
        right: words[words.len() - 1].right,
    })
}

pub fn find(lines: &[Line]) -> Vec<Table> {
    let mut loose: Vec<usize> = (0..lines.len()).filter(|&at| !is_prose(lines, at)).collect();
    loose.sort_by(|&one, &other| {
        let (one, other) = (&lines[one], &lines[other]);
        one.direction.cmp(&other.direction).then(one.baseline.total_cmp(&other.baseline))
    });
    let is_near = |&line: &usize, &next: &usize| {
        let (line, next) = (&lines[line], &lines[next]);
        line.direction == next.direction && next.baseline - line.baseline < TABLE_GAP * line.size.max(next.size)
    };
    let mut tables = Vec::new();
    for region in loose.chunk_by(is_near) {
        tables.extend(one_under_another(&rows(region, lines)).into_iter().filter_map(table));
    }
    tables
}

/// A title, or the scale of a chart beside the table, is set in another size and is no part of it.
fn rows(region: &[usize], lines: &[Line]) -> Vec<Row> {
    let mut rows: Vec<Row> =
        region.chunk_by(|&one, &next| lines[one].is_beside(&lines[next])).map(|places| row(places, lines)).collect();
    let is_named = |row: &&Row| row.has_figures() && row.cells[0].text.contains(char::is_alphabetic);
    let size = median(rows.iter().filter(is_named).map(|row| row.size));
    rows.retain(|row| {
        (size == 0.0 || row.size < LARGEST_HEADER * size) && !matches!(&row.cells[..], [only] if is_figure(&only.text))
    });
    rows
}

fn row(places: &[usize], lines: &[Line]) -> Row {
    let mut places = places.to_vec();
    places.sort_by(|&one, &other| lines[one].left().total_cmp(&lines[other].left()));
    let size = median(places.iter().take(3).map(|&at| lines[at].size));
    while places.len() > 1 && places.pop_if(|at| lines[*at].size < SMALLER * size).is_some() {}
    let cells = places.iter().flat_map(|&at| cells(&lines[at])).collect();
    Row { baseline: lines[places[0]].baseline, size, lines: places, cells }
}

/// A new table starts where a row of names follows figures, and has figures under it.
fn one_under_another(rows: &[Row]) -> Vec<&[Row]> {
    let mut tables = Vec::new();
    let mut start = 0;
    for (at, [row, next]) in rows.array_windows().enumerate() {
        let is_header = row.cells.len() > 1 && !row.has_figures() && (next.has_figures() || next.cells.len() == 1);
        let follows_a_title = at > start && rows[at - 1].cells.len() == 1;
        if is_header && follows_a_title && rows[start..at].iter().any(Row::has_figures) {
            tables.push(&rows[start..at]);
            start = at;
        }
    }
    tables.push(&rows[start..]);
    tables
}

fn table(rows: &[Row]) -> Option<Table> {
    let is_wide = |row: &Row| row.cells.len() > 1;
    let rows = &rows[rows.iter().position(is_wide)?..=rows.iter().rposition(is_wide)?];
    let with_figures = rows.iter().filter(|row| row.has_figures()).count();
    let with_three_cells = rows.iter().filter(|row| row.cells.len() >= 3).count();
    if rows.len() < 2 || (with_figures == 0 && with_three_cells < 3) {
        return None;
    }

    let (header, body) = rows.split_at(header_rows(rows));
    let body = &with_wrapped_names_joined(body);
    let columns = columns(header, body);

    let mut cells: Vec<Vec<String>> = Vec::new();
    if !header.is_empty() {
        cells.push(header_names(header, &columns));
    }
    for row in body {
        let is_wrapped =
            row.cells.iter().all(|cell| cell.text.starts_with(char::is_lowercase)) && row.cells.len() < columns.len();
        if !is_wrapped || cells.is_empty() {
            cells.push(vec![String::new(); columns.len()]);
        }
        for cell in &row.cells {
            cells.last_mut()?[nearest(cell, &columns)] += &format!(" {}", cell.text);
        }
    }
    join_wrapped_names(&mut cells);
    let heads = if header.is_empty() { Heads::Side } else { Heads::Top };
    let lines = rows.iter().flat_map(|row| row.lines.clone()).collect();
    Some(Table { lines, grid: Grid { heads, is_inferred: true, ..Grid::of(cells) } })
}

/// A name on two lines may have its figures level with either. The other line is then nearer than a row would be.
fn with_wrapped_names_joined(body: &[Row]) -> Vec<Row> {
    let wide: Vec<&Row> = body.iter().filter(|row| row.cells.len() > 1).collect();
    let pitch = median(wide.array_windows().map(|[row, next]| next.baseline - row.baseline));
    let mut rows = body.to_vec();
    for at in (0..rows.len()).rev() {
        let [half] = &rows[at].cells[..] else { continue };
        let half = half.clone();
        let distance = |other: Option<&Row>| other.map_or(pitch, |other| (other.baseline - rows[at].baseline).abs());
        let above = distance(rows[..at].last());
        let below = distance(rows.get(at + 1));
        let is_wrapped = above.min(below) < (WRAPPED * rows[at].size).min(CLOSER * above.max(below).min(pitch));
        let nearer = if below < above { Some(at + 1) } else { at.checked_sub(1) };
        let Some(name) = nearer.and_then(|nearer| rows.get_mut(nearer)?.cells.first_mut()) else { continue };
        if is_wrapped && half.left < name.right && name.left < half.right {
            let halves = if below < above { [&half.text, &name.text] } else { [&name.text, &half.text] };
            name.text = format!("{} {}", halves[0], halves[1]);
            rows.remove(at);
        }
    }
    rows
}

/// A name on two lines has its figures level with the gap between them, so it looks like three rows.
fn join_wrapped_names(rows: &mut Vec<Vec<String>>) {
    let is_only_a_name = |row: &Vec<String>| !row[0].is_empty() && row[1..].iter().all(String::is_empty);
    let mut at = 0;
    while let Some([above, figures, below]) = rows.get_mut(at..at + 3) {
        if is_only_a_name(above) && figures[0].is_empty() && is_only_a_name(below) {
            figures[0] = format!("{}{}", above[0], below[0]);
            rows.remove(at + 2);
            rows.remove(at);
        }
        at += 1;
    }
}
