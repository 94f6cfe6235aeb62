//! The entailment model misreads raw text, which has lost its case and punctuation. There the network's lean is mixed
//! with that of the passages' words, in shares fitted on claims that neither has seen.

use serde::{Deserialize, Serialize};

use super::calibration::{Logits, surprise};
use super::graph::Graph;
use super::wording::{Cues, Wording};
use crate::session::{Label, Node};

/// With fewer held-out claims, a fit would be noise.
const FEWEST: usize = 60;

/// What a graph's raw passages say by their words alone.
#[derive(Clone, Copy, Debug)]
pub struct Hint {
    lean: f32,
    /// Their share of all its passages.
    raw: f32,
}

impl Hint {
    /// `None` if no passage is raw.
    pub fn of(graph: &Graph, wording: &Wording) -> Option<Self> {
        let raw: Vec<&Cues> = graph.0.iter().filter_map(|vertex| vertex.features.cues.as_ref()).collect();
        let passages = graph.0.iter().filter(|vertex| matches!(vertex.node, Node::Passage(_))).count();
        let lean = wording.lean(&Cues::joined(&raw)?);
        Some(Self { lean, raw: raw.len() as f32 / passages as f32 })
    }
}

/// How much each of the two leans counts on raw text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blend {
    network: f32,
    wording: f32,
}

impl Default for Blend {
    fn default() -> Self {
        Self { network: 1.0, wording: 0.0 }
    }
}

/// `ln(exp(a) + exp(b))`, without overflow.
fn log_sum(a: f32, b: f32) -> f32 {
    a.max(b) + (-(a - b).abs()).exp().ln_1p()
}

impl Blend {
    fn lean(self, logits: Logits, hint: Hint) -> f32 {
        let own = logits[0] - logits[1];
        let blended = self.network * own + self.wording * hint.lean;
        hint.raw * blended + (1.0 - hint.raw) * own
    }

    /// The shares with the least loss, from a grid.
    pub fn fit(held_out: &[(Logits, Option<Hint>, Label)]) -> Self {
        let usable: Vec<(Logits, Hint, bool)> =
            held_out.iter().filter_map(|&(logits, hint, label)| Some((logits, hint?, label.truth()?))).collect();
        if usable.len() < FEWEST {
            return Self::default();
        }
        let loss = |blend: &Self| -> f32 {
            usable.iter().map(|&(logits, hint, truth)| surprise(blend.lean(logits, hint), truth)).sum()
        };
        let mut grid = Vec::new();
        for network in 2..=30 {
            for wording in 0..=30 {
                grid.push(Self { network: network as f32 / 20.0, wording: wording as f32 / 10.0 });
            }
        }
        grid.into_iter().min_by(|a, b| loss(a).total_cmp(&loss(b))).unwrap_or_default()
    }

    /// Odds move only between true and false: wording never settles a claim that the evidence leaves open.
    pub fn apply(self, logits: Logits, hint: Option<Hint>) -> Logits {
        let Some(lean) = hint.map(|hint| self.lean(logits, hint)) else { return logits };
        let for_false = log_sum(logits[0], logits[1]) - log_sum(lean, 0.0);
        [for_false + lean, for_false, logits[2], logits[3]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raw_text_follows_the_signal_that_was_right_on_it_and_prose_is_left_to_the_network() {
        let claim = |index: usize| {
            let sign = |number: usize| if number.is_multiple_of(2) { 1.0 } else { -1.0 };
            let truth = sign(index);
            let noise = sign(index / 2);
            ([noise, 0.0, 0.3, 0.4], Some(Hint { lean: truth, raw: 1.0 }), Label::from_truth(truth > 0.0))
        };
        let claims: Vec<_> = (0..100).map(claim).collect();
        let blend = Blend::fit(&claims);
        for (logits, hint, label) in claims {
            let blended = blend.apply(logits, hint);
            let settled = |logits: Logits| logits[0].exp() + logits[1].exp();
            assert_eq!(Label::from_truth(blended[0] > blended[1]), label);
            assert!((settled(blended) - settled(logits)).abs() < 1e-4);
            assert_eq!(blended[2..], logits[2..]);
        }
        assert!(Cues::of_raw_passage("", &"word ".repeat(30)).is_some());
        assert!(Cues::of_raw_passage("", &"A word. ".repeat(30)).is_none());
    }
}
