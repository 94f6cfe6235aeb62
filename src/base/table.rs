//! Reads CSV and TSV as spreadsheets save them: any usual separator, title rows, empty rows, headers in any case.

use anyhow::Result;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// For a table of one column, whose commas are text.
const NO_SEPARATOR: u8 = 0x1f;
/// How far down the header may stand.
const MAX_TITLE_ROWS: usize = 20;

#[derive(Debug)]
pub struct Row {
    pub line: u64,
    cells: Vec<String>,
}

impl Row {
    /// `None` if the column is missing or the cell is blank.
    pub fn cell(&self, column: Option<usize>) -> Option<&str> {
        self.cells.get(column?).map(String::as_str).filter(|cell| !cell.is_empty())
    }
}

#[derive(Debug)]
pub struct Table {
    header: Vec<String>,
    pub rows: Vec<Row>,
}

fn column_name(cell: &str) -> String {
    crate::base::text::words(cell).join("_")
}

/// An opening quotation mark that is not closed as a cell's is would swallow the rows after it, so it is made text.
fn without_stray_quotes(text: &str, separator: u8) -> Vec<u8> {
    let (bytes, mut kept, mut at) = (text.as_bytes(), Vec::with_capacity(text.len()), 0);
    let is_edge =
        |at: Option<usize>| at.and_then(|at| bytes.get(at)).is_none_or(|&byte| byte == separator || byte == b'\n');
    while at < bytes.len() {
        let mut end = at + 1;
        if bytes[at] == b'"' && is_edge(at.checked_sub(1)) {
            while end < bytes.len() && (bytes[end] != b'"' || bytes.get(end + 1) == Some(&b'"')) {
                end += if bytes[end] == b'"' { 2 } else { 1 };
            }
            let padding = bytes.iter().skip(end + 1).take_while(|&&byte| byte == b' ').count();
            if end < bytes.len() && is_edge(Some(end + 1 + padding)) {
                end += 1;
            } else {
                // After a space, a quotation mark is text.
                kept.push(b' ');
                end = at + 1;
            }
        }
        kept.extend_from_slice(&bytes[at..end]);
        at = end;
    }
    kept
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row>> {
    let text = std::io::Cursor::new(without_stray_quotes(text, separator));
    let reader = csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text);
    let row = |record: csv::StringRecord| Row {
        line: record.position().map_or(0, csv::Position::line),
        cells: record.iter().map(|cell| cell.trim().to_owned()).collect(),
    };
    reader
        .into_records()
        .map(move |record| Ok(row(record?)))
        .filter(|row| !row.as_ref().is_ok_and(|row| row.cells.concat().is_empty()))
}

impl Table {
    /// The header is the widest early row that has one of the `key` columns. `None` if no row has.
    pub fn parse(text: &str, key: &[&str]) -> Result<Option<Self>> {
        let mut headers = Vec::new();
        for separator in SEPARATORS {
            for (index, row) in rows(text, separator).take(MAX_TITLE_ROWS).enumerate() {
                let header: Vec<String> = row?.cells.iter().map(|cell| column_name(cell)).collect();
                headers.extend(
                    header.iter().any(|name| key.contains(&name.as_str())).then_some((separator, index, header)),
                );
            }
        }
        let filled = |header: &[String]| header.iter().filter(|name| !name.is_empty()).count();
        let Some((separator, index, header)) = headers.into_iter().rev().max_by_key(|(.., header)| filled(header))
        else {
            return Ok(None);
        };
        let separator = if header.len() == 1 { NO_SEPARATOR } else { separator };
        let rows: Vec<Row> = rows(text, separator).skip(index + 1).collect::<Result<_>>()?;
        // Sheets that were joined together repeat their header.
        let repeats = |row: &Row| row.cells.iter().map(|cell| column_name(cell)).eq(header.iter().cloned());
        Ok(Some(Self { rows: rows.into_iter().filter(|row| !repeats(row)).collect(), header }))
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
            let cells: Vec<_> = table
                .rows
                .iter()
                .map(|row| ["domain", "credibility_score"].map(|name| row.cell(table.column(&[name]))))
                .collect();
            assert_eq!(cells, [[Some("a.example"), Some("0,5")]], "{file}");
        }
        assert!(Table::parse("site,score", &["domain"]).unwrap().is_none());
    }
}
