//! The graph's rows: each node, with its highlights under it.

use crate::session::citations::cited;
use crate::session::{Check, Highlight, Node, PassageId, Step};
use crate::tui::watch::Target;

/// A node, or one of its highlights.
pub struct Row<'a> {
    pub node: Node,
    pub highlight: Option<&'a Highlight>,
    /// The whole node's.
    pub text: &'a str,
}

impl Row<'_> {
    pub fn target(&self) -> Target {
        match self.node {
            Node::Passage(id) => Target::Passage(id),
            Node::Turn(stage, side) => Target::Step(Step::Turn(stage, side)),
            Node::Claim | Node::Report => Target::Step(Step::Synthesis),
        }
    }

    /// Brackets in a passage are its source's footnotes, so only a speech cites.
    pub fn cites(&self, id: PassageId) -> bool {
        let is_speech = self.highlight.is_none() && !matches!(self.node, Node::Passage(_));
        is_speech && cited(self.text).contains(&id)
    }
}

pub fn rows(check: &Check) -> Vec<Row<'_>> {
    let mut nodes: Vec<(Node, &str)> = Vec::new();
    for entry in check.ledger.entries() {
        nodes.push((Node::Passage(entry.id), &entry.passage.source.text));
    }
    for (stage, side, speech) in check.turns() {
        nodes.push((Node::Turn(stage, side), &speech.text));
    }
    if let Some(report) = check.speech(Step::Synthesis) {
        nodes.push((Node::Report, &report.text));
    }

    let highlights = check.verdict().map_or(&[][..], |verdict| &verdict.highlights);
    let mut rows = Vec::new();
    for (node, text) in nodes {
        rows.push(Row { node, highlight: None, text });
        for highlight in highlights.iter().filter(|highlight| highlight.node == node) {
            rows.push(Row { node, highlight: Some(highlight), text });
        }
    }
    rows
}
