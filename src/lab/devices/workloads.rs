//! What each network is given to do. All of it goes through the calls that a check or a training makes.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use candle_core::Device;

use super::Runner;
use super::materials::Materials;
use super::texts::{FIXED_SEED, Writer};
use super::trial::{Task, Workload};
use crate::base::progress::Reporter;
use crate::lab::training::{Plan, train};
use crate::llm::builtin::Builtin;
use crate::llm::{Choice, LanguageModel, Priority, Request};
use crate::methods::analysis::graph::Graph;
use crate::methods::analysis::network::Network;
use crate::methods::analysis::{Weights, logits};
use crate::models::compute::as_for_a_gpu;
use crate::models::{Memo, Readers};

/// The CPU rounds to eight bits where a GPU keeps floats, or rounds them in another way.
const WITH_ROUNDING: f32 = 0.1;
/// The same through both readers and the network, where rounding alone comes to 9%.
const WITH_DEEP_ROUNDING: f32 = 0.15;
/// Each device rounds every layer's input to eight bits in its own way, which alone comes to 16%.
const WITH_ROUNDING_ON_BOTH: f32 = 0.25;
/// Both devices work in floats, on the same features. TF32 products come to 3% of what sets the logits apart.
const IN_FLOATS: f32 = 0.06;
/// Adam takes a whole step for a gradient that is only rounding, in whichever direction that points.
const WITH_ADAM: f32 = 0.1;

const TEXTS: usize = 8;
const PROMPT_TOKENS: usize = 128;
const WRITTEN_TOKENS: usize = 8;
/// Few, so that the written tokens are a large part of what attention sees, and a fault in caching them shows.
const TOKENS_BEFORE_WRITING: usize = 16;

const ENCODING: Task = Task { name: "Encoder, 8 texts", tolerance: WITH_ROUNDING, aim: None };
const ENTAILING: Task = Task { name: "Entailment model, 8 texts", tolerance: WITH_ROUNDING, aim: None };
const ANALYSING: Task = Task { name: "Analysis Agent's network", tolerance: IN_FLOATS, aim: None };
const SCORING: Task =
    Task { name: "Scoring a verdict, 13 texts", tolerance: WITH_DEEP_ROUNDING, aim: Some(Duration::from_millis(20)) };
const TRAINING: Task = Task { name: "Training, 24 claims", tolerance: WITH_ADAM, aim: None };
const TUNING: Task = Task { name: "Fine-tuning, 24 claims", tolerance: WITH_ADAM, aim: None };
const READING: Task = Task { name: "Chat model reads 128 tokens", tolerance: WITH_ROUNDING_ON_BOTH, aim: None };
const WRITING: Task = Task { name: "Chat model writes 8 tokens", tolerance: WITH_ROUNDING_ON_BOTH, aim: None };

/// Loads every network for `runner`.
pub fn load<'a>(materials: &'a Materials, runner: &Runner) -> Result<Vec<Workload<'a>>> {
    let loaded = Arc::new(match runner {
        Runner::Device(device) => Loaded::new(materials, device)?,
        Runner::StandIn => as_for_a_gpu(|| Loaded::new(materials, &Device::Cpu))?,
    });
    let workload = |task: Task, work: fn(&Loaded<'a>, usize) -> Result<Vec<f32>>| {
        let loaded = Arc::clone(&loaded);
        Workload::new(task, move |round| work(&loaded, round))
    };
    Ok(vec![
        workload(ENCODING, Loaded::encode),
        workload(ENTAILING, Loaded::entail),
        workload(ANALYSING, Loaded::analyse),
        workload(SCORING, Loaded::score),
        workload(TRAINING, |loaded, round| loaded.train(&loaded.materials.analyst_weights, round)),
        workload(TUNING, |loaded, round| loaded.train(&loaded.materials.tuned_weights, round)),
        workload(READING, Loaded::read_prompt),
        workload(WRITING, Loaded::write),
    ])
}

/// The networks, on one device. Each method that takes a round is a workload.
struct Loaded<'a> {
    materials: &'a Materials,
    device: Device,
    readers: Readers,
    network: Network,
    chat: Builtin,
}

impl<'a> Loaded<'a> {
    fn new(materials: &'a Materials, device: &Device) -> Result<Self> {
        Ok(Self {
            materials,
            device: device.clone(),
            readers: Readers::in_folders(&materials.readers.names, Memo::in_memory()?, device)?,
            network: materials.analyst_weights.network(device)?,
            chat: Builtin::load(&materials.chat_file, device)?,
        })
    }

    fn encode(&self, round: usize) -> Result<Vec<f32>> {
        let texts = passages(&mut Writer::new(round));
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        Ok(without_common_part(&self.readers.encoder.embed(&texts)?))
    }

    fn entail(&self, round: usize) -> Result<Vec<f32>> {
        let entailment = self.readers.entailment.as_ref().context("there is no entailment model")?;
        let mut writer = Writer::new(round);
        let texts = passages(&mut writer);
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let readings = entailment.read(&texts, &writer.claim())?;
        Ok(readings.into_iter().flat_map(|reading| reading.summary).collect())
    }

