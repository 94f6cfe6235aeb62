//! The Analysis Agent: it reads the debate as a graph and gives the verdict.

mod batch;
mod calibration;
mod explain;
mod graph;
mod network;
#[cfg(test)]
mod tests;
pub mod training;
mod weights;

use anyhow::{Result, ensure};
use candle_core::Device;

use self::batch::Batch;
use self::calibration::{Calibration, Logits};
use self::graph::{Graph, Text};
use self::network::{Network, Noise};
use crate::models::{Readers, device};
use crate::session::{Check, Label, Verdict};

pub use self::calibration::Ruling;
pub use self::weights::Weights;

pub struct Analyst {
    network: Network,
    calibration: Calibration,
    device: Device,
}

fn logits(network: &Network, graphs: &[&Graph], device: &Device) -> Result<Vec<Logits>> {
    let mut found = Vec::new();
    for graphs in graphs.chunks(64) {
        let output = network.forward(&Batch::new(graphs, network.sizes, device)?, Noise(None))?;
        found.extend(output.logits.flatten_all()?.to_vec1::<f32>()?.as_chunks().0);
    }
    ensure!(
        found.iter().flatten().all(|logit: &f32| logit.is_finite()),
        "the Analysis Agent's scores are not numbers. Its weights are damaged: train them again"
    );
    Ok(found)
}

impl Analyst {
    pub fn new(weights: &Weights, device: &Device) -> Result<Self> {
        Ok(Self { network: weights.network(device)?, calibration: weights.card.calibration, device: device.clone() })
    }

    fn rule(&self, graph: &Graph) -> Result<Ruling> {
        Ok(self.calibration.rule(logits(&self.network, &[graph], &self.device)?[0], graph.has_evidence()))
    }

    /// A ruling on a labelled record's claim and evidence, with no debate.
    pub fn rule_on(&self, record: &crate::eval::Record, readers: &Readers) -> Result<Ruling> {
        self.rule(&Graph::read(&record.claim, &training::passages(record), readers)?)
    }

    pub fn verdict(&self, check: &Check, readers: &Readers) -> Result<Verdict> {
        let (claim, texts) = (&check.claim.text, Text::all_of(check));
        let graph = Graph::read(claim, &texts, readers)?;
        let ruling = self.rule(&graph)?;
        let (attention, highlights) = self.explain(claim, &texts, &graph, readers)?;
        let Ruling { label, odds, p_true } = ruling;
        Ok(Verdict {
            label,
            p_true,
            odds,
            device: device::name(&self.device).into(),
            caveat: self.caveat(claim, &graph, ruling),
            attention,
            highlights,
        })
    }

    fn caveat(&self, claim: &str, graph: &Graph, ruling: Ruling) -> Option<String> {
        let [is_true, is_false, mixed, unproven] = ruling.odds;
        let letters = || claim.chars().filter(|c| c.is_alphabetic());
        if letters().filter(char::is_ascii).count() * 2 < letters().count() {
            Some("The Analysis Agent was trained on English, and this claim is not in English.".into())
        } else if !graph.has_evidence() {
            Some("There was no evidence: the lean comes from wording and model memory only.".into())
        } else if ruling.label != Label::Unproven {
            None
        } else if is_true.max(is_false) > mixed.max(unproven) {
            let percent = |odds: f32| (odds * 100.0).floor();
            Some(format!(
                "Not sure enough to rule: its best odds are {}%, and a ruling needs {:.0}%.",
                percent(is_true.max(is_false)),
                self.calibration.threshold * 100.0
            ))
        } else {
            Some("The evidence does not settle this claim.".into())
        }
    }
}
