//! The best few passages read as one text, which shows what takes two of them to show.
//!
//! Joining all of a search's results does worse than reading each alone, so they are chosen first.

use std::sync::Arc;

use anyhow::Result;

use super::Text;
use super::graph::{MEASURES, Vertex, measure};
use crate::models::Readers;

const MOST_PASSAGES: usize = 3;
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

fn best_passages(vertices: &[Vertex]) -> Vec<&Vertex> {
    let worth = |vertex: &Vertex| {
        let [supports, refutes] = vertex.features.sides();
        vertex.features.closeness() + SIDE_WORTH * (supports + refutes)
    };
    let mut passages: Vec<&Vertex> = vertices.iter().filter(|vertex| vertex.is_passage()).collect();
    passages.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    passages.truncate(MOST_PASSAGES);
    passages
}

/// Oldest first, as a story is told.
fn joined(chosen: &[&Vertex], texts: &[Text]) -> String {
    let is_chosen = |text: &&Text| chosen.iter().any(|vertex| vertex.node == text.node());
    let mut texts: Vec<&Text> = texts.iter().filter(is_chosen).collect();
    texts.sort_by_key(|text| text.day().map(|day| day.first()));
    texts.iter().map(|text| text.as_read()).collect::<Vec<_>>().join(" ")
}

impl Together {
    /// `None` if no vertex is a passage.
    pub(super) fn read(claim: &str, vertices: &[Vertex], texts: &[Text], readers: &Readers) -> Result<Option<Self>> {
        let chosen = best_passages(vertices);
        let Some(best) = chosen.first() else { return Ok(None) };
        let text = joined(&chosen, texts);
        let reading = readers.read(&[&text], claim)?.remove(0);
        let measures = measure(claim, &text, &reading, best.features.closeness());
        Ok(Some(Self { reading: reading.summary.into(), inner: reading.inner.into(), measures }))
    }

    /// The best passage's own reading, for training's made-up graphs, whose passages were read against other claims.
    pub fn of_best(vertices: &[Vertex]) -> Option<Self> {
        let features = &best_passages(vertices).first()?.features;
        Some(Self {
            reading: features.reading.as_slice().into(),
            inner: features.inner.clone(),
            measures: features.measures,
        })
    }
}
