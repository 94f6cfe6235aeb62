//! From logits to odds and a label, and fitting that step on claims held out from training.

use serde::{Deserialize, Serialize};

use super::network::CLASSES;
use crate::session::Label;

pub type Logits = [f32; CLASSES];

/// The order of the network's outputs.
pub const LABELS: [Label; CLASSES] = [Label::True, Label::False, Label::Mixed, Label::Unproven];

/// The share of held-out rulings that must be right.
const WANTED_ACCURACY: f32 = 0.9;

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
        let odds = raised.map(|value| value / raised.iter().sum::<f32>());
        let withheld = !has_evidence
            || self.threshold == Self::NEVER
            || (LABELS[best].truth().is_some() && odds[best] < self.threshold);
        Ruling {
            label: if withheld { Label::Unproven } else { LABELS[best] },
            odds,
            p_true: 1.0 / (1.0 + (-self.lean(logits)).exp()),
        }
    }

    /// `held_out` are claims with evidence, and their labels.
    pub fn fit(held_out: &[(Logits, Label)]) -> Self {
        let loss = |temperature: f32| -> f32 {
            let surprise = |(logits, label): &(Logits, Label)| {
                let lean = Self { temperature, threshold: 0.0 }.lean(*logits);
                Some(if label.truth()? { -lean } else { lean }.exp().ln_1p())
            };
            held_out.iter().filter_map(surprise).sum()
        };
        let temperature =
            (10..=60).map(|step| step as f32 / 20.0).min_by(|&a, &b| loss(a).total_cmp(&loss(b))).unwrap_or(1.0);
        let accurate = |calibration: &Self| {
            let rulings = held_out
                .iter()
                .map(|(logits, label)| (calibration.rule(*logits, true).label, *label))
                .filter(|(ruled, _)| ruled.truth().is_some());
            let (right, all) =
                rulings.fold((0.0, 0.0), |(right, all), (ruled, label)| (right + f32::from(ruled == label), all + 1.0));
            right >= WANTED_ACCURACY * all
        };
        (50..95)
            .map(|step| Self { temperature, threshold: step as f32 / 100.0 })
            .find(accurate)
            .unwrap_or(Self { temperature, threshold: 0.95 })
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
        let bare = calibration.rule([0.0, 5.0, 0.0, 0.0], false);
        assert!(bare.label == Label::Unproven && bare.p_true < 0.01);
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
