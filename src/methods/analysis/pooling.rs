//! Weighs a chat model's odds beside the network's, and fits those weights on labelled claims.
//!
//! The odds are multiplied, each raised to its weight. So two readers that disagree leave a claim unproven, unless one
//! has proved far better than the other. A small model loses its way in a page of search results, so its weight also
//! fades with length.

use serde::{Deserialize, Serialize};

use super::calibration::{Calibration, LABELS, Logits, Ruling, sigmoid};
use crate::session::{Check, Document, Finding, Label, Origin, StanceOdds};

type Odds = [f32; 4];

/// Pooled odds need no cooling.
pub const POOLED: Calibration = Calibration { temperature: 1.0, threshold: 0.75 };
/// A model that has reasoned is always sure, so its odds are held this far from certainty.
const FLOOR: f32 = 0.03;
/// A reader with less weight than this is not worth its call.
const LEAST_WEIGHT: f32 = 0.2;
/// How hard a fit is pulled toward the network alone. A few dozen cases could otherwise prove any model perfect.
const CAUTION: f32 = 1.0;
/// A claim's bytes times its evidence's, up to which a reading has its whole weight: a headline and two short passages.
const SHORT: f32 = 60.0 * 2.0 * SHORT_PASSAGE as f32;
const SHORT_PASSAGE: usize = 125;
/// The fades that a fit tries, most cautious first. With no long cases, it keeps that one.
const FADES: [f32; 3] = [1.0, 0.5, 0.0];
const STEPS_A_UNIT: f32 = 20.0;
/// The share of a ruling's odds and of its lean that an uncalibrated reader's dissent takes away.
const DOUBT: f32 = 0.5;
/// What a sum is worth in the network's place. The sum is sure, and the choice of its figures is not.
const WORKED_ODDS: f32 = 0.6;
/// What it is worth by itself, where the reader and the entailment model have both come to the same figures.
const CONFIRMED_ODDS: f32 = 0.8;
/// The stance odds from which a passage plainly says that a claim is false.
pub const PLAIN: f32 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trust {
    pub network: f32,
    pub reader: f32,
    /// The reader's weight is divided by its load to this power.
    #[serde(default = "most_fade")]
    pub fade: f32,
}

fn most_fade() -> f32 {
    FADES[0]
}

/// How many times more there is to read than in a short check. It is at least 1.
///
/// A model follows one of the user's own articles far better than as many unconnected snippets. So for a finding that
/// is seconded, each such text counts as one short passage.
pub fn load(check: &Check, is_seconded: bool) -> f32 {
    let mut texts: Vec<&Document> = Vec::new();
    let mut bytes = 0;
    for source in check.ledger.counting().map(|entry| &entry.passage.source) {
        if !is_seconded || !source.is_part_of_a_text() || matches!(source.origin, Origin::Search(_)) {
            bytes += source.text.len();
        } else if !texts.iter().any(|text| text.runs_with(source)) {
            bytes += source.text.len().min(SHORT_PASSAGE);
            texts.push(source);
        }
    }
    (check.claim.text.len() as f32 * bytes as f32 / SHORT).max(1.0)
}

/// One labelled claim, as both saw it.
#[derive(Clone, Debug)]
pub struct Example {
    pub network: Ruling,
    pub reader: Odds,
    pub load: f32,
    /// The verdicts that would be right.
    pub acceptable: Vec<Label>,
}

impl Trust {
    pub const HEAVIEST: f32 = 3.0;
    const NETWORK_ALONE: Self = Self { network: 1.0, reader: 0.0, fade: FADES[0] };

    pub fn is_in_range(self) -> bool {
        [self.network, self.reader, self.fade].iter().all(|weight| (0.0..=Self::HEAVIEST).contains(weight))
    }

    pub fn hears_reader(self) -> bool {
        self.reader >= LEAST_WEIGHT
    }

    fn logits(self, network: Odds, mut reader: Odds, load: f32) -> Logits {
        // A reader is not offered `mixed`. Where the evidence points both ways, it says `unproven`.
        let [_, _, mixed, unproven] = &mut reader;
        *mixed = *unproven;
        let faded = self.reader / load.powf(self.fade);
        std::array::from_fn(|class| {
            self.network * network[class].max(f32::EPSILON).ln() + faded * (reader[class] + FLOOR).ln()
        })
    }

    pub fn rule(self, network: Ruling, reader: Odds, load: f32) -> Ruling {
        if !self.hears_reader() {
            return network;
        }
        let pooled = POOLED.rule(self.logits(network.odds, reader, load), true);
        // The reader's `unproven` lifts `mixed` too, and must not make a ruling of it.
        let is_lifted = pooled.label == Label::Mixed && network.label != Label::Mixed;
        if is_lifted { Ruling { label: Label::Unproven, ..pooled } } else { pooled }
    }

