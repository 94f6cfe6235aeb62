//! Rows as an Excel workbook. Every cell is text, so none is run as a formula or read as a date.

use std::io::Write;
use std::panic::AssertUnwindSafe;

use anyhow::{Context, Result};
use rust_xlsxwriter::{Format, FormatAlign, IgnoreError, Workbook, Worksheet};

use crate::base::panics::caught;
use crate::report::brief::fit_for_xml;

/// The most that Excel holds in a cell, in UTF-16 units.
const CELL_LENGTH: usize = 32_767;
const CUT: &str = " […cut: Excel holds no more]";
/// Columns that hold sentences. They are wide, and wrap.
const PROSE: [&str; 7] = ["claim", "rests_on", "caveat", "warnings", "error", "reason", "signed_reason"];
const PROSE_WIDTH: u32 = 42;
const LEAST_WIDTH: u32 = 11;
/// Excel's own name for cells of text.
const TEXT: &str = "@";

/// As much as Excel can hold, if that is not all.
fn cut(text: &str) -> Option<String> {
    let mut length = 0;
    let mut fits = |character: &char| {
        length += character.len_utf16();
        length + CUT.len() <= CELL_LENGTH
    };
    let is_too_long = text.encode_utf16().count() > CELL_LENGTH;
    is_too_long.then(|| text.chars().take_while(&mut fits).chain(CUT.chars()).collect())
}

fn fill(sheet: &mut Worksheet, header: &[String], rows: impl Iterator<Item = Result<Vec<String>>>) -> Result<usize> {
    let plain = Format::new().set_num_format(TEXT).set_align(FormatAlign::Top);
    let wrapped = plain.clone().set_text_wrap();
    let bold = plain.clone().set_bold();
    let is_prose = |column: u16| PROSE.contains(&header[usize::from(column)].as_str());
    sheet.set_name("Results")?.set_freeze_panes(1, 0)?;
    for (column, title) in (0..).zip(header) {
        // There must be room for the filter's button too.
        let own_width = (title.len() as u32 + 4).clamp(LEAST_WIDTH, PROSE_WIDTH);
        sheet.set_column_width(column, if is_prose(column) { PROSE_WIDTH } else { own_width })?;
    }

    let mut cells_cut = 0;
    let mut last_row = 0;
    for (row, cells) in (0..).zip(std::iter::once(Ok(header.to_vec())).chain(rows)) {
        for (column, text) in (0..).zip(cells?).filter(|(_, text)| !text.is_empty()) {
            let text = cut(&text).inspect(|_| cells_cut += 1).unwrap_or(text);
            let format = match row {
                0 => &bold,
                _ if is_prose(column) => &wrapped,
                _ => &plain,
            };
            sheet.write_string_with_format(row, column, fit_for_xml(&text), format)?;
        }
        last_row = row;
    }
    let last_column = u16::try_from(header.len() - 1)?;
    sheet.autofilter(0, 0, last_row, last_column)?;
    sheet.ignore_error_range(0, 0, last_row, last_column, IgnoreError::NumberStoredAsText)?;
    Ok(cells_cut)
}

/// Gives how many cells were too long for Excel. Each of those ends by saying so.
pub fn write(
    header: &[String],
    rows: impl Iterator<Item = Result<Vec<String>>>,
    file: impl Write + Send,
) -> Result<usize> {
    let write = || {
        let mut workbook = Workbook::new();
        let cells_cut = fill(workbook.add_worksheet_with_constant_memory()?, header, rows)?;
        workbook.save_to_writer(file)?;
        Ok(cells_cut)
    };
    // The library panics where it cannot write its own temporary file.
    caught(AssertUnwindSafe(write))
        .context("could not make the workbook. Free some space, and run the command again")?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_cell_that_excel_cannot_hold_is_cut_and_it_says_so() {
        assert_eq!(cut(&"é".repeat(CELL_LENGTH)), None);
        let shortened = cut(&"🚌".repeat(CELL_LENGTH / 2 + 1)).unwrap();
        assert!(shortened.ends_with(CUT) && shortened.encode_utf16().count() <= CELL_LENGTH);
    }
}
