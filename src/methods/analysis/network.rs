//! The Analysis Agent's network: role embeddings, graph attention, claim-to-debate attention, a classifier.

use candle_core::{D, IndexOp, Module, Result, Tensor};
use candle_nn::Linear;
use candle_nn::ops::{leaky_relu, softmax};
use rand::Rng;
use rand::rngs::StdRng;
use serde::{Deserialize, Serialize};

use super::adapter::Adapter;
use super::batch::{Batch, ROLES, STAGES};
use super::graph::MEASURES;
use super::tuned::Tuned;
use crate::models::TopLayers;

pub const CLASSES: usize = 4;
const GRAPH_LAYERS: usize = 2;
/// How strongly attention starts out on a node's sentence that is most like the claim.
const CLOSENESS_SCALE: f64 = 8.0;
/// Lets the few salience weights move far enough in a short training.
const SALIENCE_SCALE: f64 = 3.0;
const DIRECT_SCALE: f64 = 2.0;
/// Of the leaky ReLU, as in the GAT paper.
const NEGATIVE_SLOPE: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sizes {
    pub embedding: usize,
    pub reading: usize,
    pub hidden: usize,
    pub heads: usize,
    #[serde(default)]
    pub tuned: Option<TopLayers>,
    /// Whether it is also given the best passages read as one text.
    #[serde(default)]
    pub reads_together: bool,
    /// How many values the adapter takes, or 0 if there is none.
    #[serde(default)]
    pub adapted: usize,
}

impl Sizes {
    /// How many of the claim's measures go straight to the logits: its wording's lean, and the joint reading's.
    pub fn direct_measures(self) -> usize {
        if self.reads_together { MEASURES } else { 1 }
    }
}

/// Gives the parameter of this name and shape: from a file, or new and uniform within this bound.
pub type Source<'a> = &'a mut dyn FnMut(&str, &[usize], f32) -> Result<Tensor>;

pub fn linear(source: Source<'_>, name: &str, inputs: usize, outputs: usize) -> Result<Linear> {
    let weight = source(&format!("{name}.weight"), &[outputs, inputs], (inputs as f32).powf(-0.5))?;
    let bias = source(&format!("{name}.bias"), &[outputs], 0.0)?;
    Ok(Linear::new(weight, Some(bias)))
}

/// From `[graphs, nodes, hidden]` to `[graphs, heads, nodes, hidden / heads]`.
pub fn split_heads(states: &Tensor, heads: usize) -> Result<Tensor> {
    let (graphs, nodes, _) = states.dims3()?;
    states.reshape((graphs, nodes, heads, ()))?.transpose(1, 2)?.contiguous()
}

/// Undoes `split_heads`.
pub fn merge_heads(states: &Tensor) -> Result<Tensor> {
    let (graphs, _, nodes, _) = states.dims4()?;
    states.transpose(1, 2)?.reshape((graphs, nodes, ()))
}

/// A GAT layer (Veličković et al., 2018) with its heads concatenated.
pub struct GraphAttention {
    transform: Linear,
    speaker: Tensor,
    hearer: Tensor,
    bias: Tensor,
    heads: usize,
}

impl GraphAttention {
    pub fn new(source: Source<'_>, name: &str, hidden: usize, heads: usize) -> Result<Self> {
        let mut parameter = |part: &str, shape: &[usize], bound: f32| source(&format!("{name}.{part}"), shape, bound);
        Ok(Self {
            transform: Linear::new(parameter("weight", &[hidden, hidden], (hidden as f32).powf(-0.5))?, None),
            speaker: parameter("speaker", &[1, heads, 1, hidden / heads], 0.2)?,
            hearer: parameter("hearer", &[1, heads, 1, hidden / heads], 0.2)?,
            bias: parameter("bias", &[hidden], 0.0)?,
            heads,
        })
    }

    pub fn forward(&self, states: &Tensor, edge_mask: &Tensor) -> Result<Tensor> {
        let messages = split_heads(&self.transform.forward(states)?, self.heads)?;
        let score = |vector: &Tensor| messages.broadcast_mul(vector)?.sum_keepdim(D::Minus1);
        let as_hearer = score(&self.hearer)?;
        let as_speaker = score(&self.speaker)?.t()?;
        let scores = leaky_relu(&as_hearer.broadcast_add(&as_speaker)?, NEGATIVE_SLOPE)?;
        let weights = softmax(&scores.broadcast_add(edge_mask)?, D::Minus1)?;
        merge_heads(&weights.matmul(&messages)?)?.broadcast_add(&self.bias)
    }
}

