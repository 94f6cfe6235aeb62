//! Rows of a CSV file that were pasted into a text.

use super::plain::has_table_in;
use crate::base::table::all_rows;

/// A header and two rows. Two lines of prose could have as many commas by chance.
const FEWEST_LINES: usize = 3;

/// `text` with tabs between the cells of such rows, and otherwise as it was.
pub fn with_tabs(text: &str) -> String {
    let lines: Vec<&str> = text.split('\n').collect();
    let width = |line: &str| cells(line).map(|cells| cells.len());
    let mut written: Vec<String> = Vec::new();
    for run in lines.chunk_by(|one, next| width(one) == width(next)) {
        let tabbed: Vec<String> = run.iter().filter_map(|line| Some(cells(line)?.join("\t"))).collect();
        if tabbed.len() >= FEWEST_LINES && has_table_in(&tabbed.iter().map(String::as_str).collect::<Vec<_>>()) {
            written.extend(tabbed);
        } else {
            written.extend(run.iter().map(|&line| line.to_owned()));
        }
    }
    written.join("\n")
}

/// `None` if a space follows a separator, as it does in prose.
fn cells(line: &str) -> Option<Vec<String>> {
    let separator = [';', ','].into_iter().find(|separator| line.contains(*separator))?;
    let is_prose = line.split('"').step_by(2).any(|unquoted| unquoted.contains(&format!("{separator} ")));
    if is_prose || line.contains(['|', '\t']) {
        return None;
    }
    Some(all_rows(line, Some(separator as u8)).next()?.ok()?.cells).filter(|cells| cells.len() > 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_rows_of_a_table_get_tabs() {
        let expected = "Rents\nTown\t2024\nEsk\t1,200\nLund\t900\nThey fell.";
        assert_eq!(with_tabs("Rents\nTown,2024\nEsk,\"1,200\"\nLund,900\nThey fell."), expected);
        assert_eq!(with_tabs("Rents\nTown;2024\nEsk;1,200\nLund;900\nThey fell."), expected);
        for prose in ["Rent is 1,200\nTax is 3,400\nFood is 1,100", "Well, then\nEsk, 4 votes\nLund, 9 votes"] {
            assert_eq!(with_tabs(prose), prose);
        }
    }
}
