//! Reads two quantities off a table's rows, as "Town: Esk, 2024: 40, 2025: 80." A small model slips a column.

use super::amounts::{self, Amount};
use super::quantity::Found;
use super::timeline::{self, YEAR};
use crate::base::text::{is_among, sentences};
use crate::evidence::keywords::{Stems, coverage, stems};
use crate::session::Check;

/// The share of a column's name that a quantity must have. The rest may be a unit.
const ENOUGH: f32 = 0.5;
/// Stems that do not tell thefts from fires.
const OF_ANY_MEASURE: &str = "number total rate averag year annual";

struct Cell {
    amount: Found<Amount>,
    /// The rest of its passage before the first row.
    caption: Stems,
    column: Stems,
    /// Its row's cells that are no amounts, such as a town and a year.
    keys: Vec<Stems>,
}

/// `None` unless each name points to one cell, and to no other as well.
pub fn both(names: [&str; 2], check: &Check) -> Option<[Found<Amount>; 2]> {
    let cells = all_in(check);
    let years = cells.iter().flat_map(Cell::labels).filter_map(|label| timeline::year_in(label));
    let [one, other] = timeline::with_years(names, check, years.max()).map(|name| named(&stems(&name), &cells));
    one.zip(other).filter(|(one, other)| !std::ptr::eq(*one, *other)).map(|(a, b)| [a.amount.clone(), b.amount.clone()])
}

fn named<'a>(name: &Stems, cells: &'a [Cell]) -> Option<&'a Cell> {
    let best = cells.iter().filter_map(|cell| cell.fit(name)).max()?;
    let mut fitting = cells.iter().filter(|cell| cell.fit(name) == Some(best));
    fitting.next().filter(|_| fitting.next().is_none())
}

impl Cell {
    fn labels(&self) -> impl Iterator<Item = &String> {
        self.keys.iter().chain([&self.column]).flatten()
    }

    /// How many of its labels' words are in `name`. `None` if it is of another row, column, year or measure.
    fn fit(&self, name: &Stems) -> Option<usize> {
        let is_a_year = |word: &&String| YEAR.is_match(word);
        let has_its_row = self.keys.first()?.is_subset(name);
        let has_its_column = coverage(&self.column, name) >= ENOUGH;
        let in_caption = self.caption.iter().filter(is_a_year);
        let has_its_years = self.labels().filter(is_a_year).all(|year| name.contains(year))
            && name.iter().filter(is_a_year).all(|year| self.labels().chain(in_caption.clone()).any(|own| own == year));
        // Under a year, only the caption says what was counted.
        let is_a_measure = |word: &&String| {
            !is_a_year(word) && !is_among(word, OF_ANY_MEASURE) && !self.keys.iter().any(|key| key.contains(*word))
        };
        let has_its_measure = self.column.iter().chain(&self.caption).filter(is_a_measure).any(|it| name.contains(it));
        let shared = self.labels().filter(|word| name.contains(*word)).count();
        (has_its_row && has_its_column && has_its_years && has_its_measure).then_some(shared)
    }
}

fn all_in(check: &Check) -> Vec<Cell> {
    let mut cells = Vec::new();
    for entry in check.ledger.counting() {
        let text = &entry.passage.source.text;
        let mut caption = stems(entry.passage.source.title.as_deref().unwrap_or_default());
        for sentence in sentences(text).into_iter().map(|range| &text[range]) {
            let Some(pairs) = labelled(sentence) else {
                caption.extend(stems(sentence));
                continue;
            };
            // The first cell names the row, even if it is a number, as a bus route is.
            let is_key = |place: usize, value: &str| place == 0 || amount_in(value).is_none();
            let keys = pairs.iter().enumerate().filter(|(place, (_, value))| is_key(*place, value));
            let keys: Vec<Stems> = keys.map(|(_, (_, value))| stems(value)).filter(|key| !key.is_empty()).collect();
            for (label, value) in &pairs[1..] {
                let Some(value) = amount_in(value) else { continue };
                let amount = Found::amount(value, entry.id);
                cells.push(Cell { amount, caption: caption.clone(), column: stems(label), keys: keys.clone() });
            }
        }
    }
    cells
}

/// Each cell's label and value. `None` for a sentence that is no row.
fn labelled(sentence: &str) -> Option<Vec<(&str, &str)>> {
    let pairs: Option<Vec<_>> = sentence.trim_end_matches('.').split(", ").map(|cell| cell.split_once(": ")).collect();
    pairs.filter(|pairs| pairs.len() > 1)
}

/// `None` for a range, a bound, or words that happen to hold a number.
fn amount_in(value: &str) -> Option<Amount> {
    let starts_with_it = value.starts_with(|first: char| first.is_numeric() || "$£€".contains(first));
    let [amount] = amounts::all_in(value).try_into().ok()?;
    starts_with_it.then_some(amount)
}
