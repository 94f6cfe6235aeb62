//! Labelled records as graphs, and the ways that training dirties them to look like real checks.

use std::sync::Arc;

use anyhow::Result;
use rand::Rng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::Teaches;
use crate::base::progress::Reporter;
use crate::base::text::{one_line, shorten, whole_sentences};
use crate::evidence::passages::cut;
use crate::lab::eval::Record;
use crate::methods::analysis::graph::{FeatureReader, Graph, Text, Vertex};
use crate::methods::analysis::wording::Cues;
use crate::models::similarity;
use crate::session::{Label, Node, Side, Stage, Step};

/// Public debates' turns are cut to about the length of ours.
const TURN_CHARACTERS: usize = 420;
/// As many as a check keeps.
const MAX_PASSAGES: usize = 8;
/// One record in this many also yields passages that prove nothing.
const DECOY_EVERY: usize = 8;
/// Claims more alike than this may be one claim, whose evidence would be no decoy.
const SAME_STORY: f32 = 0.5;

const NEAR_MISSES: usize = 3;

#[derive(Clone)]
pub struct Example {
    pub graph: Graph,
    pub label: Label,
    /// The same for every record of one claim.
    pub identity: u64,
    teaches: Teaches,
    /// Where attention belongs, for each node. It adds up to 1, or is empty if that is not known.
    pub focus: Vec<f32>,
}

impl Example {
    pub fn teaches_ruling(&self) -> bool {
        self.teaches == Teaches::Ruling && self.graph.has_evidence()
    }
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
    let passages = record.evidence.iter().flat_map(cut).take(MAX_PASSAGES);
    (1..).zip(passages).map(|(id, document)| Text { node: Node::Passage(id), document }).collect()
}

/// A judge's turn gives the label away, and is left out.
fn turns(record: &Record) -> Vec<Text> {
    let text = |turn: &crate::lab::eval::Turn| {
        Some(Text::new(
            turn.node()?,
            &whole_sentences(&shorten(&one_line(&turn.text.replace("**", "")), TURN_CHARACTERS)),
        ))
    };
    record
        .turns
        .iter()
        .filter_map(text)
        .chain(record.report.as_deref().map(|report| Text::new(Node::Report, report)))
        .collect()
}

#[derive(Default)]
pub struct Corpus {
    pub examples: Vec<Example>,
    /// Evidence for other claims, read against a claim that it does not bear on.
    off_topic: Vec<Vertex>,
    /// What a search would put beside a claim's own evidence: on its subject, and beside its point.
    near_misses: Vec<Vertex>,
    /// Earlier fact-checks of the same claim, with what they found.
    rulings: Vec<(Vertex, Label)>,
    /// Passages that only repeat their claim.
    echoes: Vec<Vertex>,
    debaters: [Vec<Vertex>; 2],
}

impl Corpus {
    /// `leans` are those of the records' wording. Decoys are what `vary` adds.
    pub fn read(
        records: &[(Record, Teaches)],
        leans: &[f32],
        with_decoys: bool,
        reader: FeatureReader<'_>,
        progress: &Reporter,
    ) -> Result<Self> {
        let read = records.iter().zip(leans).filter(|((_, teaches), _)| *teaches != Teaches::Wording);
        let (records, uses): (Vec<&Record>, Vec<(Teaches, f32)>) =
            read.map(|((record, teaches), lean)| (record, (*teaches, *lean))).unzip();
        let mut corpus = Self::default();
        let claims = reader.readers.embed(&records.iter().map(|record| record.claim.as_str()).collect::<Vec<_>>())?;
        for (index, record) in records.iter().enumerate() {
            progress.steps("Reading claims and evidence", index, records.len());
            let (teaches, lean) = uses[index];
            let graph = Graph::read(&record.claim, lean, &[passages(record), turns(record)].concat(), reader)?;
            for vertex in &graph.0 {
                if let Node::Turn(_, side) = vertex.node {
                    corpus.debaters[side as usize].push(vertex.clone());
                }
            }
            corpus.examples.push(Example {
                graph,
                label: record.label,
                identity: Cues::of(&record.claim, None).identity,
                teaches,
                focus: Vec::new(),
            });
            if with_decoys && index % DECOY_EVERY == 0 && !record.evidence.is_empty() {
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
                    others.filter_map(|other| passages(records[other]).into_iter().next()).collect();
                corpus.off_topic.extend(Vertex::read(&record.claim, &decoys, reader)?);
                corpus.echoes.extend(Vertex::read(
                    &record.claim,
                    &[Text::new(Node::Passage(1), &echo(&record.claim, index / DECOY_EVERY))],
                    reader,
                )?);
            }
        }
        if with_decoys {
            corpus.add_search_results(&records, reader, progress)?;
        }
        Ok(corpus)
    }