    fn loss(self, examples: &[Example]) -> f32 {
        let surprise = |example: &Example| {
            let odds = POOLED.rule(self.logits(example.network.odds, example.reader, example.load), true).odds;
            let right = LABELS.iter().zip(odds).filter(|(label, _)| example.acceptable.contains(label));
            -right.map(|(_, odds)| odds).sum::<f32>().max(f32::EPSILON).ln()
        };
        let boldness = (self.network - 1.0).powi(2) + self.reader.powi(2);
        examples.iter().map(surprise).sum::<f32>() + CAUTION * boldness
    }

    pub fn fit(examples: &[Example]) -> Self {
        let steps = 0..=(Self::HEAVIEST * STEPS_A_UNIT) as u8;
        let weights = || steps.clone().map(|step| f32::from(step) / STEPS_A_UNIT);
        let pairs = weights().flat_map(|network| weights().map(move |reader| (network, reader)));
        let candidates = pairs.flat_map(|(network, reader)| FADES.map(|fade| Self { network, reader, fade }));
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
pub fn decide(network: Ruling, reader: &Finding, worked: Option<Label>, trust: Option<Trust>, load: f32) -> Ruling {
    let ruling = match (trust, worked) {
        (Some(trust), Some(label)) if label == reader.standing_label() && label != network.label => {
            trust.rule(at_odds(label, WORKED_ODDS), reader.odds, load)
        }
        (Some(trust), _) => trust.rule(network, reader.odds, load),
        (None, _) => doubt(network, reader.standing_label()),
    };
    worked.map_or(ruling, |label| heed_sum(ruling, label))
}

pub fn on_a_sum_alone(worked: Label) -> Ruling {
    at_odds(worked, CONFIRMED_ODDS)
}

fn at_odds(label: Label, odds: f32) -> Ruling {
    POOLED.rule(LABELS.map(|each| if each == label { odds } else { (1.0 - odds) / 3.0 }).map(f32::ln), true)
}

/// Neither a ruling nor a lean goes against a sum.
fn heed_sum(ruling: Ruling, worked: Label) -> Ruling {
    let ruling = doubt(ruling, worked);
    if ruling.label != Label::Unproven || Label::from_truth(ruling.p_true > 0.5) == worked {
        return ruling;
    }
    let [is_true, is_false, mixed, unproven] = ruling.odds;
    let either = is_true.midpoint(is_false);
    Ruling { odds: [either, either, mixed, unproven], p_true: 0.5, ..ruling }
}

/// A reader's weight fades with length, so several passages for a claim can drown both the reader and one against it.
/// When those two agree, the claim is not confirmed. `stances` are the passages', on the statement that was ruled on.
pub fn heed_objection(ruling: Ruling, reader: Label, stances: &[StanceOdds]) -> Ruling {
    let is_backed = stances.iter().any(|odds| odds.refutes >= PLAIN);
    let is_opposed = ruling.label == Label::True && reader == Label::False;
    if is_opposed && is_backed { doubt(ruling, reader) } else { ruling }
}

/// For a reader that was never calibrated. It can take a ruling away, but can neither give one nor turn its lean.
pub fn doubt(network: Ruling, reader: Label) -> Ruling {
    if network.label.truth().is_none() || reader == network.label { network } else { withhold(network) }
}

/// Makes it `unproven`, with less of its lean.
pub fn withhold(ruling: Ruling) -> Ruling {
    let [is_true, is_false, mixed, _] = ruling.odds.map(|odds| odds * (1.0 - DOUBT));
    let p_true = ruling.p_true.clamp(f32::EPSILON, 1.0 - f32::EPSILON);
    Ruling {
        label: Label::Unproven,
        odds: [is_true, is_false, mixed, 1.0 - is_true - is_false - mixed],
        p_true: sigmoid((p_true / (1.0 - p_true)).ln() * (1.0 - DOUBT)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Locator, Passage, SourceId, Stance};
    use crate::test_support::check_on;

    fn sure_of(label: Label) -> Odds {
        LABELS.map(|each| if each == label { 0.91 } else { 0.03 })
    }

    fn network(label: Label) -> Ruling {
        POOLED.rule(sure_of(label).map(f32::ln), true)
    }

    #[test]
    fn two_readers_against_a_sum_leave_no_lean() {
        let reader = Finding::new(Label::False, sure_of(Label::False), String::new());
        let trust = Trust { network: 1.0, reader: 1.0, fade: 0.0 };
        let ruling = decide(network(Label::False), &reader, Some(Label::True), Some(trust), 1.0);
        assert_eq!((ruling.label, ruling.p_true), (Label::Unproven, 0.5));
    }

    /// The network is wrong on every fourth claim. `reader` is given each one's number and truth.
    fn fitted(reader: fn(usize, bool) -> bool) -> Trust {
        fitted_on(reader, |_| 1.0)
    }

    fn fitted_on(reader: fn(usize, bool) -> bool, load: fn(usize) -> f32) -> Trust {
        let example = |number: usize| {
            let truth = number.is_multiple_of(3);
            Example {
                network: network(Label::from_truth(truth != number.is_multiple_of(4))),
                reader: sure_of(Label::from_truth(reader(number, truth))),
                load: load(number),
                acceptable: vec![Label::from_truth(truth)],
            }
        };
        Trust::fit(&(0..48).map(example).collect::<Vec<_>>())
    }

    fn on_dissent(trust: Trust) -> Label {
        trust.rule(network(Label::True), sure_of(Label::False), 1.0).label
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
    fn only_a_reader_that_has_proved_itself_on_long_evidence_keeps_its_weight_there() {
        let half_are_long = |number| if number < 24 { 1.0 } else { 16.0 };
        let on_long_dissent = |trust: Trust| trust.rule(network(Label::True), sure_of(Label::False), 16.0).label;
        assert_eq!(on_long_dissent(fitted_on(|_, truth| truth, half_are_long)), Label::False);

        let errs_at_length = fitted_on(|number, truth| truth == (number < 24 || number % 12 < 4), half_are_long);
        assert_eq!(errs_at_length.fade, FADES[0]);
        assert_ne!(on_long_dissent(errs_at_length), Label::False);
        assert_eq!(fitted(|_, truth| truth).fade, FADES[0]);
    }

    #[test]
    fn only_a_seconded_reading_of_the_users_own_running_text_escapes_its_length() {
        let load_of = |origin: Origin, locator: Locator, is_seconded| {
            let passage = |letter: &str| Passage {
                source: Document {
                    origin: origin.clone(),
                    locator: locator.clone(),
                    ..Document::new(letter.repeat(500))
                },
                ..Passage::default()
            };
            load(&check_on(&"c".repeat(60), ["a", "b", "c"].map(passage)), is_seconded)
        };
        let file = || Origin::File("minutes.pdf".into());
        assert_eq!(load_of(file(), Locator::on_page(1), true), 1.0);
        assert_eq!(load_of(file(), Locator::on_page(1), false), 6.0);
        assert_eq!(load_of(file(), Locator::default(), true), 6.0);
        assert_eq!(load_of(Origin::Search(SourceId::Brave), Locator::on_page(1), true), 6.0);
    }

    #[test]
    fn a_reader_that_cannot_tell_never_makes_a_claim_mixed() {
        let leaning = POOLED.rule([0.05, 0.6, 0.3, 0.05].map(f32::ln), true);
        let trust = Trust { network: 1.0, reader: 1.0, fade: 0.0 };
        assert_eq!(trust.rule(leaning, sure_of(Label::Unproven), 1.0).label, Label::Unproven);
        assert_eq!(trust.rule(network(Label::Mixed), sure_of(Label::Unproven), 1.0).label, Label::Mixed);
    }

    #[test]
    fn a_sum_overturns_the_network_only_with_a_calibrated_reader_and_no_ruling_goes_against_one() {
        let trust = Some(Trust { network: 1.0, reader: 0.7, fade: 0.5 });
        let ruled = |label, worked, trust| {
            let reader = Finding::new(label, sure_of(label), String::new());
            decide(network(Label::True), &reader, worked, trust, 1.0).label
        };
        assert_eq!(ruled(Label::False, Some(Label::False), trust), Label::False);
        assert_eq!(ruled(Label::False, Some(Label::False), None), Label::Unproven);
        assert_eq!(ruled(Label::True, Some(Label::False), trust), Label::Unproven);
        assert_eq!(ruled(Label::True, None, trust), Label::True);
    }

    #[test]
    fn a_claim_is_not_confirmed_against_both_the_reader_and_a_plain_refutation() {
        let ruled = |reader, stance| heed_objection(network(Label::True), reader, &[StanceOdds::certain(stance)]).label;
        assert_eq!(ruled(Label::False, Stance::Refutes), Label::Unproven);
        assert_eq!(ruled(Label::False, Stance::Neutral), Label::True);
        assert_eq!(ruled(Label::Unproven, Stance::Refutes), Label::True);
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
