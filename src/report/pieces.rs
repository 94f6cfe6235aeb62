//! A text cut where its highlights and citations begin and end.

use std::ops::Range;

use crate::session::citations;
use crate::session::{Highlight, Node};

pub struct Piece<'a> {
    pub text: &'a str,
    pub highlight: Option<&'a Highlight>,
    pub is_citation: bool,
}

/// Only `node`'s own highlights count, and only where `text` still holds their words.
pub fn pieces<'a>(text: &'a str, node: Option<Node>, highlights: &'a [Highlight]) -> Vec<Piece<'a>> {
    let is_here = |highlight: &&Highlight| {
        Some(highlight.node) == node
            && text.get(highlight.start..).is_some_and(|rest| rest.starts_with(&highlight.text))
    };
    let painted: Vec<(Range<usize>, &Highlight)> = highlights
        .iter()
        .filter(is_here)
        .map(|highlight| (highlight.start..highlight.start + highlight.text.len(), highlight))
        .collect();
    // Brackets in a passage are its source's footnotes.
    let cited: Vec<Range<usize>> = citations::marks(text).filter(|_| !matches!(node, Some(Node::Passage(_)))).collect();
    let edges = painted.iter().map(|(range, _)| range).chain(&cited).flat_map(|range| [range.start, range.end]);
    let mut cuts: Vec<usize> = edges.chain([0, text.len()]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let piece = |&[start, end]: &[usize; 2]| Piece {
        text: &text[start..end],
        highlight: painted.iter().find(|(range, _)| range.contains(&start)).map(|(_, highlight)| *highlight),
        is_citation: cited.iter().any(|range| range.contains(&start)),
    };
    cuts.array_windows().map(piece).collect()
}
