//! Rotary positions: each pair of a head's values is turned by an angle that grows with the token's position.

use anyhow::{Result, ensure};
use candle_core::{Device, Tensor};
use candle_nn::rotary_emb::{rope, rope_i};

use super::architecture::{Architecture, Setting, USUAL_ROPE_BASE};
use super::gguf::Gguf;
use crate::models::compute::Placement;

/// A tensor that divides each frequency, by which Llama 3's files stretch their context.
const FACTORS: &str = "rope_freqs";

pub struct Rotary {
    /// Radians per position, for each pair.
    frequencies: Vec<f32>,
    pairs_neighbours: bool,
}

/// The angles of one pass's tokens.
pub struct Rotation {
    /// Both are (tokens, 1, pairs).
    cos: Tensor,
    sin: Tensor,
    pairs_neighbours: bool,
}

impl Rotary {
    pub fn check_unscaled(architecture: &Architecture, file: &Gguf) -> Result<()> {
        let scaling = file.text(&architecture.key(Setting::RopeScaling)).unwrap_or("none");
        ensure!(scaling == "none", "its kind of rope scaling is not supported");
        Ok(())
    }

    pub fn load(architecture: &Architecture, file: &Gguf, head_size: usize) -> Result<Self> {
        let base = file.float(&architecture.key(Setting::RopeBase)).unwrap_or(USUAL_ROPE_BASE);
        let pairs = head_size / 2;
        let mut frequencies: Vec<f32> =
            (0..pairs).map(|pair| base.powf(-2.0 * pair as f32 / head_size as f32)).collect();

        if file.has(FACTORS) {
            let factors: Vec<f32> = file.vector(FACTORS, pairs, &Device::Cpu)?.to_vec1()?;
            for (frequency, factor) in frequencies.iter_mut().zip(factors) {
                *frequency /= factor;
            }
        }
        Ok(Self { frequencies, pairs_neighbours: architecture.pairs_neighbours })
    }

    pub fn at(&self, placements: &[Placement], device: &Device) -> Result<Rotation> {
        let pairs = self.frequencies.len();
        let mut angles = Vec::with_capacity(placements.len() * pairs);
        for placement in placements {
            let position = placement.position() as f32;
            angles.extend(self.frequencies.iter().map(|frequency| position * frequency));
        }
        let angles = Tensor::from_vec(angles, (placements.len(), 1, pairs), device)?;
        Ok(Rotation { cos: angles.cos()?, sin: angles.sin()?, pairs_neighbours: self.pairs_neighbours })
    }
}

impl Rotation {
    /// `heads` is (tokens, the values of all heads).
    pub fn apply(&self, heads: &Tensor) -> Result<Tensor> {
        // To candle, each token is a sequence of its own, as each has its own position.
        let (tokens, _, pairs) = self.cos.dims3()?;
        let heads = heads.reshape((tokens, (), 1, 2 * pairs))?;
        let rotate = if self.pairs_neighbours { rope_i } else { rope };
        Ok(rotate(&heads, &self.cos, &self.sin)?.reshape((tokens, ()))?)
    }
}
