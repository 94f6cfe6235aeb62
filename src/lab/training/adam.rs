//! Adam with weight decay. Candle's keeps its moments to itself, so a run with it could not be resumed.

use std::collections::HashMap;

use candle_core::backprop::GradStore;
use candle_core::{Result, Tensor, Var};

use crate::models::TopLayers;

/// How much of each running mean is kept at a step.
const MEAN_BETA: f64 = 0.9;
const SQUARE_BETA: f64 = 0.999;
const EPSILON: f64 = 1e-8;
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
        for (name, variable) in variables {
            let Some(gradient) = gradients.get(variable) else { continue };
            let direction = self.direction(name, &gradient.detach())?;
            let rate = if name.starts_with(TopLayers::PREFIX) { rate * TUNED_SHARE } else { rate };
            let decayed = (variable.as_detached_tensor() * (1.0 - rate * WEIGHT_DECAY))?;
            variable.set(&(decayed - (direction * rate)?)?)?;
        }
        Ok(())
    }

    /// Takes `gradient` into the variable's moments, and gives the way that they point.
    fn direction(&mut self, name: &str, gradient: &Tensor) -> Result<Tensor> {
        let mut mean = (gradient * (1.0 - MEAN_BETA))?;
        let mut square = (gradient.sqr()? * (1.0 - SQUARE_BETA))?;
        if let Some(earlier) = self.moments.get(name) {
            mean = (mean + (earlier.get(0)? * MEAN_BETA)?)?;
            square = (square + (earlier.get(1)? * SQUARE_BETA)?)?;
        }
        self.moments.insert(name.to_owned(), Tensor::stack(&[&mean, &square], 0)?);

        // The means start at zero, which pulls the early ones toward it.
        let unbiased = |moment: Tensor, beta: f64| moment / (1.0 - beta.powf(self.steps.into()));
        let spread = (unbiased(square, SQUARE_BETA)?.sqrt()? + EPSILON)?;
        unbiased(mean, MEAN_BETA)? / spread
    }
}

#[cfg(test)]
mod tests {
    use candle_core::Device;
    use candle_nn::{AdamW, Optimizer, ParamsAdamW};

    use super::*;

    const RATE: f64 = 0.1;

    #[test]
    fn it_takes_the_same_steps_as_candles() {
        let start = || Var::new(&[1.0_f32, -2.0], &Device::Cpu).unwrap();
        let slope = |variable: &Var| variable.sqr().unwrap().sum_all().unwrap().backward().unwrap();
        let ours = start();
        let theirs = start();
        let variables = HashMap::from([("x".to_owned(), ours.clone())]);
        let parameters = ParamsAdamW { lr: RATE, weight_decay: WEIGHT_DECAY, ..Default::default() };
        let mut adam = Adam::default();
        let mut candles = AdamW::new(vec![theirs.clone()], parameters).unwrap();

        for _ in 0..5 {
            adam.step(&variables, &slope(&ours), RATE).unwrap();
            candles.step(&slope(&theirs)).unwrap();
        }

        let ours: Vec<f32> = ours.to_vec1().unwrap();
        let theirs: Vec<f32> = theirs.to_vec1().unwrap();
        assert!(ours[0] < 0.6, "{ours:?}");
        assert!(ours.iter().zip(&theirs).all(|(a, b)| (a - b).abs() < 1e-5), "{ours:?} {theirs:?}");
    }
}
