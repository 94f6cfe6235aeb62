//! Reads CSV and TSV as spreadsheets save them: any usual separator, title rows, empty rows, headers in any case.

use std::io::Cursor;

use anyhow::Result;
use csv::{ReaderBuilder, StringRecord};

use super::text::words;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// For a table of one column, whose commas are text.
const NO_SEPARATOR: u8 = 0x1f;
/// How far down the header may stand.
const MAX_TITLE_ROWS: usize = 20;
/// How much of a file is looked at to tell its separator.
const OPENING_BYTES: usize = 100_000;

#[derive(Clone, Debug)]
pub struct Row {
    /// Where it starts in its file, or its number in its sheet.
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    /// `text` is all that the reader was given. A record's own position is before the empty lines above it.
    fn of(record: &StringRecord, text: &[u8]) -> Self {
        let (line, byte) = record.position().map_or((0, 0), |position| (position.line(), position.byte() as usize));
        let empty_lines = text[byte..].iter().take_while(|&&byte| byte == b'\n').count();
        Self { line: line + empty_lines as u64, cells: record.iter().map(|cell| cell.trim().to_owned()).collect() }
    }

    fn is_blank(&self) -> bool {
        self.cells.iter().all(String::is_empty)
    }

    /// Its cells as the names of columns: `Credibility Score` is `credibility_score`.
    fn column_names(&self) -> Vec<String> {
        self.cells.iter().map(|cell| words(cell).join("_")).collect()
    }

    /// `None` if the column is missing or the cell is blank.
    pub fn cell(&self, column: Option<usize>) -> Option<&str> {
        self.cells.get(column?).map(String::as_str).filter(|cell| !cell.is_empty())
    }
}

#[derive(Debug)]
pub struct Table {
    header: Vec<String>,
    /// The header's cells as they were written.
    pub titles: Vec<String>,
    pub rows: Vec<Row>,
}

/// Where the quoted cell that opens at `start` ends, or `None` if it is not closed as a cell is.
fn quoted_cell_end(bytes: &[u8], start: usize, separator: u8) -> Option<usize> {
    let mut end = start + 1;
    loop {
        match bytes.get(end..)? {
            [b'"', b'"', ..] => end += 2,
            [b'"', ..] => break,
            _ => end += 1,
        }
    }
    end += 1;
    let next = bytes[end..].iter().find(|&&byte| byte != b' ');
    next.is_none_or(|&byte| parts_cells(byte, separator)).then_some(end)
}

fn parts_cells(byte: u8, separator: u8) -> bool {
    byte == separator || byte == b'\n'
}

/// An opening quotation mark that is not closed as a cell's is would swallow the rows after it, so it is made text.
fn without_stray_quotes(text: &str, separator: u8) -> Vec<u8> {
    let bytes = text.as_bytes();
    let mut kept = Vec::with_capacity(bytes.len());
    let mut at = 0;
    while at < bytes.len() {
        let mut end = at + 1;
        if bytes[at] == b'"' && (at == 0 || parts_cells(bytes[at - 1], separator)) {
            match quoted_cell_end(bytes, at, separator) {
                Some(cell_end) => end = cell_end,
                // After a space, a quotation mark is text.
                None => kept.push(b' '),
            }
        }
        kept.extend_from_slice(&bytes[at..end]);
        at = end;
    }
    kept
}

/// The rows that are not blank.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row>> {
    let text = Cursor::new(without_stray_quotes(text, separator));
    let mut reader = ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text);
    let mut record = StringRecord::new();
    let rows = std::iter::from_fn(move || match reader.read_record(&mut record) {
        Ok(is_read) => is_read.then(|| Ok(Row::of(&record, reader.get_ref().get_ref()))),
        Err(error) => Some(Err(error.into())),
    });
    rows.filter(|row| !row.as_ref().is_ok_and(Row::is_blank))
}

/// The one that gives most rows the same width. `None` for a table of one column.
pub fn separator_of(text: &str) -> Option<u8> {
    let opening = &text[..text.floor_char_boundary(OPENING_BYTES)];
    let evenness = |separator: &u8| {
        let widths: Vec<usize> = rows(opening, *separator).flatten().take(100).map(|row| row.cells.len()).collect();
        let rows_as_wide = |width: &usize| widths.iter().filter(|other| *other == width).count();
        widths.iter().filter(|width| **width > 1).map(rows_as_wide).max().unwrap_or(0)
    };
    // Of two as even the later wins, since commas are also common within cells.
    [b',', b'|', b';', b'\t'].into_iter().max_by_key(evenness).filter(|separator| evenness(separator) > 0)
}

