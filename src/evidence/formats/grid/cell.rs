//! What a table's cell holds, and figures as English writes them.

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
    FIGURE.is_match(cell) && year(cell).is_none() && !DOTTED_DATE.is_match(cell)
}

/// It stands where a figure is missing.
pub fn is_placeholder(cell: &str) -> bool {
    cell == UNCALCULATED || is_among(&cell.to_lowercase(), PLACEHOLDERS)
}

/// The models and our sums would take 4,1 for two numbers. A table that shows both marks, or neither, stays as it is.
pub fn write_figures_in_english(rows: &mut [Row]) {
    let shows =
        |mark: &Regex| rows.iter().flat_map(|row| &row.cells).any(|cell| mark.is_match(cell) && is_figure(cell));
    let has_decimal_commas = shows(&DECIMAL_COMMA) && !shows(&DECIMAL_POINT);
    let swapped = |mark| match mark {
        ',' => '.',
        '.' => ',',
        other => other,
    };
    for cell in rows.iter_mut().flat_map(|row| &mut row.cells).filter(|cell| is_figure(cell)) {
        if has_decimal_commas {
            *cell = cell.chars().map(swapped).collect();
        }
        // Twice, as one match takes the digit that the next starts with.
        for _ in 0..2 {
            *cell = SPACED_THOUSANDS.replace_all(cell, "$1,$2").into_owned();
        }
    }
}
