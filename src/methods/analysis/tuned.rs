//! The encoder's top layers, when they are trained with the network.
//! Our fast kernels have no gradients, so these layers are built from candle's operations.

use candle_core::{D, Module, Result, Tensor};
use candle_nn::Linear;
use candle_nn::ops::{layer_norm_slow, softmax};

use super::network::{Source, linear, merge_heads, split_heads};
use crate::models::TopLayers;

struct Norm {
    gain: Tensor,
    bias: Tensor,
    epsilon: f32,
}

impl Norm {
    fn new(source: Source<'_>, name: &str, width: usize, epsilon: f32) -> Result<Self> {
        let gain = source(&format!("{name}.weight"), &[width], 0.0)?;
        let bias = source(&format!("{name}.bias"), &[width], 0.0)?;
        Ok(Self { gain, bias, epsilon })
    }

    fn forward(&self, states: &Tensor) -> Result<Tensor> {
        layer_norm_slow(states, &self.gain, &self.bias, self.epsilon)
    }
}

/// One of BERT's layers.
struct Layer {
    heads: usize,
    query: Linear,
    key: Linear,
    value: Linear,
    merge: Linear,
    merge_norm: Norm,
    widen: Linear,
    narrow: Linear,
    out_norm: Norm,
}

impl Layer {
    fn new(source: Source<'_>, index: usize, shape: TopLayers, width: usize) -> Result<Self> {
        let name = |part: &str| format!("{}{index}.{part}", TopLayers::PREFIX);
        Ok(Self {
            heads: shape.heads,
            merge_norm: Norm::new(source, &name("merge_norm"), width, shape.epsilon)?,
            out_norm: Norm::new(source, &name("out_norm"), width, shape.epsilon)?,
            query: linear(source, &name("query"), width, width)?,
            key: linear(source, &name("key"), width, width)?,
            value: linear(source, &name("value"), width, width)?,
            merge: linear(source, &name("merge"), width, width)?,
            widen: linear(source, &name("widen"), width, shape.widened)?,
            narrow: linear(source, &name("narrow"), shape.widened, width)?,
        })
    }

    fn attend(&self, states: &Tensor, mask: &Tensor) -> Result<Tensor> {
        let project = |projection: &Linear| split_heads(&projection.forward(states)?, self.heads);
        let queries = project(&self.query)?;
        let keys = project(&self.key)?;
        let values = project(&self.value)?;
        let head_width = queries.dim(D::Minus1)? as f64;
        let scores = (queries.matmul(&keys.t()?)? / head_width.sqrt())?;
        let weights = softmax(&scores.broadcast_add(&mask.unsqueeze(1)?)?, D::Minus1)?;
        self.merge.forward(&merge_heads(&weights.matmul(&values)?)?)
    }

    fn forward(&self, states: &Tensor, mask: &Tensor) -> Result<Tensor> {
        let attended = self.merge_norm.forward(&(self.attend(states, mask)? + states)?)?;
        let widened = self.widen.forward(&attended)?.gelu_erf()?;
        self.out_norm.forward(&(self.narrow.forward(&widened)? + attended)?)
    }
}

pub struct Tuned {
    layers: Vec<Layer>,
}

impl Tuned {
    pub fn new(shape: TopLayers, width: usize, source: Source<'_>) -> Result<Self> {
        let layers = (0..shape.count).map(|index| Layer::new(source, index, shape, width));
        Ok(Self { layers: layers.collect::<Result<_>>()? })
    }

    /// From the lower layers' `[texts, tokens, width]` to embeddings of unit length. `mask` is `[texts, 1, tokens]`.
    pub fn embed(&self, states: &Tensor, mask: &Tensor) -> Result<Tensor> {
        let mut states = states.clone();
        for layer in &self.layers {
            states = layer.forward(&states, mask)?;
        }
        // The softmax of a mask is an equal share for each token that is there.
        let mean = softmax(mask, D::Minus1)?.matmul(&states)?.squeeze(1)?;
        let length = mean.sqr()?.sum_keepdim(1)?.sqrt()?;
        mean.broadcast_div(&length)
    }
}
