//! Weights of format 1 mix the network's lean with that of a raw passage's words: one that has lost its case and
//! punctuation. Training no longer makes such weights, since wording could then outweigh what a passage means.

use serde::{Deserialize, Serialize};

use super::calibration::Logits;
use super::graph::Graph;
use super::wording::{Cues, Wording};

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
        let raw: Vec<&Cues> = graph.vertices.iter().filter_map(|vertex| vertex.features.cues.as_ref()).collect();
        let passages = graph.vertices.iter().filter(|vertex| vertex.is_passage()).count();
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
    fn a_blend_moves_odds_only_between_true_and_false_and_only_for_raw_text() {
        let logits = [1.0, 0.0, 0.3, 0.4];
        let blended = Blend { network: 0.25, wording: 1.0 }.apply(logits, Some(Hint { lean: -2.0, raw: 1.0 }));
        let settled = |logits: Logits| logits[0].exp() + logits[1].exp();
        assert!((blended[0] - blended[1] + 1.75).abs() < 1e-4);
        assert!((settled(blended) - settled(logits)).abs() < 1e-4);
        assert_eq!(blended[2..], logits[2..]);
        assert!(Cues::of_raw_passage("", &"word ".repeat(30)).is_some());
        assert!(Cues::of_raw_passage("", &"A word. ".repeat(30)).is_none());
    }
}
