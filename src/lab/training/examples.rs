//! A labelled record as a graph to learn from.

use std::sync::Arc;

use anyhow::Result;

use super::Teaches;
use crate::base::text::{calm, one_line, shorten, whole_sentences};
use crate::evidence::passages::cut;
use crate::lab::eval::{Record, Turn};
use crate::methods::analysis::Text;
use crate::methods::analysis::graph::{FeatureReader, Graph, Vertex};
use crate::methods::analysis::wording::Cues;
use crate::session::{Label, Node};

/// Public debates' turns are cut to about the length of ours.
const TURN_CHARACTERS: usize = 420;
/// As many as a check keeps.
const MAX_PASSAGES: usize = 8;
/// What a claim's own passage is worth to attention even if it bears nothing out.
const LEAST_WORTH: f32 = 0.1;

#[derive(Clone)]
pub struct Example {
    pub graph: Graph,
    pub label: Label,
    /// The same for every record of one claim.
    pub identity: u64,
    pub teaches: Teaches,
    /// Where attention belongs, for each node. It adds up to 1, or is empty if that is not known.
    pub focus: Vec<f32>,
}

impl Example {
    /// `lean` is that of the claim's wording.
    pub fn read(record: &Record, teaches: Teaches, lean: f32, reader: FeatureReader<'_>) -> Result<Self> {
        let texts = [passages(record), turns(record)].concat();
        Ok(Self {
            graph: Graph::read(&calm(&record.claim), lean, &texts, reader)?,
            label: record.label,
            identity: Cues::of(&record.claim, None).identity,
            teaches,
            focus: Vec::new(),
        })
    }

    pub fn teaches_ruling(&self) -> bool {
        self.teaches == Teaches::Ruling && self.graph.has_evidence()
    }

    /// Attention belongs on this claim's own passages, by how far each bears out its label.
    pub fn focus_among(&self, vertices: &[Vertex]) -> Vec<f32> {
        let worths: Vec<f32> = vertices.iter().map(|vertex| self.worth(vertex)).collect();
        let total: f32 = worths.iter().sum();
        if total > 0.0 { worths.iter().map(|worth| worth / total).collect() } else { Vec::new() }
    }

    /// False for a decoy.
    pub fn has_passage(&self, vertex: &Vertex) -> bool {
        vertex.is_passage() && self.graph.vertices.iter().any(|own| Arc::ptr_eq(&own.features, &vertex.features))
    }

    fn worth(&self, vertex: &Vertex) -> f32 {
        if !self.has_passage(vertex) {
            return 0.0;
        }
        let [supports, refutes] = vertex.features.sides();
        let bearing = match self.label.truth() {
            Some(true) => supports,
            Some(false) => refutes,
            None => supports + refutes,
        };
        LEAST_WORTH + bearing
    }
}

pub fn passages(record: &Record) -> Vec<Text> {
    let passages = record.evidence.iter().flat_map(cut).take(MAX_PASSAGES);
    (1..).zip(passages).map(|(id, document)| Text::of_document(id, document)).collect()
}

/// A judge's turn gives the label away, and is left out.
fn spoken(turn: &Turn) -> Option<Text> {
    let plain = one_line(&turn.text.replace("**", ""));
    let short = whole_sentences(&shorten(&plain, TURN_CHARACTERS));
    Some(Text::Speech(turn.node()?, short))
}

fn turns(record: &Record) -> Vec<Text> {
    let mut texts: Vec<Text> = record.turns.iter().filter_map(spoken).collect();
    if let Some(report) = &record.report {
        texts.push(Text::Speech(Node::Report, report.clone()));
    }
    texts
}
