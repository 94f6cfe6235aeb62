//! Earlier fact-checks, then the ledger's passages, each with its stance on the claim.

use super::{Item, fitted};
use crate::report::wording;
use crate::session::{Check, Entry, Gathering, Node, Stance, Status, Step};
use crate::tui::watch::Target;
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, Rich, rich};

const MOST_LINES: usize = 12;

pub fn items(painter: Painter<'_>, height: usize) -> Vec<Item> {
    fitted(height, MOST_LINES, |room| listed(painter, room))
}

/// `machine-read: 1 supports, 2 refute`, among the passages that plainly take a side.
pub fn balance(check: &Check) -> Option<String> {
    let mut parts = Vec::new();
    for (stance, verb) in [(Stance::Supports, "support"), (Stance::Refutes, "refute")] {
        match check.ledger.counting().filter(|entry| check.bearing(entry).side() == Some(stance)).count() {
            0 => {}
            1 => parts.push(format!("1 {verb}s")),
            several => parts.push(format!("{several} {verb}")),
        }
    }
    let is_corrected = check.ledger.counting().any(|entry| entry.correction.stance.is_some());
    let whose = if is_corrected { "as corrected" } else { "machine-read" };
    (!parts.is_empty()).then(|| format!("{whose}: {}", parts.join(", ")))
}

/// `room` is the lines for each text.
fn listed(painter: Painter<'_>, room: usize) -> Vec<Item> {
    let mut items = earlier_checks(painter, room + 1);
    items.extend(painter.check.ledger.entries().iter().map(|entry| passage(painter, entry, room)));
    items.extend(last_words(painter, room));
    items
}

/// One that is also a passage is listed as that.
pub fn earlier_checks(painter: Painter<'_>, room: usize) -> Vec<Item> {
    let mut items = Vec::new();
    for (index, earlier) in painter.check.earlier_checks().iter().enumerate() {
        if earlier.passage.is_none() {
            let lines = painter.earlier(earlier).clip(painter.width, room);
            items.push(Item { target: Target::Earlier(index), lines });
        }
    }
    items
}

/// How far the search has got, or how it went.
pub fn last_words(painter: Painter<'_>, room: usize) -> Option<Item> {
    let lines = match painter.check.gathering() {
        None => progress(painter),
        Some(gathering) => notes(painter, gathering, room),
    };
    (!lines.is_empty()).then(|| Item::of_step(Step::Evidence, lines))
}

fn progress(painter: Painter<'_>) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    let sources: Vec<String> = check.setup.search.iter().map(ToString::to_string).collect();
    let doing = match check.status(Step::Evidence) {
        Some(Status::Running) if sources.is_empty() => " Reading".into(),
        Some(Status::Running) => format!(" Searching {}", sources.join(", ")),
        _ => String::new(),
    };
    painter.unfinished(Step::Evidence).and(doing, theme.muted).wrap(width)
}

fn notes(painter: Painter<'_>, gathering: &Gathering, room: usize) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    let notes = wording::search_notes(gathering).join(" ");
    if check.ledger.is_empty() {
        let reason = rich(wording::no_evidence(gathering), theme.warning);
        reason.and(format!(" {notes}"), theme.muted).wrap(width)
    } else if notes.is_empty() {
        Vec::new()
    } else {
        rich(notes, theme.muted.italic()).clip(width, room)
    }
}

fn passage(painter: Painter<'_>, entry: &Entry, room: usize) -> Item {
    let width = painter.width;
    let node = Node::Passage(entry.id);
    // The verdict's view gives the weights in words. Here the source needs the room.
    let weight = if painter.numbers { painter.attention(node) } else { Rich::default() };
    let heading = painter.passage_heading(entry).against(&weight, width);

    // A passage that is cut short shows its highlight, and not just its start.
    let highlight = painter.shown_highlights().iter().find(|highlight| highlight.node == node);
    let start = highlight.map_or(0, |highlight| highlight.start);

    let mut lines = vec![heading];
    lines.extend(painter.passage(entry).clip_from(start, width, room));
    Item { target: Target::Passage(entry.id), lines }
}