/// Dropout from our own generator, so that a seed fixes a training run. With none, nothing is dropped.
pub struct Dropout<'a>(pub Option<&'a mut StdRng>);

impl Dropout<'_> {
    fn masked(&mut self, values: &Tensor, shape: &[usize], rate: f32) -> Result<Tensor> {
        let Some(random) = &mut self.0 else { return Ok(values.clone()) };
        let count: usize = shape.iter().product();
        let gain = 1.0 / (1.0 - rate);
        let factors: Vec<f32> = (0..count).map(|_| if random.random::<f32>() < rate { 0.0 } else { gain }).collect();
        values.broadcast_mul(&Tensor::from_vec(factors, shape, values.device())?)
    }

    pub(super) fn drop_values(&mut self, values: &Tensor, rate: f32) -> Result<Tensor> {
        self.masked(values, values.dims(), rate)
    }

    fn drop_rows(&mut self, values: &Tensor, rate: f32) -> Result<Tensor> {
        self.masked(values, &[values.dim(0)?, 1], rate)
    }
}

pub struct Output {
    /// `[graphs, CLASSES]`
    pub logits: Tensor,
    /// `[graphs, nodes]`, the mean of the heads.
    pub node_attention: Tensor,
    /// `[vertices, sentences]`, adding up to 1 within each vertex.
    pub sentence_attention: Tensor,
}

pub struct Network {
    pub sizes: Sizes,
    tuned: Option<Tuned>,
    content: Linear,
    direct: Linear,
    measures: Linear,
    roles: Tensor,
    stages: Tensor,
    layers: Vec<GraphAttention>,
    sentence: Linear,
    sentence_score: Linear,
    query: Linear,
    key: Linear,
    value: Linear,
    salience: Linear,
    mix: Linear,
    classifier: Linear,
    pub adapter: Option<Adapter>,
}

impl Network {
    /// New parameters are drawn in this order, so a change to it changes what a seed gives.
    pub fn new(sizes: Sizes, source: Source<'_>) -> Result<Self> {
        let hidden = sizes.hidden;
        Ok(Self {
            sizes,
            tuned: sizes.tuned.map(|shape| Tuned::new(shape, sizes.embedding, source)).transpose()?,
            direct: Linear::new(source("wording.weight", &[CLASSES, sizes.direct_measures()], 0.0)?, None),
            content: linear(source, "content", sizes.embedding + sizes.reading, hidden)?,
            measures: linear(source, "measures", MEASURES, hidden)?,
            roles: source("roles", &[ROLES, hidden], 0.1)?,
            stages: source("stages", &[STAGES, hidden], 0.0)?,
            layers: (0..GRAPH_LAYERS)
                .map(|index| GraphAttention::new(source, &format!("graph.{index}"), hidden, sizes.heads))
                .collect::<Result<_>>()?,
            sentence: linear(source, "sentence", sizes.embedding, hidden)?,
            sentence_score: linear(source, "sentence_score", hidden, 1)?,
            query: linear(source, "query", hidden, hidden)?,
            key: linear(source, "key", hidden, hidden)?,
            value: linear(source, "value", hidden, hidden)?,
            salience: linear(source, "salience", MEASURES, sizes.heads)?,
            mix: linear(source, "mix", 3 * hidden, hidden)?,
            classifier: linear(source, "classifier", hidden, CLASSES)?,
            adapter: (sizes.adapted > 0).then(|| Adapter::new(sizes.adapted, source)).transpose()?,
        })
    }

