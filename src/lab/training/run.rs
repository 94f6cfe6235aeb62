//! One run at one learning rate. It is saved after each pass, and goes on from there exactly as it would have.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use candle_core::{Device, Tensor, Var, safetensors};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use super::adam::Adam;
use super::examples::{Corpus, Example};
use super::objective::Objective;
use crate::methods::analysis::network::{Dropout, Network, Sizes};
use crate::methods::analysis::weights::save_tensors;

const BATCH: usize = 32;

pub type Tensors = HashMap<String, Tensor>;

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

/// The pass with the least loss on the held-out claims.
pub struct Best {
    pub loss: f32,
    pub epoch: usize,
    pub tensors: Tensors,
}

struct State {
    epoch: usize,
    now: Tensors,
    adam: Adam,
    best: Best,
}

impl State {
    fn save(&self, path: &Path) -> Result<()> {
        let parts = [("now", &self.now), ("moments", &self.adam.moments), ("best", &self.best.tensors)];
        let named = parts.into_iter().flat_map(|(part, tensors)| {
            tensors.iter().map(move |(name, tensor)| (format!("{part}/{name}"), tensor.clone()))
        });
        let numbers = [self.epoch as f64, self.adam.steps.into(), self.best.epoch as f64, self.best.loss.into()];
        save_tensors(&named.chain([("numbers".into(), Tensor::new(&numbers, &Device::Cpu)?)]).collect(), path)
    }

    fn load(path: &Path, device: &Device) -> Result<Self> {
        let saved = safetensors::load(path, &Device::Cpu)?;
        let part = |prefix: &str, device: &Device| -> Result<Tensors> {
            saved
                .iter()
                .filter_map(|(name, tensor)| Some((name.strip_prefix(prefix)?, tensor)))
                .map(|(name, tensor)| Ok((name.into(), tensor.to_device(device)?)))
                .collect()
        };
        let numbers: Vec<f64> = saved.get("numbers").context("it is no checkpoint")?.to_vec1()?;
        let &[epoch, steps, best_epoch, loss] = numbers.as_array().context("it is no checkpoint")?;
        let best = Best { loss: loss as f32, epoch: best_epoch as usize, tensors: part("best/", &Device::Cpu)? };
        Ok(Self {
            epoch: epoch as usize,
            now: part("now/", &Device::Cpu)?,
            adam: Adam { steps: steps as u32, moments: part("moments/", device)? },
            best,
        })
    }
}

impl Course<'_> {
    fn network(&self, first: &Tensors) -> Result<(Network, HashMap<String, Var>)> {
        let (mut variables, mut random) = (HashMap::new(), StdRng::seed_from_u64(self.seed));
        let mut source = |name: &str, shape: &[usize], bound: f32| {
            let values = (0..shape.iter().product()).map(|_: usize| random.random_range(-1.0..1.0) * bound);
            let variable = match first.get(name) {
                Some(tensor) => Var::from_tensor(&tensor.to_device(self.device)?)?,
                None => Var::from_vec::<_, f32>(values.collect(), shape, self.device)?,
            };
            variables.insert(name.to_owned(), variable.clone());
            Ok(variable.into_inner())
        };
        Ok((Network::new(self.sizes, &mut source)?, variables))
    }

    /// `progress` is told each pass before it begins.
    pub fn run(&self, rate: f64, checkpoint: Option<&Path>, progress: impl Fn(usize)) -> Result<Best> {
        let unstarted = || State {
            epoch: 0,
            now: self.first.clone(),
            adam: Adam::default(),
            best: Best { loss: f32::INFINITY, epoch: 0, tensors: Tensors::new() },
        };
        let mut state = checkpoint.and_then(|path| State::load(path, self.device).ok()).unwrap_or_else(unstarted);
        let ((network, variables), objective) = (self.network(&state.now)?, Objective::new(self.learning));
        while state.epoch < self.epochs {
            progress(state.epoch);
            let rate = rate * (1.0 - state.epoch as f64 / self.epochs as f64);
            state.epoch += 1;
            let (mut random, mut order) =
                (StdRng::seed_from_u64(self.seed ^ (state.epoch as u64) << 32), self.learning.to_vec());
            order.shuffle(&mut random);
            for examples in order.chunks(BATCH) {
                let examples: Vec<Example> =
                    examples.iter().map(|example| self.corpus.vary(example, &mut random)).collect();
                let loss = objective.loss(&network, &examples, Dropout(Some(&mut random)), self.device)?;
                state.adam.step(&variables, &loss.backward()?, rate)?;
            }
            let copy = |(name, variable): (&String, &Var)| {
                Ok((name.clone(), variable.as_detached_tensor().copy()?.to_device(&Device::Cpu)?))
            };
            state.now = variables.iter().map(copy).collect::<Result<_>>()?;
            let summed = |examples: &[Example]| {
                Ok(objective.loss(&network, examples, Dropout(None), self.device)?.to_scalar::<f32>()?
                    * examples.len() as f32)
            };
            let loss = self.held_out.chunks(BATCH).map(summed).sum::<Result<f32>>()? / self.held_out.len() as f32;
            if loss < state.best.loss {
                state.best = Best { loss, epoch: state.epoch, tensors: state.now.clone() };
            }
            checkpoint.into_iter().try_for_each(|path| state.save(path))?;
        }
        Ok(state.best)
    }
}
