//! The debate graph: each text's features, and which nodes hear which.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use candle_core::Tensor;

use super::Text;
use super::network::Sizes;
use super::overlap::stems;
use super::together::Together;
use super::wording::Cues;
use crate::evidence::keywords::coverage;
use crate::models::{Readers, Reading, similarity};
use crate::session::{Node, PassageId};

pub const MEASURES: usize = 8;

/// Wording is never allowed to look surer than this, in log-odds.
const MAX_WORDING_LEAN: f32 = 4.0;

/// What turns texts into features.
#[derive(Clone, Copy)]
pub struct FeatureReader<'a> {
    pub readers: &'a Readers,
    /// How many of the encoder's top layers the network has tuned, and so runs itself.
    tuned_layers: usize,
    reads_together: bool,
}

impl<'a> FeatureReader<'a> {
    /// It gives what a network of these sizes takes.
    pub fn new(readers: &'a Readers, sizes: Sizes) -> Self {
        let tuned_layers = sizes.tuned.map_or(0, |top| top.count);
        Self { readers, tuned_layers, reads_together: sizes.reads_together }
    }

    fn tokens(self, texts: &[&str]) -> Result<Vec<Option<Tensor>>> {
        match self.tuned_layers {
            0 => Ok(vec![None; texts.len()]),
            top => Ok(self.readers.encoder.states_below(top, texts)?.into_iter().map(Some).collect()),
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
    /// The same from its inner layers.
    pub inner: Arc<[f32]>,
    /// For the claim, only the first is set: the lean of its wording.
    pub measures: [f32; MEASURES],
    pub tokens: Option<Tensor>,
    pub sentences: Vec<Sentence>,
    /// A raw passage's words.
    pub cues: Option<Cues>,
}

impl Features {
    /// The entailment model's odds that the text supports the claim, and that it refutes it.
    pub fn sides(&self) -> [f32; 2] {
        [self.measures[0], self.measures[1]]
    }

    /// Its similarity to the claim.
    pub fn closeness(&self) -> f32 {
        (self.measures[4] + 1.0) / 2.0
    }
}

#[derive(Clone, Debug)]
pub struct Vertex {
    pub node: Node,
    pub cites: Vec<PassageId>,
    pub features: Arc<Features>,
}

/// A text's embeddings: of the whole, and of each sentence.
struct Embedded {
    whole: Vec<f32>,
    /// The whole's similarity to the claim.
    closeness: f32,
    sentences: Vec<Sentence>,
}

/// Embeds everything in one call, so that it is batched well. `wholes` are the texts as they are read.
fn embed(claim: &str, texts: &[Text], wholes: &[&str], readers: &Readers) -> Result<Vec<Embedded>> {
    let ranges: Vec<Vec<Range<usize>>> = texts.iter().map(Text::sentence_ranges).collect();
    let mut pieces = vec![claim];
    pieces.extend(wholes);
    for (text, ranges) in texts.iter().zip(&ranges) {
        pieces.extend(ranges.iter().map(|range| &text.words()[range.clone()]));
    }

    let mut of_wholes = readers.embed(&pieces)?;
    let mut of_sentences = of_wholes.split_off(1 + texts.len()).into_iter();
    let of_claim = of_wholes.remove(0);
    let mut embedded = Vec::new();
    for (whole, ranges) in of_wholes.into_iter().zip(ranges) {
        let mut sentences = Vec::new();
        for (range, embedding) in ranges.into_iter().zip(of_sentences.by_ref()) {
            sentences.push(Sentence { range, closeness: similarity(&of_claim, &embedding), embedding });
        }
        embedded.push(Embedded { closeness: similarity(&of_claim, &whole), whole, sentences });
    }
    Ok(embedded)
}

impl Vertex {
    fn claim(claim: &str, wording_lean: f32, reader: FeatureReader<'_>) -> Result<Self> {
        let embedding = reader.readers.embed(&[claim])?.concat();
        let mut measures = [0.0; MEASURES];
        measures[0] = (wording_lean / MAX_WORDING_LEAN).clamp(-1.0, 1.0);
        let features = Features {
            sentences: vec![Sentence { range: 0..claim.len(), embedding: embedding.clone(), closeness: 1.0 }],
            embedding,
            reading: Vec::new(),
            inner: Arc::default(),
            measures,
            tokens: reader.tokens(&[claim])?.remove(0),
            cues: None,
        };
        Ok(Self { node: Node::Claim, cites: Vec::new(), features: Arc::new(features) })
    }

    pub fn read(claim: &str, texts: &[Text], reader: FeatureReader<'_>) -> Result<Vec<Self>> {
        let wholes: Vec<String> = texts.iter().map(Text::as_read).collect();
        let wholes: Vec<&str> = wholes.iter().map(String::as_str).collect();
        let embedded = embed(claim, texts, &wholes, reader.readers)?;
        let judged: Vec<String> = texts.iter().map(Text::as_judged).collect();
        let readings = reader.readers.read(&judged.iter().map(String::as_str).collect::<Vec<_>>(), claim)?;
        let mut tokens = reader.tokens(&wholes)?;

        let mut vertices = Vec::new();
        for (index, (embedded, reading)) in embedded.into_iter().zip(readings).enumerate() {
            let text = &texts[index];
            let features = Features {
                measures: measure(claim, wholes[index], &reading, embedded.closeness),
                embedding: embedded.whole,
                sentences: embedded.sentences,
                reading: reading.summary,
                inner: reading.inner.into(),
                tokens: tokens[index].take(),
                cues: if text.is_passage() { Cues::of_raw_passage(claim, wholes[index]) } else { None },
            };
            vertices.push(Self { node: text.node(), cites: text.cites(), features: Arc::new(features) });
        }
        Ok(vertices)
    }

    pub fn is_passage(&self) -> bool {
        matches!(self.node, Node::Passage(_))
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

pub(super) fn measure(claim: &str, text: &str, reading: &Reading, similarity: f32) -> [f32; MEASURES] {
    let claim = stems(claim);
    let text = stems(text);
    let odds = reading.odds;
    // Log ratios keep the differences among near-certain readings, which probabilities flatten.
    let ratio = |a: f32, b: f32| ((a + 1e-4) / (b + 1e-4)).ln() / 5.0;
    let lean = ratio(odds.supports, odds.refutes);
    let bearing = ratio(odds.supports + odds.refutes, odds.neutral);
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

#[derive(Clone, Debug)]
pub struct Graph {
    /// The claim's comes first.
    pub vertices: Vec<Vertex>,
    /// `None` with no passages, and for a network that reads each alone.
    pub together: Option<Together>,
}

impl Graph {
    pub fn read(claim: &str, wording_lean: f32, texts: &[Text], reader: FeatureReader<'_>) -> Result<Self> {
        // The texts come first, since the claim is embedded in their batch, and then needs no pass of its own.
        let mut vertices = Vertex::read(claim, texts, reader)?;
        vertices.insert(0, Vertex::claim(claim, wording_lean, reader)?);
        Self { vertices, together: None }.read_together(claim, texts, reader)
    }

    /// Call it again after a passage is changed or taken out. `texts` must hold each passage that is left.
    pub fn read_together(mut self, claim: &str, texts: &[Text], reader: FeatureReader<'_>) -> Result<Self> {
        if reader.reads_together {
            self.together = Together::read(claim, &self.vertices, texts, reader.readers)?;
        }
        Ok(self)
    }

    pub fn has_evidence(&self) -> bool {
        self.vertices.iter().any(Vertex::is_passage)
    }

    /// What was read together stays as it was.
    pub fn without(&self, node: Node) -> Self {
        let vertices = self.vertices.iter().filter(|vertex| vertex.node != node).cloned().collect();
        Self { vertices, together: self.together.clone() }
    }
}
