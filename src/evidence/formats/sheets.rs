//! Spreadsheets of any format: as rows for a batch, or as a document.

use std::collections::HashMap;
use std::fmt::Display;

use anyhow::{Result, ensure};

use super::grid::Grid;
use super::layout::Layout;
use super::{Contents, Format, excel, open_document, package};
use crate::base::panics::caught;
use crate::base::table::Row;
use crate::base::text::{is_among, words};
use crate::session::Locator;

/// In all the sheets of a file. Each is ranked against the claim, or embedded for the library.
const MAX_ROWS: usize = 200_000;
const MAX_CELLS: usize = 5_000_000;
/// What spreadsheet programs call a sheet that no one has named, before its number.
const DEFAULT_NAMES: [&str; 7] = ["Sheet", "Table", "Tabelle", "Feuil", "Feuille", "Hoja", "工作表"];

/// A number's format may put one of these in place of a minus.
const FALLS: &str = "down fall fell drop decrease minus less lower loss deficit";
/// How many rows or cells a warning names.
const MOST_LISTED: usize = 5;

pub struct Sheet {
    pub name: Option<String>,
    pub rows: Vec<Row>,
    /// How far each row's name is indented, by its line.
    pub indents: HashMap<u64, u8>,
}

pub(super) struct Book {
    pub sheets: Vec<Sheet>,
    /// The cells that have a comment, as a warning names them.
    pub commented: Vec<String>,
}

/// Counts a file's rows and cells as they are read, since a few bytes can stand for millions of them.
#[derive(Default)]
pub(super) struct Budget {
    rows: usize,
    cells: usize,
}

impl Budget {
    pub fn spend(&mut self, rows: usize, cells: usize) -> Result<()> {
        self.rows = self.rows.saturating_add(rows);
        self.cells = self.cells.saturating_add(cells);
        let advice = "Save just the part that bears on the claim";
        ensure!(self.rows <= MAX_ROWS, "it is over the limit of {MAX_ROWS} rows. {advice}");
        ensure!(self.cells <= MAX_CELLS, "it is over the limit of {MAX_CELLS} cells. {advice}");
        Ok(())
    }
}

/// A sheet may show that a number is negative by red type alone, or by brackets, which a model takes for an aside.
pub(super) fn with_its_sign(number: f64, shown: &str) -> String {
    let has_sign = shown.contains(['-', '−', '▼', '▽', '↓']) || words(shown).iter().any(|word| is_among(word, FALLS));
    let is_unsigned = number < 0.0 && !has_sign && shown.contains(|digit| ('1'..='9').contains(&digit));
    if is_unsigned { format!("-{}", shown.replace(['(', ')'], "").trim()) } else { shown.into() }
}

/// `None` if the bytes are no workbook.
pub fn of_workbook(bytes: &[u8]) -> Result<Option<Vec<Sheet>>> {
    let read = match package::format(bytes)? {
        Some(Format::Excel) => excel::book,
        Some(Format::OpenSheet) => open_document::book,
        _ => return Ok(None),
    };
    caught(|| read(bytes)).unwrap_or_else(|| Err(package::damaged())).map(|book| Some(book.sheets))
}

pub(super) fn listed(places: &[impl Display]) -> String {
    let first = places.iter().take(MOST_LISTED).map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if places.len() > MOST_LISTED { format!("{first} and {} more", places.len() - MOST_LISTED) } else { first }
}

pub(super) fn contents(file: &str, Book { sheets, commented }: Book) -> Contents {
    let mut layout = Layout::default();
    for Sheet { name, rows, indents } in sheets {
        let is_telling =
            |name: &String| !DEFAULT_NAMES.contains(&name.trim_end_matches(|last: char| !last.is_alphabetic()));
        let caption = name.clone().filter(is_telling).into_iter().collect();
        let grid = Grid { caption, rows, indents, ..Grid::default() };
        layout.add_sheet(grid, Locator { sheet: name, ..Locator::default() });
    }
    let doubt = (!commented.is_empty()).then(|| format!("Comments were not read. Look at {}.", listed(&commented)));
    Contents::doubted(layout.finish(), file, doubt)
}
