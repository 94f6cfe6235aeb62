//! Spreadsheets of any format: as rows for a batch, or as a document.

use anyhow::{Result, ensure};

use super::grid::Grid;
use super::layout::Layout;
use super::{Format, excel, open_document, package};
use crate::base::panics::caught;
use crate::base::table::{self, Row};
use crate::session::{Document, Locator};

/// In all the sheets of a file. Each is ranked against the claim, or embedded for the library.
const MAX_ROWS: usize = 200_000;
const MAX_CELLS: usize = 5_000_000;
/// What spreadsheet programs call a sheet that no one has named, before its number.
const DEFAULT_NAMES: [&str; 7] = ["Sheet", "Table", "Tabelle", "Feuil", "Feuille", "Hoja", "工作表"];

pub struct Sheet {
    /// CSV has none.
    pub name: Option<String>,
    pub rows: Vec<Row>,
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
    let is_unsigned =
        number < 0.0 && !shown.contains(['-', '−']) && shown.contains(|digit| ('1'..='9').contains(&digit));
    if is_unsigned { format!("-{}", shown.replace(['(', ')'], "").trim()) } else { shown.into() }
}

/// `None` if the bytes are no workbook.
pub fn of_workbook(bytes: &[u8]) -> Result<Option<Vec<Sheet>>> {
    let read = match package::format(bytes)? {
        Some(Format::Excel) => excel::sheets,
        Some(Format::OpenSheet) => open_document::sheets,
        _ => return Ok(None),
    };
    caught(|| read(bytes)).unwrap_or_else(|| Err(package::damaged())).map(Some)
}

pub(super) fn separated(text: &str) -> Result<Sheet> {
    let mut budget = Budget::default();
    let mut rows = Vec::new();
    for row in table::all_rows(text) {
        let row = row?;
        budget.spend(1, row.cells.len())?;
        rows.push(row);
    }
    Ok(Sheet { name: None, rows })
}

pub(super) fn document(sheets: Vec<Sheet>) -> Document {
    let mut layout = Layout::default();
    for Sheet { name, rows } in sheets {
        let is_telling =
            |name: &String| !DEFAULT_NAMES.contains(&name.trim_end_matches(|last: char| !last.is_alphabetic()));
        let grid = Grid { caption: name.clone().filter(is_telling).into_iter().collect(), rows, ..Grid::default() };
        layout.add_sheet(grid, Locator { sheet: name, ..Locator::default() });
    }
    layout.finish()
}
