//! The debate graph: each text's features, and which nodes hear which.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use candle_core::Tensor;

use super::overlap::stems;
use super::wording::Cues;
use crate::base::text::sentences;
use crate::evidence::keywords::coverage;
use crate::models::{Readers, Reading, similarity};
use crate::session::citations::{cited, without_footnotes};
use crate::session::{Check, Document, Entry, Node, Step};

pub const MEASURES: usize = 8;
const MAX_SENTENCES: usize = 8;

/// Wording is never allowed to look surer than this, in log-odds.
const MAX_WORDING_LEAN: f32 = 4.0;

/// What turns texts into features.
#[derive(Clone, Copy)]
pub struct FeatureReader<'a> {
    pub readers: &'a Readers,
    /// How many of the encoder's top layers the network has tuned, and so runs itself.
    pub tuned_layers: usize,
}

impl FeatureReader<'_> {
    fn tokens(self, texts: &[&str]) -> Result<Vec<Option<Tensor>>> {
        match self.tuned_layers {
            0 => Ok(vec![None; texts.len()]),
            top => Ok(self.readers.encoder.states_below(top, texts)?.into_iter().map(Some).collect()),
        }
    }
}

/// One node's words.
#[derive(Clone, Debug)]
pub struct Text {
    pub node: Node,
    pub document: Document,
}

impl Text {
    pub fn new(node: Node, text: &str) -> Self {
        Self { node, document: Document { text: text.into(), ..Document::default() } }
    }

    fn of_entry(entry: &Entry) -> Self {
        Self { node: Node::Passage(entry.id), document: entry.passage.source.clone() }
    }

    /// Every node of a check but its claim, and passages that do not count.
    pub fn all_of(check: &Check) -> Vec<Self> {
        let passages = check.ledger.counting().map(Self::of_entry);
        let turns = check.turns().map(|(stage, side, speech)| Self::new(Node::Turn(stage, side), &speech.text));
        passages
            .chain(turns)
            .chain(check.speech(Step::Synthesis).map(|report| Self::new(Node::Report, &report.text)))
            .collect()
    }

    fn as_read(&self) -> String {
        if matches!(self.node, Node::Passage(_)) {
            self.document.titled()
        } else {
            without_footnotes(&self.document.text)
        }
    }
}

#[derive(Debug)]
pub struct Sentence {
    pub range: Range<usize>,
    pub embedding: Vec<f32>,
    /// Its similarity to the claim.
    pub closeness: f32,
}

/// All that the network sees of a text. It is already relative to the claim, so training can move it between graphs.
#[derive(Debug)]
pub struct Features {
    pub embedding: Vec<f32>,
    /// The entailment model's summary; empty for the claim itself.
    pub reading: Vec<f32>,
    /// For the claim, only the first is set: the lean of its wording.
    pub measures: [f32; MEASURES],
    pub tokens: Option<Tensor>,
    pub sentences: Vec<Sentence>,
    /// A raw passage's words.
    pub cues: Option<Cues>,
}

#[derive(Clone, Debug)]
pub struct Vertex {
    pub node: Node,
    pub cites: Vec<usize>,
    pub features: Arc<Features>,
}

impl Vertex {
    fn claim(claim: &str, wording_lean: f32, reader: FeatureReader<'_>) -> Result<Self> {
        let (embedding, tokens) = (reader.readers.embed(&[claim])?.concat(), reader.tokens(&[claim])?.remove(0));
        let mut measures = [0.0; MEASURES];
        measures[0] = (wording_lean / MAX_WORDING_LEAN).clamp(-1.0, 1.0);
        let sentences = vec![Sentence { range: 0..claim.len(), embedding: embedding.clone(), closeness: 1.0 }];
        Ok(Self {
            node: Node::Claim,
            cites: Vec::new(),
            features: Arc::new(Features { embedding, reading: Vec::new(), measures, tokens, sentences, cues: None }),
        })
    }

