//! Earlier fact-checks, then the numbered passages, each with its stance on the claim.

use super::{Item, fitted};
use crate::report::wording;
use crate::session::{Evidence, Node, Passage, Status, Step};
use crate::tui::watch::Target;
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::rich;

pub fn items(painter: Painter<'_>, height: usize) -> Vec<Item> {
    let Painter { check, theme, width, .. } = painter;
    let doing = match (check.evidence(), check.status(Step::Evidence)) {
        (Some(evidence), _) => return fitted(height, 1, 12, |room| found(painter, evidence, room)),
        (_, Some(Status::Running)) if check.setup.search.is_empty() => " Reading".into(),
        (_, Some(Status::Running)) => format!(" Searching {}", check.setup.search.join(", ")),
        _ => String::new(),
    };
    vec![Item {
        target: Target::Step(Step::Evidence),
        lines: painter.unfinished(Step::Evidence).and(doing, theme.muted).wrap(width),
    }]
}

fn found(painter: Painter<'_>, evidence: &Evidence, room: usize) -> Vec<Item> {
    let Painter { theme, width, .. } = painter;
    let earlier = evidence.earlier.iter().enumerate().filter(|(_, earlier)| earlier.passage.is_none());
    let earlier = earlier.map(|(index, earlier)| Item {
        target: Target::Earlier(index),
        lines: painter.earlier(earlier).clip(width, room + 1),
    });
    let notes = wording::search_notes(evidence).join(" ");
    let notes = match evidence.passages.is_empty() {
        true => rich(wording::no_evidence(evidence), theme.warning).and(format!(" {notes}"), theme.muted).wrap(width),
        false => rich(&notes, theme.muted.italic()).clip(width, if notes.is_empty() { 0 } else { room }),
    };
    let notes = (!notes.is_empty()).then_some(Item { target: Target::Step(Step::Evidence), lines: notes });
    earlier.chain(evidence.passages.iter().map(|passage| item(painter, passage, room))).chain(notes).collect()
}

fn item(painter: Painter<'_>, passage: &Passage, room: usize) -> Item {
    let node = Node::Passage(passage.id);
    let heading = painter.stance(passage).and(format!("  {}", wording::source(&passage.source)), painter.theme.muted);
    let text = painter.prose(&passage.source.text, Some(node));
    // A passage that is cut short shows its highlight, and not just its start.
    let verdict = painter.check.verdict().filter(|_| painter.highlights);
    let highlight = verdict.and_then(|verdict| verdict.highlights.iter().find(|highlight| highlight.node == node));
    let start = highlight.filter(|_| text.wrap(painter.width).len() > room).map_or(0, |highlight| highlight.start);
    let text = text.starting_at(start).clip(painter.width, room);
    Item {
        target: Target::Passage(passage.id),
        lines: [vec![heading.against(&painter.attention(node), painter.width)], text].concat(),
    }
}
