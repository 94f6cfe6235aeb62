//! Finds each row's cells in a batch's file: CSV, TSV, JSON, JSON Lines, a workbook, or one headline a line.

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Map, Value};

use crate::base::table::Table;
use crate::base::text::{one_line, words};
use crate::check::Brought;
use crate::evidence::formats::sheets::Sheet;
use crate::session::Document;

/// The names that each column goes by, best first.
const CLAIM: &[&str] = &["claim", "headline", "claim_text", "statement", "title", "text", "claims", "headlines"];
const ID: &[&str] = &["id"];
const URL: &[&str] = &["url", "link", "address", "news_url"];
const DATE: &[&str] = &["date", "claim_date", "published"];
const SPEAKER: &[&str] = &["speaker", "claimant"];
const EVIDENCE: &[&str] = &["evidence"];
const NO_HEADER: &str = "no column is named claim or headline, so it is unclear which to check. Add a header row";

/// One row, as it was written.
pub(super) struct Cells {
    pub line: u64,
    pub claim: Option<String>,
    pub id: Option<String>,
    pub url: Option<String>,
    pub date: Option<String>,
    pub speaker: Option<String>,
    /// Its evidence, or why the row cannot be used.
    pub brought: Result<Brought>,
}

impl Cells {
    /// `cell` gives the text under any of a column's names.
    fn new(line: u64, cell: impl Fn(&[&str]) -> Option<String>) -> Self {
        Self {
            line,
            claim: cell(CLAIM),
            id: cell(ID),
            url: cell(URL),
            date: cell(DATE),
            speaker: cell(SPEAKER),
            brought: Ok(Brought::typed(&cell(EVIDENCE).unwrap_or_default())),
        }
    }

    fn headline(line: u64, text: &str) -> Self {
        Self { claim: Some(text.into()), ..Self::new(line, |_| None) }
    }

    fn unusable(line: u64, cause: &str) -> Self {
        let brought = Err(anyhow!("{cause}. Write it like {{\"claim\": \"…\"}}"));
        Self { brought, ..Self::new(line, |_| None) }
    }
}

/// `extension` is the file's, in lower case.
pub(super) fn read(text: &str, extension: &str) -> Result<Vec<Cells>> {
    if ["json", "jsonl", "ndjson"].contains(&extension) || text.trim_start().starts_with("{\"") {
        return Ok(from_json(text));
    }
    if let Some(table) = Table::parse(text, CLAIM)? {
        return from_table(&table);
    }
    if ["csv", "tsv"].contains(&extension) {
        return from_lone_column(text);
    }
    Ok(filled_lines(text).map(|(line, headline)| Cells::headline(line, headline)).collect())
}

/// The one sheet that has a column of claims, or else a workbook's only column.
pub(super) fn of_sheets(mut sheets: Vec<Sheet>) -> Result<Vec<Cells>> {
    sheets.retain(|sheet| !sheet.rows.is_empty());
    let table = |sheet: &Sheet| Some((sheet.name.clone()?, Table::of_rows(sheet.rows.clone(), CLAIM)?));
    let mut tables: Vec<(String, Table)> = sheets.iter().filter_map(table).collect();
    // A sheet of sources may have a column named "title" or "text" too.
    if tables.iter().any(|(_, table)| table.column(&CLAIM[..4]).is_some()) {
        tables.retain(|(_, table)| table.column(&CLAIM[..4]).is_some());
    }
    match (tables.as_slice(), sheets.as_slice()) {
        ([(_, table)], _) => from_table(table),
        ([], []) => Ok(Vec::new()),
        ([], [sheet]) if sheet.rows.iter().all(|row| row.cells.iter().filter(|cell| !cell.is_empty()).count() == 1) => {
            Ok(sheet.rows.iter().map(|row| Cells::headline(row.line, &row.cells.concat())).collect())
        }
        ([], _) => bail!(NO_HEADER),
        (several, _) => {
            let names: Vec<&str> = several.iter().map(|(name, _)| name.as_str()).collect();
            bail!("the sheets {} each have a column of claims. Save the one to check by itself", names.join(" and "))
        }
    }
}

/// Each with its number.
fn filled_lines(text: &str) -> impl Iterator<Item = (u64, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !one_line(line).is_empty())
}

fn from_table(table: &Table) -> Result<Vec<Cells>> {
    let name = CLAIM.iter().find(|name| table.count(&[name]) > 0).unwrap_or(&"claim");
    ensure!(table.count(&[name]) == 1, "it has two columns named {name}, so it is unclear which to check. Rename one");

    let mut rows = Vec::new();
    for row in &table.rows {
        let mut cells = Cells::new(row.line, |names| row.cell(table.column(names)).map(String::from));
        if table.overflows(row) {
            cells.brought = Err(anyhow!(
                "it has more cells than the header. Put quotation marks round any text that holds the separator"
            ));
        }
        rows.push(cells);
    }
    Ok(rows)
}

/// A table with no header is clear only if it has one column.
fn from_lone_column(text: &str) -> Result<Vec<Cells>> {
    let has_several_cells = |line: &str| line.contains([',', ';', '\t']) && !line.starts_with('"');
    if text.lines().any(|line| !line.trim().is_empty() && has_several_cells(line)) {
        bail!(NO_HEADER);
    }
    let table = Table::parse(&format!("claim\n{text}"), CLAIM)?.context("it has no rows")?;
    let mut rows = from_table(&table)?;
    for row in &mut rows {
        row.line -= 1;
    }
    Ok(rows)
}

fn from_json(text: &str) -> Vec<Cells> {
    let from_line = |(line, text): (u64, &str)| match serde_json::from_str(text.trim_start_matches('\u{FEFF}')) {
        Ok(value) => from_value(line, value),
        Err(_) => Cells::unusable(line, "it is not JSON"),
    };
    match serde_json::from_str(text) {
        Ok(Value::Array(items)) => (1..).zip(items).map(|(number, item)| from_value(number, item)).collect(),
        Ok(whole) => vec![from_value(1, whole)],
        Err(_) => filled_lines(text).map(from_line).collect(),
    }
}

fn from_value(line: u64, value: Value) -> Cells {
    let object = match value {
        Value::Object(object) => object,
        Value::String(claim) => return Cells::headline(line, &claim),
        _ => return Cells::unusable(line, "it is no object"),
    };
    let mut cells = Cells::new(line, |names| field(&object, names).and_then(as_text));
    match field(&object, EVIDENCE) {
        Some(Value::Array(items)) => cells.brought = brought(items),
        Some(item @ Value::Object(_)) => cells.brought = brought(std::slice::from_ref(item)),
        _ => {}
    }
    cells
}

/// Whatever its key's case and spacing.
fn field<'a>(object: &'a Map<String, Value>, names: &[&str]) -> Option<&'a Value> {
    let named = |name: &&str| object.iter().find(|(key, _)| words(key).join("_") == *name);
    names.iter().find_map(named).map(|(_, value)| value)
}

fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.trim().is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn brought(items: &[Value]) -> Result<Brought> {
    let mut all = Brought::default();
    for item in items {
        if let Value::String(text) = item {
            let Brought { documents, places, .. } = Brought::typed(text);
            all.documents.extend(documents);
            all.places.extend(places);
            continue;
        }
        let document: Document =
            serde_json::from_value(item.clone()).context("its evidence should be a list of {\"text\": \"…\"}")?;
        all.documents.push(document.into_users_own());
    }
    Ok(all)
}
