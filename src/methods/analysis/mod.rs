//! The Analysis Agent: it reads the debate as a graph and gives the verdict.

pub mod adapter;
pub mod batch;
pub mod blend;
pub mod calibration;
mod explain;
pub mod graph;
pub mod network;
mod overlap;
pub mod pooling;
pub mod ratings;
#[cfg(test)]
mod tests;
mod text;
pub mod together;
mod tuned;
pub mod weights;
pub mod wording;

use anyhow::{Result, ensure};
use candle_core::Device;

use self::batch::Batch;
use self::blend::{Blend, Hint};
use self::calibration::{Calibration, Logits};
use self::graph::{FeatureReader, Graph};
use self::network::{Dropout, Network};
use self::weights::{PASSAGE_WORDING, WORDING};
use self::wording::{Cues, Wording};
use crate::base::language::Language;
use crate::base::text::calm;
use crate::evidence::rank::RELEVANT;
use crate::models::{Readers, device};
use crate::session::{Caveat, Check, Label, Standing, Verdict};

pub use self::calibration::{LABELS, Ruling};
pub use self::text::Text;
pub use self::weights::{Shipped, Weights};

/// How far a verdict is explained. Each step costs more readings by the entailment model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    Label,
    Nodes,
    Sentences,
}

pub struct Analyst {
    network: Network,
    wording: Wording,
    passage_wording: Wording,
    blend: Blend,
    calibration: Calibration,
    languages: Vec<Language>,
    device: Device,
}

const GRAPHS_A_BATCH: usize = 64;

pub fn logits(network: &Network, graphs: &[&Graph], device: &Device) -> Result<Vec<Logits>> {
    let mut found: Vec<Logits> = Vec::new();
    for graphs in graphs.chunks(GRAPHS_A_BATCH) {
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
            languages: weights.card.languages.clone(),
            device: device.clone(),
        })
    }

    /// Whether its weights may rule in `language`.
    pub fn knows(&self, language: Language) -> bool {
        self.languages.contains(&language)
    }

    pub fn score(&self, graphs: &[&Graph]) -> Result<Vec<Logits>> {
        let mut scores = logits(&self.network, graphs, &self.device)?;
        for (score, graph) in scores.iter_mut().zip(graphs) {
            *score = self.blend.apply(*score, Hint::of(graph, &self.passage_wording));
        }
        Ok(scores)
    }

    pub fn verdict(&self, check: &Check, readers: &Readers, depth: Depth) -> Result<Verdict> {
        let texts = Text::all_of(check);
        let reader = FeatureReader::new(readers, self.network.sizes);
        let has_evidence = texts.iter().any(Text::is_passage);
        // Where there is evidence to go by, shouting and the claim's site should count for nothing.
        let claim = &if has_evidence { calm(&check.claim.text) } else { check.claim.text.clone() };
        let site = check.claim.url.as_deref().filter(|_| !has_evidence);
        let lean = self.wording.lean(&Cues::of(claim, site));

        let graph = Graph::read(claim, lean, &texts, reader)?;
        let can_rule = has_evidence && self.knows(check.claim.language);
        let ruling = self.calibration.rule(self.score(&[&graph])?[0], can_rule);
        let (attention, mut highlights) = self.explain(claim, &texts, &graph, reader, depth)?;
        highlights.retain(|highlight| !check.belies(highlight.node, highlight.effect));
        let Ruling { label, odds, p_true } = ruling;
        Ok(Verdict {
            label,
            p_true,
            odds,
            device: device::name(&self.device).into(),
            caveat: self.caveat(check, ruling),
            attention,
            highlights,
            grounds: Box::default(),
        })
    }

    /// With no passage on the claim, a chat model would rule from memory.
    pub fn can_use_a_reading(&self, check: &Check) -> bool {
        let ever_rules = self.calibration.threshold != Calibration::NEVER;
        ever_rules && has_a_near_passage(check) && self.knows(check.claim.language)
    }

    fn caveat(&self, check: &Check, ruling: Ruling) -> Option<Caveat> {
        let is_unproven = ruling.label == Label::Unproven;
        let has_too_early = check.ledger.citable().any(|entry| entry.standing == Standing::TooEarly);
        let is_foreign = !self.knows(check.claim.language);
        match check.claim.language {
            Language::Chinese if is_foreign => Some(Caveat::ChineseLean),
            Language::Other(_) if is_foreign => Some(Caveat::NotEnglish),
            _ if is_unproven && has_too_early => Some(Caveat::TooEarly),
            _ if check.ledger.citable().next().is_none() => Some(Caveat::NoEvidence),
            _ if check.ledger.counting().next().is_none() => Some(Caveat::AllSetAside),
            _ if is_foreign || self.calibration.threshold == Calibration::NEVER => Some(Caveat::NeverRules),
            _ if !is_unproven => None,
            _ => Some(shortfall(ruling, self.calibration.threshold)),
        }
    }
}

pub fn has_a_near_passage(check: &Check) -> bool {
    check.ledger.counting().any(|entry| entry.passage.similarity >= RELEVANT)
}

/// Why a ruling on evidence that counts is `unproven`. `needed` are the odds that true or false would have had to
/// reach.
pub fn shortfall(ruling: Ruling, needed: f32) -> Caveat {
    let [is_true, is_false, mixed, unproven] = ruling.odds;
    let best = is_true.max(is_false);
    if best > mixed.max(unproven) { Caveat::NotSure { best, needed } } else { Caveat::Unsettled }
}