    fn add_search_results(
        &mut self,
        records: &[&Record],
        reader: FeatureReader<'_>,
        progress: &Reporter,
    ) -> Result<()> {
        let texts: Vec<Vec<Text>> = records.iter().map(|record| passages(record)).collect();
        for (turn, (index, record)) in records.iter().enumerate().step_by(2 * DECOY_EVERY).enumerate() {
            progress.steps("Reading what a search would add", index, records.len());
            if record.evidence.is_empty() {
                continue;
            }
            let claim = &self.examples[index].graph.0[0].features.embedding;
            let everyones =
                self.examples.iter().zip(&texts).flat_map(|(example, texts)| example.graph.0[1..].iter().zip(texts));
            let mut ranked: Vec<(f32, &Text)> =
                everyones.map(|(vertex, text)| (similarity(claim, &vertex.features.embedding), text)).collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            let is_foreign = |text: &&Text| texts[index].iter().all(|own| own.document.text != text.document.text);
            let nearest: Vec<Text> =
                ranked.into_iter().map(|(_, text)| text).filter(is_foreign).take(NEAR_MISSES).cloned().collect();

            let is_neutral = |vertex: &Vertex| vertex.features.measures[..2].iter().sum::<f32>() < 0.5;
            self.near_misses.extend(Vertex::read(&record.claim, &nearest, reader)?.into_iter().filter(is_neutral));
            let label = Label::from_truth(turn.is_multiple_of(2));
            let ruling =
                Text::new(Node::Passage(1), &crate::evidence::earlier::ruling(&record.claim, label == Label::True));
            self.rulings
                .extend(Vertex::read(&record.claim, &[ruling], reader)?.into_iter().map(|vertex| (vertex, label)));
        }
        Ok(())
    }

    /// `example` as a real check might meet it.
    pub fn vary(&self, example: &Example, random: &mut StdRng) -> Example {
        let Example { graph: Graph(mut vertices), mut label, identity, mut teaches, .. } = example.clone();
        let add = |vertices: &mut Vec<Vertex>, usual: &[Vertex], most: usize, random: &mut StdRng| {
            for _ in 0..random.random_range(1..=most) {
                let pool = if random.random_bool(0.15) { &self.echoes } else { usual };
                let node = Node::Passage(vertices.len());
                vertices.extend(pool.choose(random).map(|decoy| Vertex { node, ..decoy.clone() }));
            }
        };
        if example.graph.has_evidence() {
            match random.random_range(0..100) {
                0..8 => vertices.truncate(1),
                8..18 if !self.off_topic.is_empty() => {
                    vertices.truncate(1);
                    add(&mut vertices, &self.off_topic, 5, random);
                    (label, teaches) = (Label::Unproven, Teaches::Ruling);
                }
                18..30 => add(&mut vertices, &self.off_topic, 3, random),
                30..55 => add(&mut vertices, &self.near_misses, 5, random),
                55..59 if let Some((ruling, found)) = self.rulings.choose(random) => {
                    (vertices, label, teaches) = (vec![vertices[0].clone(), ruling.clone()], *found, Teaches::Ruling);
                    if random.random_bool(0.5) {
                        add(&mut vertices, &self.near_misses, 4, random);
                    }
                }
                _ => {}
            }
        }
        let has_debate = vertices.iter().any(|vertex| matches!(vertex.node, Node::Turn(..)));
        if !has_debate && random.random_bool(0.35) {
            let passages = vertices.len() - 1;
            vertices.extend(self.borrowed_debate(passages, random));
        }
        Example { focus: example.focus_among(&vertices), graph: Graph(vertices), label, identity, teaches }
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
