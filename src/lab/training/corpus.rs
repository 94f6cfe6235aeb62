//! All of a training's examples, and the decoys that `variation` mixes into them.

use anyhow::Result;

use super::Teaches;
use super::examples::{Example, passages};
use crate::base::progress::Reporter;
use crate::base::text::shorten;
use crate::lab::eval::Record;
use crate::methods::analysis::Text;
use crate::methods::analysis::graph::{FeatureReader, Vertex};
use crate::models::similarity;
use crate::session::{Document, Label, Node};

/// One record in this many also yields passages that prove nothing.
const DECOY_EVERY: usize = 8;
/// One record in this many also yields what a search would add.
const SEARCH_EVERY: usize = 16;
/// Claims more alike than this may be one claim, whose evidence would be no decoy.
const SAME_STORY: f32 = 0.5;
/// How many of other claims' passages such a search gives.
const NEAR_MISSES: usize = 3;
/// A passage whose odds of supporting and of refuting add up to this may be true evidence, and is no decoy.
const TAKES_A_SIDE: f32 = 0.5;

/// A record that is to be read.
pub struct Assignment<'a> {
    pub record: &'a Record,
    pub teaches: Teaches,
    /// That of the claim's wording.
    pub lean: f32,
}

#[derive(Default)]
pub struct Corpus {
    pub examples: Vec<Example>,
    /// Evidence for other claims, read against a claim that it does not bear on.
    pub off_topic: Vec<Vertex>,
    /// What a search would put beside a claim's own evidence: on its subject, and beside its point.
    pub near_misses: Vec<Vertex>,
    /// Earlier fact-checks of the same claim, with what they found.
    pub rulings: Vec<(Vertex, Label)>,
    /// Passages that only repeat their claim.
    pub echoes: Vec<Vertex>,
    /// Each side's turns.
    pub debaters: [Vec<Vertex>; 2],
}

impl Corpus {
    pub fn read(
        assignments: &[Assignment<'_>],
        with_decoys: bool,
        reader: FeatureReader<'_>,
        progress: &Reporter,
    ) -> Result<Self> {
        let records: Vec<&Record> = assignments.iter().map(|assignment| assignment.record).collect();
        let claims: Vec<&str> = records.iter().map(|record| record.claim.as_str()).collect();
        let embeddings = reader.readers.embed(&claims)?;

        let mut corpus = Self::default();
        for (index, &Assignment { record, teaches, lean }) in assignments.iter().enumerate() {
            progress.steps("Reading claims and evidence", index, records.len());
            corpus.add(Example::read(record, teaches, lean, reader)?);
            if with_decoys && index.is_multiple_of(DECOY_EVERY) && !record.evidence.is_empty() {
                let first_passage = |other: usize| passages(records[other]).into_iter().next();
                let decoys: Vec<Text> = other_stories(index, &embeddings).filter_map(first_passage).collect();
                corpus.off_topic.extend(Vertex::read(&record.claim, &decoys, reader)?);
                let echo = echo(&record.claim, index / DECOY_EVERY);
                corpus.echoes.push(lone_passage(&record.claim, &echo, reader)?);
            }
        }
        if with_decoys {
            corpus.add_search_results(&records, reader, progress)?;
        }
        Ok(corpus)
    }

    fn add(&mut self, example: Example) {
        for vertex in &example.graph.vertices {
            if let Node::Turn(_, side) = vertex.node {
                self.debaters[side as usize].push(vertex.clone());
            }
        }
        self.examples.push(example);
    }

    fn add_search_results(
        &mut self,
        records: &[&Record],
        reader: FeatureReader<'_>,
        progress: &Reporter,
    ) -> Result<()> {
        let texts: Vec<Vec<Text>> = records.iter().map(|record| passages(record)).collect();
        for (index, record) in records.iter().enumerate().step_by(SEARCH_EVERY) {
            progress.steps("Reading what a search would add", index, records.len());
            if record.evidence.is_empty() {
                continue;
            }
            let found = Vertex::read(&record.claim, &self.nearest_foreign(index, &texts), reader)?;
            self.near_misses.extend(found.into_iter().filter(is_neutral));

            // Rulings take turns, whatever the claim's label, so that only their own words can tell.
            let is_true = (index / SEARCH_EVERY).is_multiple_of(2);
            let ruling = lone_passage(&record.claim, &ruling(&record.claim, is_true), reader)?;
            self.rulings.push((ruling, Label::from_truth(is_true)));
        }
        Ok(())
    }

    /// The passages of other claims that are most like the claim at `index`. `texts` has each example's passages.
    fn nearest_foreign(&self, index: usize, texts: &[Vec<Text>]) -> Vec<Text> {
        let claim = &self.examples[index].graph.vertices[0].features.embedding;
        let mut ranked = Vec::new();
        for (example, texts) in self.examples.iter().zip(texts) {
            for (vertex, text) in example.graph.vertices[1..].iter().zip(texts) {
                ranked.push((similarity(claim, &vertex.features.embedding), text));
            }
        }
        ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let is_foreign = |text: &&Text| texts[index].iter().all(|own| own.words() != text.words());
        ranked.into_iter().map(|(_, text)| text).filter(is_foreign).take(NEAR_MISSES).cloned().collect()
    }
}

/// As a fact-checker's page puts it in prose.
fn ruling(claim: &str, is_true: bool) -> String {
    let truth = if is_true { "true" } else { "not true" };
    format!("It is {truth} that “{}”, according to a fact-check.", shorten(claim, 400).trim_end_matches('.'))
}

/// The nearest claim of another story, since a search returns near misses, and one from elsewhere in the files.
fn other_stories(index: usize, embeddings: &[Vec<f32>]) -> impl Iterator<Item = usize> {
    let likeness = |other: usize| similarity(&embeddings[index], &embeddings[other]);
    let is_other_story = |other: &usize| likeness(*other) < SAME_STORY;
    let nearest = (0..embeddings.len()).filter(is_other_story).max_by(|&a, &b| likeness(a).total_cmp(&likeness(b)));
    let elsewhere = Some((index + embeddings.len() / 3) % embeddings.len()).filter(is_other_story);
    nearest.into_iter().chain(elsewhere)
}

fn is_neutral(vertex: &Vertex) -> bool {
    let [supports, refutes] = vertex.features.sides();
    supports + refutes < TAKES_A_SIDE
}

fn lone_passage(claim: &str, text: &str, reader: FeatureReader<'_>) -> Result<Vertex> {
    Ok(Vertex::read(claim, &[Text::of_document(1, Document::new(text))], reader)?.remove(0))
}

fn echo(claim: &str, variant: usize) -> String {
    match variant % 4 {
        0 => claim.to_owned(),
        1 => format!("A post shared on social media says: \"{claim}\""),
        2 => format!("Claim: {claim}"),
        _ => format!("{claim} That is the rumour going round this week."),
    }
}
