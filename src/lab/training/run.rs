//! One run at one learning rate. It is saved after each pass, and goes on from there exactly as it would have.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use candle_core::{Device, Var};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use super::adam::Adam;
use super::checkpoint::{Best, State, Tensors};
use super::corpus::Corpus;
use super::examples::Example;
use super::objective::Objective;
use crate::methods::analysis::network::{Dropout, Network, Sizes};

const BATCH: usize = 32;
/// How hard the adapter's weights are held to zero, against the loss summed over all the claims.
const CAUTION: f64 = 3.0;

/// What every run shares.
pub struct Course<'a> {
    pub corpus: &'a Corpus,
    pub learning: &'a [&'a Example],
    pub held_out: &'a [Example],
    pub sizes: Sizes,
    /// Weights to start from. The rest start at random.
    pub first: &'a Tensors,
    pub epochs: usize,
    pub seed: u64,
    pub device: &'a Device,
}

/// A network that is being trained.
struct Learner {
    network: Network,
    variables: HashMap<String, Var>,
    objective: Objective,
}

impl Learner {
    /// A copy, which later steps leave alone.
    fn snapshot(&self) -> Result<Tensors> {
        let mut tensors = Tensors::new();
        for (name, variable) in &self.variables {
            tensors.insert(name.clone(), variable.as_detached_tensor().copy()?.to_device(&Device::Cpu)?);
        }
        Ok(tensors)
    }
}

impl Course<'_> {
    /// `progress` is told each pass before it begins.
    pub fn run(&self, rate: f64, checkpoint: Option<&Path>, progress: impl Fn(usize)) -> Result<Best> {
        let resumed = checkpoint.and_then(|path| State::resume(path, self.device));
        let mut state = resumed.unwrap_or_else(|| State::unstarted(self.first.clone()));
        let learner = self.learner(&state.now)?;
        while state.epoch < self.epochs {
            progress(state.epoch);
            let share_left = 1.0 - state.epoch as f64 / self.epochs as f64;
            state.epoch += 1;
            self.pass(&learner, &mut state.adam, state.epoch, rate * share_left)?;
            state.now = learner.snapshot()?;

            let loss = self.held_out_loss(&learner)?;
            if loss < state.best.loss {
                state.best = Best { loss, epoch: state.epoch, tensors: state.now.clone() };
            }
            if let Some(path) = checkpoint {
                state.save(path)?;
            }
        }
        Ok(state.best)
    }

    fn learner(&self, first: &Tensors) -> Result<Learner> {
        let mut variables = HashMap::new();
        let mut random = StdRng::seed_from_u64(self.seed);
        let mut source = |name: &str, shape: &[usize], bound: f32| {
            let variable = if let Some(tensor) = first.get(name) {
                Var::from_tensor(&tensor.to_device(self.device)?)?
            } else {
                let count: usize = shape.iter().product();
                let values: Vec<f32> = (0..count).map(|_| random.random_range(-1.0..1.0) * bound).collect();
                Var::from_vec(values, shape, self.device)?
            };
            variables.insert(name.to_owned(), variable.clone());
            Ok(variable.into_inner())
        };
        let network = Network::new(self.sizes, &mut source)?;
        Ok(Learner { network, variables, objective: Objective::new(self.learning) })
    }

    fn pass(&self, learner: &Learner, adam: &mut Adam, epoch: usize, rate: f64) -> Result<()> {
        // Each pass has a generator of its own, so that a checkpoint need not hold one.
        let mut random = StdRng::seed_from_u64(self.seed ^ ((epoch as u64) << 32));
        let mut order = self.learning.to_vec();
        order.shuffle(&mut random);
        for examples in order.chunks(BATCH) {
            let varied: Vec<Example> = examples.iter().map(|example| self.corpus.vary(example, &mut random)).collect();
            let mut loss =
                learner.objective.loss(&learner.network, &varied, Dropout(Some(&mut random)), self.device)?;
            if let Some(adapter) = &learner.network.adapter {
                loss = (loss + (adapter.boldness()? * (CAUTION / order.len() as f64))?)?;
            }
            adam.step(&learner.variables, &loss.backward()?, rate)?;
        }
        Ok(())
    }

    fn held_out_loss(&self, learner: &Learner) -> Result<f32> {
        let mut total = 0.0;
        for examples in self.held_out.chunks(BATCH) {
            let mean = learner.objective.loss(&learner.network, examples, Dropout(None), self.device)?;
            total += mean.to_scalar::<f32>()? * examples.len() as f32;
        }
        Ok(total / self.held_out.len() as f32)
    }
}
