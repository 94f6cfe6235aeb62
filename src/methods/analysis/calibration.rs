//! From logits to odds and a label, and fitting that step on claims held out from training.

use serde::{Deserialize, Serialize};

use super::network::CLASSES;
use crate::session::{Label, Verdict};

pub type Logits = [f32; CLASSES];

/// The order of the network's outputs.
pub const LABELS: [Label; CLASSES] = [Label::True, Label::False, Label::Mixed, Label::Unproven];

/// The share of held-out rulings that must be right.
const WANTED_ACCURACY: f32 = 0.9;
/// For when no lower threshold gives that accuracy.
const HIGHEST_THRESHOLD: f32 = 0.95;
/// `mixed` is a ruling too, so it must be likelier than all else together.
const MIXED_THRESHOLD: f32 = 0.5;

/// From log-odds to a probability.
pub fn sigmoid(lean: f32) -> f32 {
    1.0 / (1.0 + (-lean).exp())
}

/// The logistic loss of a lean toward true, in log-odds.
fn surprise(lean: f32, truth: bool) -> f32 {
    let wrong_way = if truth { -lean } else { lean };
    wrong_way.exp().ln_1p()
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub temperature: f32,
    /// The odds under which no ruling is given.
    pub threshold: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Ruling {
    pub label: Label,
    pub odds: [f32; CLASSES],
    pub p_true: f32,
}

impl Ruling {
    pub fn of(verdict: &Verdict) -> Self {
        Self { label: verdict.label, odds: verdict.odds, p_true: verdict.p_true }
    }
}

impl Calibration {
    /// A threshold that no odds reach.
    pub const NEVER: f32 = 2.0;

    /// The log-odds of true against false.
    pub fn lean(self, logits: Logits) -> f32 {
        (logits[0] - logits[1]) / self.temperature
    }

    /// Missing evidence refutes nothing, so without any the label is `Unproven`.
    pub fn rule(self, logits: Logits, has_evidence: bool) -> Ruling {
        let best = (0..CLASSES).max_by(|&a, &b| logits[a].total_cmp(&logits[b])).unwrap_or_default();
        let raised = logits.map(|logit| ((logit - logits[best]) / self.temperature).exp());
        let total: f32 = raised.iter().sum();
        let odds = raised.map(|value| value / total);
        let needed = if LABELS[best] == Label::Mixed { MIXED_THRESHOLD } else { self.threshold };
        let is_unsure = odds[best] < needed;
        let is_withheld = !has_evidence || self.threshold == Self::NEVER || is_unsure;
        let label = if is_withheld { Label::Unproven } else { LABELS[best] };
        Ruling { label, odds, p_true: sigmoid(self.lean(logits)) }
    }

    /// The temperature with the least loss, and then the lowest threshold that is accurate enough.
    /// `held_out` are claims with evidence, and their labels.
    pub fn fit(held_out: &[(Logits, Label)]) -> Self {
        let loss = |temperature: f32| Self { temperature, threshold: 0.0 }.loss(held_out);
        let temperatures = (10..=60).map(|step| step as f32 / 20.0);
        let temperature = temperatures.min_by(|&a, &b| loss(a).total_cmp(&loss(b))).unwrap_or(1.0);

        let mut thresholds = (50..95).map(|percent| percent as f32 / 100.0);
        let threshold = thresholds.find(|&threshold| Self { temperature, threshold }.is_accurate(held_out));
        Self { temperature, threshold: threshold.unwrap_or(HIGHEST_THRESHOLD) }
    }

    fn loss(self, held_out: &[(Logits, Label)]) -> f32 {
        held_out.iter().filter_map(|(logits, label)| Some(surprise(self.lean(*logits), label.truth()?))).sum()
    }

    fn is_accurate(self, held_out: &[(Logits, Label)]) -> bool {
        let mut rulings = 0.0;
        let mut right = 0.0;
        for &(logits, label) in held_out {
            let ruled = self.rule(logits, true).label;
            if ruled.truth().is_some() {
                rulings += 1.0;
                right += f32::from(ruled == label);
            }
        }
        right >= WANTED_ACCURACY * rulings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_ruling_is_given_without_evidence_or_under_the_threshold() {
        let calibration = Calibration { temperature: 1.0, threshold: 0.8 };
        assert_eq!(calibration.rule([0.0, 5.0, 0.0, 0.0], true).label, Label::False);
        assert_eq!(calibration.rule([0.0, 1.0, 0.0, 0.0], true).label, Label::Unproven);
        assert_eq!(calibration.rule([0.0, 0.0, 0.5, 0.0], true).label, Label::Unproven);
        assert_eq!(calibration.rule([0.0, 0.0, 2.0, 0.0], true).label, Label::Mixed);
        let bare = calibration.rule([0.0, 5.0, 0.0, 0.0], false);
        assert_eq!(bare.label, Label::Unproven);
        assert!(bare.p_true < 0.01);
    }

    #[test]
    fn an_overconfident_network_is_cooled_until_its_rulings_can_be_trusted() {
        let sure = (0..20).map(|_| ([9.0, 0.0, -9.0, -9.0], Label::True));
        let doubtful = (0..20).map(|index| ([3.0, 0.0, -9.0, -9.0], Label::from_truth(index % 2 == 0)));
        let calibration = Calibration::fit(&sure.chain(doubtful).collect::<Vec<_>>());
        assert!(calibration.temperature > 2.0);
        assert_eq!(calibration.rule([9.0, 0.0, -9.0, -9.0], true).label, Label::True);
        assert_eq!(calibration.rule([3.0, 0.0, -9.0, -9.0], true).label, Label::Unproven);
    }
}
