//! Graphs as tensors. Features stay flat, and indexes lay them out in padded rows.

use candle_core::{DType, Device, Result, Tensor};

use super::graph::{Graph, MEASURES, Sentence, Vertex};
use super::network::Sizes;
use crate::session::{Node, Side, Stage};

pub const ROLES: usize = 5;
pub const STAGES: usize = <Stage as strum::EnumCount>::COUNT + 1;

/// Added to a score to take it out of a softmax.
const MASKED: f32 = -1e9;

/// Groups of rows from a flat table, each padded to the same length.
pub struct Layout {
    indexes: Tensor,
    pub groups: usize,
    pub longest: usize,
}

impl Layout {
    fn new(lengths: &[usize], device: &Device) -> Result<Self> {
        let longest = lengths.iter().copied().max().unwrap_or(1);
        let starts = lengths.iter().scan(0, |next, length| Some(std::mem::replace(next, *next + length)));
        let indexes = starts
            .zip(lengths)
            .flat_map(|(start, length)| (0..longest).map(move |at| (start + at.min(length - 1)) as u32));
        Ok(Self { indexes: Tensor::from_iter(indexes, device)?, groups: lengths.len(), longest })
    }

    /// From `[rows, width]` to `[groups, longest, width]`.
    pub fn spread(&self, flat: &Tensor) -> Result<Tensor> {
        flat.index_select(&self.indexes, 0)?.reshape((self.groups, self.longest, ()))
    }
}

pub struct Batch {
    /// `[vertices, embedding]`
    pub embeddings: Tensor,
    /// `[vertices, reading]`
    pub readings: Tensor,
    /// Where the encoder's top layers are tuned: their input, `[vertices, tokens, embedding]`, and its mask.
    pub tokens: Option<(Tensor, Tensor)>,
    /// `[graphs, 1]`
    pub wording: Tensor,
    /// `[vertices, MEASURES]`
    pub measures: Tensor,
    pub roles: Tensor,
    pub stages: Tensor,
    pub nodes: Layout,
    /// `[graphs, 1, hearer, speaker]`
    pub edge_mask: Tensor,
    /// `[graphs, 1, nodes]`: the nodes that the claim may attend to.
    pub key_mask: Tensor,
    /// `[sentences, embedding]`
    pub sentence_embeddings: Tensor,
    /// `[sentences, 1]`
    pub closeness: Tensor,
    pub sentences: Layout,
    /// `[vertices, sentences]`
    pub sentence_mask: Tensor,
}

fn role_and_stage(node: Node) -> (u32, u32) {
    match node {
        Node::Claim => (0, 0),
        Node::Passage(_) => (1, 0),
        Node::Turn(stage, Side::Proponent) => (2, 1 + stage as u32),
        Node::Turn(stage, Side::Opponent) => (3, 1 + stage as u32),
        Node::Report => (4, 0),
    }
}

fn mask(open: bool) -> f32 {
    if open { 0.0 } else { MASKED }
}

fn padded_tokens(vertices: &[&Vertex], device: &Device) -> Result<Option<(Tensor, Tensor)>> {
    let Some(states) = vertices.iter().map(|vertex| vertex.features.tokens.as_ref()).collect::<Option<Vec<&Tensor>>>()
    else {
        return Ok(None);
    };
    let lengths: Vec<usize> = states.iter().map(|states| states.dims()[0]).collect();
    let layout = Layout::new(&lengths, device)?;
    let present = lengths.iter().flat_map(|&length| (0..layout.longest).map(move |at| mask(at < length)));
    let present = Tensor::from_iter(present, device)?.reshape((lengths.len(), 1, layout.longest))?;
    Ok(Some((layout.spread(&Tensor::cat(&states, 0)?.to_device(device)?.to_dtype(DType::F32)?)?, present)))
}

impl Batch {
    pub fn new(graphs: &[&Graph], sizes: Sizes, device: &Device) -> Result<Self> {
        let vertices: Vec<&Vertex> = graphs.iter().flat_map(|graph| &graph.0).collect();
        let all_sentences: Vec<&Sentence> = vertices.iter().flat_map(|vertex| &vertex.features.sentences).collect();
        let nodes = Layout::new(&graphs.iter().map(|graph| graph.0.len()).collect::<Vec<_>>(), device)?;
        let sentence_counts: Vec<usize> = vertices.iter().map(|vertex| vertex.features.sentences.len()).collect();
        let sentences = Layout::new(&sentence_counts, device)?;
        let longest = nodes.longest;

        // Brings a reading to about the length of an embedding.
        let scale = 2.0 / (sizes.reading as f32).sqrt();
        let mut readings = Vec::with_capacity(vertices.len() * sizes.reading);
        for (row, vertex) in vertices.iter().enumerate() {
            readings.extend(vertex.features.reading.iter().map(|value| value * scale));
            readings.resize((row + 1) * sizes.reading, 0.0);
        }
        let hears = |graph: &Graph, hearer: usize, speaker: usize| match (graph.0.get(hearer), graph.0.get(speaker)) {
            (Some(hearer), Some(speaker)) => hearer.hears(speaker),
            _ => hearer == speaker,
        };
        let edges = graphs
            .iter()
            .flat_map(|graph| (0..longest * longest).map(move |at| mask(hears(graph, at / longest, at % longest))));
        let keys = graphs
            .iter()
            .flat_map(|graph| (0..longest).map(|at| mask(at < graph.0.len() && (at > 0 || graph.0.len() == 1))));
        let present = sentence_counts.iter().flat_map(|&count| (0..sentences.longest).map(move |at| mask(at < count)));
        let (roles, stages): (Vec<u32>, Vec<u32>) = vertices.iter().map(|vertex| role_and_stage(vertex.node)).unzip();
        let embeddings = all_sentences.iter().flat_map(|sentence| sentence.embedding.iter().copied());
        Ok(Self {
            embeddings: Tensor::from_iter(
                vertices.iter().flat_map(|vertex| vertex.features.embedding.iter().copied()),
                device,
            )?
            .reshape((vertices.len(), sizes.embedding))?,
            readings: Tensor::from_vec(readings, (vertices.len(), sizes.reading), device)?,
            tokens: padded_tokens(&vertices, device)?,
            wording: Tensor::from_iter(graphs.iter().map(|graph| graph.0[0].features.measures[0]), device)?
                .unsqueeze(1)?,
            measures: Tensor::from_iter(vertices.iter().flat_map(|vertex| vertex.features.measures), device)?
                .reshape(((), MEASURES))?,
            roles: Tensor::new(roles, device)?,
            stages: Tensor::new(stages, device)?,
            edge_mask: Tensor::from_iter(edges, device)?.reshape((graphs.len(), 1, longest, longest))?,
            key_mask: Tensor::from_iter(keys, device)?.reshape((graphs.len(), 1, longest))?,
            sentence_embeddings: Tensor::from_iter(embeddings, device)?
                .reshape((all_sentences.len(), sizes.embedding))?,
            closeness: Tensor::from_iter(all_sentences.iter().map(|sentence| sentence.closeness), device)?
                .unsqueeze(1)?,
            sentence_mask: Tensor::from_iter(present, device)?.reshape((vertices.len(), sentences.longest))?,
            nodes,
            sentences,
        })
    }
}
