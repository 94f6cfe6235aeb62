//! Accuracy, calibration and coverage.

use std::fmt;

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::methods::analysis::Ruling;
use crate::session::Label;

const CALIBRATION_BINS: usize = 10;
const RESAMPLES: usize = 1000;

#[derive(Clone, Debug)]
pub struct Scores {
    /// Records labelled true or false. The next five are over these, with `p_true` ≥ 0.5 read as true.
    pub n: usize,
    pub accuracy: f32,
    pub macro_f1: f32,
    pub f1_true: f32,
    pub f1_false: f32,
    /// Expected calibration error, in bins of equal mass.
    pub ece: f32,
    /// The share of all records that were ruled true or false.
    pub coverage: f32,
    /// The share of those rulings that match the label.
    pub ruled_accuracy: f32,
}

fn share(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

impl Scores {
    /// Each score's JSON field, its name for people, and its value.
    pub fn listed(&self) -> [(&'static str, &'static str, f32); 7] {
        [
            ("accuracy", "Accuracy", self.accuracy),
            ("macro_f1", "Macro-F1", self.macro_f1),
            ("f1_true", "F1 of true", self.f1_true),
            ("f1_false", "F1 of false", self.f1_false),
            ("ece", "Calibration error", self.ece),
            ("coverage", "Ruled true or false", self.coverage),
            ("ruled_accuracy", "Rulings that are right", self.ruled_accuracy),
        ]
    }

    /// 95% bootstrap intervals, in the order of `listed`.
    pub fn intervals(rulings: &[(Ruling, Label)]) -> [[f32; 2]; 7] {
        let mut random = StdRng::seed_from_u64(1);
        let resample = |_| {
            Self::of(&rulings.iter().filter_map(|_| rulings.choose(&mut random).copied()).collect::<Vec<_>>()).listed()
        };
        let resampled: Vec<_> = (0..RESAMPLES).map(resample).collect();
        std::array::from_fn(|index| {
            let mut values: Vec<f32> = resampled.iter().map(|scores| scores[index].2).collect();
            values.sort_by(f32::total_cmp);
            [values[RESAMPLES / 40], values[RESAMPLES - 1 - RESAMPLES / 40]]
        })
    }
    pub fn of(rulings: &[(Ruling, Label)]) -> Self {
        let mut leans: Vec<(f32, bool)> =
            rulings.iter().filter_map(|(ruling, label)| Some((ruling.p_true, label.truth()?))).collect();
        leans.sort_by(|a, b| a.0.total_cmp(&b.0));
        let count = |said: bool, was: bool| {
            leans.iter().filter(|&&(p_true, truth)| (p_true >= 0.5) == said && truth == was).count()
        };
        let wrong = count(true, false) + count(false, true);
        let f1 = |class: bool| share(2 * count(class, class), 2 * count(class, class) + wrong);
        let bins = (0..CALIBRATION_BINS)
            .map(|bin| &leans[bin * leans.len() / CALIBRATION_BINS..(bin + 1) * leans.len() / CALIBRATION_BINS]);
        let gaps: f32 =
            bins.map(|bin| bin.iter().map(|&(p_true, truth)| p_true - f32::from(truth)).sum::<f32>().abs()).sum();
        let ruled: Vec<bool> = rulings
            .iter()
            .filter(|(ruling, _)| ruling.label.truth().is_some())
            .map(|(ruling, label)| ruling.label == *label)
            .collect();
        Self {
            n: leans.len(),
            accuracy: share(leans.len() - wrong, leans.len()),
            macro_f1: (f1(true) + f1(false)) / 2.0,
            f1_true: f1(true),
            f1_false: f1(false),
            ece: gaps / leans.len().max(1) as f32,
            coverage: share(ruled.len(), rulings.len()),
            ruled_accuracy: share(ruled.iter().filter(|&&right| right).count(), ruled.len()),
        }
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { n, accuracy, macro_f1, ece, coverage, ruled_accuracy, .. } = self;
        write!(out, "n {n}, accuracy {accuracy:.2}, macro-F1 {macro_f1:.2}, ECE {ece:.2}; ")?;
        write!(out, "rules on {:.0}%, and {:.0}% of rulings are right", coverage * 100.0, ruled_accuracy * 100.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Label::*;

    #[test]
    fn an_interval_has_the_width_that_the_binomial_gives() {
        let ruling = Ruling { label: True, p_true: 0.9, odds: [0.0; 4] };
        let [low, high] =
            Scores::intervals(&(0..100).map(|index| (ruling, Label::from_truth(index < 80))).collect::<Vec<_>>())[0];
        assert!((low - 0.72).abs() < 0.015 && (high - 0.88).abs() < 0.015, "{low} {high}");
    }

    #[test]
    fn scores_match_a_worked_example() {
        let cases =
            [(0.9, True, True), (0.6, Unproven, False), (0.2, False, False), (0.1, False, False), (0.3, False, Mixed)];
        let scores = Scores::of(&cases.map(|(p_true, label, truth)| (Ruling { label, p_true, odds: [0.0; 4] }, truth)));
        assert_eq!(
            scores.to_string(),
            "n 4, accuracy 0.75, macro-F1 0.73, ECE 0.25; rules on 80%, and 75% of rulings are right"
        );
    }
}
