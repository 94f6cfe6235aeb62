//! Words each row of a table so that it stands alone, with its caption, its headers and their units.
//!
//! Run together on one line, cells are misread by every model, and one town's figure passes for another's.

mod cell;
mod labels;
mod mend;
mod sections;
mod shape;

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

pub use self::cell::{Decimals, UNCALCULATED, is_figure, with_marks_swapped};
use self::sections::Standing;
use self::shape::{Shape, filled, is_lone};
use crate::base::table::Row;
use crate::base::text::{one_line, pattern, shorten};
use crate::session::Role;

/// A wider row is told in several passages, each of which starts with the row's name.
const CELLS_BYTES: usize = 320;
/// How many of its first cells may make up that name.
const KEY_CELLS: usize = 3;
const CAPTION_CHARACTERS: usize = 240;

/// A note under a table that says what its figures are counted in.
static UNITS_NOTE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:figures|values|amounts|numbers|rates?|units?)\b.{0,30}\b(?:thousands?|millions?|billions?|per|percent)\b",
    )
});

/// For a paragraph. A sentence about what a table shows may have the same words, but has figures too.
pub fn is_units_note(text: &str) -> bool {
    UNITS_NOTE.is_match(text) && !text.contains(['1', '2', '3', '4', '5', '6', '7', '8', '9'])
}

/// Where the file itself says that the headers are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Heads {
    #[default]
    Untold,
    Top,
    /// In the first column, as in an encyclopaedia's box of facts.
    Side,
}

#[derive(Clone, Debug, Default)]
pub struct Grid {
    pub caption: Vec<String>,
    /// A cell that is merged over several has its text in each.
    pub rows: Vec<Row>,
    pub heads: Heads,
    /// Its columns were inferred from where words stand, so each row is also given as it was printed.
    pub is_inferred: bool,
    /// It is the rest of the table before it, on a new page.
    pub is_continued: bool,
    /// How far each row's name is indented, by its line.
    pub indents: HashMap<u64, u8>,
    /// The lines with more cells than the header, of which none can be given a column's name.
    pub ragged: HashSet<u64>,
    /// Its file is of a kind that mostly has decimal commas.
    pub expects_commas: bool,
}

pub struct Written {
    pub row: u64,
    pub role: Role,
    pub text: String,
}

impl Grid {
    /// With its rows numbered from 1.
    pub fn of(cells: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self { rows: (1..).zip(cells).map(|(line, cells)| Row { line, cells }).collect(), ..Self::default() }
    }

    pub fn has_columns(&self) -> bool {
        !self.rows.iter().all(is_lone)
    }

    pub fn written(mut self) -> Vec<Written> {
        self.tidy();
        let mut beside = Vec::new();
        let mut written = Vec::new();
        while let Some(rows) = mend::take_table_beside(&mut beside.last_mut().unwrap_or(&mut self).rows) {
            let Self { heads, is_inferred, .. } = self;
            beside.push(Self { rows, caption: self.caption.clone(), heads, is_inferred, ..Self::default() });
        }
        for mut grid in [self].into_iter().chain(beside) {
            grid.rows.retain(|row| filled(row).next().is_some());
            grid.write(&mut written);
        }
        written
    }

    fn write(&self, written: &mut Vec<Written>) {
        for rows in shape::tables(&self.rows) {
            let shape = Shape::of(rows, self.heads);
            if shape.body.is_empty() {
                written.extend(rows.iter().map(note));
                continue;
            }
            // Every row repeats the caption, so one that had to be shortened is also given whole.
            let long_titles = shape.titles.iter().filter(|_| self.caption(&shape).ends_with('…'));
            written.extend(long_titles.map(note));
            self.write_body(&shape, written);
            written.extend(shape.notes.iter().map(note));
        }
    }

    fn tidy(&mut self) {
        for cell in self.rows.iter_mut().flat_map(|row| &mut row.cells).filter(|cell| !cell.is_empty()) {
            *cell = one_line(cell);
        }
        self.rows.retain(|row| filled(row).next().is_some());
        let margins = self.rows.iter().map(|row| row.cells.iter().take_while(|cell| cell.is_empty()).count());
        let margin = margins.min().unwrap_or(0);
        for row in &mut self.rows {
            row.cells.drain(..margin);
        }
        if !self.is_inferred {
            let decimals = Decimals::of(&self.rows, self.expects_commas);
            cell::write_figures_in_english(&mut self.rows, &decimals);
        }
    }

