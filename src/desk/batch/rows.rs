//! The rows of a batch, each as a draft to check or the reason why it is none.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::cells::{self, Cells, Typed};
use super::limits;
use crate::base::day::{Day, NoDay, Order};
use crate::base::storage::extension;
use crate::base::text::{decode, one_line};
use crate::check::{Draft, Input};
use crate::evidence::formats::sheets;
use crate::report::table;

/// Text has fewer null characters than one in this many.
const CHARACTERS_A_NULL: usize = 20;

pub struct Row {
    /// Where it is in the file.
    pub line: u64,
    pub(super) typed: Typed,
    pub text: String,
    pub draft: Result<Draft>,
    /// Whether it is from an earlier batch's results, which gave it a signed verdict.
    pub was_signed: bool,
}

/// A row that cannot be used is still given, with the reason. Evidence is looked for beside `file` first.
pub fn read(bytes: impl AsRef<[u8]>, file: &Path, order: Option<Order>) -> Result<Vec<Row>> {
    let mut rows = match sheets::of_workbook(bytes.as_ref())? {
        Some(sheets) => cells::of_sheets(sheets)?,
        None => {
            let text = decode(bytes.as_ref());
            drop(bytes);
            let is_binary = text.matches('\0').count() * CHARACTERS_A_NULL > text.len();
            ensure!(!is_binary, "it is not text. From a spreadsheet, save it as .xlsx or CSV");
            limits::check_text(&text)?;
            cells::read(text, &extension(file))?
        }
    };
    for place in rows.iter_mut().flat_map(|row| &mut row.brought).flat_map(|brought| &mut brought.places) {
        let beside = file.with_file_name(&*place);
        if beside.exists() {
            *place = beside;
        }
    }
    ensure!(!rows.is_empty(), "it holds no headlines. Give one a line, or a table with a column named claim");

    let order = order.or_else(|| Order::of_column(rows.iter().filter_map(|row| row.typed.date.as_deref())));
    let mut rows: Vec<Row> = rows.into_iter().map(|cells| Row::new(cells, order)).collect();
    if table::are_results(&other_columns(&rows)) {
        rows.iter_mut().for_each(Row::drop_result);
    }
    limits::check_columns(other_columns(&rows).len())?;
    Ok(rows)
}

/// The titles of the columns that results have no place of their own for, in the file's order.
pub fn other_columns(rows: &[Row]) -> Vec<Arc<str>> {
    let mut seen = HashSet::new();
    let titles = rows.iter().flat_map(|row| &row.typed.others).map(|(title, _)| title);
    titles.filter(|title| seen.insert(*title)).cloned().collect()
}

impl Row {
    fn new(Cells { line, claim, speaker, typed, brought }: Cells, order: Option<Order>) -> Self {
        let text = one_line(claim.as_deref().unwrap_or_default());
        let draft = brought.and_then(|brought| {
            let date = typed.date.as_deref().map(|cell| day(cell, order)).transpose()?.map(String::from);
            Draft::new(Input { text: text.clone(), url: typed.url.clone(), date, speaker, media: Vec::new(), brought })
        });
        Self { line, typed, text, draft, was_signed: false }
    }

    /// Its new result takes the place of the old one.
    fn drop_result(&mut self) {
        let is_filled = |cell: &serde_json::Value| cell.as_str().is_some_and(|text| !text.is_empty());
        self.was_signed = self.typed.others.iter().any(|(title, cell)| &**title == table::SIGNED && is_filled(cell));
        self.typed.others.retain(|(title, _)| !table::is_ours(title));
    }
}

