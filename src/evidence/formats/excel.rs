//! Excel's workbooks. A cell is read as the sheet shows it, so a stored 0.041 is 4.1%.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;
use std::sync::LazyLock;

use anyhow::Result;
use calamine::{DataRef, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use regex::Regex;

use super::grid::UNCALCULATED;
use super::package::{Package, attribute, damaged, name, parse};
use super::rich_text;
use super::sheets::{Book, Budget, Sheet, with_its_sign};
use crate::base::table::Row;
use crate::base::text::pattern;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// Each comma after a format's last digit shows the number in thousands.
static SCALING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?<digit>[0#?])(?<commas>,+)(?<rest>[^0#?,]|$)"));

pub fn book(bytes: &[u8]) -> Result<Book> {
    let mut package = Package::open(bytes)?;
    package.check_size()?;
    let settled = rich_text::settled(&mut package)?;
    Ok(Book { sheets: sheets(settled.as_deref().unwrap_or(bytes))?, commented: commented_cells(&mut package) })
}

fn commented_cells(package: &mut Package<'_>) -> Vec<String> {
    let mut cells = Vec::new();
    for part in package.names().filter(|part| part.starts_with("xl/comments")).collect::<Vec<_>>() {
        let xml = package.part(&part).ok().flatten().unwrap_or_default();
        let Ok(tree) = parse(&xml) else { continue };
        let comments = tree.descendants().filter(|node| name(*node) == "comment");
        cells.extend(comments.filter_map(|comment| attribute(comment, "ref")).map(|cell| format!("cell {cell}")));
    }
    cells
}

fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(|_| damaged())?;
    let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<_> = worksheets.map(|sheet| (sheet.name.clone(), sheet.visible == SheetVisible::Visible)).collect();

    let mut budget = Budget::default();
    let mut sheets = Vec::new();
    for (name, is_visible) in names {
        let mut sheet = sheet(&mut workbook, &name, &mut budget)?;
        for merged in workbook.merge_cells_by_sheet_name(&name).map_err(|_| damaged())? {
            spread(&mut sheet.rows, merged, &mut budget)?;
        }
        sheets.push(Sheet { name: Some(if is_visible { name } else { format!("{name} (hidden)") }), ..sheet });
    }
    Ok(sheets)
}

/// Cell by cell, as one stray cell in a far corner would make a whole range billions wide.
fn sheet(workbook: &mut Workbook<'_>, name: &str, budget: &mut Budget) -> Result<Sheet> {
    let uncalculated = formulas_with_no_value(workbook, name)?;
    let mut cells = workbook.worksheet_cells_reader(name).map_err(|_| damaged())?;
    let mut rows: Vec<Row> = Vec::new();
    let mut indents = HashMap::new();
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(|_| damaged())? {
        let style = cells.styles().get(style);
        let format = style.and_then(|style| style.number_format.as_ref());
        let text = match () {
            _ if style.and_then(|style| style.font.as_ref()).is_some_and(|font| font.strikethrough) => continue,
            _ if uncalculated.contains(&cell.get_position()) => UNCALCULATED.into(),
            _ => shown(cell.get_value(), format.map_or("General", |format| &format.format_code)),
        };
        if text.trim().is_empty() {
            continue;
        }
        let (row, column) = cell.get_position();
        let line = u64::from(row) + 1;
        if rows.last().is_none_or(|last| last.line != line) {
            budget.spend(1, 0)?;
            rows.push(Row { line, cells: Vec::new() });
            let indent = style.and_then(|style| style.alignment.as_ref()?.indent);
            indents.extend(indent.map(|indent| (line, indent)));
        }
        if let Some(row) = rows.last_mut() {
            put(row, column as usize, text.trim(), budget)?;
        }
    }
    rows.sort_by_key(|row| row.line);
    Ok(Sheet { name: None, rows, indents })
}

/// A workbook that a script wrote has no results until a spreadsheet program has saved it.
fn formulas_with_no_value(workbook: &mut Workbook<'_>, name: &str) -> Result<HashSet<(u32, u32)>> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(|_| damaged())?;
    let mut places = HashSet::new();
    while let Some(cell) = cells.next_cell_with_formula().map_err(|_| damaged())? {
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            places.insert(cell.pos);
        }
    }
    Ok(places)
}

fn put(row: &mut Row, column: usize, text: &str, budget: &mut Budget) -> Result<()> {
    budget.spend(0, (column + 1).saturating_sub(row.cells.len()).max(1))?;
    if row.cells.len() <= column {
        row.cells.resize(column + 1, String::new());
    }
    row.cells[column] = text.into();
    Ok(())
}

/// Gives a merged cell's text to each cell that it covers.
fn spread(rows: &mut [Row], Dimensions { start, end }: Dimensions, budget: &mut Budget) -> Result<()> {
    let lines = u64::from(start.0) + 1..=u64::from(end.0) + 1;
    let Ok(first) = rows.binary_search_by_key(lines.start(), |row| row.line) else { return Ok(()) };
    let Some(text) = rows[first].cells.get(start.1 as usize).cloned() else { return Ok(()) };
    for row in rows[first..].iter_mut().take_while(|row| lines.contains(&row.line)) {
        for column in start.1..=end.1 {
            put(row, column as usize, &text, budget)?;
        }
    }
    Ok(())
}

fn shown(value: &DataRef<'_>, format: &str) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::Bool(is_true) => is_true.to_string().to_uppercase(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Int(number) => number_as(*number as f64, format),
        DataRef::Float(number) => number_as(*number, format),
        DataRef::DateTime(time) => date_as(time, format),
    }
}

pub(super) fn number_as(number: f64, format: &str) -> String {
    // In a narrow cell, the general format would turn a long number into 1.2E+11.
    if number.fract() == 0.0 && format.eq_ignore_ascii_case("general") {
        return number.to_string();
    }
    // `ssfmt` cuts off what such a comma divides away, where Excel rounds it.
    let thousands = SCALING.captures(format).map_or(0, |scaling| scaling["commas"].len());
    let scaled = number / 1000_f64.powi(thousands as i32);
    let shown = ssfmt::format_default(scaled, &SCALING.replace_all(format, "${digit}${rest}"));
    shown.map_or_else(|_| number.to_string(), |shown| with_its_sign(number, &shown))
}

/// A whole date is written 2026-05-04, as 04/05/26 would be unclear.
fn date_as(time: &ExcelDateTime, format: &str) -> String {
    let (year, month, day, ..) = time.to_ymd_hms_milli();
    let has = |letter: char| format.to_lowercase().rsplit(']').next().unwrap_or_default().contains(letter);
    match (has('y'), has('m'), has('d')) {
        (_, _, true) => format!("{year}-{month:02}-{day:02}"),
        (true, true, false) => format!("{year}-{month:02}"),
        (true, false, false) => year.to_string(),
        (false, _, false) if format.eq_ignore_ascii_case("general") => format!("{year}-{month:02}-{day:02}"),
        (false, _, false) => number_as(time.as_f64(), format),
    }
}
