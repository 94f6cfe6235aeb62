//! Results of `batch` as CSV, one check a row.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::RowReport;
use crate::base::text::{one_line, pattern};
use crate::session::{Label, Opinion};

/// A spreadsheet runs a cell that starts with one of these signs. Where it splits on semicolons, one starts a cell.
static FORMULA: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(^|;[\s"]*)([=+\-@＝＋－＠])"#));

type Column = (&'static str, fn(&RowReport<'_>) -> Option<String>);

const COLUMNS: [Column; 15] = [
    ("line", |row| Some(row.line.to_string())),
    ("id", |row| row.id.map(String::from)),
    ("claim", |row| Some(row.report.claim.into())),
    ("url", |row| row.report.url.map(String::from)),
    ("date", |row| row.report.date.map(String::from)),
    ("verdict", |row| row.report.verdict.map(Label::name).map(String::from)),
    ("p_true", |row| row.report.p_true.map(|odds| serde_json::json!(odds).to_string())),
    ("fact_agent", |row| row.report.opinions.fact_agent.map(label_of)),
    ("roe", |row| row.report.opinions.roe.map(label_of)),
    ("rests_on", |row| row.report.rests_on.map(String::from)),
    ("caveat", |row| row.report.caveat.clone()),
    ("warnings", |row| Some(row.report.warnings.join(" "))),
    ("error", |row| row.report.error.clone()),
    ("session", |row| row.report.session.clone()),
    ("reason", |row| row.report.reason.map(String::from)),
];

fn label_of(opinion: &Opinion) -> String {
    opinion.label.name().into()
}

fn cell(text: &str) -> String {
    FORMULA.replace_all(&one_line(text), "$1'$2").into_owned()
}

fn line(cells: [String; COLUMNS.len()]) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells)?;
    Ok(String::from_utf8(writer.into_inner()?)?.trim_end().to_owned())
}

pub fn header() -> Result<String> {
    line(COLUMNS.map(|(name, _)| name.into()))
}

pub fn row(result: &RowReport<'_>) -> Result<String> {
    line(COLUMNS.map(|(_, value)| cell(&value(result).unwrap_or_default())))
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_cell_can_run_as_a_formula() {
        let cells = ["=1+1", " \t@SUM(A1)", "-2", "a;=b", "a-b"].map(super::cell);
        assert_eq!(cells, ["'=1+1", "'@SUM(A1)", "'-2", "a;'=b", "a-b"]);
    }
}
