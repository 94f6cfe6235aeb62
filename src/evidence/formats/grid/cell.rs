//! What a table's cell holds, and figures as English writes them.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::table::Row;
use crate::base::text::{is_among, pattern};

/// What a formula gives if its result was never saved.
pub const UNCALCULATED: &str = "(formula with no saved result)";
const PLACEHOLDERS: &str = "n/a na n.a. - – — . .. ... … : x * none unknown null nil tbc suppressed";

/// A number with its sign and unit, or a range of decimals. A band such as 18-24 names a column.
static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) ^ [(<>~≈+−-]? [$£€¥]? \s? [+−-]? (?: [0-9] [0-9,.'’\s]* | \.[0-9]+ ) (?: % | [a-z]{1,2} | [$£€] )? \)? \*? $
        | ^ \$? [0-9]+\.[0-9]+ \s? [-–] \s? \$? [0-9]+\.[0-9]+ $",
    )
});
/// It says that a column is in thousands.
static THOUSANDS_UNIT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\(?(?:[$£€¥] ?000s?|000s)\)?$"));
/// Its one mark could part thousands or decimals.
static EITHER_WAY: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^0-9]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9]*$"));
static DOTTED_DATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{2,4}$"));
static DECIMAL_COMMA: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[0-9],(?:[0-9]{1,2}|[0-9]{4,})(?:[^0-9,]|$)|\.[0-9]{3}[,.][0-9]|(?:^|[^0-9,])0,[0-9]"));
static DECIMAL_POINT: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]\.[0-9]{1,2}(?:[^0-9]|$)|,[0-9]{3}[,.][0-9]"));
static SPACED_THOUSANDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"([0-9])[ '’]([0-9]{3})\b"));

pub fn year(cell: &str) -> Option<u16> {
    cell.parse().ok().filter(|year| (1900..2100).contains(year))
}

/// A year or a date is none, as it may name a column.
pub fn is_figure(cell: &str) -> bool {
    FIGURE.is_match(cell) && year(cell).is_none() && !DOTTED_DATE.is_match(cell) && !THOUSANDS_UNIT.is_match(cell)
}

/// It stands where a figure is missing.
pub fn is_placeholder(cell: &str) -> bool {
    cell == UNCALCULATED || is_among(&cell.to_lowercase(), PLACEHOLDERS)
}

pub fn with_marks_swapped(figure: &str) -> String {
    let swapped = |mark| match mark {
        ',' => '.',
        '.' => ',',
        other => other,
    };
    figure.chars().map(swapped).collect()
}

/// What a table shows of its mark for decimals.
#[derive(PartialEq)]
pub enum Decimals {
    Points,
    Commas,
    /// It shows both. This and the next hold a figure that could be misread.
    Both(String),
    Neither(Option<String>),
}

impl Decimals {
    /// `expects_commas` is for a file with semicolons, which spreadsheets write where the comma is taken for decimals.
    pub fn of(rows: &[Row], expects_commas: bool) -> Self {
        let showing = |mark: &Regex| {
            let cells = rows.iter().flat_map(|row| row.cells.iter().enumerate());
            cells.filter(|(_, cell)| mark.is_match(cell) && is_figure(cell)).collect::<Vec<_>>()
        };
        let commas = showing(&DECIMAL_COMMA);
        let has_points = !showing(&DECIMAL_POINT).is_empty();
        let unclear = showing(&EITHER_WAY);
        let Some((_, example)) = commas.first() else {
            return if has_points { Self::Points } else { Self::Neither(unclear.first().map(|it| it.1.clone())) };
        };
        // A column of 12,400 and 3,100 is thousands, whatever the 1,2 in the next one is.
        let columns: HashSet<usize> = commas.iter().map(|(column, _)| *column).collect();
        let has_thousands = unclear.iter().any(|(column, cell)| cell.contains(',') && !columns.contains(column));
        if has_points || (has_thousands && !expects_commas) { Self::Both((*example).clone()) } else { Self::Commas }
    }
}

/// The models and our sums would take 4,1 for two numbers. A table that shows both marks, or neither, stays as it is.
pub fn write_figures_in_english(rows: &mut [Row], decimals: &Decimals) {
    for cell in rows.iter_mut().flat_map(|row| &mut row.cells).filter(|cell| is_figure(cell)) {
        if *decimals == Decimals::Commas {
            *cell = with_marks_swapped(cell);
        }
        // Twice, as one match takes the digit that the next starts with.
        for _ in 0..2 {
            *cell = SPACED_THOUSANDS.replace_all(cell, "$1,$2").into_owned();
        }
    }
}
