//! One layer of the chat network: attention, then a gated feed-forward part. Tensors here are (tokens, values).

use anyhow::{Result, ensure};
use candle_core::{Device, Tensor};

use super::architecture::{Architecture, EMBEDDINGS, Part, Setting};
use super::gguf::Gguf;
use super::rotary::Rotation;
use crate::models::compute::{self, KvStore, Linear};

const USUAL_EPSILON: f32 = 1e-5;

/// What a file says of its network. Loading a tensor checks it against these.
pub struct Sizes {
    pub vocabulary: usize,
    pub width: usize,
    pub layers: usize,
    pub heads: usize,
    pub kv_heads: usize,
    pub head_size: usize,
    epsilon: f32,
}

impl Sizes {
    pub fn read(architecture: &Architecture, file: &Gguf) -> Result<Self> {
        let number = |setting| file.number(&architecture.key(setting));
        let heads = number(Setting::Heads)?;
        let kv_heads = number(Setting::KvHeads).unwrap_or(heads);
        ensure!(heads > 0 && kv_heads > 0 && heads.is_multiple_of(kv_heads), "its head counts are impossible");

        let even_share = number(Setting::Width)? / heads;
        let head_size = number(Setting::KeySize).unwrap_or(even_share);
        let (vocabulary, width) = file.dimensions(EMBEDDINGS.gguf)?;
        let layers = number(Setting::Layers)?;
        ensure!(layers > 0 && head_size > 0 && head_size.is_multiple_of(2), "its sizes are impossible");

        let epsilon = file.float(&architecture.key(Setting::Epsilon)).unwrap_or(USUAL_EPSILON);
        Ok(Self { vocabulary, width, layers, heads, kv_heads, head_size, epsilon })
    }
}

/// Root-mean-square normalisation.
pub struct Norm {
    gains: Tensor,
    epsilon: f32,
}

impl Norm {
    pub fn new(gains: Tensor, sizes: &Sizes) -> Self {
        Self { gains, epsilon: sizes.epsilon }
    }

    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        Ok(candle_nn::ops::rms_norm(input, &self.gains, self.epsilon)?)
    }
}

/// Makes the queries, the keys or the values of all heads.
struct Projection {
    linear: Linear,
    bias: Option<Tensor>,
    head_norm: Option<Norm>,
}

impl Projection {
    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        let mut output = self.linear.forward(input)?;
        if let Some(bias) = &self.bias {
            output = output.broadcast_add(bias)?;
        }
        if let Some(norm) = &self.head_norm {
            let heads = output.reshape(((), norm.gains.elem_count()))?;
            output = norm.forward(&heads)?.reshape(output.shape())?;
        }
        Ok(output)
    }
}

pub struct Layer {
    index: usize,
    rotates: bool,
    attention_norm: Norm,
    query: Projection,
    key: Projection,
    value: Projection,
    merge: Linear,
    feed_norm: Norm,
    gate: Linear,
    up: Linear,
    down: Linear,
}

impl Layer {
    pub fn load(
        architecture: &Architecture,
        file: &Gguf,
        sizes: &Sizes,
        index: usize,
        device: &Device,
    ) -> Result<Self> {
        let name = |part: Part| part.names(index).gguf;
        let width = sizes.width;
        let query_width = sizes.heads.saturating_mul(sizes.head_size);
        let kv_width = sizes.kv_heads.saturating_mul(sizes.head_size);
        let (feed_width, _) = file.dimensions(&name(Part::Gate))?;

        let linear = |part, shape| file.linear(&name(part), shape, device);
        let norm = |part, length| file.vector(&name(part), length, device).map(|gains| Norm::new(gains, sizes));
        let head_norm = |part| architecture.has_head_norms.then(|| norm(part, sizes.head_size)).transpose();
        let projection = |part, rows, head_norm| -> Result<Projection> {
            let bias = architecture.has_bias(part).then(|| file.bias(&name(part), rows, device)).transpose()?;
            Ok(Projection { linear: linear(part, [rows, width])?, bias, head_norm })
        };

        Ok(Self {
            index,
            rotates: architecture.rotates(index),
            attention_norm: norm(Part::AttentionNorm, width)?,
            query: projection(Part::Query, query_width, head_norm(Part::QueryNorm)?)?,
            key: projection(Part::Key, kv_width, head_norm(Part::KeyNorm)?)?,
            value: projection(Part::Value, kv_width, None)?,
            merge: linear(Part::Merge, [width, query_width])?,
            feed_norm: norm(Part::FeedNorm, width)?,
            gate: linear(Part::Gate, [feed_width, width])?,
            up: linear(Part::Up, [feed_width, width])?,
            down: linear(Part::Down, [width, feed_width])?,
        })
    }

    /// Stores the tokens' keys and values, and gives what each token's heads found.
    pub fn attend(&self, hidden: &Tensor, rotation: &Rotation, store: &mut KvStore) -> Result<Tensor> {
        let input = self.attention_norm.forward(hidden)?;
        let mut queries = self.query.forward(&input)?;
        let mut keys = self.key.forward(&input)?;
        let values = self.value.forward(&input)?;
        if self.rotates {
            queries = rotation.apply(&queries)?;
            keys = rotation.apply(&keys)?;
        }
        Ok(store.attend(self.index, &queries, &keys, &values)?)
    }

    /// The rest of the layer, which treats each token alone, and so can be given only some of them.
    pub fn finish(&self, hidden: &Tensor, attended: &Tensor) -> Result<Tensor> {
        let hidden = (hidden + self.merge.forward(attended)?)?;
        let input = self.feed_norm.forward(&hidden)?;
        let gated = compute::swiglu(&self.gate.forward(&input)?, &self.up.forward(&input)?)?;
        Ok((hidden + self.down.forward(&gated)?)?)
    }
}
