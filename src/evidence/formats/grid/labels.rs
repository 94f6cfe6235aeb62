//! Tables whose first row is no header: labels with their values, and rows of text with nothing over them.
//!
//! Only their words can tell, and those here are English. A header that is missed costs the columns' names, where one
//! that is imagined puts the first row's name on every other.

use std::collections::HashSet;

use super::CAPTION_CHARACTERS;
use super::cell::is_placeholder;
use super::mend::cell;
use super::shape::{has_figures, is_lone};
use crate::base::table::Row;
use crate::base::text::{is_among, words};

/// The value of a first label such as these is what the others are about.
const SUBJECTS: &str = "name title project applicant subject";
const LABELS: &str = "name title project applicant subject site address location decision status outcome officer \
    owner author contact date opened closed founded built born died cost price budget type reference id source unit \
    units release published updated description notes phone email town city ward area region country authority party \
    councillor member school company organisation department role vote result item category question answer";
/// How many rows are looked at to tell.
const OPENING_ROWS: usize = 8;

fn is_label(text: &str) -> bool {
    let words = words(text);
    text.ends_with(':') || (words.len() <= 3 && words.iter().any(|word| is_among(word, LABELS)))
}

/// Two columns, in which the rows are each about something else.
pub fn is_a_list_of_facts(rows: &[Row]) -> bool {
    let facts: Vec<&Row> = rows.iter().skip(1).filter(|row| !is_lone(row)).collect();
    if facts.len() < 2 || facts.iter().any(|row| row.cells.len() != 2) {
        return false;
    }
    let wording = |row: &&Row| row.cells[1].replace(|mark: char| "0123456789.,-+".contains(mark), "");
    let wordings: HashSet<String> = facts.iter().map(wording).collect();
    let all_differ = facts.len() >= 3
        && wordings.len() == facts.len()
        && facts.iter().any(|row| has_figures(row))
        && !facts.iter().any(|row| is_placeholder(&row.cells[1]));

    let opening = &facts[..facts.len().min(OPENING_ROWS)];
    let labels = opening.iter().filter(|row| is_label(&row.cells[0])).count();
    let is_labelled = labels >= 2 && labels * 2 >= opening.len() && wordings.len() > 1 && !is_label(cell(&rows[0], 1));
    all_differ || is_labelled
}

/// What each fact of such a list needs before it: its subject, and the unit of its figures.
pub fn subject(facts: &[Row]) -> String {
    let has_label = |row: &&Row, labels| {
        let label = cell(row, 0).trim_end_matches(':').to_lowercase();
        let is_short_pair = row.cells.len() == 2 && !is_lone(row) && cell(row, 1).len() <= CAPTION_CHARACTERS;
        is_short_pair && is_among(&label, labels)
    };
    let Some(first) = facts.first().filter(|row| has_label(row, SUBJECTS)) else { return String::new() };
    let unit = facts.iter().take(OPENING_ROWS).find(|row| has_label(row, "unit units"));
    let told = |row: &Row| format!("{}: {}. ", cell(row, 0).trim_end_matches(':'), cell(row, 1));
    [first].into_iter().chain(unit).map(told).collect()
}

/// For a table of text: whether its first row is of a kind with the rest.
pub fn opens_with_data(rows: &[Row]) -> bool {
    let opening = &rows[..rows.len().min(OPENING_ROWS)];
    let [first, rest @ ..] = opening else { return false };
    if opening.iter().any(has_figures) || first.cells.iter().any(|text| is_label(text)) {
        return false;
    }
    // Sheets that were joined together repeat their whole header.
    let others = || rest.iter().filter(|row| cell(row, 0) != cell(first, 0));
    let recurs = |(column, text): (usize, &String)| !text.is_empty() && others().any(|row| cell(row, column) == text);
    let is_a_full_name = |row: &Row| {
        let name = cell(row, 0);
        name.contains(' ') && name.split(' ').all(|word| word.starts_with(char::is_uppercase))
    };
    first.cells.iter().enumerate().any(recurs) || opening.iter().all(is_a_full_name)
}
