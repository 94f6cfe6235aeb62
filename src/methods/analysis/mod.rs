//! The Analysis Agent: it reads the debate as a graph and gives the verdict.

pub mod batch;
pub mod blend;
pub mod calibration;
mod explain;
pub mod graph;
pub mod network;
#[cfg(test)]
mod tests;
mod tuned;
pub mod weights;
pub mod wording;

use anyhow::{Result, ensure};
use candle_core::Device;

use self::batch::Batch;
use self::blend::{Blend, Hint};
use self::calibration::{Calibration, Logits};
use self::graph::{FeatureReader, Graph, Text};
use self::network::{Dropout, Network};
use self::weights::{PASSAGE_WORDING, WORDING};
use self::wording::{Cues, Wording};
use crate::base::language::Language;
use crate::models::{Readers, device};
use crate::session::{Check, Label, Node, Verdict};

pub use self::calibration::{LABELS, Ruling};
pub use self::weights::Weights;

/// How far a verdict is explained. Sentences cost more readings by the entailment model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    Nodes,
    Sentences,
}

pub struct Analyst {
    network: Network,
    wording: Wording,
    passage_wording: Wording,
    blend: Blend,
    calibration: Calibration,
    device: Device,
}

pub fn logits(network: &Network, graphs: &[&Graph], device: &Device) -> Result<Vec<Logits>> {
    let mut found: Vec<Logits> = Vec::new();
    for graphs in graphs.chunks(64) {
        let output = network.forward(&Batch::new(graphs, network.sizes, device)?, Dropout(None))?;
        found.extend(output.logits.flatten_all()?.to_vec1::<f32>()?.as_chunks().0);
    }
    ensure!(
        found.iter().flatten().all(|logit| logit.is_finite()),
        "the Analysis Agent's scores are not numbers. Its weights are damaged: train them again"
    );
    Ok(found)
}

impl Analyst {
    pub fn new(weights: &Weights, device: &Device) -> Result<Self> {
        Ok(Self {
            network: weights.network(device)?,
            wording: weights.wording(WORDING)?,
            passage_wording: weights.wording(PASSAGE_WORDING)?,
            blend: weights.card.blend,
            calibration: weights.card.calibration,
            device: device.clone(),
        })
    }

    fn score(&self, graphs: &[&Graph]) -> Result<Vec<Logits>> {
        let blended =
            |(logits, graph): (Logits, &&Graph)| self.blend.apply(logits, Hint::of(graph, &self.passage_wording));
        Ok(logits(&self.network, graphs, &self.device)?.into_iter().zip(graphs).map(blended).collect())
    }

    pub fn verdict(&self, check: &Check, readers: &Readers, depth: Depth) -> Result<Verdict> {
        let texts = Text::all_of(check);
        let reader = FeatureReader { readers, tuned_layers: self.network.sizes.tuned.map_or(0, |top| top.count) };
        let has_evidence = texts.iter().any(|text| matches!(text.node, Node::Passage(_)));
        // Where there is evidence to go by, an exclamation mark should count for nothing.
        let claim = &if has_evidence {
            crate::base::text::without_exclaiming(&check.claim.text)
        } else {
            check.claim.text.clone()
        };
        let lean = self.wording.lean(&Cues::of(claim, check.claim.url.as_deref().filter(|_| !has_evidence)));
        let graph = Graph::read(claim, lean, &texts, reader)?;
        let can_rule = has_evidence && Language::of(claim) != Language::Chinese;
        let ruling = self.calibration.rule(self.score(&[&graph])?[0], can_rule);
        let (attention, highlights) = self.explain(claim, &texts, &graph, reader, depth)?;
        let Ruling { label, odds, p_true } = ruling;
        Ok(Verdict {
            label,
            p_true,
            odds,
            device: device::name(&self.device).into(),
            caveat: self.caveat(check, ruling),
            attention,
            highlights,
        })
    }

    fn caveat(&self, check: &Check, ruling: Ruling) -> Option<String> {
        let [is_true, is_false, mixed, unproven] = ruling.odds;
        let language = Language::of(&check.claim.text);
        if language == Language::Chinese {
            Some(
                "In Chinese the Analysis Agent goes by wording and cannot read the evidence, so it gives only a lean."
                    .into(),
            )
        } else if language != Language::English {
            Some("The Analysis Agent was trained on English, and this claim is not in English.".into())
        } else if ruling.label == Label::Unproven && check.passages().iter().any(|passage| passage.predates) {
            Some(
                "The evidence against this claim is from well before the claimed event, so it cannot refute it.".into(),
            )
        } else if check.standing_passages().next().is_none() {
            Some("There was no evidence: the lean comes from wording and model memory only.".into())
        } else if self.calibration.threshold == Calibration::NEVER {
            Some("These weights never learned to read evidence, so they give only a lean.".into())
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
