//! Finds each row's cells in a batch's file: CSV, TSV, JSON, JSON Lines, a workbook, or one headline a line.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Map, Value};

use super::limits;
use crate::base::table::{Row, Table};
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
/// Those that results repeat under names of their own.
const REPEATED: [&[&str]; 4] = [CLAIM, ID, URL, DATE];
const NO_HEADER: &str = "no column is named claim or headline, so it is unclear which to check. Add a header row";

/// What a row's result hands back.
#[derive(Default)]
pub(super) struct Typed {
    /// The user's own name for it.
    pub id: Option<String>,
    pub url: Option<String>,
    pub date: Option<String>,
    /// Its other cells, each with its column's title.
    pub others: Vec<(Arc<str>, Value)>,
}

/// One row, as it was written.
pub(super) struct Cells {
    pub line: u64,
    pub claim: Option<String>,
    pub speaker: Option<String>,
    pub typed: Typed,
    /// Its evidence, or why the row cannot be used.
    pub brought: Result<Brought>,
}

impl Cells {
    /// `cell` gives the text under any of a column's names.
    fn new(line: u64, cell: impl Fn(&[&str]) -> Option<String>) -> Self {
        Self {
            line,
            claim: cell(CLAIM),
            speaker: cell(SPEAKER),
            typed: Typed { id: cell(ID), url: cell(URL), date: cell(DATE), others: Vec::new() },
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
pub(super) fn read(text: String, extension: &str) -> Result<Vec<Cells>> {
    if ["json", "jsonl", "ndjson"].contains(&extension) || text.trim_start().starts_with("{\"") {
        return from_json(&text);
    }
    if let Some(table) = Table::parse(&text, CLAIM)? {
        drop(text);
        return from_table(table);
    }
    if ["csv", "tsv"].contains(&extension) {
        return from_lone_column(&text);
    }
    limits::check_rows(filled_lines(&text).count())?;
    Ok(filled_lines(&text).map(|(line, headline)| Cells::headline(line, headline)).collect())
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
        ([_], _) => from_table(tables.remove(0).1),
        ([], []) => Ok(Vec::new()),
        ([], [sheet]) if sheet.rows.iter().all(|row| row.cells.iter().filter(|cell| !cell.is_empty()).count() == 1) => {
            limits::check_rows(sheet.rows.len())?;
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

/// The place and title of each column that results do not repeat. One with no title is kept if it holds anything.
fn other_columns(table: &Table) -> Result<Vec<(usize, Arc<str>)>> {
    let repeated = REPEATED.map(|names| table.column(names));
    let filled: HashSet<usize> = table.rows.iter().flat_map(filled_columns).collect();
    let mut others: Vec<(usize, Arc<str>)> = Vec::new();
    for (column, written) in table.titles.iter().enumerate().filter(|(column, _)| !repeated.contains(&Some(*column))) {
        let name = match one_line(written) {
            title if !title.is_empty() => title,
            _ if filled.contains(&column) => format!("column {}", column + 1),
            _ => continue,
        };
        let mut title = name.clone();
        let mut copy = 1;
        while others.iter().any(|(_, taken)| **taken == title) {
            copy += 1;
            title = format!("{name} {copy}");
        }
        others.push((column, title.into()));
        limits::check_columns(others.len())?;
    }
    Ok(others)
}

fn filled_columns(row: &Row) -> impl Iterator<Item = usize> {
    row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()).map(|(column, _)| column)
}

fn from_table(mut table: Table) -> Result<Vec<Cells>> {
    let name = CLAIM.iter().find(|name| table.count(&[name]) > 0).unwrap_or(&"claim");
    ensure!(table.count(&[name]) == 1, "it has two columns named {name}, so it is unclear which to check. Rename one");

    limits::check_rows(table.rows.len())?;
    let others = other_columns(&table)?;
    limits::check_cells(table.rows.len() * others.len())?;

    let mut rows = Vec::new();
    for mut row in std::mem::take(&mut table.rows) {
        let mut cells = Cells::new(row.line, |names| row.cell(table.column(names)).map(String::from));
        if table.overflows(&row) {
            cells.brought = Err(anyhow!(
                "it has more cells than the header. Put quotation marks round any text that holds the separator"
            ));
        }
        let mut take = |column: usize| row.cells.get_mut(column).map(std::mem::take).unwrap_or_default();
        cells.typed.others = others.iter().map(|(column, title)| (Arc::clone(title), take(*column).into())).collect();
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
    let mut rows = from_table(table)?;
    for row in &mut rows {
        row.line -= 1;
    }
    Ok(rows)
}

fn from_json(text: &str) -> Result<Vec<Cells>> {
    let from_line = |(line, text): (u64, &str)| match serde_json::from_str(text.trim_start_matches('\u{FEFF}')) {
        Ok(value) => from_value(line, value),
        Err(_) => Cells::unusable(line, "it is not JSON"),
    };
    match serde_json::from_str(text) {
        Ok(Value::Array(items)) => {
            limits::check_rows(items.len())?;
            Ok((1..).zip(items).map(|(number, item)| from_value(number, item)).collect())
        }
        Ok(whole) => Ok(vec![from_value(1, whole)]),
        Err(_) => {
            limits::check_rows(filled_lines(text).count())?;
            Ok(filled_lines(text).map(from_line).collect())
        }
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
    let repeated = REPEATED.map(|names| key(&object, names).cloned());
    let others = object.into_iter().filter(|(key, _)| !repeated.iter().flatten().any(|known| known == key));
    cells.typed.others = others.map(|(key, value)| (key.into(), value)).collect();
    cells
}

/// Whatever its case and spacing.
fn key<'a>(object: &'a Map<String, Value>, names: &[&str]) -> Option<&'a String> {
    let spelled: Vec<(&String, String)> = object.keys().map(|key| (key, words(key).join("_"))).collect();
    names.iter().find_map(|name| spelled.iter().find(|(_, plain)| plain == name)).map(|(key, _)| *key)
}

fn field<'a>(object: &'a Map<String, Value>, names: &[&str]) -> Option<&'a Value> {
    object.get(key(object, names)?)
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
