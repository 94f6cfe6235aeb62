//! Plain text as people type it: paragraphs, lists, quoted replies, speakers' lines, and tables.

use std::sync::LazyLock;

use regex::Regex;

use super::furniture::is_furniture;
use super::grid::{Grid, is_figure};
use super::layout::{Layout, guess_role};
use super::{aligned, pasted};
use crate::base::text::{ends_sentence, pattern};
use crate::evidence::speech::speaker_label;
use crate::session::{Document, Locator, Role};

static BULLET: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(?:[-*•▪◦‣–]|[0-9]{1,2}[.)])\s+"));
/// A line that gives a figure for those over or under a bound, as `> 52 weeks: 120` does.
static BAND: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[<>≤≥]=? ?[$£€]?[0-9][0-9,.]*%?(?: ?\p{L}+){0,2}(?::| [-–=]) +[$£€]?[0-9]"));

pub fn read(text: &str) -> Document {
    let mut layout = Layout::default();
    lay_out(text, &mut layout);
    layout.finish()
}

pub(super) fn lay_out(text: &str, layout: &mut Layout) {
    let text = pasted::with_tabs(text);
    let lines: Vec<&str> = text.lines().collect();
    let is_blank = |line: &&str| line.trim_matches(|mark: char| mark.is_whitespace() || mark == '>').is_empty();
    for block in lines.split(is_blank) {
        for run in runs(block) {
            match table(run) {
                Some(grid) => layout.add_table(grid, Locator::default()),
                None => add_unruled(run, layout),
            }
        }
    }
}

/// The text of an item of a list.
pub fn item(line: &str) -> Option<&str> {
    BULLET.find(line).map(|bullet| &line[bullet.end()..])
}

/// For lines with no bars or tabs between cells.
fn add_unruled(lines: &[&str], layout: &mut Layout) {
    let mut prose = Vec::new();
    for run in lines.chunk_by(|one, next| aligned::may_be_a_row(one) == aligned::may_be_a_row(next)) {
        match aligned::table(run) {
            Some(grid) => {
                add_prose(&std::mem::take(&mut prose), layout);
                layout.add_table(grid, Locator::default());
            }
            None => prose.extend(run),
        }
    }
    add_prose(&prose, layout);
}

/// How many replies deep it is quoted.
fn depth(line: &str) -> usize {
    let marks = &line[..line.len() - line.trim_start_matches(['>', ' ']).len()];
    if line.starts_with('>') && !BAND.is_match(line) { marks.matches('>').count() } else { 0 }
}

fn unquoted(line: &str) -> &str {
    if depth(line) > 0 { line.trim_start_matches(['>', ' ']) } else { line.trim_start_matches(' ') }
}

fn add_prose(lines: &[&str], layout: &mut Layout) {
    // A wrapped sentence can also start a line with a dash or a number, but seldom two.
    let is_list = lines.iter().filter(|line| item(line).is_some()).count() > 1
        || lines.first().is_some_and(|line| item(line).is_some());
    let goes_on = |above: &&str, line: &&str| {
        let is_new_item = (is_list && item(line).is_some()) || BAND.is_match(line);
        let is_new_speaker = ends_sentence(above) && speaker_label(line).is_some();
        let is_apart =
            [above, line].iter().any(|line| is_furniture(line.trim())) && !line.starts_with(char::is_lowercase);
        depth(above) == depth(line) && !is_new_item && !is_new_speaker && !is_apart
    };
    for paragraph in lines.chunk_by(goes_on) {
        let text = paragraph.iter().map(|line| unquoted(line)).collect::<Vec<_>>().join(" ");
        match item(&text) {
            _ if depth(paragraph[0]) > 0 => layout.add(Role::Quotation, &text),
            _ if BAND.is_match(&text) => layout.add(Role::Item, &text),
            Some(item) => layout.add(Role::Item, item),
            None => layout.add(guess_role(text.trim()), &text),
        }
    }
}

