//! Weighs a chat model's odds beside the network's, and fits those two weights on labelled claims.
//!
//! The odds are multiplied, each raised to its weight. So two readers that disagree leave a claim unproven, unless one
//! has proved far better than the other.

use serde::{Deserialize, Serialize};

use super::calibration::{Calibration, LABELS, Logits, Ruling, sigmoid};
use crate::session::{Finding, Label};

type Odds = [f32; 4];

/// Pooled odds need no cooling. Both readers can be fooled by one passage, so a ruling needs more than either's would.
pub const POOLED: Calibration = Calibration { temperature: 1.0, threshold: 0.8 };
/// A model that has reasoned is always sure, so its odds are held this far from certainty.
const FLOOR: f32 = 0.03;
/// A reader with less weight than this is not worth its call.
const LEAST_WEIGHT: f32 = 0.2;
/// How hard a fit is pulled toward the network alone. A few dozen cases could otherwise prove any model perfect.
const CAUTION: f32 = 1.0;
const STEPS_A_UNIT: f32 = 20.0;
/// The share of a ruling's odds and of its lean that an uncalibrated reader's dissent takes away.
const DOUBT: f32 = 0.5;
/// What a sum is worth in the network's place. The sum is sure, and the choice of its figures is not.
const WORKED_ODDS: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trust {
    pub network: f32,
    pub reader: f32,
}

/// One labelled claim, as both saw it.
#[derive(Clone, Debug)]
pub struct Example {
    pub network: Ruling,
    pub reader: Odds,
    /// The verdicts that would be right.
    pub acceptable: Vec<Label>,
}

impl Trust {
    pub const HEAVIEST: f32 = 3.0;
    const NETWORK_ALONE: Self = Self { network: 1.0, reader: 0.0 };

    pub fn is_in_range(self) -> bool {
        [self.network, self.reader].iter().all(|weight| (0.0..=Self::HEAVIEST).contains(weight))
    }

    pub fn hears_reader(self) -> bool {
        self.reader >= LEAST_WEIGHT
    }

    fn logits(self, network: Odds, mut reader: Odds) -> Logits {
        // A reader is not offered `mixed`. Where the evidence points both ways, it says `unproven`.
        let [_, _, mixed, unproven] = &mut reader;
        *mixed = *unproven;
        std::array::from_fn(|class| {
            self.network * network[class].max(f32::EPSILON).ln() + self.reader * (reader[class] + FLOOR).ln()
        })
    }

    pub fn rule(self, network: Ruling, reader: Odds) -> Ruling {
        if !self.hears_reader() {
            return network;
        }
        let pooled = POOLED.rule(self.logits(network.odds, reader), true);
        // The reader's `unproven` lifts `mixed` too, and must not make a ruling of it.
        let is_lifted = pooled.label == Label::Mixed && network.label != Label::Mixed;
        if is_lifted { Ruling { label: Label::Unproven, ..pooled } } else { pooled }
    }

    fn loss(self, examples: &[Example]) -> f32 {
        let surprise = |example: &Example| {
            let odds = POOLED.rule(self.logits(example.network.odds, example.reader), true).odds;
            let right = LABELS.iter().zip(odds).filter(|(label, _)| example.acceptable.contains(label));
            -right.map(|(_, odds)| odds).sum::<f32>().max(f32::EPSILON).ln()
        };
        let boldness = (self.network - 1.0).powi(2) + self.reader.powi(2);
        examples.iter().map(surprise).sum::<f32>() + CAUTION * boldness
    }

    pub fn fit(examples: &[Example]) -> Self {
        let steps = 0..=(Self::HEAVIEST * STEPS_A_UNIT) as u8;
        let weights = || steps.clone().map(|step| f32::from(step) / STEPS_A_UNIT);
        let candidates = weights().flat_map(|network| weights().map(move |reader| Self { network, reader }));
        let scored = candidates.map(|trust| (trust, trust.loss(examples)));
        let best = scored.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(trust, _)| trust);
        // A model with one answer to everything would get a weight, just for counting against `mixed`.
        let varies = examples.iter().any(|example| likeliest(example.reader) != likeliest(examples[0].reader));
        best.filter(|trust| varies && trust.hears_reader()).unwrap_or(Self::NETWORK_ALONE)
    }
}

fn likeliest(odds: Odds) -> Option<usize> {
    (0..odds.len()).max_by(|&a, &b| odds[a].total_cmp(&odds[b]))
}

