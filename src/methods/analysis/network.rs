//! The Analysis Agent's network: role embeddings, graph attention, claim-to-debate attention, a classifier.

use candle_core::{D, IndexOp, Module, Result, Tensor};
use candle_nn::Linear;
use candle_nn::ops::{leaky_relu, softmax};
use rand::Rng;
use rand::rngs::StdRng;
use serde::{Deserialize, Serialize};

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
const WORDING_SCALE: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sizes {
    pub embedding: usize,
    pub reading: usize,
    pub hidden: usize,
    pub heads: usize,
    #[serde(default)]
    pub tuned: Option<TopLayers>,
}

/// Gives the parameter of this name and shape: from a file, or new and uniform within this bound.
pub type Source<'a> = &'a mut dyn FnMut(&str, &[usize], f32) -> Result<Tensor>;

pub fn linear(source: Source<'_>, name: &str, inputs: usize, outputs: usize) -> Result<Linear> {
    let weight = source(&format!("{name}.weight"), &[outputs, inputs], (inputs as f32).powf(-0.5))?;
    Ok(Linear::new(weight, Some(source(&format!("{name}.bias"), &[outputs], 0.0)?)))
}

/// From `[graphs, nodes, hidden]` to `[graphs, heads, nodes, hidden / heads]`.
pub fn split_heads(states: &Tensor, heads: usize) -> Result<Tensor> {
    let (graphs, nodes, _) = states.dims3()?;
    states.reshape((graphs, nodes, heads, ()))?.transpose(1, 2)?.contiguous()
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
        let scores = leaky_relu(&score(&self.hearer)?.broadcast_add(&score(&self.speaker)?.t()?)?, 0.2)?;
        let weights = softmax(&scores.broadcast_add(edge_mask)?, D::Minus1)?;
        weights.matmul(&messages)?.transpose(1, 2)?.reshape(states.shape())?.broadcast_add(&self.bias)
    }
}

/// Dropout from our own generator, so that a seed fixes a training run.
pub struct Dropout<'a>(pub Option<&'a mut StdRng>);

impl Dropout<'_> {
    fn masked(&mut self, values: &Tensor, shape: &[usize], rate: f32) -> Result<Tensor> {
        let Some(random) = &mut self.0 else { return Ok(values.clone()) };
        let kept = (0..shape.iter().product())
            .map(|_: usize| if random.random::<f32>() < rate { 0.0 } else { 1.0 / (1.0 - rate) });
        values.broadcast_mul(&Tensor::from_iter(kept, values.device())?.reshape(shape)?)
    }

    fn drop_values(&mut self, values: &Tensor, rate: f32) -> Result<Tensor> {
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
    wording: Linear,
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
}

impl Network {
    pub fn new(sizes: Sizes, source: Source<'_>) -> Result<Self> {
        let hidden = sizes.hidden;
        Ok(Self {
            sizes,
            tuned: sizes.tuned.map(|shape| Tuned::new(shape, sizes.embedding, source)).transpose()?,
            wording: Linear::new(source("wording.weight", &[CLASSES, 1], 0.0)?, None),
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
        })
    }

    pub fn forward(&self, batch: &Batch, mut dropout: Dropout<'_>) -> Result<Output> {
        let Sizes { hidden, heads, .. } = self.sizes;
        let embeddings = match self.tuned.as_ref().zip(batch.tokens.as_ref()) {
            Some((tuned, (states, mask))) => tuned.embed(states, mask)?,
            None => batch.embeddings.clone(),
        };
        let content =
            self.content.forward(&dropout.drop_values(&Tensor::cat(&[&embeddings, &batch.readings], 1)?, 0.3)?)?;
        let role = (self.roles.index_select(&batch.roles, 0)? + self.stages.index_select(&batch.stages, 0)?)?;
        let flat = (dropout.drop_rows(&content, 0.2)? + self.measures.forward(&batch.measures)? + role)?.silu()?;
        let mut states = batch.nodes.spread(&flat)?;
        let claim = states.i((.., 0))?.contiguous()?;
        for layer in &self.layers {
            states = (layer.forward(&states, &batch.edge_mask)?.elu(1.0)? + states)?;
        }

        let sentences = self.sentence.forward(&batch.sentence_embeddings)?.tanh()?;
        let scores = (self.sentence_score.forward(&sentences)? + (&batch.closeness * CLOSENESS_SCALE)?)?;
        let sentence_attention =
            softmax(&(batch.sentences.spread(&scores)?.squeeze(2)? + &batch.sentence_mask)?, D::Minus1)?;
        let gist = batch.sentences.spread(&sentences)?.broadcast_mul(&sentence_attention.unsqueeze(2)?)?.sum(1)?;

        let query = split_heads(&self.query.forward(&claim)?.unsqueeze(1)?, heads)?;
        let keys = split_heads(&self.key.forward(&states)?, heads)?;
        let values = split_heads(
            &self.value.forward(&(&states + batch.nodes.spread(&dropout.drop_rows(&gist, 0.5)?)?)?)?,
            heads,
        )?;
        let scores = (keys.broadcast_mul(&query)?.sum(D::Minus1)? / ((hidden / heads) as f64).sqrt())?;
        // Graph layers make neighbours alike, so a node's own measures also count toward its score.
        let own = batch.nodes.spread(&(self.salience.forward(&batch.measures)? * SALIENCE_SCALE)?)?.transpose(1, 2)?;
        let attention = softmax(&(scores + own)?.broadcast_add(&batch.key_mask)?, D::Minus1)?;
        let attended = values.broadcast_mul(&attention.unsqueeze(3)?)?.sum(2)?.flatten_from(1)?;

        // The pooled graph is often withheld in training, so that the verdict leans on what attention shows.
        let pooled = softmax(&batch.key_mask, D::Minus1)?.matmul(&states)?.squeeze(1)?;
        let joined = Tensor::cat(&[dropout.drop_rows(&pooled, 0.5)?, attended, dropout.drop_rows(&claim, 0.3)?], 1)?;
        let logits = self.classifier.forward(&dropout.drop_values(&self.mix.forward(&joined)?.silu()?, 0.1)?)?;
        let logits = (logits + self.wording.forward(&(&batch.wording * WORDING_SCALE)?)?)?;
        Ok(Output { logits, node_attention: attention.mean(1)?, sentence_attention })
    }
}
