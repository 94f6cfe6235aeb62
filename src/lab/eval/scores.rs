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

/// Which records a score is over.
#[derive(Clone, Copy, PartialEq)]
pub enum Over {
    TrueOrFalse,
    All,
}

pub struct Score {
    /// Its name in JSON.
    pub field: &'static str,
    /// Its name for people.
    pub name: &'static str,
    pub value: f32,
    pub over: Over,
}

/// The odds that were given for a claim that is labelled true or false.
struct Lean {
    p_true: f32,
    is_true: bool,
}

fn share(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

fn calibration_error(mut leans: Vec<Lean>) -> f32 {
    leans.sort_by(|a, b| a.p_true.total_cmp(&b.p_true));
    let edge = |bin: usize| bin * leans.len() / CALIBRATION_BINS;
    let mut gaps = 0.0;
    for bin in 0..CALIBRATION_BINS {
        let errors = leans[edge(bin)..edge(bin + 1)].iter().map(|lean| lean.p_true - f32::from(lean.is_true));
        gaps += errors.sum::<f32>().abs();
    }
    gaps / leans.len().max(1) as f32
}

impl Scores {
    pub fn of(rulings: &[(Ruling, Label)]) -> Self {
        let lean = |(ruling, label): &(Ruling, Label)| Some(Lean { p_true: ruling.p_true, is_true: label.truth()? });
        let leans: Vec<Lean> = rulings.iter().filter_map(lean).collect();
        let count = |said: bool, was: bool| {
            leans.iter().filter(|lean| (lean.p_true >= 0.5) == said && lean.is_true == was).count()
        };
        let wrong = count(true, false) + count(false, true);
        let f1 = |class: bool| share(2 * count(class, class), 2 * count(class, class) + wrong);

        let ruled = || rulings.iter().filter(|(ruling, _)| ruling.label.truth().is_some());
        let ruled_right = ruled().filter(|(ruling, label)| ruling.label == *label);
        Self {
            n: leans.len(),
            accuracy: share(leans.len() - wrong, leans.len()),
            macro_f1: (f1(true) + f1(false)) / 2.0,
            f1_true: f1(true),
            f1_false: f1(false),
            coverage: share(ruled().count(), rulings.len()),
            ruled_accuracy: share(ruled_right.count(), ruled().count()),
            ece: calibration_error(leans),
        }
    }

    pub fn listed(&self) -> [Score; 7] {
        let score = |field, name, value, over| Score { field, name, value, over };
        [
            score("accuracy", "Accuracy", self.accuracy, Over::TrueOrFalse),
            score("macro_f1", "Macro-F1", self.macro_f1, Over::TrueOrFalse),
            score("f1_true", "F1 of true", self.f1_true, Over::TrueOrFalse),
            score("f1_false", "F1 of false", self.f1_false, Over::TrueOrFalse),
            score("ece", "Calibration error", self.ece, Over::TrueOrFalse),
            score("coverage", "Ruled true or false", self.coverage, Over::All),
            score("ruled_accuracy", "Rulings that are right", self.ruled_accuracy, Over::All),
        ]
    }

    /// 95% bootstrap intervals, in the order of `listed`.
    pub fn intervals(rulings: &[(Ruling, Label)]) -> [[f32; 2]; 7] {
        /// The resamples that lie beyond each end.
        const TAIL: usize = RESAMPLES / 40;
        let mut random = StdRng::seed_from_u64(1);
        let mut resampled = Vec::new();
        for _ in 0..RESAMPLES {
            let drawn: Vec<_> = rulings.iter().filter_map(|_| rulings.choose(&mut random).copied()).collect();
            resampled.push(Self::of(&drawn).listed());
        }
        std::array::from_fn(|index| {
            let mut values: Vec<f32> = resampled.iter().map(|scores| scores[index].value).collect();
            values.sort_by(f32::total_cmp);
            [values[TAIL], values[RESAMPLES - 1 - TAIL]]
        })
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
        let rulings: Vec<_> = (0..100).map(|index| (ruling, Label::from_truth(index < 80))).collect();
        let [low, high] = Scores::intervals(&rulings)[0];
        assert!((low - 0.72).abs() < 0.015, "{low}");
        assert!((high - 0.88).abs() < 0.015, "{high}");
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
