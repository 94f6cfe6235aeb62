//! Graphs as tensors. Features stay flat, and indexes lay them out in padded rows.

use candle_core::{DType, Device, Result, Tensor};

use super::graph::{Features, Graph, MEASURES, Sentence, Vertex};
use super::network::Sizes;
use crate::session::{Node, Side};

pub const ROLES: usize = 5;
/// The four of a debate, and none. Saved weights have a row for each.
pub const STAGES: usize = 5;

/// Added to a score to take it out of a softmax.
const MASKED: f32 = -1e9;

/// Groups of rows from a flat table, each padded to the same length.
pub struct Layout {
    indexes: Tensor,
    lengths: Vec<usize>,
    longest: usize,
}

impl Layout {
    fn new(lengths: &[usize], device: &Device) -> Result<Self> {
        let longest = lengths.iter().copied().max().unwrap_or(1);
        let mut indexes = Vec::new();
        let mut start = 0;
        for &length in lengths {
            // Padding repeats a group's last row, and a mask hides it.
            indexes.extend((0..longest).map(|at| (start + at.min(length - 1)) as u32));
            start += length;
        }
        Ok(Self { indexes: Tensor::new(indexes, device)?, lengths: lengths.to_vec(), longest })
    }

    /// `[groups, longest]`, which hides the padding.
    fn padding_mask(&self) -> Result<Tensor> {
        let rows = self.lengths.iter().map(|&length| (0..self.longest).map(move |at| mask(at < length)));
        table(rows, self.longest, self.indexes.device())
    }

    /// From `[rows, width]` to `[groups, longest, width]`.
    pub fn spread(&self, flat: &Tensor) -> Result<Tensor> {
        flat.index_select(&self.indexes, 0)?.reshape((self.lengths.len(), self.longest, ()))
    }
}

pub struct Batch {
    /// `[vertices, embedding]`
    pub embeddings: Tensor,
    /// `[vertices, reading]`
    pub readings: Tensor,
    /// Where the encoder's top layers are tuned: their input, `[vertices, tokens, embedding]`, and its mask.
    pub tokens: Option<(Tensor, Tensor)>,
    /// For an adapter: `[graphs, adapted]`, and `[graphs, 1]`, which is 1 where passages were read together.
    pub inner: Option<(Tensor, Tensor)>,
    /// `[graphs, MEASURES]`
    pub claim_measures: Tensor,
    /// `[vertices, MEASURES]`
    pub measures: Tensor,
    /// `[vertices]`
    pub roles: Tensor,
    /// `[vertices]`
    pub stages: Tensor,
    /// Vertices by graph.
    pub nodes: Layout,
    /// `[graphs, 1, hearer, speaker]`
    pub edge_mask: Tensor,
    /// `[graphs, 1, nodes]`: the nodes that the claim may attend to.
    pub key_mask: Tensor,
    /// `[sentences, embedding]`
    pub sentence_embeddings: Tensor,
    /// `[sentences, 1]`
    pub closeness: Tensor,
    /// Sentences by vertex.
    pub sentences: Layout,
    /// `[vertices, sentences]`
    pub sentence_mask: Tensor,
}

/// Rows of the network's tables of roles and stages. What is no turn has stage 0.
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

/// `[rows, width]`
fn table<Row>(rows: impl ExactSizeIterator<Item = Row>, width: usize, device: &Device) -> Result<Tensor>
where
    Row: IntoIterator<Item = f32>,
{
    let shape = (rows.len(), width);
    Tensor::from_iter(rows.flatten(), device)?.reshape(shape)
}

/// A vertex's reading and measures.
type Inputs<'a> = (&'a [f32], [f32; MEASURES]);

/// After the lean of its wording, the claim's are those of the passages read together.
fn claims_inputs(graph: &Graph) -> Inputs<'_> {
    let mut measures = graph.vertices[0].features.measures;
    let Some(together) = &graph.together else { return (&[], measures) };
    measures[1..].copy_from_slice(&together.measures[..MEASURES - 1]);
    (&together.reading, measures)
}

fn inputs(graph: &Graph) -> impl Iterator<Item = Inputs<'_>> {
    let of_texts = graph.vertices[1..].iter().map(|text| (text.features.reading.as_slice(), text.features.measures));
    [claims_inputs(graph)].into_iter().chain(of_texts)
}

