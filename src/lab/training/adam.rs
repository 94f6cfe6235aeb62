//! Adam with weight decay. Candle's keeps its moments to itself, so a run with it could not be resumed.

use std::collections::HashMap;

use candle_core::backprop::GradStore;
use candle_core::{Result, Tensor, Var};

use crate::models::TopLayers;

const BETAS: (f64, f64) = (0.9, 0.999);
const WEIGHT_DECAY: f64 = 0.05;
/// Pretrained layers move at this share of the rate, or they would forget what they know.
const TUNED_SHARE: f64 = 0.05;

#[derive(Default)]
pub struct Adam {
    pub steps: u32,
    /// For each variable, the running mean of its gradient stacked on that of its square.
    pub moments: HashMap<String, Tensor>,
}

impl Adam {
    pub fn step(&mut self, variables: &HashMap<String, Var>, gradients: &GradStore, rate: f64) -> Result<()> {
        self.steps += 1;
        let unbiased = |moment: &Tensor, beta: f64| moment / (1.0 - beta.powf(self.steps.into()));
        for (name, variable) in variables {
            let Some(gradient) = gradients.get(variable).map(Tensor::detach) else { continue };
            let (mut mean, mut square) = ((&gradient * (1.0 - BETAS.0))?, (gradient.sqr()? * (1.0 - BETAS.1))?);
            if let Some(earlier) = self.moments.get(name) {
                (mean, square) = ((mean + (earlier.get(0)? * BETAS.0)?)?, (square + (earlier.get(1)? * BETAS.1)?)?);
            }
            let rate = if name.starts_with(TopLayers::PREFIX) { rate * TUNED_SHARE } else { rate };
            let direction = (unbiased(&mean, BETAS.0)? / (unbiased(&square, BETAS.1)?.sqrt()? + 1e-8)?)?;
            variable.set(&((variable.as_detached_tensor() * (1.0 - rate * WEIGHT_DECAY))? - (direction * rate)?)?)?;
            self.moments.insert(name.clone(), Tensor::stack(&[mean, square], 0)?);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use candle_core::Device;
    use candle_nn::{AdamW, Optimizer, ParamsAdamW};

    use super::*;

    #[test]
    fn it_takes_the_same_steps_as_candles() {
        let [ours, theirs] = [(); 2].map(|()| Var::new(&[1.0_f32, -2.0], &Device::Cpu).unwrap());
        let slope = |variable: &Var| variable.sqr().unwrap().sum_all().unwrap().backward().unwrap();
        let mut candles =
            AdamW::new(vec![theirs.clone()], ParamsAdamW { lr: 0.1, weight_decay: WEIGHT_DECAY, ..Default::default() })
                .unwrap();
        let mut adam = Adam::default();
        for _ in 0..5 {
            adam.step(&[("x".into(), ours.clone())].into(), &slope(&ours), 0.1).unwrap();
            candles.step(&slope(&theirs)).unwrap();
        }
        let [ours, theirs] = [ours, theirs].map(|variable| variable.to_vec1::<f32>().unwrap());
        assert!(ours[0] < 0.6 && ours.iter().zip(&theirs).all(|(a, b)| (a - b).abs() < 1e-5), "{ours:?} {theirs:?}");
    }
}
