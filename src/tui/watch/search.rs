//! The search within one check: its hits, its sheet, and the marks that it leaves on the screen.

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::texts::{self, Text};
use crate::base::text::{one_line, shorten};
use crate::desk::archive::folded;
use crate::session::Check;
use crate::tui::chrome::{put, sheet};
use crate::tui::list::List;
use crate::tui::theme::Theme;
use crate::tui::wrap::{bold, plain, rich};

const HITS_SHOWN: usize = 10;
/// The field, and a blank line.
const LINES_ABOVE_HITS: u16 = 2;
const TITLE_WIDTH: usize = 24;
/// How many graphemes are shown before the words that were found.
const LEAD_IN: usize = 15;

pub struct Hit {
    pub text: Text,
    /// Where the words are in the text's body, in bytes.
    at: usize,
}

/// Where the grapheme starts at which `body` first holds `wanted`, which is folded.
fn place_of(wanted: &str, body: &str) -> Option<usize> {
    let found = folded(body).find(wanted)?;
    let mut passed = 0;
    body.grapheme_indices(true).find_map(|(start, grapheme)| {
        passed += folded(grapheme).len();
        (passed > found).then_some(start)
    })
}

/// Each text that holds `query`, whatever its case and accents.
pub fn hits(check: &Check, query: &str) -> Vec<Hit> {
    let wanted = folded(&one_line(query));
    if wanted.is_empty() {
        return Vec::new();
    }
    let hit = |text: Text| {
        let at = place_of(&wanted, &text.body)?;
        Some(Hit { text, at })
    };
    texts::all(check).into_iter().filter_map(hit).collect()
}

fn row(hit: &Hit, is_selected: bool, width: usize, theme: &Theme) -> Line<'static> {
    let Text { title, body, .. } = &hit.text;
    let pointer = if is_selected { "▸" } else { " " };
    let style = if is_selected { theme.accent.bold() } else { theme.muted };
    let title = rich(format!("{pointer} {:TITLE_WIDTH$} ", shorten(title, TITLE_WIDTH)), style);

    let lead_in = body[..hit.at].grapheme_indices(true).nth_back(LEAD_IN - 1);
    let start = lead_in.map_or(0, |(start, _)| start);
    title.join(plain(body).starting_at(start)).line(width)
}

pub fn draw(frame: &mut Frame<'_>, area: Rect, check: &Check, list: &mut List, theme: &Theme) {
    let query = list.query.text();
    let has_query = !list.query.is_empty();
    let hits = hits(check, &query);

    let blank = vec![Line::default(); usize::from(LINES_ABOVE_HITS) + HITS_SHOWN];
    let inner = sheet(frame, area, bold("Search this check"), &mut 0, theme, |_| blank);
    let width = usize::from(inner.width);

    // The field brings its own margin.
    let field = Rect { x: inner.x - 1, width: inner.width + 2, height: inner.height.min(1), ..inner };
    let tally = if has_query { format!("{} found", hits.len()) } else { String::new() };
    list.draw_search(frame, field, &rich(tally, theme.muted), theme);

    let rows = Rect { y: inner.y + LINES_ABOVE_HITS, ..inner }.intersection(inner);
    if has_query && hits.is_empty() {
        put(frame, rows, [rich("Nothing on show holds that.", theme.muted).line(width)]);
    }
    list.draw_rows(frame, rows, hits.len(), theme, |index, is_selected| row(&hits[index], is_selected, width, theme));
    mark(frame, rows, &query, theme);
}

/// Each grapheme drawn on `row`, folded, with the cells that it takes.
fn graphemes_on(buffer: &Buffer, row: Rect) -> Vec<(Rect, String)> {
    let mut graphemes = Vec::new();
    let mut x = row.x;
    while x < row.right() {
        let grapheme = buffer[(x, row.y)].symbol();
        let width = grapheme.width().max(1) as u16;
        graphemes.push((Rect { x, width, ..row }, folded(grapheme)));
        x += width;
    }
    graphemes
}

/// Marks `query` wherever it has been drawn on one line of `area`.
pub fn mark(frame: &mut Frame<'_>, area: Rect, query: &str, theme: &Theme) {
    let wanted: Vec<String> = one_line(query).graphemes(true).map(folded).collect();
    if wanted.is_empty() {
        return;
    }

    let area = area.intersection(frame.area());
    let buffer = frame.buffer_mut();
    for row in area.rows() {
        for run in graphemes_on(buffer, row).windows(wanted.len()) {
            if run.iter().map(|(_, grapheme)| grapheme).eq(&wanted) {
                for (cells, _) in run {
                    buffer.set_style(*cells, theme.warning.bold().reversed());
                }
            }
        }
    }
}
