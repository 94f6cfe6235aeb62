//! Accuracy, calibration and coverage.

use std::fmt;

use crate::analysis::Ruling;
use crate::session::Label;

const CALIBRATION_BINS: usize = 10;

#[derive(Clone, Debug)]
pub struct Scores {
    /// Records labelled true or false. The next three are over these, with `p_true` ≥ 0.5 read as true.
    pub n: usize,
    pub accuracy: f32,
    pub macro_f1: f32,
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
            ece: gaps / leans.len().max(1) as f32,
            coverage: share(ruled.len(), rulings.len()),
            ruled_accuracy: share(ruled.iter().filter(|&&right| right).count(), ruled.len()),
        }
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { n, accuracy, macro_f1, ece, coverage, ruled_accuracy } = self;
        write!(out, "n {n}, accuracy {accuracy:.2}, macro-F1 {macro_f1:.2}, ECE {ece:.2}; ")?;
        write!(out, "rules on {:.0}%, and {:.0}% of rulings are right", coverage * 100.0, ruled_accuracy * 100.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Label::*;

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
