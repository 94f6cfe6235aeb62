//! Results of `batch` as CSV, one check a row.

use anyhow::Result;
use serde_json::Value;

use crate::base::text::one_line;

/// Each column's name, and where its value is in the check's JSON.
const COLUMNS: [(&str, &str); 14] = [
    ("line", "/line"),
    ("id", "/id"),
    ("claim", "/claim"),
    ("url", "/url"),
    ("date", "/date"),
    ("verdict", "/verdict"),
    ("p_true", "/p_true"),
    ("fact_agent", "/opinions/fact_agent/label"),
    ("roe", "/opinions/roe/label"),
    ("rests_on", "/rests_on"),
    ("caveat", "/caveat"),
    ("warnings", "/warnings"),
    ("error", "/error"),
    ("session", "/session"),
];

fn cell(value: &Value) -> String {
    let text = match value {
        Value::Null => String::new(),
        Value::String(text) => one_line(text),
        Value::Array(items) => one_line(&items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" ")),
        other => other.to_string(),
    };
    // A spreadsheet runs a cell that starts with one of these. Where it splits on semicolons, a cell starts after one too.
    static FORMULA: std::sync::LazyLock<regex::Regex> =
        std::sync::LazyLock::new(|| crate::base::text::pattern(r#"(^|;[\s"]*)([=+\-@＝＋－＠])"#));
    FORMULA.replace_all(&text, "$1'$2").into_owned()
}

fn line(cells: [String; COLUMNS.len()]) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells)?;
    Ok(String::from_utf8(writer.into_inner()?)?.trim_end().to_owned())
}

pub fn header() -> Result<String> {
    line(COLUMNS.map(|(name, _)| name.into()))
}

pub fn row(result: &Value) -> Result<String> {
    line(COLUMNS.map(|(_, place)| result.pointer(place).map_or(String::new(), cell)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_cell_can_run_as_a_formula() {
        let cells = ["=1+1", " \t@SUM(A1)", "-2", "a;=b", "a-b"].map(|text| super::cell(&text.into()));
        assert_eq!(cells, ["'=1+1", "'@SUM(A1)", "'-2", "a;'=b", "a-b"]);
    }
}
