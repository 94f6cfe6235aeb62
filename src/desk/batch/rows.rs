//! Reads the headlines for `batch`: CSV, TSV, JSON Lines, or one a line.

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;

use crate::base::date_column as dates;
pub use crate::base::date_column::Order;
use crate::base::table::Table;
use crate::base::text::{one_line, words};
use crate::check::Draft;
use crate::evidence::files;
use crate::session::{Claim, Document};

/// Each field's names, in the order of `Fields`.
const NAMES: [&[&str]; 6] = [
    &["claim", "headline", "claim_text", "statement", "title", "text", "claims", "headlines"],
    &["id"],
    &["url", "link", "address", "news_url"],
    &["date", "claim_date", "published"],
    &["speaker", "claimant"],
    &["evidence"],
];

/// The claim, an id, the address, the date, the speaker and evidence.
type Fields = [Option<String>; NAMES.len()];

pub struct Row {
    /// Where it is in the file.
    pub line: u64,
    /// The user's own name for it.
    pub id: Option<String>,
    pub text: String,
    pub draft: Result<Draft>,
}

struct Parsed {
    line: u64,
    fields: Fields,
    /// Evidence that came as objects, or why the row cannot be used.
    documents: Result<Vec<Document>>,
}

fn from_lines(text: &str) -> Vec<Parsed> {
    let parse = |(line, text): (u64, &str)| Parsed {
        line,
        fields: std::array::from_fn(|index| (index == 0).then(|| text.into())),
        documents: Ok(Vec::new()),
    };
    (1..).zip(text.lines()).filter(|(_, text)| !one_line(text).is_empty()).map(parse).collect()
}

