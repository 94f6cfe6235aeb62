//! What is fitted once the network is: the calibration, and the languages that it rules in.

use anyhow::Result;
use candle_core::Device;

use super::examples::Example;
use super::{MIN_RECORDS, Teaches};
use crate::base::language::Language;
use crate::lab::eval::{Record, Scores};
use crate::methods::analysis::calibration::Calibration;
use crate::methods::analysis::graph::Graph;
use crate::methods::analysis::{Analyst, Weights};
use crate::models::NO_ENTAILMENT;

/// Those with enough claims to rule on. A few claims that are mistaken for another language must not bring it in.
pub fn languages(records: &[(Record, Teaches)]) -> Vec<Language> {
    const LEAST_SHARE: usize = 20;
    let teaching = records.iter().filter(|(_, teaches)| *teaches == Teaches::Ruling);
    let told: Vec<Language> = teaching.map(|(record, _)| Language::of(&record.claim)).collect();
    let enough = (told.len() / LEAST_SHARE).max(MIN_RECORDS / 2);

    let mut languages = Vec::new();
    for &language in &told {
        let is_new = language.name().is_some() && !languages.contains(&language);
        if is_new && told.iter().filter(|other| **other == language).count() >= enough {
            languages.push(language);
        }
    }
    languages
}

/// Gives the scores on the held-out claims.
pub fn calibrate(
    weights: &mut Weights,
    held_out: &[&Example],
    threshold: Option<f32>,
    device: &Device,
) -> Result<Scores> {
    let reads_evidence = weights.card.readers.entailment != NO_ENTAILMENT;
    let can_rule = reads_evidence && held_out.iter().any(|example| example.teaches_ruling());
    let telling: Vec<&Example> =
        held_out.iter().copied().filter(|example| example.teaches_ruling() || !can_rule).collect();

    let graphs: Vec<&Graph> = telling.iter().map(|example| &example.graph).collect();
    let logits = Analyst::new(weights, device)?.score(&graphs)?;
    let scored: Vec<_> = logits.into_iter().zip(telling.iter().map(|example| example.label)).collect();
    let mut calibration = Calibration::fit(&scored);
    calibration.threshold = threshold.unwrap_or(calibration.threshold);
    // Weights that never read evidence give a lean, and no ruling.
    if !can_rule {
        calibration.threshold = Calibration::NEVER;
    }
    weights.card.calibration = calibration;

    let rulings: Vec<_> = scored.iter().map(|&(logits, label)| (calibration.rule(logits, can_rule), label)).collect();
    Ok(Scores::of(&rulings))
}
