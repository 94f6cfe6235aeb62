//! An unfinished run on disk: what it holds, and which training it belongs to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use candle_core::{Device, Tensor, safetensors};
use serde::Serialize;

use super::adam::Adam;
use super::{Plan, Teaches};
use crate::base::hashing;
use crate::base::log::Logged;
use crate::lab::eval::Record;
use crate::methods::analysis::network::Sizes;
use crate::methods::analysis::weights::{Card, save_tensors};
use crate::models::ReaderNames;

/// Every step of training moves this tensor, so it tells one start from another.
const TELLTALE: &str = "mix.bias";
/// The tensor that holds a checkpoint's counts and its loss.
const NUMBERS: &str = "numbers";

pub type Tensors = HashMap<String, Tensor>;

/// All but the rate that decides how a run goes.
#[derive(Serialize)]
struct Key<'a> {
    version: &'a str,
    records: &'a [(Record, Teaches)],
    readers: &'a ReaderNames,
    sizes: Sizes,
    start_card: Option<&'a Card>,
    start_telltale: Option<Vec<f32>>,
    epochs: usize,
    seed: u64,
}

/// Where one training keeps its runs.
pub struct Checkpoints<'a> {
    folder: &'a Path,
    key: String,
}

impl<'a> Checkpoints<'a> {
    /// `None` if the plan saves nothing on the way.
    pub fn of(
        plan: Plan<'a>,
        records: &[(Record, Teaches)],
        readers: &ReaderNames,
        sizes: Sizes,
    ) -> Result<Option<Self>> {
        let Some(folder) = plan.checkpoints else { return Ok(None) };
        let telltale = plan.start.and_then(|start| start.tensors.get(TELLTALE));
        let key = Key {
            version: env!("CARGO_PKG_VERSION"),
            records,
            readers,
            sizes,
            start_card: plan.start.map(|start| &start.card),
            start_telltale: telltale.map(Tensor::to_vec1).transpose()?,
            epochs: plan.epochs,
            seed: plan.seed,
        };
        Ok(Some(Self { folder, key: hashing::key(&key) }))
    }

    pub fn path(&self, rate: f64) -> PathBuf {
        self.folder.join(format!("training-{}-{rate}.safetensors", self.key))
    }

    pub fn remove(&self, rates: &[f64]) {
        for path in rates.iter().map(|&rate| self.path(rate)).filter(|path| path.exists()) {
            std::fs::remove_file(path).or_log("remove a checkpoint");
        }
    }
}

/// The pass with the least loss on the held-out claims.
pub struct Best {
    pub loss: f32,
    pub epoch: usize,
    pub tensors: Tensors,
}

/// A run between two passes.
pub struct State {
    pub epoch: usize,
    pub now: Tensors,
    pub adam: Adam,
    pub best: Best,
}

/// The tensors whose names begin with `prefix`, without it.
fn part(saved: &Tensors, prefix: &str, device: &Device) -> Result<Tensors> {
    let mut part = Tensors::new();
    for (name, tensor) in saved {
        if let Some(name) = name.strip_prefix(prefix) {
            part.insert(name.to_owned(), tensor.to_device(device)?);
        }
    }
    Ok(part)
}

impl State {
    pub fn unstarted(first: Tensors) -> Self {
        let best = Best { loss: f32::INFINITY, epoch: 0, tensors: Tensors::new() };
        Self { epoch: 0, now: first, adam: Adam::default(), best }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut saved = Tensors::new();
        for (prefix, tensors) in [("now/", &self.now), ("moments/", &self.adam.moments), ("best/", &self.best.tensors)]
        {
            for (name, tensor) in tensors {
                saved.insert(format!("{prefix}{name}"), tensor.clone());
            }
        }
        let numbers = [self.epoch as f64, self.adam.steps.into(), self.best.epoch as f64, self.best.loss.into()];
        saved.insert(NUMBERS.into(), Tensor::new(&numbers, &Device::Cpu)?);
        save_tensors(&saved, path)
    }

    /// `None` if no run was saved there, or if it is damaged, which only costs the passes that it held.
    pub fn resume(path: &Path, device: &Device) -> Option<Self> {
        if !path.exists() {
            return None;
        }
        Self::load(path, device).or_log("read a checkpoint")
    }

    fn load(path: &Path, device: &Device) -> Result<Self> {
        let saved = safetensors::load(path, &Device::Cpu)?;
        let numbers: Vec<f64> = saved.get(NUMBERS).context("it is no checkpoint")?.to_vec1()?;
        let &[epoch, steps, best_epoch, loss] = numbers.as_array().context("it is no checkpoint")?;
        Ok(Self {
            epoch: epoch as usize,
            now: part(&saved, "now/", &Device::Cpu)?,
            adam: Adam { steps: steps as u32, moments: part(&saved, "moments/", device)? },
            best: Best { loss: loss as f32, epoch: best_epoch as usize, tensors: part(&saved, "best/", &Device::Cpu)? },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Label;

    #[test]
    fn a_run_is_resumed_only_by_the_training_that_began_it() {
        let readers = ReaderNames { encoder: "encoder".into(), entailment: "entailment".into() };
        let sizes =
            Sizes { embedding: 8, reading: 8, hidden: 8, heads: 2, tuned: None, reads_together: true, adapted: 0 };
        let plan = Plan { checkpoints: Some(Path::new("cache")), ..Plan::brief(3, 1) };
        let path = |plan: Plan<'_>, label: Label, teaches: Teaches| {
            let records = [(Record::new("Buses are free", label), teaches)];
            Checkpoints::of(plan, &records, &readers, sizes).unwrap().unwrap().path(0.01)
        };

        let first = path(plan, Label::True, Teaches::Ruling);
        assert_eq!(path(plan, Label::True, Teaches::Ruling), first);
        assert_ne!(path(plan, Label::False, Teaches::Ruling), first);
        assert_ne!(path(plan, Label::True, Teaches::Lean), first);
        assert_ne!(path(Plan { seed: 2, ..plan }, Label::True, Teaches::Ruling), first);
        assert_ne!(path(Plan { epochs: 4, ..plan }, Label::True, Teaches::Ruling), first);
    }
}
