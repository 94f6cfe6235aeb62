//! Whether attention is faithful: does the verdict move more without the top node than without another of its kind?

use std::mem::discriminant;

use serde::Serialize;

use crate::session::{Attention, Node, Verdict};

#[derive(Debug, PartialEq, Serialize)]
pub struct Faithfulness {
    /// Verdicts whose top node has others of its kind.
    pub n: usize,
    /// The mean change in `p_true` when the top node is removed.
    pub top: f32,
    /// The same for another node of its kind, averaged over all of them, which is what a random one gives.
    pub other: f32,
    /// The turns' mean share of the attention.
    pub turns_share: f32,
}

/// How far `p_true` moves without `node`.
fn shift(verdict: &Verdict, node: &Attention) -> f32 {
    let p_true = verdict.p_true.clamp(1e-6, 1.0 - 1e-6);
    let log_odds_without = (p_true / (1.0 - p_true)).ln() - node.effect;
    let p_without = 1.0 / (1.0 + (-log_odds_without).exp());
    (p_true - p_without).abs()
}

/// The top node's shift, and the mean shift of the others of its kind.
fn shifts(verdict: &Verdict) -> Option<(f32, f32)> {
    let top = verdict.attention.iter().max_by(|a, b| a.weight.total_cmp(&b.weight))?;
    let is_peer = |other: &&Attention| other.node != top.node && discriminant(&other.node) == discriminant(&top.node);
    let peers = verdict.attention.iter().filter(is_peer);
    Some((shift(verdict, top), mean(peers.map(|peer| shift(verdict, peer)))?))
}

fn turns_share(verdict: &Verdict) -> f32 {
    let turns = verdict.attention.iter().filter(|attention| matches!(attention.node, Node::Turn(..)));
    // An empty `sum` is minus zero, which would print with its sign.
    turns.fold(0.0, |sum, turn| sum + turn.weight)
}

fn mean(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    let values: Vec<f32> = values.into_iter().collect();
    (!values.is_empty()).then(|| values.iter().sum::<f32>() / values.len() as f32)
}

impl Faithfulness {
    pub fn of(verdicts: &[Verdict]) -> Option<Self> {
        let (top, other): (Vec<f32>, Vec<f32>) = verdicts.iter().filter_map(shifts).unzip();
        Some(Self {
            n: top.len(),
            top: mean(top)?,
            other: mean(other)?,
            turns_share: mean(verdicts.iter().map(turns_share))?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Label, Side, Stage};

    #[test]
    fn the_top_node_is_compared_only_with_its_own_kind() {
        let nodes = [
            (Node::Passage(1), 0.5, 3_f32.ln()),
            (Node::Passage(2), 0.3, 0.0),
            (Node::Turn(Stage::Opening, Side::Opponent), 0.2, 9.0),
        ];
        let attention = nodes.map(|(node, weight, effect)| Attention { node, weight, effect }).into();
        let verdict = Verdict {
            label: Label::True,
            p_true: 0.75,
            odds: [0.0; 4],
            device: String::new(),
            caveat: None,
            attention,
            highlights: Vec::new(),
            grounds: Box::default(),
        };
        let found = Faithfulness::of(&[verdict]).unwrap();
        assert!((found.top - 0.25).abs() < 1e-5, "{found:?}");
        assert!(found.other < 1e-5, "{found:?}");
        assert_eq!(found.turns_share, 0.2);
    }
}