/// `None` unless bars or tabs part it into cells.
fn cells(line: &str) -> Option<Vec<String>> {
    let line = line.trim_matches([' ', '\r']);
    let inner = line.strip_prefix('|').and_then(|rest| rest.strip_suffix('|')).unwrap_or(line);
    let cells: Vec<String> = inner.split(['|', '\t']).map(|cell| cell.trim().to_owned()).collect();
    (cells.len() > 1).then_some(cells)
}

/// Neighbouring lines with as many cells each, or with none.
fn runs<'a>(lines: &'a [&'a str]) -> impl Iterator<Item = &'a [&'a str]> {
    let width = |line: &str| cells(line).map(|cells| cells.len());
    lines.chunk_by(move |one, next| width(one) == width(next))
}

/// `None` unless `lines` are a header and rows with figures, which tells a table from a page's menu.
fn table(lines: &[&str]) -> Option<Grid> {
    // Markdown draws one under the header.
    let is_rule =
        |row: &Vec<String>| row.iter().all(|cell| cell.contains('-') && cell.trim_matches(['-', ':']).is_empty());
    let mut rows: Vec<Vec<String>> = lines.iter().map(|line| cells(line)).collect::<Option<_>>()?;
    rows.retain(|row| !is_rule(row));
    let (header, body) = rows.split_first()?;
    let starts_with_a_digit =
        |cell: &String| cell.trim_start_matches(['$', '£', '€', '-']).starts_with(|first: char| first.is_ascii_digit());
    let is_table = body.iter().flatten().any(starts_with_a_digit) && !header.iter().any(|cell| is_figure(cell));
    is_table.then(|| Grid::of(rows))
}

/// Whether any of its lines are a table.
pub fn has_table(text: &str) -> bool {
    has_table_in(&pasted::with_tabs(text).lines().collect::<Vec<_>>())
}

pub(super) fn has_table_in(lines: &[&str]) -> bool {
    runs(lines).any(|run| table(run).is_some())
}

/// `text` with each table's rows as sentences, for a quotation that is to stay in one piece.
pub fn with_rows_written_out(text: &str) -> String {
    let text = pasted::with_tabs(text);
    let lines: Vec<&str> = text.split('\n').collect();
    let mut written: Vec<String> = Vec::new();
    for run in runs(&lines) {
        let Some(grid) = table(run) else {
            written.extend(run.iter().map(|&line| line.to_owned()));
            continue;
        };
        let caption = written.iter_mut().rfind(|line| !line.trim().is_empty());
        if let Some(caption) = caption.filter(|line| !ends_sentence(line) && !line.trim().ends_with(':')) {
            *caption = format!("{}.", caption.trim_end());
        }
        written.extend(grid.written().into_iter().map(|row| row.text));
    }
    written.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cell_gets_its_header_however_the_table_was_typed() {
        let tables = [
            "Rents\nTown | 2024 | 2025\nEsk | £910 | £965\nLund | | £700",
            "Rents\nTown,2024,2025\nEsk,£910,£965\nLund,,£700",
            "Rents\r\nTown\t2024\t2025\r\nEsk\t£910\t£965\r\nLund\t\t£700",
            "Rents\n| Town | 2024 | 2025 |\n| --- | ---: | ---: |\n| Esk | £910 | £965 |\n| Lund | | £700 |",
        ];
        for table in tables {
            assert_eq!(
                with_rows_written_out(table),
                "Rents.\nTown: Esk, 2024: £910, 2025: £965.\nTown: Lund, 2025: £700."
            );
            assert_eq!(read(table).text, "Rents. Town: Esk, 2024: £910, 2025: £965.\n\nRents. Town: Lund, 2025: £700.");
        }
    }

    #[test]
    fn a_menu_a_title_and_rows_with_no_header_stay_as_they_are() {
        for text in ["Home | News\nSport | Jobs", "Rents rise 4% | The Post\n\nThey rose.\n", "Esk | 910\nLund | 700"] {
            assert_eq!(with_rows_written_out(text), text);
        }
    }
}
