//! The numbered passages, each with its stance on the claim.

use super::{Item, fitted};
use crate::export::wording;
use crate::session::{Node, Passage, Status, Step};
use crate::tui::watch::Target;
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::rich;

pub fn items(painter: Painter<'_>, height: usize) -> Vec<Item> {
    let Painter { check, theme, width, .. } = painter;
    let lines = match (check.evidence(), check.status(Step::Evidence)) {
        (Some(evidence), _) if evidence.passages.is_empty() => {
            rich(wording::no_evidence(evidence), theme.warning).wrap(width)
        }
        (Some(evidence), _) => {
            return fitted(height, 1, 12, |room| {
                evidence.passages.iter().map(|passage| item(painter, passage, room)).collect()
            });
        }
        (_, Some(Status::Running)) if check.setup.search.is_empty() => {
            painter.unfinished(Step::Evidence).and(" Reading", theme.muted).wrap(width)
        }
        (_, Some(Status::Running)) => painter
            .unfinished(Step::Evidence)
            .and(format!(" Searching {}", check.setup.search.join(", ")), theme.muted)
            .wrap(width),
        _ => painter.unfinished(Step::Evidence).wrap(width),
    };
    vec![Item { target: Target::Step(Step::Evidence), lines }]
}

fn item(painter: Painter<'_>, passage: &Passage, room: usize) -> Item {
    let node = Node::Passage(passage.id);
    let heading = painter.stance(passage).and(format!("  {}", wording::source(&passage.source)), painter.theme.muted);
    let text = painter.prose(&passage.source.text, Some(node));
    // A passage that is cut short shows its highlight, and not just its start.
    let highlight = painter
        .check
        .verdict()
        .filter(|_| painter.highlights)
        .and_then(|verdict| verdict.highlights.iter().find(|highlight| highlight.node == node));
    let start = highlight.filter(|_| text.wrap(painter.width).len() > room).map_or(0, |highlight| highlight.start);
    let text = text.starting_at(start).clip(painter.width, room);
    Item {
        target: Target::Passage(passage.id),
        lines: [vec![heading.against(&painter.attention(node), painter.width)], text].concat(),
    }
}