    pub fn forward(&self, batch: &Batch, mut dropout: Dropout<'_>) -> Result<Output> {
        let mut states = self.first_states(batch, &mut dropout)?;
        let claim = states.i((.., 0))?.contiguous()?;
        for layer in &self.layers {
            states = (layer.forward(&states, &batch.edge_mask)?.elu(1.0)? + states)?;
        }

        let (gists, sentence_attention) = self.gists(batch)?;
        let gists = batch.nodes.spread(&dropout.drop_rows(&gists, 0.5)?)?;
        let values = split_heads(&self.value.forward(&(&states + gists)?)?, self.sizes.heads)?;
        let attention = self.attention(batch, &claim, &states)?;
        let attended = values.broadcast_mul(&attention.unsqueeze(3)?)?.sum(2)?.flatten_from(1)?;

        // The pooled graph is often withheld in training, so that the verdict leans on what attention shows.
        let pooled = softmax(&batch.key_mask, D::Minus1)?.matmul(&states)?.squeeze(1)?;
        let pooled = dropout.drop_rows(&pooled, 0.5)?;
        let claim = dropout.drop_rows(&claim, 0.3)?;
        let mixed = self.mix.forward(&Tensor::cat(&[pooled, attended, claim], 1)?)?.silu()?;
        let by_graph = self.classifier.forward(&dropout.drop_values(&mixed, 0.1)?)?;
        let direct = batch.claim_measures.narrow(1, 0, self.sizes.direct_measures())?;
        let by_claim = self.direct.forward(&(direct * DIRECT_SCALE)?)?;
        let mut logits = (by_graph + by_claim)?;
        if let (Some(adapter), Some((inner, is_read))) = (&self.adapter, &batch.inner) {
            logits = (logits + adapter.forward(inner, is_read, &mut dropout)?)?;
        }
        Ok(Output { logits, node_attention: attention.mean(1)?, sentence_attention })
    }

    /// Each node from its own text, measures and role: `[graphs, nodes, hidden]`.
    fn first_states(&self, batch: &Batch, dropout: &mut Dropout<'_>) -> Result<Tensor> {
        let embeddings = match (&self.tuned, &batch.tokens) {
            (Some(tuned), Some((states, mask))) => tuned.embed(states, mask)?,
            _ => batch.embeddings.clone(),
        };
        let text = Tensor::cat(&[&embeddings, &batch.readings], 1)?;
        let content = self.content.forward(&dropout.drop_values(&text, 0.3)?)?;
        let content = dropout.drop_rows(&content, 0.2)?;
        let measures = self.measures.forward(&batch.measures)?;
        let role = self.roles.index_select(&batch.roles, 0)?;
        let stage = self.stages.index_select(&batch.stages, 0)?;
        let flat = (content + measures + (role + stage)?)?.silu()?;
        batch.nodes.spread(&flat)
    }

    /// Each vertex's sentences, summed by attention to `[vertices, hidden]`, and that attention.
    fn gists(&self, batch: &Batch) -> Result<(Tensor, Tensor)> {
        let sentences = self.sentence.forward(&batch.sentence_embeddings)?.tanh()?;
        let scores = (self.sentence_score.forward(&sentences)? + (&batch.closeness * CLOSENESS_SCALE)?)?;
        let scores = batch.sentences.spread(&scores)?.squeeze(2)?;
        let attention = softmax(&(scores + &batch.sentence_mask)?, D::Minus1)?;
        let gists = batch.sentences.spread(&sentences)?.broadcast_mul(&attention.unsqueeze(2)?)?.sum(1)?;
        Ok((gists, attention))
    }

    /// Where the claim looks: `[graphs, heads, nodes]`.
    fn attention(&self, batch: &Batch, claim: &Tensor, states: &Tensor) -> Result<Tensor> {
        let Sizes { hidden, heads, .. } = self.sizes;
        let query = split_heads(&self.query.forward(claim)?.unsqueeze(1)?, heads)?;
        let keys = split_heads(&self.key.forward(states)?, heads)?;
        let head_width = (hidden / heads) as f64;
        let scores = (keys.broadcast_mul(&query)?.sum(D::Minus1)? / head_width.sqrt())?;
        // Graph layers make neighbours alike, so a node's own measures also count toward its score.
        let salience = (self.salience.forward(&batch.measures)? * SALIENCE_SCALE)?;
        let salience = batch.nodes.spread(&salience)?.transpose(1, 2)?;
        softmax(&(scores + salience)?.broadcast_add(&batch.key_mask)?, D::Minus1)
    }
}