    pub fn read(claim: &str, texts: &[Text], reader: FeatureReader<'_>) -> Result<Vec<Self>> {
        let readers = reader.readers;
        let wholes: Vec<String> = texts.iter().map(Text::as_read).collect();
        let wholes: Vec<&str> = wholes.iter().map(String::as_str).collect();
        let ranges: Vec<Vec<Range<usize>>> = texts.iter().map(sentence_ranges).collect();
        let pieces = texts
            .iter()
            .zip(&ranges)
            .flat_map(|(text, ranges)| ranges.iter().map(|range| &text.document.text[range.clone()]));
        let mut embeddings =
            readers.embed(&[claim].into_iter().chain(wholes.iter().copied()).chain(pieces).collect::<Vec<_>>())?;
        let mut of_sentences = embeddings.split_off(1 + texts.len()).into_iter();
        let of_claim = embeddings.remove(0);
        let (readings, mut tokens) = (readers.read(&wholes, claim)?, reader.tokens(&wholes)?.into_iter());
        let build = |((text, ranges), (embedding, reading)): ((&Text, Vec<_>), (Vec<f32>, Reading))| {
            let sentence = |(range, embedding): (_, Vec<f32>)| Sentence {
                range,
                closeness: similarity(&of_claim, &embedding),
                embedding,
            };
            let sentences = ranges.into_iter().zip(of_sentences.by_ref()).map(sentence).collect();
            let measures = measure(claim, &text.as_read(), &reading, similarity(&of_claim, &embedding));
            let cites = if matches!(text.node, Node::Passage(_)) { Vec::new() } else { cited(&text.document.text) };
            Self {
                node: text.node,
                cites,
                features: Arc::new(Features {
                    embedding,
                    reading: reading.summary,
                    measures,
                    tokens: tokens.next().flatten(),
                    cues: matches!(text.node, Node::Passage(_))
                        .then(|| Cues::of_raw_passage(claim, &text.as_read()))
                        .flatten(),
                    sentences,
                }),
            }
        };
        Ok(texts.iter().zip(ranges).zip(embeddings.into_iter().zip(readings)).map(build).collect())
    }

    /// Whether an edge runs from `other` to this node. The claim hears only itself, so it stays the question.
    pub fn hears(&self, other: &Self) -> bool {
        match (self.node, other.node) {
            (own, theirs) if own == theirs => true,
            (Node::Claim, _) => false,
            (_, Node::Claim) | (Node::Report, Node::Turn(..)) => true,
            (Node::Passage(id), _) => other.cites.contains(&id),
            (_, Node::Passage(id)) => self.cites.contains(&id),
            (Node::Turn(stage, _), Node::Turn(earlier, _)) => {
                (stage as usize).checked_sub(earlier as usize).is_some_and(|gap| gap <= 1)
            }
            (_, Node::Report) => false,
        }
    }
}

/// At least one range, and at most `MAX_SENTENCES`: the last takes in the rest.
fn sentence_ranges(text: &Text) -> Vec<Range<usize>> {
    let words = &text.document.text;
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for range in sentences(words) {
        match ranges.last_mut() {
            // In evidence, a question shows nothing without its answer.
            Some(question) if matches!(text.node, Node::Passage(_)) && words[question.clone()].ends_with('?') => {
                question.end = range.end
            }
            _ => ranges.push(range),
        }
    }
    let end = ranges.last().map_or(0, |last| last.end);
    ranges.truncate(MAX_SENTENCES);
    let start = ranges.pop().map_or(0, |last| last.start);
    ranges.push(start..end);
    ranges
}

fn measure(claim: &str, text: &str, reading: &Reading, similarity: f32) -> [f32; MEASURES] {
    let (claim, text, odds) = (stems(claim), stems(text), reading.odds);
    // Log ratios keep the differences among near-certain readings, which probabilities flatten.
    let ratio = |a: f32, b: f32| ((a + 1e-4) / (b + 1e-4)).ln() / 5.0;
    let (lean, bearing) = (ratio(odds.supports, odds.refutes), ratio(odds.supports + odds.refutes, odds.neutral));
    [
        odds.supports,
        odds.refutes,
        lean,
        bearing,
        similarity * 2.0 - 1.0,
        lean * similarity,
        coverage(&claim, &text),
        coverage(&text, &claim),
    ]
}

/// The claim's vertex comes first.
#[derive(Clone, Debug)]
pub struct Graph(pub Vec<Vertex>);

impl Graph {
    pub fn read(claim: &str, wording_lean: f32, texts: &[Text], reader: FeatureReader<'_>) -> Result<Self> {
        Ok(Self([vec![Vertex::claim(claim, wording_lean, reader)?], Vertex::read(claim, texts, reader)?].concat()))
    }

    pub fn has_evidence(&self) -> bool {
        self.0.iter().any(|vertex| matches!(vertex.node, Node::Passage(_)))
    }

    pub fn without(&self, node: Node) -> Self {
        Self(self.0.iter().filter(|vertex| vertex.node != node).cloned().collect())
    }
}
