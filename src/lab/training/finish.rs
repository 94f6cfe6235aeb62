//! What is fitted once the network is: the table of passages' words, its share, and the calibration.

use std::collections::HashSet;

use anyhow::Result;
use candle_core::{Device, Tensor};

use super::Teaches;
use super::examples::{Example, passages};
use crate::lab::eval::{Record, Scores};
use crate::methods::analysis::Text;
use crate::methods::analysis::blend::{Blend, Hint};
use crate::methods::analysis::calibration::Calibration;
use crate::methods::analysis::graph::Graph;
use crate::methods::analysis::weights::PASSAGE_WORDING;
use crate::methods::analysis::wording::{BUCKETS, Cues, Pace, Sample, Wording};
use crate::methods::analysis::{Weights, logits};
use crate::models::NO_ENTAILMENT;

/// The words of a record's raw passages. `None` if it has no such passage.
fn raw_words(record: &Record) -> Option<Cues> {
    let of_passage = |text: &Text| Cues::of_raw_passage(&record.claim, &text.as_read());
    let cues: Vec<Cues> = passages(record).iter().filter_map(of_passage).collect();
    Cues::joined(&cues.iter().collect::<Vec<_>>())
}

struct PassageWordings {
    /// Fitted without the held-out claims, so that its share can be measured on them.
    unseen: Wording,
    whole: Wording,
}

impl PassageWordings {
    fn fit(records: &[(Record, Teaches)], held_out: &[&Example]) -> Self {
        let bags: Vec<Option<Cues>> = records.iter().map(|(record, _)| raw_words(record)).collect();
        let mut samples = Vec::new();
        for ((record, _), bag) in records.iter().zip(&bags) {
            if let (Some(cues), Some(truth)) = (bag, record.label.truth()) {
                // Labels are balanced within each file, or the table would learn which set a passage came from.
                samples.push(Sample { cues, truth, group: record.set });
            }
        }
        let whole = Wording::fit(samples.clone(), Pace::PASSAGES);

        let left_out: HashSet<u64> = held_out.iter().map(|example| example.identity).collect();
        samples.retain(|sample| !left_out.contains(&sample.cues.identity));
        Self { unseen: Wording::fit(samples, Pace::PASSAGES), whole }
    }
}

/// Gives the scores on the held-out claims.
pub fn finish(
    weights: &mut Weights,
    records: &[(Record, Teaches)],
    held_out: &[&Example],
    device: &Device,
) -> Result<Scores> {
    let PassageWordings { unseen, whole } = PassageWordings::fit(records, held_out);
    weights.tensors.insert(PASSAGE_WORDING.into(), Tensor::from_vec(whole.0, BUCKETS, &Device::Cpu)?);

    let graphs: Vec<&Graph> = held_out.iter().map(|example| &example.graph).collect();
    let mut hinted = Vec::new();
    for (logits, example) in logits(&weights.network(device)?, &graphs, device)?.into_iter().zip(held_out) {
        hinted.push((logits, Hint::of(&example.graph, &unseen), example.label));
    }
    let blend = Blend::fit(&hinted);
    weights.card.blend = blend;

    let reads_evidence = weights.card.readers.entailment != NO_ENTAILMENT;
    let can_rule = reads_evidence && held_out.iter().any(|example| example.teaches_ruling());
    let mut scored = Vec::new();
    for ((logits, hint, label), example) in hinted.into_iter().zip(held_out) {
        if example.teaches_ruling() || !can_rule {
            scored.push((blend.apply(logits, hint), label));
        }
    }
    let mut calibration = Calibration::fit(&scored);
    // Weights that never read evidence give a lean, and no ruling.
    if !can_rule {
        calibration.threshold = Calibration::NEVER;
    }
    weights.card.calibration = calibration;

    let rulings: Vec<_> = scored.iter().map(|&(logits, label)| (calibration.rule(logits, can_rule), label)).collect();
    Ok(Scores::of(&rulings))
}