fn day(cell: &str, order: Option<Order>) -> Result<Day> {
    Day::read(cell, order).map_err(|why| match why {
        NoDay::Ambiguous { .. } => anyhow!("{why}, or give --dates day-first or month-first"),
        NoDay::Unreadable(_) => why.into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::day::is_later;
    use crate::session::Origin;

    fn read(text: &str, extension: &str, order: Option<Order>) -> Result<Vec<Row>> {
        super::read(text.as_bytes(), &Path::new("list").with_extension(extension), order)
    }

    fn claims(text: &str, extension: &str) -> Vec<String> {
        let describe = |row: Row| match row.draft {
            Ok(draft) => format!("{} {}", draft.claim.text, draft.claim.date.map(String::from).unwrap_or_default()),
            Err(error) => format!("line {}: {error}", row.line),
        };
        read(text, extension, None).unwrap().into_iter().map(describe).collect()
    }

    #[test]
    fn every_way_of_saving_a_sheet_gives_the_same_rows() {
        let titled =
            "Monday's list;;\n\nHEADLINE;Date;\nBuses, trams free;04.05.26;\n;;\nOtters return;14.05.26 09:00;";
        let json_lines = r#"{"Claim": "Buses, trams free", "date": "4 May 2026"}

            {"headline": "Otters return", "date": "May 14, 2026"}"#;
        let files = [
            ("claim,date\n\"Buses, trams free\",2026-05-04\nOtters return,2026-05-14", "csv"),
            (titled, "csv"),
            ("Date\tClaim\n5/4/2026 0:00\tBuses, trams free\n5/14/2026\tOtters return", "txt"),
            ("claim;date\nBuses, trams free;46146\nOtters return;14-May-26", "csv"),
            (json_lines, ""),
        ];
        for (text, extension) in files {
            assert_eq!(claims(text, extension), ["Buses, trams free 2026-05-04", "Otters return 2026-05-14"], "{text}");
        }
    }

    #[test]
    fn other_columns_keep_their_titles_and_order_and_no_cell_is_dropped() {
        let others = |text: &str, extension| other_columns(&read(text, extension, None).unwrap()).join("|");
        let sheet = "Desk Editor,Claim,Title,,Note,note,Note,,URL\nAna,Buses are free\n,Otters,t,stray,a,b,c,,";
        assert_eq!(others(sheet, "csv"), "Desk Editor|Title|column 4|Note|note|Note 2");
        assert_eq!(others("{\"claim\": \"A\", \"z\": 1}\n{\"ID\": 2, \"claim\": \"B\", \"a\": []}", ""), "z|a");
    }

    #[test]
    fn a_comma_in_a_lone_headline_is_no_separator() {
        let files = [
            ("Fares hit $1,000\nOtters", "txt"),
            ("headline\nFares hit $1,000\nOtters", "csv"),
            ("\"Fares hit $1,000\"\nOtters", "csv"),
        ];
        for (text, extension) in files {
            assert_eq!(claims(text, extension), ["Fares hit $1,000 ", "Otters "]);
        }
    }

    #[test]
    fn a_bad_row_costs_only_itself_and_an_ambiguity_is_named() {
        let rows = claims("claim,date\n\"Unclosed,\nOne, two,2026-05-04\nSoon,04/05/2026\n\"Good, too\",", "csv");
        assert_eq!([&rows[0], &rows[3]], ["\"Unclosed ", "Good, too "]);
        assert!(rows[1].contains("line 3: it has more cells"), "{rows:?}");
        assert!(rows[2].contains("could be 2026-05-04 or 2026-04-05. Write it like that, or give --dates"), "{rows:?}");

        let rows = claims("{\"claim\": \n\"Fine\"", "jsonl");
        assert!(rows[0].contains("line 1: it is not JSON"), "{rows:?}");
        assert_eq!(rows[1], "Fine ");
        assert!(read("a,b\nc,d", "csv", None).err().unwrap().to_string().contains("Add a header"));
    }

    #[test]
    fn evidence_timestamped_on_the_claims_own_day_is_not_later_than_the_claim() {
        let row = r#"{"claim": "Buses are free", "date": "2026-05-04", "evidence": [
            {"text": "Fares stay.", "date": "2026-05-04T09:00:00Z"},
            {"text": "Fares go.", "date": "5 May 2026", "origin": "fact-check"}]}"#;
        let draft = read(row, "json", None).unwrap().remove(0).draft.unwrap();
        let documents = &draft.brought.documents;
        let later: Vec<bool> = documents.iter().map(|each| is_later(each.date.as_ref(), draft.claim.until)).collect();
        assert_eq!(later, [false, true]);
        assert_eq!(documents[1].origin, Origin::File("fact-check".into()));
    }
}