/// The ruling on one statement. `worked` is what code found by comparing its figures, which the network cannot do.
pub fn decide(network: Ruling, reader: &Finding, worked: Option<Label>, trust: Option<Trust>) -> Ruling {
    let ruling = match (trust, worked) {
        (Some(trust), Some(label)) if label == reader.standing_label() => {
            let odds = LABELS.map(|each| if each == label { WORKED_ODDS } else { (1.0 - WORKED_ODDS) / 3.0 });
            trust.rule(POOLED.rule(odds.map(f32::ln), true), reader.odds)
        }
        (Some(trust), _) => trust.rule(network, reader.odds),
        (None, _) => doubt(network, reader.standing_label()),
    };
    worked.map_or(ruling, |label| doubt(ruling, label))
}

/// For a reader that was never calibrated. It can take a ruling away, but can neither give one nor turn its lean.
pub fn doubt(network: Ruling, reader: Label) -> Ruling {
    if network.label.truth().is_none() || reader == network.label {
        return network;
    }
    let [is_true, is_false, mixed, _] = network.odds.map(|odds| odds * (1.0 - DOUBT));
    let p_true = network.p_true.clamp(f32::EPSILON, 1.0 - f32::EPSILON);
    Ruling {
        label: Label::Unproven,
        odds: [is_true, is_false, mixed, 1.0 - is_true - is_false - mixed],
        p_true: sigmoid((p_true / (1.0 - p_true)).ln() * (1.0 - DOUBT)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sure_of(label: Label) -> Odds {
        LABELS.map(|each| if each == label { 0.91 } else { 0.03 })
    }

    fn network(label: Label) -> Ruling {
        POOLED.rule(sure_of(label).map(f32::ln), true)
    }

    /// The network is wrong on every fourth claim. `reader` is given each one's number and truth.
    fn fitted(reader: fn(usize, bool) -> bool) -> Trust {
        let example = |number: usize| {
            let truth = number.is_multiple_of(3);
            Example {
                network: network(Label::from_truth(truth != number.is_multiple_of(4))),
                reader: sure_of(Label::from_truth(reader(number, truth))),
                acceptable: vec![Label::from_truth(truth)],
            }
        };
        Trust::fit(&(0..48).map(example).collect::<Vec<_>>())
    }

    fn on_dissent(trust: Trust) -> Label {
        trust.rule(network(Label::True), sure_of(Label::False)).label
    }

    #[test]
    fn a_better_reader_overturns_an_equal_one_withholds_and_a_useless_one_is_not_heard() {
        assert_eq!(on_dissent(fitted(|_, truth| truth)), Label::False);
        assert_eq!(on_dissent(fitted(|number, truth| truth != (number % 4 == 1))), Label::Unproven);
        assert_eq!(fitted(|_, _| true), Trust::NETWORK_ALONE);
        assert_eq!(fitted(|_, truth| !truth), Trust::NETWORK_ALONE);
        assert_eq!(on_dissent(Trust::NETWORK_ALONE), Label::True);
    }

    #[test]
    fn a_reader_that_cannot_tell_never_makes_a_claim_mixed() {
        let leaning = POOLED.rule([0.05, 0.6, 0.3, 0.05].map(f32::ln), true);
        let trust = Trust { network: 1.0, reader: 1.0 };
        assert_eq!(trust.rule(leaning, sure_of(Label::Unproven)).label, Label::Unproven);
        assert_eq!(trust.rule(network(Label::Mixed), sure_of(Label::Unproven)).label, Label::Mixed);
    }

    #[test]
    fn a_sum_overturns_the_network_only_with_a_calibrated_reader_and_no_ruling_goes_against_one() {
        let trust = Some(Trust { network: 1.7, reader: 0.8 });
        let ruled = |label, worked, trust| {
            let reader = Finding { label, odds: sure_of(label), reasoning: String::new(), is_discarded: false };
            decide(network(Label::True), &reader, worked, trust).label
        };
        assert_eq!(ruled(Label::False, Some(Label::False), trust), Label::False);
        assert_eq!(ruled(Label::False, Some(Label::False), None), Label::Unproven);
        assert_eq!(ruled(Label::True, Some(Label::False), trust), Label::Unproven);
        assert_eq!(ruled(Label::True, None, trust), Label::True);
    }

    #[test]
    fn an_uncalibrated_reader_only_takes_rulings_away() {
        let doubted = doubt(network(Label::True), Label::False);
        assert_eq!(doubted.label, Label::Unproven);
        assert!((0.5..network(Label::True).p_true).contains(&doubted.p_true));
        assert_eq!(doubt(network(Label::True), Label::True).label, Label::True);
        assert_eq!(doubt(network(Label::Unproven), Label::True).label, Label::Unproven);
    }
}
