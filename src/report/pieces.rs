//! A text cut where its highlights and citations begin and end, and where its checked sentences end.

use std::ops::Range;

use crate::session::citations;
use crate::session::{Highlight, Node, Sentence};

pub struct Piece<'a> {
    pub text: &'a str,
    pub highlight: Option<&'a Highlight>,
    pub is_citation: bool,
    /// The checked sentence that ends with it.
    pub ends: Option<&'a Sentence>,
}

/// Where a highlight is in `text`, if its words are still there.
fn place_of(highlight: &Highlight, text: &str) -> Option<Range<usize>> {
    let is_there = text.get(highlight.start..)?.starts_with(&highlight.text);
    is_there.then(|| highlight.start..highlight.start + highlight.text.len())
}

/// Only `node`'s own highlights count.
pub fn pieces<'a>(
    text: &'a str,
    node: Option<Node>,
    highlights: &'a [Highlight],
    sentences: &'a [Sentence],
) -> Vec<Piece<'a>> {
    let own = highlights.iter().filter(|highlight| Some(highlight.node) == node);
    let painted: Vec<(Range<usize>, &Highlight)> =
        own.filter_map(|highlight| Some((place_of(highlight, text)?, highlight))).collect();
    // Brackets in a passage are its source's footnotes.
    let is_passage = matches!(node, Some(Node::Passage(_)));
    let cited: Vec<Range<usize>> = if is_passage { Vec::new() } else { citations::marks(text).collect() };
    let checked = Sentence::places(sentences, text);

    let mut cuts = vec![0, text.len()];
    cuts.extend(checked.iter().map(|(place, _)| place.end));
    for range in painted.iter().map(|(range, _)| range).chain(&cited) {
        cuts.extend([range.start, range.end]);
    }
    cuts.sort_unstable();
    cuts.dedup();

    let piece = |&[start, end]: &[usize; 2]| Piece {
        text: &text[start..end],
        highlight: painted.iter().find(|(range, _)| range.contains(&start)).map(|(_, highlight)| *highlight),
        is_citation: cited.iter().any(|range| range.contains(&start)),
        ends: checked.iter().find(|(place, _)| place.end == end).map(|(_, sentence)| *sentence),
    };
    cuts.array_windows().map(piece).collect()
}
