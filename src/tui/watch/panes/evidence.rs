//! Earlier fact-checks, then the ledger's passages, each with its stance on the claim.

use super::{Item, fitted};
use crate::report::wording;
use crate::session::{Entry, Gathering, Node, Status, Step};
use crate::tui::watch::Target;
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, rich};

const MOST_LINES: usize = 12;

pub fn items(painter: Painter<'_>, height: usize) -> Vec<Item> {
    fitted(height, MOST_LINES, |room| listed(painter, room))
}

/// `room` is the lines for each text.
fn listed(painter: Painter<'_>, room: usize) -> Vec<Item> {
    let Painter { check, width, .. } = painter;
    let mut items = Vec::new();

    for (index, earlier) in check.earlier_checks().iter().enumerate() {
        // One that is also a passage is listed as that.
        if earlier.passage.is_none() {
            let lines = painter.earlier(earlier).clip(width, room + 1);
            items.push(Item { target: Target::Earlier(index), lines });
        }
    }
    items.extend(check.ledger.entries().iter().map(|entry| passage(painter, entry, room)));

    match check.gathering() {
        None => items.push(Item::of_step(Step::Evidence, progress(painter))),
        Some(gathering) => {
            let lines = notes(painter, gathering, room);
            if !lines.is_empty() {
                items.push(Item::of_step(Step::Evidence, lines));
            }
        }
    }
    items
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
    let heading = painter.passage_heading(entry).against(&painter.attention(node), width);

    // A passage that is cut short shows its highlight, and not just its start.
    let highlight = painter.shown_highlights().iter().find(|highlight| highlight.node == node);
    let start = highlight.map_or(0, |highlight| highlight.start);

    let mut lines = vec![heading];
    lines.extend(painter.passage(entry).clip_from(start, width, room));
    Item { target: Target::Passage(entry.id), lines }
}
