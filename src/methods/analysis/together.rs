//! The best few passages read as one text, which shows what takes two of them to show.
//!
//! Joining all of a search's results does worse than reading each alone, so they are chosen first. An article
//! is the opposite: its paragraphs lean on each other, so a chosen one brings the rest.

use std::sync::Arc;

use anyhow::Result;

use super::Text;
use super::graph::{MEASURES, Vertex, measure};
use crate::base::day::{Dated, Day};
use crate::models::Readers;
use crate::session::Passage;

const MOST_PASSAGES: usize = 3;
/// About as much as the entailment model reads at once.
const MOST_BYTES: usize = 2200;
/// How much taking a side counts toward being chosen, beside similarity to the claim.
const SIDE_WORTH: f32 = 0.3;

/// The network gets it as a part of the claim's node.
#[derive(Clone, Debug)]
pub struct Together {
    /// The entailment model's summary.
    pub reading: Arc<[f32]>,
    /// The same from its inner layers.
    pub inner: Arc<[f32]>,
    pub measures: [f32; MEASURES],
}

fn ranked_passages(vertices: &[Vertex]) -> Vec<&Vertex> {
    let worth = |vertex: &Vertex| {
        let [supports, refutes] = vertex.features.sides();
        vertex.features.closeness() + SIDE_WORTH * (supports + refutes)
    };
    let mut passages: Vec<&Vertex> = vertices.iter().filter(|vertex| vertex.is_passage()).collect();
    passages.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    passages
}

/// The best of `ranked`, and as much more of their texts as there is room for, in the order of `texts`.
fn chosen<'a>(ranked: &[&Vertex], texts: &'a [Text]) -> Vec<&'a Passage> {
    let passage_at = |vertex: &&Vertex| texts.iter().find(|text| text.node() == vertex.node)?.passage();
    let mut rest = ranked.iter().filter_map(passage_at);
    let mut chosen: Vec<&Passage> = rest.by_ref().take(MOST_PASSAGES).collect();
    for passage in rest {
        let bytes: usize = chosen.iter().chain([&passage]).map(|passage| passage.source.text.len()).sum();
        if bytes <= MOST_BYTES && chosen.iter().any(|other| other.source.runs_with(&passage.source)) {
            chosen.push(passage);
        }
    }
    texts.iter().filter_map(Text::passage).filter(|passage| chosen.contains(passage)).collect()
}

/// Oldest first, as a story is told. A text's title is given once.
pub fn joined(mut passages: Vec<&Passage>) -> String {
    passages.sort_by_key(|passage| passage.source.date.as_ref().and_then(Dated::day).map(Day::first));
    let mut pieces = Vec::new();
    for of_a_text in passages.chunk_by(|one, next| one.source.runs_with(&next.source)) {
        pieces.push(of_a_text[0].as_read());
        pieces.extend(of_a_text[1..].iter().map(|passage| passage.as_continued()));
    }
    pieces.join(" ")
}

impl Together {
    /// `None` if no vertex is a passage.
    pub(super) fn read(claim: &str, vertices: &[Vertex], texts: &[Text], readers: &Readers) -> Result<Option<Self>> {
        let ranked = ranked_passages(vertices);
        let Some(best) = ranked.first() else { return Ok(None) };
        let text = joined(chosen(&ranked, texts));
        let reading = readers.read(&[&text], claim)?.remove(0);
        let measures = measure(claim, &text, &reading, best.features.closeness());
        Ok(Some(Self { reading: reading.summary.into(), inner: reading.inner.into(), measures }))
    }

    /// The best passage's own reading, for training's made-up graphs, whose passages were read against other claims.
    pub fn of_best(vertices: &[Vertex]) -> Option<Self> {
        let features = &ranked_passages(vertices).first()?.features;
        Some(Self {
            reading: features.reading.as_slice().into(),
            inner: features.inner.clone(),
            measures: features.measures,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Document, Locator};

    #[test]
    fn texts_are_joined_oldest_first_with_each_title_once() {
        let passage = |title: &str, day: &str, text: &str| {
            let (title, date, locator) = (Some(title.into()), Dated::read(day), Locator::on_page(1));
            Passage { source: Document { title, date, locator, ..Document::new(text) }, ..Passage::default() }
        };
        let passages = [
            passage("Correction", "2026-03-02", "It was 45."),
            passage("Jobs go", "2026-03-01", "400 will go."),
            passage("Jobs go", "2026-03-01", "Staff are sad."),
        ];
        assert_eq!(joined(passages.iter().collect()), "Jobs go: 400 will go. Staff are sad. Correction: It was 45.");
    }
}