/// A vertex with no reading gets zeros.
fn readings(inputs: &[Inputs<'_>], width: usize, device: &Device) -> Result<Tensor> {
    // Brings a reading to about the length of an embedding.
    let scale = 2.0 / (width as f32).sqrt();
    let rows = inputs.iter().map(|(reading, _)| {
        let scaled = reading.iter().map(move |value| value * scale);
        scaled.chain(std::iter::repeat(0.0)).take(width)
    });
    table(rows, width, device)
}

fn inner(graphs: &[&Graph], width: usize, device: &Device) -> Result<(Tensor, Tensor)> {
    let rows = graphs.iter().map(|graph| {
        let values = graph.together.iter().flat_map(|together| together.inner.iter().copied());
        values.chain(std::iter::repeat(0.0)).take(width)
    });
    let is_read = graphs.iter().map(|graph| [f32::from(graph.together.is_some())]);
    Ok((table(rows, width, device)?, table(is_read, 1, device)?))
}

fn padded_tokens(features: &[&Features], device: &Device) -> Result<Option<(Tensor, Tensor)>> {
    let states: Option<Vec<&Tensor>> = features.iter().map(|features| features.tokens.as_ref()).collect();
    let Some(states) = states else { return Ok(None) };
    let lengths: Vec<usize> = states.iter().map(|states| states.dims()[0]).collect();
    let layout = Layout::new(&lengths, device)?;
    let flat = Tensor::cat(&states, 0)?.to_device(device)?.to_dtype(DType::F32)?;
    Ok(Some((layout.spread(&flat)?, layout.padding_mask()?.unsqueeze(1)?)))
}

fn edge_mask(graphs: &[&Graph], longest: usize, device: &Device) -> Result<Tensor> {
    let mut edges = Vec::new();
    for Graph { vertices, .. } in graphs {
        for hearer in 0..longest {
            for speaker in 0..longest {
                let hears = match (vertices.get(hearer), vertices.get(speaker)) {
                    (Some(hearer), Some(speaker)) => hearer.hears(speaker),
                    // Padding hears only itself.
                    _ => hearer == speaker,
                };
                edges.push(mask(hears));
            }
        }
    }
    Tensor::from_vec(edges, (graphs.len(), 1, longest, longest), device)
}

fn key_mask(graphs: &[&Graph], longest: usize, device: &Device) -> Result<Tensor> {
    let rows = graphs.iter().map(|Graph { vertices, .. }| {
        // The claim attends to itself only when there is nothing else.
        let open = if vertices.len() == 1 { 0..1 } else { 1..vertices.len() };
        (0..longest).map(move |at| mask(open.contains(&at)))
    });
    table(rows, longest, device)?.unsqueeze(1)
}

impl Batch {
    pub fn new(graphs: &[&Graph], sizes: Sizes, device: &Device) -> Result<Self> {
        let vertices: Vec<&Vertex> = graphs.iter().flat_map(|graph| &graph.vertices).collect();
        let features: Vec<&Features> = vertices.iter().map(|vertex| &*vertex.features).collect();
        let all_sentences: Vec<&Sentence> = features.iter().flat_map(|features| &features.sentences).collect();

        let node_counts: Vec<usize> = graphs.iter().map(|graph| graph.vertices.len()).collect();
        let nodes = Layout::new(&node_counts, device)?;
        let sentence_counts: Vec<usize> = features.iter().map(|features| features.sentences.len()).collect();
        let sentences = Layout::new(&sentence_counts, device)?;

        let (roles, stages): (Vec<u32>, Vec<u32>) = vertices.iter().map(|vertex| role_and_stage(vertex.node)).unzip();
        let embeddings = features.iter().map(|features| features.embedding.iter().copied());
        let inputs: Vec<Inputs<'_>> = graphs.iter().flat_map(|graph| inputs(graph)).collect();
        let measures = inputs.iter().map(|(_, measures)| *measures);
        let claim_measures = graphs.iter().map(|graph| claims_inputs(graph).1);
        let sentence_embeddings = all_sentences.iter().map(|sentence| sentence.embedding.iter().copied());
        let closeness = all_sentences.iter().map(|sentence| [sentence.closeness]);
        Ok(Self {
            embeddings: table(embeddings, sizes.embedding, device)?,
            readings: readings(&inputs, sizes.reading, device)?,
            tokens: padded_tokens(&features, device)?,
            inner: (sizes.adapted > 0).then(|| inner(graphs, sizes.adapted, device)).transpose()?,
            claim_measures: table(claim_measures, MEASURES, device)?,
            measures: table(measures, MEASURES, device)?,
            roles: Tensor::new(roles, device)?,
            stages: Tensor::new(stages, device)?,
            edge_mask: edge_mask(graphs, nodes.longest, device)?,
            key_mask: key_mask(graphs, nodes.longest, device)?,
            sentence_embeddings: table(sentence_embeddings, sizes.embedding, device)?,
            closeness: table(closeness, 1, device)?,
            sentence_mask: sentences.padding_mask()?,
            nodes,
            sentences,
        })
    }
}
