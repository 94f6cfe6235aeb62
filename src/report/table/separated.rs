//! A row as CSV or TSV, which no spreadsheet will run.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use crate::base::text::pattern;

/// A spreadsheet runs a cell that starts with one of these signs. Where it splits on semicolons, one starts a cell,
/// and so may a line break.
static FORMULA: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)((?:^|;)[\s"]*)([=+\-@＝＋－＠])"#));
/// A figure such as -2.5 or +4% is only that.
static FIGURE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[+-][0-9][0-9.,]*%?$"));

fn cell(text: &str) -> String {
    if FIGURE.is_match(text) { text.into() } else { FORMULA.replace_all(text, "$1'$2").into_owned() }
}

pub fn line(cells: &[String], separator: u8) -> Result<String> {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    writer.write_record(cells.iter().map(|text| cell(text)))?;
    Ok(String::from_utf8(writer.into_inner()?)?.trim_end_matches('\n').to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_cell_can_run_as_a_formula_and_a_figure_is_left_alone() {
        let cells = ["=1+1", " @SUM(A1)", "-2+3", "a;=b", "a\n=b", "a-b", "-2.5"].map(super::cell);
        assert_eq!(cells, ["'=1+1", " '@SUM(A1)", "'-2+3", "a;'=b", "a\n'=b", "a-b", "-2.5"]);
    }
}