    /// The network alone, on texts that have been read.
    fn analyse(&self, round: usize) -> Result<Vec<f32>> {
        let graph = &self.materials.graph;
        let texts = &graph.vertices[1..];
        let left_out = texts[round % texts.len()].node;
        Ok(without_common_part(&self.weigh(&graph.without(left_out))?))
    }

    /// From texts that no model has seen, to the verdict's logits.
    fn score(&self, round: usize) -> Result<Vec<f32>> {
        let graph = Writer::new(round).graph(&self.readers, self.network.sizes)?;
        Ok(without_common_part(&self.weigh(&graph)?))
    }

    /// Scores a graph whole, and without each text in turn, which is how a verdict finds each one's effect.
    fn weigh(&self, graph: &Graph) -> Result<Vec<Vec<f32>>> {
        let mut graphs = vec![graph.clone()];
        graphs.extend(graph.vertices[1..].iter().map(|text| graph.without(text.node)));
        let graphs: Vec<&Graph> = graphs.iter().collect();
        let logits = logits(&self.network, &graphs, &self.device)?;
        Ok(logits.into_iter().map(Vec::from).collect())
    }

    /// How far each weight moves in two passes. The loss would be much the same even if none moved.
    fn train(&self, start: &Weights, round: usize) -> Result<Vec<f32>> {
        let Materials { records, readers, .. } = self.materials;
        let plan = Plan { start: Some(start), ..Plan::brief(2, round as u64) };
        let trained = train(records, plan, readers, &self.device, &Reporter::new(drop))?;

        let by_name: BTreeMap<_, _> = trained.weights.tensors.iter().collect();
        let mut moves = Vec::new();
        for (name, after) in by_name {
            let before = start.tensors.get(name).with_context(|| format!("training added the tensor {name}"))?;
            moves.extend((after - before)?.flatten_all()?.to_vec1::<f32>()?);
        }
        Ok(moves)
    }

    fn read_prompt(&self, round: usize) -> Result<Vec<f32>> {
        self.next_logits(&Writer::new(round).letters(PROMPT_TOKENS))
    }

    /// The prompt grows by a token at a time, and the rest of it is in the cache, so each call is one step of writing.
    /// The tokens are given, not chosen: after one near tie, two devices would be writing different texts.
    fn write(&self, round: usize) -> Result<Vec<f32>> {
        let mut prompt = Writer::new(FIXED_SEED).letters(TOKENS_BEFORE_WRITING);
        // A first letter of its own keeps the round from finding any of its steps in the cache.
        let first = char::from(b'a' + round as u8);
        let rest = Writer::new(round).letters(WRITTEN_TOKENS - 1);

        let mut logits = Vec::new();
        for letter in format!("{first}{rest}").chars() {
            prompt.push(letter);
            logits.extend(self.next_logits(&prompt)?);
        }
        Ok(logits)
    }

    /// Those of the capital letters, less their mean. Prompts have none, as a model favours its own last token.
    fn next_logits(&self, prompt: &str) -> Result<Vec<f32>> {
        let choices = ('A'..='Z').map(|letter| Choice { name: letter.into(), ..Choice::default() }).collect();
        let request =
            Request { instruction: prompt.into(), choices, priority: Priority::Watched, ..Request::default() };
        let reply = self.materials.runtime.block_on(self.chat.complete(&request, &mut drop))?;

        let logits: Vec<f32> = reply.odds.iter().map(|odds| odds.ln()).collect();
        let mean = logits.iter().sum::<f32>() / logits.len() as f32;
        Ok(logits.iter().map(|logit| logit - mean).collect())
    }
}

fn passages(writer: &mut Writer) -> Vec<String> {
    (0..TEXTS).map(|_| writer.passage()).collect()
}

/// Each vector less the mean of all. An untrained network gives all inputs much the same output, and that would
/// hide a fault in what tells them apart.
fn without_common_part(vectors: &[Vec<f32>]) -> Vec<f32> {
    let mut values = Vec::new();
    for vector in vectors {
        for (index, value) in vector.iter().enumerate() {
            let total: f32 = vectors.iter().map(|other| other[index]).sum();
            values.push(value - total / vectors.len() as f32);
        }
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::devices::Size;
    use crate::lab::devices::tests::blocking;

    #[test]
    fn one_more_letter_in_the_prompt_is_one_step_of_the_chat_model() {
        blocking(|| {
            let materials = Materials::generate(Size::Small, &Reporter::new(drop)).unwrap();
            let chat = Builtin::load(&materials.chat_file, &Device::Cpu).unwrap();
            let tokens_read = |prompt: &str| {
                let choices = vec![Choice { name: "A".into(), ..Choice::default() }];
                let request = Request { instruction: prompt.into(), choices, ..Request::default() };
                materials.runtime.block_on(chat.complete(&request, &mut drop)).unwrap().tokens_read
            };
            assert!(tokens_read("abcde") >= 5);
            assert_eq!(tokens_read("abcdef"), 1);
        });
    }
}