    fn caption(&self, shape: &Shape<'_>) -> String {
        let units = shape.notes.iter().map(plainly).filter(|text| UNITS_NOTE.is_match(text));
        let lines = self.caption.iter().cloned().chain(shape.titles.iter().map(plainly)).chain(units);
        let lines: Vec<String> = lines.map(|line| one_line(&line).trim_end_matches(['.', ':']).to_owned()).collect();
        shorten(&lines.join(". "), CAPTION_CHARACTERS)
    }

    fn write_body(&self, shape: &Shape<'_>, written: &mut Vec<Written>) {
        let caption = Some(self.caption(shape)).filter(|caption| !caption.is_empty());
        let caption = caption.map(|caption| format!("{caption}. ")).unwrap_or_default();
        let subject = if shape.names.is_empty() { labels::subject(shape.body) } else { String::new() };
        let mut body = if self.is_inferred { shape.body.to_vec() } else { mend::with_groups_named(shape.body) };
        body.retain(|row| row.cells != shape.names);
        let notes: Vec<String> = shape.notes.iter().map(plainly).collect();
        let mut general_notes = mend::general_notes(&notes, &body);
        general_notes.retain(|(note, _)| !UNITS_NOTE.is_match(note));

        let mut names = shape.names.clone();
        let opens_with_section = body.first().is_some_and(is_lone);
        for (row, standing) in body.iter().zip(sections::standings(self, &body)) {
            let Standing::Under(headings) = standing else {
                // The first section was then named in the header's first cell.
                let is_named_above = !opens_with_section;
                names.iter_mut().take(usize::from(is_named_above)).for_each(String::clear);
                continue;
            };
            if is_lone(row) {
                written.push(note(row));
                continue;
            }
            let bearing = general_notes.iter().filter(|(_, rows)| rows.is_empty() || rows.contains(mend::cell(row, 0)));
            let notes = mend::footnotes(row, &notes).chain(bearing.map(|(note, _)| *note));
            let noted: String = notes.map(|note| format!(" {note}")).collect();
            let names = if self.ragged.contains(&row.line) { &[] } else { names.as_slice() };
            for cells in self.sentences(row, names) {
                let subject = if subject.contains(&cells) { "" } else { &subject };
                let text = format!("{caption}{subject}{headings}{cells}{noted}");
                written.push(Written { row: row.line, role: Role::Row, text });
            }
        }
    }

    fn sentences(&self, row: &Row, names: &[String]) -> Vec<String> {
        let named = |(column, text): (usize, &'_ String)| Cell {
            name: names.get(column).cloned().unwrap_or_default(),
            text: text.clone(),
        };
        let mut cells: Vec<Cell> =
            row.cells.iter().enumerate().map(named).filter(|cell| !cell.text.is_empty()).collect();
        cells.dedup_by(|next, cell| next.name == cell.name && next.text == cell.text && !is_figure(&cell.text));

        let short_labels = cells.iter().take_while(|cell| !is_figure(&cell.text) && cell.text.len() < CELLS_BYTES / 4);
        let (key, rest) = cells.split_at(short_labels.count().clamp(1, KEY_CELLS).min(cells.len()));
        let mut groups: Vec<Vec<&Cell>> = vec![key.iter().collect()];
        let mut bytes = 0;
        for cell in rest {
            if bytes > 0 && bytes + cell.len() > CELLS_BYTES {
                groups.push(key.iter().collect());
                bytes = 0;
            }
            bytes += cell.len();
            groups.last_mut().into_iter().for_each(|group| group.push(cell));
        }
        groups.iter().map(|cells| self.sentence(cells)).collect()
    }

    fn sentence(&self, cells: &[&Cell]) -> String {
        let has_names = cells.iter().any(|cell| !cell.name.is_empty());
        let named = cells.iter().map(|cell| cell.named()).collect::<Vec<_>>().join(", ");
        let printed = || cells.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(" ");
        let text = match cells {
            _ if self.is_inferred && has_names => format!("{} ({named})", printed()),
            _ if self.is_inferred => printed(),
            [key, value] if !has_names => format!("{}: {}", key.text.trim_end_matches(':'), value.text),
            _ => named,
        };
        format!("{}.", text.trim_end_matches('.'))
    }
}

