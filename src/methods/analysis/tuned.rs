//! The encoder's top layers, when they are trained with the network. Our fast kernels have no gradients, so these are candle's.

use candle_core::{D, Module, Result, Tensor};
use candle_nn::Linear;
use candle_nn::ops::{layer_norm_slow, softmax};

use super::network::{Source, linear, split_heads};
use crate::models::TopLayers;

struct Norm(Tensor, Tensor);

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    merge: Linear,
    merge_norm: Norm,
    widen: Linear,
    narrow: Linear,
    out_norm: Norm,
}

pub struct Tuned {
    shape: TopLayers,
    layers: Vec<Layer>,
}

impl Tuned {
    pub fn new(shape: TopLayers, width: usize, source: Source<'_>) -> Result<Self> {
        let layer = |index: usize| {
            let name = |part: &str| format!("{}{index}.{part}", TopLayers::PREFIX);
            let mut norm = |part: &str| {
                Ok::<_, candle_core::Error>(Norm(
                    source(&name(&format!("{part}.weight")), &[width], 0.0)?,
                    source(&name(&format!("{part}.bias")), &[width], 0.0)?,
                ))
            };
            Ok(Layer {
                merge_norm: norm("merge_norm")?,
                out_norm: norm("out_norm")?,
                query: linear(source, &name("query"), width, width)?,
                key: linear(source, &name("key"), width, width)?,
                value: linear(source, &name("value"), width, width)?,
                merge: linear(source, &name("merge"), width, width)?,
                widen: linear(source, &name("widen"), width, shape.widened)?,
                narrow: linear(source, &name("narrow"), shape.widened, width)?,
            })
        };
        Ok(Self { shape, layers: (0..shape.count).map(layer).collect::<Result<_>>()? })
    }

    /// From the lower layers' `[texts, tokens, width]` to embeddings of unit length. `mask` is `[texts, 1, tokens]`.
    pub fn embed(&self, states: &Tensor, mask: &Tensor) -> Result<Tensor> {
        let TopLayers { heads, epsilon, .. } = self.shape;
        let norm = |input: Tensor, Norm(gain, bias): &Norm| layer_norm_slow(&input, gain, bias, epsilon);
        let mut states = states.clone();
        for layer in &self.layers {
            let project = |projection: &Linear| split_heads(&projection.forward(&states)?, heads);
            let queries = project(&layer.query)?;
            let scores = (queries.matmul(&project(&layer.key)?.t()?)? / (queries.dim(D::Minus1)? as f64).sqrt())?;
            let weights = softmax(&scores.broadcast_add(&mask.unsqueeze(1)?)?, D::Minus1)?;
            let mixed = weights.matmul(&project(&layer.value)?)?.transpose(1, 2)?.reshape(states.shape())?;
            let attended = norm((layer.merge.forward(&mixed)? + states)?, &layer.merge_norm)?;
            states = norm(
                (layer.narrow.forward(&layer.widen.forward(&attended)?.gelu_erf()?)? + attended)?,
                &layer.out_norm,
            )?;
        }
        let mean = softmax(mask, D::Minus1)?.matmul(&states)?.squeeze(1)?;
        mean.broadcast_div(&mean.sqr()?.sum_keepdim(1)?.sqrt()?)
    }
}