/// For a table whose columns are not known.
pub fn all_rows(text: &str, separator: Option<u8>) -> impl Iterator<Item = Result<Row>> {
    let is_hint = |row: &Row| row.line == 1 && row.cells[0].starts_with("sep=");
    rows(text, separator.unwrap_or(NO_SEPARATOR)).filter(move |row| !row.as_ref().is_ok_and(is_hint))
}

struct Header {
    separator: u8,
    rows_above: usize,
    names: Vec<String>,
    titles: Vec<String>,
}

impl Header {
    /// The widest early row that has one of the `key` columns. Of two as wide, the first.
    fn find(text: &str, key: &[&str]) -> Result<Option<Self>> {
        let mut widest: Option<Self> = None;
        for separator in SEPARATORS {
            for (rows_above, row) in rows(text, separator).take(MAX_TITLE_ROWS).enumerate() {
                let row = row?;
                let header = Self { separator, rows_above, names: row.column_names(), titles: row.cells };
                let has_key = header.names.iter().any(|name| key.contains(&name.as_str()));
                if has_key && widest.as_ref().is_none_or(|widest| header.width() > widest.width()) {
                    widest = Some(header);
                }
            }
        }
        Ok(widest)
    }

    fn width(&self) -> usize {
        self.names.iter().filter(|name| !name.is_empty()).count()
    }
}

impl Table {
    /// The header is the widest early row that has one of the `key` columns. `None` if no row has.
    pub fn parse(text: &str, key: &[&str]) -> Result<Option<Self>> {
        let Some(header) = Header::find(text, key)? else { return Ok(None) };
        let separator = if header.names.len() == 1 { NO_SEPARATOR } else { header.separator };
        let mut rows: Vec<Row> = rows(text, separator).skip(header.rows_above + 1).collect::<Result<_>>()?;
        // Sheets that were joined together repeat their header.
        rows.retain(|row| row.column_names() != header.names);
        Ok(Some(Self { header: header.names, titles: header.titles, rows }))
    }

    /// As `parse`, for a spreadsheet's rows.
    pub fn of_rows(mut rows: Vec<Row>, key: &[&str]) -> Option<Self> {
        let early = rows.iter().take(MAX_TITLE_ROWS).map(Row::column_names).enumerate().rev();
        let keyed = early.filter(|(_, names)| names.iter().any(|name| key.contains(&name.as_str())));
        let (rows_above, mut header) =
            keyed.max_by_key(|(_, names)| names.iter().filter(|name| !name.is_empty()).count())?;
        let mut titles = rows.drain(..=rows_above).next_back()?.cells;
        rows.retain(|row| row.column_names() != header);
        // A cell with no header above it is a column all the same, and no sign of a stray separator.
        let width = rows.iter().map(|row| row.cells.len()).fold(header.len(), usize::max);
        header.resize(width, String::new());
        titles.resize(width, String::new());
        Some(Self { header, titles, rows })
    }

    /// Whether `row` has cells past the header's end, as when a separator in a text was not quoted.
    pub fn overflows(&self, row: &Row) -> bool {
        row.cells.iter().skip(self.header.len()).any(|cell| !cell.is_empty())
    }

    /// How many columns have one of `names`.
    pub fn count(&self, names: &[&str]) -> usize {
        self.header.iter().filter(|column| names.contains(&column.as_str())).count()
    }

    /// The first of `names` that is a column.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.header.iter().position(|column| column == name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spreadsheets_habits_change_nothing() {
        let files = [
            "domain,credibility_score\na.example,\"0,5\"",
            "sep=;\nSites, by domain;;\n\n;;\n Domain ;Credibility Score;\n a.example ;0,5;\n;;\n",
            "DOMAIN\tCredibility-Score\na.example\t0,5\nDomain\tCredibility score",
        ];
        for file in files {
            let table = Table::parse(file, &["domain"]).unwrap().unwrap();
            assert_eq!(table.rows.len(), 1, "{file}");
            let cell = |name| table.rows[0].cell(table.column(&[name]));
            assert_eq!(cell("domain"), Some("a.example"), "{file}");
            assert_eq!(cell("credibility_score"), Some("0,5"), "{file}");
        }
        assert!(Table::parse("site,score", &["domain"]).unwrap().is_none());
    }

    #[test]
    fn a_stray_quotation_mark_swallows_no_rows() {
        let file = "claim,id\n\"Free\" buses,1\n\"Say \"\"no\"\", twice\" ,2\n\"Open,3\nLast,4";
        let table = Table::parse(file, &["claim"]).unwrap().unwrap();
        let claims: Vec<_> = table.rows.iter().filter_map(|row| row.cell(Some(0))).collect();
        assert_eq!(claims, ["\"Free\" buses", "Say \"no\", twice", "\"Open", "Last"]);
    }
}