struct Cell {
    /// Its column's, which may be empty.
    name: String,
    text: String,
}

impl Cell {
    fn named(&self) -> String {
        if self.name.is_empty() {
            self.text.clone()
        } else {
            format!("{}: {}", self.name.trim_end_matches(':'), self.text)
        }
    }

    fn len(&self) -> usize {
        self.name.len() + self.text.len() + ": , ".len()
    }
}

fn plainly(row: &Row) -> String {
    let mut cells: Vec<&str> = filled(row).map(String::as_str).collect();
    cells.dedup();
    cells.join(", ")
}

fn note(row: &Row) -> Written {
    Written { row: row.line, role: Role::Prose, text: plainly(row) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(table: &str) -> Vec<String> {
        let grid = Grid::of(table.lines().map(|line| line.split('|').map(String::from).collect()));
        grid.written().into_iter().map(|written| written.text).collect()
    }

    #[test]
    fn each_row_has_its_caption_headers_and_units() {
        let table =
            "Town budgets\n\n|Town|Spending||Staff\n||2024|2025|\n||£m|£m|\n|Esk|4.1|4.4|120\nFigures are per year";
        assert_eq!(
            rows(&table.replace("Town budgets", "|Town budgets").replace("Figures", "|Figures"))[0],
            "Town budgets. Figures are per year. Town: Esk, Spending 2024 £m: 4.1, Spending 2025 £m: 4.4, Staff: 120."
        );
    }

    #[test]
    fn a_second_table_has_its_own_header_and_a_row_with_no_figures_starts_none() {
        let sheet = "Town|Thefts\nEsk|40\n\nOakby|n/a\nLund|12\n\nFires\nTown|Calls\nEsk|7";
        let expected = [
            "Town: Esk, Thefts: 40.",
            "Town: Oakby, Thefts: n/a.",
            "Town: Lund, Thefts: 12.",
            "Fires. Town: Esk, Calls: 7.",
        ];
        assert_eq!(rows(sheet), expected);
    }

    #[test]
    fn a_section_names_its_rows_and_a_town_with_no_figures_does_not() {
        assert_eq!(rows("Town|Rent\nFlats|\nEsk|700\nHouses|\nEsk|900")[1], "Houses. Town: Esk, Rent: 900.");
        assert_eq!(
            rows("Flats|Rent\nEsk|700\nHouses|\nEsk|900"),
            ["Flats: Esk, Rent: 700.", "Houses. Esk, Rent: 900."]
        );
        assert_eq!(rows("Town|Rent\nEsk|700\nOakby|\nLund|900")[1..], ["Oakby", "Town: Lund, Rent: 900."]);
    }

    #[test]
    fn what_a_sheet_leaves_to_the_eye_is_written_into_the_row() {
        let cases = [
            ("Town|Rent\nFlats\nEsk|7\nHouses\nEsk|9\nTotal|16", "Town: Total, Rent: 16."),
            ("Rents|||Wages\nTown|2025||Town|2025\nEsk|9||Lund|24\nLund|7||Esk|21", "Wages. Town: Esk, 2025: 21."),
            ("Area|Town|Beds\nNorth|Esk|4\n|Lund|5\nSouth|Oakby|6\n|Rye|7", "Area: South, Town: Rye, Beds: 7."),
            ("Town|Thefts\nEsk|4\nRye*|5\n* Nine months only.", "Town: Rye*, Thefts: 5. * Nine months only."),
            ("Town|Cost\nEsk|4\nAll figures are in £ million.", "All figures are in £ million. Town: Esk, Cost: 4."),
            ("School|1|2|3\nElm|30|28|31", "School: Elm, 1: 30, 2: 28, 3: 31."),
            ("Project|Esk bypass\nCost|£42m\nOpened|4 May 2025\nLength|6 km", "Project: Esk bypass. Cost: £42m."),
            ("|2024|2025\nEsk|4|5\n\nLund|2018|2019\nRye|8|9", "Rye, 2024: 8, 2025: 9."),
        ];
        for (table, row) in cases {
            assert!(rows(table).iter().any(|written| written == row), "{:?}", rows(table));
        }
    }

    #[test]
    fn a_name_with_no_figures_gets_none_of_another_rows() {
        let cases = [
            ("Member|Gift\nTom Ray|\nJane Doe|40\nAl Poe|50", "Member: Al Poe, Gift: 50."),
            ("Member|Gift\nTom Ray|\nJane Doe|40\nJane Doe|50", "Member: Jane Doe, Gift: 50."),
            ("Crime|2024\nEsk\nTheft|7\nArson|1\nLund\nArson\nTheft|9", "Lund. Crime: Theft, 2024: 9."),
            ("Crime|2024\nEsk\nTheft|7\nLund\nTheft|9\nAll towns|17", "Crime: All towns, 2024: 17."),
            ("Crime|2024\nEsk\nTheft|7\nLund\nTheft|9\nCounty|16", "Crime: County, 2024: 16."),
            ("Crime|2024\nEsk\nTheft|7\nTotal|7\nLund\nTheft|9\nTotal|9", "Lund. Crime: Total, 2024: 9."),
            ("Town|Rent\nNorth|North\nEsk|7\nSouth:|\nLund|9", "South. Town: Lund, Rent: 9."),
        ];
        for (table, last) in cases {
            assert_eq!(rows(table).last().unwrap(), last);
        }
    }

    #[test]
    fn a_header_is_found_whatever_its_form_and_none_is_imagined() {
        let cases = [
            (
                "About||Counts|\nTown|Area|Beds|Staff\nEsk|North|4|5",
                "About Town: Esk, Area: North, Counts Beds: 4, Counts Staff: 5.",
            ),
            ("Esk|||Lund\nYear|Rent||Year|Rent\n2023|9||2023|7\n2024|8||2024|6", "Lund. Year: 2024, Rent: 6."),
            ("Town|Beds||Trend|Staff\nEsk|1||Up|4\nLund|5||Down|8", "Town: Lund, Beds: 5, Trend: Down, Staff: 8."),
            ("Town|Spend|Staff\n|£000|FTE\nEsk|300|12", "Town: Esk, Spend £000: 300, Staff FTE: 12."),
            ("School|11|12|13\nOak|50|60|70", "School: Oak, 11: 50, 12: 60, 13: 70."),
            ("Applicant|Acme\nSite|Mill Lane\nDecision|Refused", "Applicant: Acme. Decision: Refused."),
            ("Title|Prices\nUnit|%\nRelease date|May\n2023|7.3\n2024|2.5", "Title: Prices. Unit: %. 2024: 2.5."),
            ("Jane Doe|Labour|Against\nAl Poe|Green|For", "Al Poe, Green, For."),
            ("Full Name|Party\nAl Poe|Green", "Full Name: Al Poe, Party: Green."),
        ];
        for (table, last) in cases {
            assert_eq!(rows(table).last().unwrap(), last);
        }
    }

    #[test]
    fn a_note_under_a_table_goes_with_the_rows_that_it_is_about() {
        let noted = |note: &str| rows(&format!("Town|Beds\nEsk|4\nLund|5\n{note}"))[..2].concat().matches(note).count();
        assert_eq!(["Note: six months only.", "Note: Lund is an estimate.", "Source: NHS"].map(noted), [2, 1, 0]);
    }

    #[test]
    fn a_table_with_no_header_loses_no_row() {
        assert_eq!(rows("Population|8,200\nArea|41 km"), ["Population: 8,200.", "Area: 41 km."]);
    }

    #[test]
    fn figures_are_written_one_way_if_the_table_shows_which_it_means() {
        let english = rows("Town|People|Rate\nEsk|1,234,500|4.1%");
        assert_eq!(rows("Town|People|Rate\nEsk|1.234.500|4,1%"), english);
        assert_eq!(rows("Town|People|Rate\nEsk|1\u{a0}234\u{a0}500|4,1%"), english);
        assert_eq!(rows("Town|People\nEsk|1.234"), ["Town: Esk, People: 1.234."]);
    }

    #[test]
    fn each_part_of_a_wide_row_names_the_row() {
        let years: String = (1980..2026).map(|year| format!("|{year}")).collect();
        let parts = rows(&format!("Town{years}\nEsk{}", "|12.5".repeat(46)));
        assert!(parts.len() > 1 && parts.iter().all(|part| part.starts_with("Town: Esk, ")), "{parts:?}");
        assert_eq!(parts.concat().matches("12.5").count(), 46);
    }
}