fn from_object(line: u64, value: Result<Value>) -> Parsed {
    let object = match value {
        Ok(Value::String(claim)) => serde_json::Map::from_iter([("claim".into(), claim.into())]),
        Ok(Value::Object(object)) => object,
        other => {
            let cause = other.err().map_or("it is no object".into(), |error| error.to_string());
            return Parsed {
                line,
                fields: Fields::default(),
                documents: Err(anyhow!("{cause}. Write it like {{\"claim\": \"…\"}}")),
            };
        }
    };
    let field = |names: &[&str]| {
        names
            .iter()
            .find_map(|name| object.iter().find(|(key, _)| words(key).join("_") == *name))
            .map(|(_, value)| value)
    };
    let text = |value: &Value| {
        value
            .as_str()
            .map(String::from)
            .or(value.as_number().map(ToString::to_string))
            .filter(|text| !text.trim().is_empty())
    };
    let document = |item: &Value| match item {
        Value::String(text) => Ok(files::pasted(text)),
        _ => Ok(vec![
            serde_json::from_value(item.clone()).context("its evidence should be a list of {\"text\": \"…\"}")?,
        ]),
    };
    let items = field(NAMES[5])
        .filter(|value| value.is_array() || value.is_object())
        .map_or(&[][..], |value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    Parsed {
        line,
        fields: NAMES.map(|names| field(names).and_then(text)),
        documents: items.iter().map(document).collect::<Result<Vec<_>>>().map(|lists| lists.concat()),
    }
}

fn from_json(text: &str) -> Vec<Parsed> {
    match serde_json::from_str(text) {
        Ok(Value::Array(items)) => (1..).zip(items).map(|(number, item)| from_object(number, Ok(item))).collect(),
        Ok(whole) => vec![from_object(1, Ok(whole))],
        Err(_) => {
            let parse =
                |text: &str| serde_json::from_str(text.trim_start_matches('\u{FEFF}')).context("it is not JSON");
            (1..)
                .zip(text.lines())
                .filter(|(_, text)| !one_line(text).is_empty())
                .map(|(line, text)| from_object(line, parse(text)))
                .collect()
        }
    }
}

fn from_table(table: &Table) -> Result<Vec<Parsed>> {
    let name = NAMES[0].iter().find(|name| table.count(&[name]) > 0).unwrap_or(&"claim");
    ensure!(table.count(&[name]) == 1, "it has two columns named {name}, so it is unclear which to check. Rename one");
    let columns = NAMES.map(|names| table.column(names));
    let parse = |row: &crate::base::table::Row| Parsed {
        line: row.line,
        fields: columns.map(|column| row.cell(column).map(String::from)),
        documents: match table.overflows(row) {
            true => Err(anyhow!(
                "it has more cells than the header. Put quotation marks round any text that holds the separator"
            )),
            false => Ok(Vec::new()),
        },
    };
    Ok(table.rows.iter().map(parse).collect())
}

/// `extension` is the file's, in lower case. A row that cannot be used is still given, with the reason.
pub fn read(text: &str, extension: &str, order: Option<Order>) -> Result<Vec<Row>> {
    ensure!(
        text.matches('\0').count() * 20 <= text.len() && !text.starts_with("PK\x03"),
        "it is not text. From a spreadsheet, save it as CSV"
    );
    let is_table = ["csv", "tsv"].contains(&extension);
    let parsed = if ["json", "jsonl", "ndjson"].contains(&extension) || text.trim_start().starts_with("{\"") {
        from_json(text)
    } else if let Some(table) = Table::parse(text, NAMES[0])? {
        from_table(&table)?
    } else if is_table
        && text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .any(|line| line.contains([',', ';', '\t']) && !line.starts_with('"'))
    {
        bail!("no column is named claim or headline, so it is unclear which to check. Add a header row");
    } else if is_table {
        from_table(&Table::parse(&format!("claim\n{text}"), NAMES[0])?.context("it has no rows")?)?
            .into_iter()
            .map(|row| Parsed { line: row.line - 1, ..row })
            .collect()
    } else {
        from_lines(text)
    };
    ensure!(!parsed.is_empty(), "it holds no headlines. Give one a line, or a table with a column named claim");
    let order = order.or(dates::order_of(parsed.iter().filter_map(|row| row.fields[3].as_deref())));
    let row = |Parsed { line, fields: [claim, id, url, date, speaker, evidence], documents }| {
        let text = one_line(claim.as_deref().unwrap_or_default());
        let draft = documents.and_then(|documents| {
            let date = date.map(|cell| dates::read(&cell, order)).transpose()?;
            let draft = Draft::new(Claim { text: text.clone(), url, date, speaker, ..Claim::default() })?;
            Ok(Draft { documents: [documents, files::pasted(&evidence.unwrap_or_default())].concat(), ..draft })
        });
        Row { line, id, text, draft }
    };
    Ok(parsed.into_iter().map(row).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claims(text: &str, extension: &str) -> Vec<String> {
        let describe = |row: Row| match row.draft {
            Ok(draft) => format!("{} {}", draft.claim.text, draft.claim.date.unwrap_or_default()),
            Err(error) => format!("line {}: {error}", row.line),
        };
        read(text, extension, None).unwrap().into_iter().map(describe).collect()
    }

    #[test]
    fn every_way_of_saving_a_sheet_gives_the_same_rows() {
        let files = [
            ("claim,date\n\"Buses, trams free\",2026-05-04\nOtters return,2026-05-14", "csv"),
            (
                "Monday's list;;\n\nHEADLINE;Date;\nBuses, trams free;04.05.26;\n;;\nOtters return;14.05.26 09:00;",
                "csv",
            ),
            ("Date\tClaim\n5/4/2026 0:00\tBuses, trams free\n5/14/2026\tOtters return", "txt"),
            ("claim;date\nBuses, trams free;46146\nOtters return;14-May-26", "csv"),
            (
                "{\"Claim\": \"Buses, trams free\", \"date\": \"4 May 2026\"}\n\n{\"headline\": \"Otters return\", \"date\": \"May 14, 2026\"}",
                "",
            ),
        ];
        for (text, extension) in files {
            assert_eq!(claims(text, extension), ["Buses, trams free 2026-05-04", "Otters return 2026-05-14"], "{text}");
        }
        for (text, extension) in [
            ("Fares hit $1,000\nOtters", "txt"),
            ("headline\nFares hit $1,000\nOtters", "csv"),
            ("\"Fares hit $1,000\"\nOtters", "csv"),
        ] {
            assert_eq!(claims(text, extension), ["Fares hit $1,000 ", "Otters "]);
        }
    }

    #[test]
    fn a_bad_row_costs_only_itself_and_an_ambiguity_is_named() {
        let rows = claims("claim,date\n\"Unclosed,\nOne, two,2026-05-04\nSoon,04/05/2026\n\"Good, too\",", "csv");
        assert_eq!([&rows[0], &rows[3]], ["\"Unclosed ", "Good, too "]);
        assert!(
            rows[1].contains("line 3: it has more cells") && rows[2].contains("could be 2026-05-04 or 2026-04-05"),
            "{rows:?}"
        );
        assert!(
            matches!(&claims("{\"claim\": \n\"Fine\"", "jsonl")[..], [bad, good] if bad.contains("line 1") && good == "Fine ")
        );
        assert!(read("a,b\nc,d", "csv", None).err().unwrap().to_string().contains("Add a header"));
    }
}
