//! Nonsense for the networks to read. The generated tokenizers make a token of each byte, so a length is in tokens.

use std::ops::Range;

use anyhow::Result;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use strum::IntoEnumIterator;

use crate::lab::eval::Record;
use crate::lab::training::Teaches;
use crate::methods::analysis::Text;
use crate::methods::analysis::graph::{FeatureReader, Graph};
use crate::methods::analysis::network::Sizes;
use crate::models::Readers;
use crate::session::{Document, Label, Node, Side, Stage};

/// For the texts that stay the same from round to round. No round has so high a number.
pub const FIXED_SEED: usize = 1000;

const SENTENCE_LETTERS: Range<usize> = 12..32;
const CLAIM_TOKENS: usize = 16;
const PASSAGES: usize = 4;
const RECORDS: usize = 24;

/// The same seed gives the same texts.
pub struct Writer(StdRng);

impl Writer {
    pub fn new(seed: usize) -> Self {
        Self(StdRng::seed_from_u64(seed as u64))
    }

    /// Small letters only.
    pub fn letters(&mut self, tokens: usize) -> String {
        (0..tokens).map(|_| self.0.random_range('a'..='z')).collect()
    }

    pub fn claim(&mut self) -> String {
        self.letters(CLAIM_TOKENS)
    }

    /// Two sentences, of 48 tokens on average: about a passage, or a turn of the built-in model's. Lengths vary, so
    /// that a GPU's batches need padding.
    pub fn passage(&mut self) -> String {
        format!("{} {}", self.sentence(), self.sentence())
    }

    fn sentence(&mut self) -> String {
        let length = self.0.random_range(SENTENCE_LETTERS);
        format!("{}{}.", self.0.random_range('A'..='Z'), self.letters(length))
    }

    /// A claim and its debate, as `readers` read them.
    pub fn graph(&mut self, readers: &Readers, sizes: Sizes) -> Result<Graph> {
        let reader = FeatureReader::new(readers, sizes);
        Graph::read(&self.claim(), 0.0, &self.debate(), reader)
    }

    /// What a verdict is scored on: four passages, each side's turn in each stage, and the report.
    fn debate(&mut self) -> Vec<Text> {
        let mut texts = Vec::new();
        for id in 1..=PASSAGES {
            texts.push(Text::of_document(id, Document::new(self.passage())));
        }
        for stage in Stage::iter() {
            for side in Side::BOTH {
                texts.push(Text::Speech(Node::Turn(stage, side), self.passage()));
            }
        }
        texts.push(Text::Speech(Node::Report, self.passage()));
        texts
    }

    /// Labelled claims, each with one passage.
    pub fn records(&mut self) -> Vec<(Record, Teaches)> {
        let mut records = Vec::new();
        for index in 0..RECORDS {
            let mut record = Record::new(&self.claim(), Label::from_truth(index.is_multiple_of(2)));
            record.evidence.push(Document { text: self.sentence(), ..Document::default() });
            records.push((record, Teaches::Ruling));
        }
        records
    }
}
