//! Settles what belongs to each table in a text: a caption under it, a line of units, or the page before.

use std::sync::LazyLock;

use regex::Regex;

use super::grid::{Grid, Heads, is_units_note};
use crate::base::table::Row;
use crate::base::text::pattern;
use crate::session::{Locator, Mark};

const LONGEST_UNITS_NOTE: usize = 120;

/// "Table 2 shows that…" is a sentence about a table, and no caption.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?i:table|tab\.|tabelle|tabla|cuadro|tableau|表) ?[A-Z]?[0-9][0-9.]*[a-z]?(?:\W*$|\s*[:.–—-]|\s+\P{Ll})")
});

pub enum Part {
    Paragraph(String, Mark),
    /// Among paragraphs.
    Table(Grid, Locator),
    /// By itself, as a sheet is.
    Sheet(Grid, Locator),
}

pub fn is_numbered(caption: &str) -> bool {
    NUMBERED.is_match(caption)
}

fn is_numbered_caption(part: &Part) -> bool {
    matches!(part, Part::Paragraph(text, _) if is_numbered(text))
}

fn is_table(part: &Part) -> bool {
    matches!(part, Part::Table(..))
}

/// A caption between two tables could be either's, so the text's own habit decides.
fn lift_captions(parts: &mut [Part]) {
    let count = |first: fn(&Part) -> bool, second: fn(&Part) -> bool| {
        parts.array_windows().filter(|[one, next]| first(one) && second(next)).count()
    };
    if count(is_table, is_numbered_caption) <= count(is_numbered_caption, is_table) {
        return;
    }
    let mut at = 1;
    while at < parts.len() {
        if is_table(&parts[at - 1]) && is_numbered_caption(&parts[at]) {
            parts.swap(at - 1, at);
            at += 1;
        }
        at += 1;
    }
}

/// A page break leaves the rest of a table with no header.
fn goes_on(above: (&Grid, &Locator), below: (&Grid, &Locator)) -> bool {
    let width = |grid: &Grid| grid.rows.first().map(|row| row.cells.len());
    let is_next_page = above.1.page.is_some() && above.1.page < below.1.page;
    is_next_page && above.0.heads == Heads::Top && below.0.heads == Heads::Side && width(above.0) == width(below.0)
}

/// Afterwards, any caption stands above its table. A table that goes on from the last has that one's header.
pub fn arrange(mut parts: Vec<Part>) -> Vec<Part> {
    lift_captions(&mut parts);
    let mut arranged: Vec<Part> = Vec::new();
    for mut part in parts {
        match (arranged.last_mut(), &mut part) {
            (Some(Part::Table(above, _)), Part::Paragraph(text, _))
                if text.len() <= LONGEST_UNITS_NOTE && is_units_note(text) =>
            {
                let line = above.rows.last().map_or(1, |last| last.line + 1);
                above.rows.push(Row { line, cells: vec![std::mem::take(text)] });
                continue;
            }
            (Some(Part::Table(above, from)), Part::Table(below, to)) if goes_on((above, from), (below, to)) => {
                below.rows.splice(..0, above.rows.first().map(|header| Row { line: 0, ..header.clone() }));
                below.heads = Heads::Top;
                below.is_continued = true;
            }
            _ => {}
        }
        arranged.push(part);
    }
    arranged
}
