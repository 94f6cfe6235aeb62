//! The evidence once it has been weighed: heaviest first, and never cut within a sentence.

use std::ops::Range;

use ratatui::text::Line;

use super::{Item, evidence, height_of};
use crate::base::text::sentences;
use crate::report::debate;
use crate::session::{Check, Entry, Node, Origin, Standing};
use crate::tui::watch::Target;
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, indented, rich};

/// A passage's text stands under its stance, clear of its number.
const INDENT: usize = 4;
/// Longer lines are hard to read.
const LONGEST_LINE: usize = 116;
const GAP: usize = 2;
/// A pane this tall parts its passages with blank lines, even if it must then scroll.
const ROOMY_HEIGHT: usize = 20;

/// Each passage is given whole while there is room, and the rest by their sentences that matter.
pub fn items(painter: Painter<'_>, height: usize) -> Vec<Item> {
    let painter = painter.with_width(painter.width.min(LONGEST_LINE));
    let entries = heaviest_first(painter.check);
    let mut items: Vec<Item> = entries.iter().map(|entry| item(painter, entry, gist(painter.check, entry))).collect();
    items.extend(evidence::earlier_checks(painter, usize::MAX));
    items.extend(evidence::last_words(painter, usize::MAX));

    for (index, entry) in entries.iter().enumerate() {
        let whole = item(painter, entry, 0..entry.passage.source.text.len());
        if height_of(&items) - items[index].lines.len() + whole.lines.len() <= height {
            items[index] = whole;
        }
    }

    let gaps = items.len().saturating_sub(1);
    if height_of(&items) + gaps <= height || height >= ROOMY_HEIGHT {
        for item in &mut items[..gaps] {
            item.lines.push(Line::default());
        }
    }
    items
}

/// Those that count, then those that are set aside, then the struck. With no verdict, they keep their order.
fn heaviest_first(check: &Check) -> Vec<&Entry> {
    let weight = |entry: &Entry| check.attention(Node::Passage(entry.id)).map_or(0.0, |attention| attention.weight);
    let rank = |entry: &Entry| (entry.is_struck(), entry.standing != Standing::Counts);

    let mut entries: Vec<&Entry> = check.ledger.entries().iter().collect();
    entries.sort_by(|one, other| rank(one).cmp(&rank(other)).then(weight(other).total_cmp(&weight(one))));
    entries
}

/// The highlighted sentences with their neighbours, which may turn their meaning round. With none, the first sentence.
fn gist(check: &Check, entry: &Entry) -> Range<usize> {
    let text = &entry.passage.source.text;
    let all = sentences(text);
    let highlights = check.verdict().map_or(&[][..], |verdict| &verdict.highlights);
    let is_highlighted = |sentence: &Range<usize>| {
        let mut own = highlights.iter().filter(|highlight| highlight.node == Node::Passage(entry.id));
        own.any(|highlight| sentence.contains(&highlight.start))
    };

    let first = all.iter().position(is_highlighted).map_or(0, |place| place.saturating_sub(1));
    let last = all.iter().rposition(is_highlighted).map_or(0, |place| place + 1);
    let start = if first == 0 { 0 } else { all[first].start };
    let end = if last + 1 < all.len() { all[last].end } else { text.len() };
    start..end
}

fn item(painter: Painter<'_>, entry: &Entry, shown: Range<usize>) -> Item {
    let whole = &entry.passage.source.text;
    let cut = |is_cut: bool, mark: &str| rich(if is_cut { mark } else { "" }, painter.theme.muted);
    let text = cut(shown.start > 0, "… ")
        .join(painter.within(shown.clone(), whole, Some(Node::Passage(entry.id)), &[]))
        .join(cut(shown.end < whole.len(), "\u{a0}…"));

    let mut lines = heading(painter, entry);
    lines.extend(indented(painter.correction(entry).wrap(painter.width.saturating_sub(INDENT)), INDENT));
    lines.extend(indented(text.wrap(painter.width.saturating_sub(INDENT)), INDENT));
    Item { target: Target::Passage(entry.id), lines }
}

/// A source that does not fit loses its file's name or else its title, and then gets a line of its own, since its date
/// is at its end.
fn heading(painter: Painter<'_>, entry: &Entry) -> Lines {
    let Painter { theme, width, .. } = painter;
    let weight = painter.attention(Node::Passage(entry.id));
    let mut shorter = entry.clone();
    let source = &mut shorter.passage.source;
    if source.url.is_none() && source.publisher.is_none() && source.title.is_some() {
        source.origin = Origin::Unknown;
    } else {
        source.title = None;
    }

    for heading in [painter.bare_heading(entry), painter.bare_heading(&shorter)] {
        if heading.width() + GAP + weight.width() <= width {
            return vec![heading.against(&weight, width)];
        }
    }
    let source = rich(debate::found_where(&shorter), theme.muted).wrap(width.saturating_sub(INDENT));
    [vec![painter.stance(entry).against(&weight, width)], indented(source, INDENT)].concat()
}
