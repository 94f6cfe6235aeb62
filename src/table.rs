//! Reads CSV and TSV as spreadsheets save them: any usual separator, title rows, empty rows, headers in any case.

use anyhow::Result;

const SEPARATORS: [u8; 4] = *b",;\t|";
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
    crate::text::words(cell).join("_")
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row>> {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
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
        let rows: Vec<Row> = rows(text, separator).skip(index + 1).collect::<Result<_>>()?;
        // Sheets that were joined together repeat their header.
        let repeats = |row: &Row| row.cells.iter().map(|cell| column_name(cell)).eq(header.iter().cloned());
        Ok(Some(Self { rows: rows.into_iter().filter(|row| !repeats(row)).collect(), header }))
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
