//! Labelled records as graphs, and the ways that training dirties them to look like real checks.

use std::sync::Arc;

use anyhow::Result;
use rand::Rng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::analysis::graph::{Graph, Text, Vertex};
use crate::eval::Record;
use crate::models::{Readers, similarity};
use crate::progress::Reporter;
use crate::session::{Label, Node, Side, Stage, Step};
use crate::text::{one_line, shorten, whole_sentences};

/// Public debates' turns are cut to about the length of ours.
const TURN_CHARACTERS: usize = 420;
/// One record in this many also yields passages that prove nothing.
const DECOY_EVERY: usize = 8;
/// Claims more alike than this may be one claim, whose evidence would be no decoy.
const SAME_STORY: f32 = 0.5;

#[derive(Clone)]
pub struct Example {
    pub graph: Graph,
    pub label: Label,
    /// Where attention belongs, for each node. It adds up to 1, or is empty if that is not known.
    pub focus: Vec<f32>,
}

impl Example {
    /// Attention belongs on this claim's own passages, by how far each bears out its label.
    fn focus_among(&self, vertices: &[Vertex]) -> Vec<f32> {
        let worth = |vertex: &Vertex| {
            let is_own = self.graph.0.iter().any(|own| Arc::ptr_eq(&own.features, &vertex.features));
            let [supports, refutes, ..] = vertex.features.measures;
            let bearing =
                self.label.truth().map_or(supports + refutes, |is_true| if is_true { supports } else { refutes });
            if is_own && matches!(vertex.node, Node::Passage(_)) { 0.1 + bearing } else { 0.0 }
        };
        let total: f32 = vertices.iter().map(worth).sum();
        vertices.iter().filter(|_| total > 0.0).map(|vertex| worth(vertex) / total).collect()
    }
}

pub fn passages(record: &Record) -> Vec<Text> {
    (1..)
        .zip(&record.evidence)
        .map(|(id, document)| Text { node: Node::Passage(id), document: document.clone() })
        .collect()
}

/// A judge's turn gives the label away, and is left out.
fn turns(record: &Record) -> Vec<Text> {
    let text = |turn: &crate::eval::Turn| {
        Some(Text::new(
            turn.node()?,
            &whole_sentences(&shorten(&one_line(&turn.text.replace("**", "")), TURN_CHARACTERS)),
        ))
    };
    record.turns.iter().filter_map(text).collect()
}

pub struct Corpus {
    pub examples: Vec<Example>,
    /// Evidence for other claims, read against a claim that it does not bear on.
    off_topic: Vec<Vertex>,
    /// Passages that only repeat their claim.
    echoes: Vec<Vertex>,
    debaters: [Vec<Vertex>; 2],
}

impl Corpus {
    pub fn read(records: &[Record], readers: &Readers, progress: &Reporter) -> Result<Self> {
        let mut corpus =
            Self { examples: Vec::new(), off_topic: Vec::new(), echoes: Vec::new(), debaters: Default::default() };
        let claims = readers.embed(&records.iter().map(|record| record.claim.as_str()).collect::<Vec<_>>())?;
        for (index, record) in records.iter().enumerate() {
            progress.steps("Reading claims and evidence", index, records.len());
            let graph = Graph::read(&record.claim, &[passages(record), turns(record)].concat(), readers)?;
            for vertex in &graph.0 {
                if let Node::Turn(_, side) = vertex.node {
                    corpus.debaters[side as usize].push(vertex.clone());
                }
            }
            corpus.examples.push(Example { graph, label: record.label, focus: Vec::new() });
            if index % DECOY_EVERY == 0 {
                // A search returns near misses, so take the nearest other story's evidence, and a far one's.
                let nearness = |other: &usize| {
                    Some(similarity(&claims[index], &claims[*other]))
                        .filter(|&value| value < SAME_STORY)
                        .unwrap_or(-1.0)
                };
                let nearest = (0..records.len()).max_by(|a, b| nearness(a).total_cmp(&nearness(b)));
                let others = nearest
                    .into_iter()
                    .chain([(index + records.len() / 3) % records.len()])
                    .filter(|other| nearness(other) > -1.0);
                let decoys: Vec<Text> =
                    others.filter_map(|other| passages(&records[other]).into_iter().next()).collect();
                corpus.off_topic.extend(Vertex::read(&record.claim, &decoys, readers)?);
                corpus.echoes.extend(Vertex::read(
                    &record.claim,
                    &[Text::new(Node::Passage(1), &echo(&record.claim, index / DECOY_EVERY))],
                    readers,
                )?);
            }
        }
        Ok(corpus)
    }

    /// `example` as a real check might meet it.
    pub fn vary(&self, example: &Example, random: &mut StdRng) -> Example {
        let Example { graph: Graph(mut vertices), mut label, .. } = example.clone();
        let add_decoys = |vertices: &mut Vec<Vertex>, count: usize, random: &mut StdRng| {
            for _ in 0..count {
                let pool = if random.random_bool(0.2) { &self.echoes } else { &self.off_topic };
                let node = Node::Passage(vertices.len());
                vertices.extend(pool.choose(random).map(|decoy| Vertex { node, ..decoy.clone() }));
            }
        };
        if example.graph.has_evidence() {
            match random.random_range(0..100) {
                0..8 => vertices.truncate(1),
                8..18 => {
                    vertices.truncate(1);
                    add_decoys(&mut vertices, random.random_range(1..=5), random);
                    label = Label::Unproven;
                }
                18..45 => add_decoys(&mut vertices, random.random_range(1..=3), random),
                _ => {}
            }
        }
        let has_debate = vertices.iter().any(|vertex| matches!(vertex.node, Node::Turn(..)));
        if !has_debate && random.random_bool(0.35) {
            let passages = vertices.len() - 1;
            vertices.extend(self.borrowed_debate(passages, random));
        }
        Example { focus: example.focus_among(&vertices), graph: Graph(vertices), label }
    }

    /// Turns from other debates. Both sides always sound sure, and this teaches that sounding sure proves nothing.
    fn borrowed_debate(&self, passages: usize, random: &mut StdRng) -> Vec<Vertex> {
        let turns = Step::turns()
            .filter_map(|step| if let Step::Turn(stage, side) = step { Some((stage, side)) } else { None });
        let nodes = turns
            .map(|(stage, side): (Stage, Side)| (Node::Turn(stage, side), side as usize))
            .chain([(Node::Report, random.random_range(0..2))]);
        let borrow = |(node, side): (Node, usize)| {
            let cites = (1..=passages).filter(|_| random.random_bool(1.0 / (passages as f64 + 0.5))).collect();
            Some(Vertex { node, cites, features: self.debaters[side].choose(random)?.features.clone() })
        };
        nodes.filter_map(borrow).collect()
    }
}

fn echo(claim: &str, variant: usize) -> String {
    match variant % 4 {
        0 => claim.to_owned(),
        1 => format!("A post shared on social media says: \"{claim}\""),
        2 => format!("Claim: {claim}"),
        _ => format!("{claim} That is the rumour going round this week."),
    }
}
