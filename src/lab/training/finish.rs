//! What is fitted once the network is: the table of passages' words, its share, and the calibration.

use std::collections::HashSet;

use anyhow::Result;
use candle_core::{Device, Tensor};

use super::Teaches;
use super::examples::{Example, passages};
use crate::lab::eval::{Record, Scores};
use crate::methods::analysis::blend::{Blend, Hint};
use crate::methods::analysis::calibration::Calibration;
use crate::methods::analysis::graph::Graph;
use crate::methods::analysis::weights::PASSAGE_WORDING;
use crate::methods::analysis::wording::{BUCKETS, Cues, Pace, Wording};
use crate::methods::analysis::{Weights, logits};

/// Labels are balanced within each file, or the table would learn which set a passage came from.
fn passage_wordings(records: &[(Record, Teaches)], held_out: &[&Example]) -> [Wording; 2] {
    let bag = |(record, _): &(Record, Teaches)| {
        let cues: Vec<Cues> = passages(record)
            .iter()
            .filter_map(|text| Cues::of_raw_passage(&record.claim, &text.document.titled()))
            .collect();
        Some((Cues::joined(&cues.iter().collect::<Vec<_>>())?, record.label.truth()?, record.set))
    };
    let bags: Vec<(Cues, bool, usize)> = records.iter().filter_map(bag).collect();
    [held_out.iter().map(|example| example.identity).collect(), HashSet::new()].map(|left_out: HashSet<u64>| {
        let kept = bags.iter().filter(|(cues, ..)| !left_out.contains(&cues.identity));
        Wording::fit(kept.map(|(cues, truth, set)| (cues, *truth, *set)), Pace::PASSAGES)
    })
}

/// Gives the scores on the held-out claims.
pub fn finish(
    weights: &mut Weights,
    records: &[(Record, Teaches)],
    held_out: &[&Example],
    device: &Device,
) -> Result<Scores> {
    let [unseen, whole] = passage_wordings(records, held_out);
    weights.tensors.insert(PASSAGE_WORDING.into(), Tensor::from_vec(whole.0, BUCKETS, &Device::Cpu)?);
    let graphs: Vec<&Graph> = held_out.iter().map(|example| &example.graph).collect();
    let hinted: Vec<_> = logits(&weights.network(device)?, &graphs, device)?
        .into_iter()
        .zip(held_out)
        .map(|(logits, example)| (logits, Hint::of(&example.graph, &unseen), example.label))
        .collect();
    weights.card.blend = Blend::fit(&hinted);

    let can_rule = weights.card.readers.entailment != crate::models::NO_ENTAILMENT
        && held_out.iter().any(|example| example.teaches_ruling());
    let scored: Vec<_> = hinted
        .into_iter()
        .zip(held_out)
        .filter(|(_, example)| example.teaches_ruling() || !can_rule)
        .map(|((logits, hint, label), _)| (weights.card.blend.apply(logits, hint), label))
        .collect();
    let mut calibration = Calibration::fit(&scored);
    // Weights that never read evidence give a lean, and no ruling.
    calibration.threshold = if can_rule { calibration.threshold } else { Calibration::NEVER };
    weights.card.calibration = calibration;
    Ok(Scores::of(
        &scored.iter().map(|(logits, label)| (calibration.rule(*logits, can_rule), *label)).collect::<Vec<_>>(),
    ))
}
