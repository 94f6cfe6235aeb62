//! Mixes the network's lean with that of the evidence's wording, in shares fitted on claims that neither has seen.

use serde::{Deserialize, Serialize};

use super::calibration::Logits;
use super::graph::Graph;
use super::wording::{Cues, Wording};
use crate::session::Label;

/// With fewer held-out claims of a kind, a fit would be noise.
const FEWEST: usize = 60;

/// What a graph's passages say by their wording alone.
#[derive(Clone, Copy, Debug)]
pub struct Hint {
    lean: f32,
    /// The share of the passages that have lost their case and punctuation.
    raw: f32,
}

impl Hint {
    pub fn of(graph: &Graph, wording: &Wording) -> Option<Self> {
        let passages: Vec<&Cues> = graph.0.iter().filter_map(|vertex| vertex.features.cues.as_ref()).collect();
        let raw = passages.iter().filter(|cues| cues.is_raw).count() as f32 / passages.len() as f32;
        Cues::joined(&passages).map(|cues| Self { lean: wording.lean(&cues), raw })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Shares {
    network: f32,
    wording: f32,
}

impl Default for Shares {
    fn default() -> Self {
        Self { network: 1.0, wording: 0.0 }
    }
}

impl Shares {
    fn lean(self, logits: Logits, hint: Hint) -> f32 {
        self.network * (logits[0] - logits[1]) + self.wording * hint.lean
    }

    fn fit(held_out: &[(Logits, Hint, bool)]) -> Self {
        let loss = |shares: &Self| -> f32 {
            let surprise = |&(logits, hint, truth): &(Logits, Hint, bool)| {
                (shares.lean(logits, hint) * if truth { -1.0 } else { 1.0 }).exp().ln_1p()
            };
            held_out.iter().map(surprise).sum()
        };
        let grid = (2..=30u8).flat_map(|network| {
            (0..=30u8)
                .map(move |wording| Self { network: f32::from(network) / 20.0, wording: f32::from(wording) / 10.0 })
        });
        grid.filter(|_| held_out.len() >= FEWEST).min_by(|a, b| loss(a).total_cmp(&loss(b))).unwrap_or_default()
    }
}

/// The entailment model misreads text with no case or punctuation, so such text has shares of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Blend {
    prose: Shares,
    raw: Shares,
}

impl Blend {
    pub fn fit(held_out: &[(Logits, Option<Hint>, Label)]) -> Self {
        let usable = held_out.iter().filter_map(|(logits, hint, label)| Some((*logits, (*hint)?, label.truth()?)));
        let (raw, prose): (Vec<_>, Vec<_>) = usable.partition(|(_, hint, _)| hint.raw > 0.5);
        Self { prose: Shares::fit(&prose), raw: Shares::fit(&raw) }
    }

    /// Odds move only between true and false: wording never settles a claim that the evidence leaves open.
    pub fn apply(self, logits: Logits, hint: Option<Hint>) -> Logits {
        let Some(hint) = hint else { return logits };
        let lean = hint.raw * self.raw.lean(logits, hint) + (1.0 - hint.raw) * self.prose.lean(logits, hint);
        let log_sum = |a: f32, b: f32| a.max(b) + (-(a - b).abs()).exp().ln_1p();
        let for_false = log_sum(logits[0], logits[1]) - log_sum(lean, 0.0);
        [for_false + lean, for_false, logits[2], logits[3]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_text_follows_the_signal_that_was_right_on_it() {
        let claim = |index: usize| {
            let [truth, noise] = [index % 2, index / 2 % 2].map(|bit| if bit == 0 { 1.0 } else { -1.0 });
            let (network, lean, raw) = if index < 100 { (truth, noise, 0.0) } else { (noise, truth, 1.0) };
            ([network, 0.0, 0.3, 0.4], Some(Hint { lean, raw }), Label::from_truth(truth > 0.0))
        };
        let claims: Vec<_> = (0..200).map(claim).collect();
        let blend = Blend::fit(&claims);
        for (logits, hint, label) in claims {
            let blended = blend.apply(logits, hint);
            let settled = |logits: Logits| logits[0].exp() + logits[1].exp();
            assert_eq!(Label::from_truth(blended[0] > blended[1]), label);
            assert!((settled(blended) - settled(logits)).abs() < 1e-4 && blended[2..] == logits[2..]);
        }
    }
}
