//! A linear layer on the entailment model's inner layers, for the passages that are read together.
//!
//! By its last layer, that model has kept little but its three answers. Lower down it still shows whether a text
//! denies a claim, hedges it or passes it by, which a fact-check turns on.

use candle_core::{Device, Result, Tensor};

use super::network::{CLASSES, Dropout, Source};

const WEIGHT: &str = "adapter.weight";
const CENTRE: &str = "adapter.centre";
const SCALE: &str = "adapter.scale";
/// The length of a usual input, once it is centred and scaled.
const LENGTH: f64 = 2.0;
/// Keeps a value that never varies from being scaled without end.
const LEAST_SPREAD: f64 = 1e-3;
const DROPPED: f32 = 0.2;

pub struct Adapter {
    weight: Tensor,
    centre: Tensor,
    scale: Tensor,
}

impl Adapter {
    pub const TENSORS: [&str; 3] = [WEIGHT, CENTRE, SCALE];

    pub fn new(width: usize, source: Source<'_>) -> Result<Self> {
        Ok(Self {
            weight: source(WEIGHT, &[width, CLASSES], 0.0)?,
            // These two are measured, and not learned.
            centre: source(CENTRE, &[width], 0.0)?.detach(),
            scale: source(SCALE, &[width], 0.0)?.detach(),
        })
    }

    /// The tensors that give each of the values in `inputs` the same spread. A few are far larger than the rest.
    pub fn measure(inputs: &[&[f32]], width: usize) -> Result<[(String, Tensor); 2]> {
        let inputs = Tensor::from_vec(inputs.concat(), (inputs.len(), width), &Device::Cpu)?;
        let centre = inputs.mean(0)?;
        let spread = (inputs.broadcast_sub(&centre)?.sqr()?.mean(0)?.sqrt()? + LEAST_SPREAD)?;
        let scale = (spread.recip()? * (LENGTH / (width as f64).sqrt()))?;
        Ok([(CENTRE.into(), centre), (SCALE.into(), scale)])
    }

    /// From `[graphs, width]` to what is added to the logits. `is_read` is `[graphs, 1]`, and 0 with no passages.
    pub fn forward(&self, inner: &Tensor, is_read: &Tensor, dropout: &mut Dropout<'_>) -> Result<Tensor> {
        let even = inner.broadcast_sub(&self.centre)?.broadcast_mul(&self.scale)?;
        dropout.drop_values(&even, DROPPED)?.matmul(&self.weight)?.broadcast_mul(is_read)
    }

    /// The sum of its weights' squares. It has more weights than there are claims to learn from.
    pub fn boldness(&self) -> Result<Tensor> {
        self.weight.sqr()?.sum_all()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn a_large_value_counts_no_more_than_a_small_one_and_nothing_is_added_without_passages() {
        let inputs: [&[f32]; 2] = [&[900.0, 1.0], &[100.0, -1.0]];
        let mut tensors: HashMap<String, Tensor> = Adapter::measure(&inputs, 2).unwrap().into();
        let weight = [[1f32, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]];
        tensors.insert(WEIGHT.into(), Tensor::new(&weight, &Device::Cpu).unwrap());
        let adapter = Adapter::new(2, &mut |name, _, _| Ok(tensors[name].clone())).unwrap();

        let inner = Tensor::new(&[[900f32, 1.0], [0.0, 0.0]], &Device::Cpu).unwrap();
        let is_read = Tensor::new(&[[1f32], [0.0]], &Device::Cpu).unwrap();
        let added = adapter.forward(&inner, &is_read, &mut Dropout(None)).unwrap().to_vec2::<f32>().unwrap();
        assert!(added[0][0] > 1.0 && (added[0][0] - added[0][1]).abs() < 0.01, "{added:?}");
        assert_eq!(added[1], [0.0; CLASSES]);
    }
}
