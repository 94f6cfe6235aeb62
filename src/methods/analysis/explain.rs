//! Highlights. Attention says where the network looked; scoring again without a part says how it pushed.

use anyhow::Result;

use super::batch::Batch;
use super::graph::{FeatureReader, Graph, Vertex};
use super::network::Dropout;
use super::{Analyst, Depth, Text};
use crate::session::{Attention, Highlight, Node, Side};

/// Each costs up to two more readings by the entailment model.
const HEAVIEST: usize = 4;
/// The log-odds that every node is credited with. Two passages that say the same have next to no effect singly.
const LEAST_EFFECT: f32 = 0.1;

impl Analyst {
    /// `texts` are the graph's nodes after the claim, in order.
    pub(super) fn explain(
        &self,
        claim: &str,
        texts: &[Text],
        graph: &Graph,
        reader: FeatureReader<'_>,
        depth: Depth,
    ) -> Result<(Vec<Attention>, Vec<Highlight>)> {
        if depth == Depth::Label {
            return Ok(Default::default());
        }
        let batch = Batch::new(&[graph], self.network.sizes, &self.device)?;
        let output = self.network.forward(&batch, Dropout(None))?;
        let node_weights = output.node_attention.flatten_all()?.to_vec1::<f32>()?;
        let sentence_weights = output.sentence_attention.to_vec2::<f32>()?;

        let attention = by_effect(self.attention(claim, texts, graph, reader, &node_weights[1..])?, texts);
        if depth == Depth::Nodes {
            return Ok((attention, Vec::new()));
        }

        let mut sentences = Vec::new();
        for (index, (text, node)) in (1..).zip(texts.iter().zip(&attention)) {
            sentences.extend(weighed_sentences(text, &graph.vertices[index], node.weight, &sentence_weights[index]));
        }
        let mut highlights = worth_showing(sentences);
        let mut reduced = Vec::new();
        for highlight in &highlights {
            reduced.push(without_sentence(claim, texts, graph, highlight, reader)?);
        }
        for (highlight, effect) in highlights.iter_mut().zip(self.effects(graph, &reduced)?) {
            highlight.effect = effect;
        }
        Ok((attention, highlights))
    }

    /// Each text's weight, with the effect of leaving it out.
    fn attention(
        &self,
        claim: &str,
        texts: &[Text],
        graph: &Graph,
        reader: FeatureReader<'_>,
        weights: &[f32],
    ) -> Result<Vec<Attention>> {
        let without = |text: &Text| graph.without(text.node()).read_together(claim, texts, reader);
        let reduced: Vec<Graph> = texts.iter().map(without).collect::<Result<_>>()?;
        let effects = self.effects(graph, &reduced)?;
        let of_text =
            |index: usize| Attention { node: texts[index].node(), weight: weights[index], effect: effects[index] };
        Ok((0..texts.len()).map(of_text).collect())
    }

    /// How much further `whole` leans toward true than each of `reduced`, in log-odds.
    fn effects(&self, whole: &Graph, reduced: &[Graph]) -> Result<Vec<f32>> {
        let graphs: Vec<&Graph> = [whole].into_iter().chain(reduced).collect();
        let leans: Vec<f32> = self.score(&graphs)?.into_iter().map(|logits| self.calibration.lean(logits)).collect();
        Ok(leans[1..].iter().map(|lean| leans[0] - lean).collect())
    }
}

/// Shares out the weight by attention times effect. The joint reading of the best passages reaches the verdict by
/// another path, so attention alone often favours a passage that changes nothing.
fn by_effect(mut nodes: Vec<Attention>, texts: &[Text]) -> Vec<Attention> {
    for (node, text) in nodes.iter_mut().zip(texts) {
        let is_belied = matches!(text, Text::Passage(entry) if entry.belies(node.effect));
        node.weight *= LEAST_EFFECT + if is_belied { 0.0 } else { node.effect.abs() };
    }
    let total: f32 = nodes.iter().map(|node| node.weight).sum();
    nodes.iter_mut().for_each(|node| node.weight /= total.max(f32::MIN_POSITIVE));
    nodes
}

/// A text's sentences, each with its share of the text's `weight`. Their effects are not yet measured.
fn weighed_sentences(text: &Text, vertex: &Vertex, weight: f32, shares: &[f32]) -> Vec<Highlight> {
    let mut highlights = Vec::new();
    for (sentence, share) in vertex.features.sentences.iter().zip(shares) {
        highlights.push(Highlight {
            node: text.node(),
            start: sentence.range.start,
            text: text.words()[sentence.range.clone()].to_owned(),
            weight: weight * share,
            effect: 0.0,
            context: text.around(&sentence.range),
        });
    }
    highlights
}

/// The heaviest sentences, and each side's heaviest, in order of weight.
fn worth_showing(mut sentences: Vec<Highlight>) -> Vec<Highlight> {
    sentences.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut shown = Vec::new();
    let mut unheard = Side::BOTH.to_vec();
    for (rank, sentence) in sentences.into_iter().enumerate() {
        let speaker = unheard.iter().position(|&side| matches!(sentence.node, Node::Turn(_, own) if own == side));
        if let Some(place) = speaker {
            unheard.remove(place);
        }
        if rank < HEAVIEST || speaker.is_some() {
            shown.push(sentence);
        }
    }
    shown
}

/// The graph with the sentence's text read again without it.
fn without_sentence(
    claim: &str,
    texts: &[Text],
    graph: &Graph,
    sentence: &Highlight,
    reader: FeatureReader<'_>,
) -> Result<Graph> {
    let mut reduced = graph.without(sentence.node);
    let mut texts = texts.to_vec();
    if let Some(text) = texts.iter_mut().find(|text| text.node() == sentence.node) {
        *text = text.without(sentence.start..sentence.start + sentence.text.len());
        if !text.words().trim().is_empty() {
            reduced.vertices.extend(Vertex::read(claim, std::slice::from_ref(text), reader)?);
        }
    }
    reduced.read_together(claim, &texts, reader)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Entry, Passage, Stance, StanceOdds, Step};

    /// Of passages that all refute the claim, each with its attention and its effect.
    fn percentages(nodes: [(f32, f32); 3]) -> Vec<f32> {
        let passage = Passage { odds: StanceOdds::certain(Stance::Refutes), ..Passage::default() };
        let texts = vec![Text::Passage(Box::new(Entry::new(1, passage, Step::Evidence))); 3];
        let nodes = nodes.map(|(weight, effect)| Attention { node: Node::Passage(1), weight, effect });
        by_effect(nodes.into(), &texts).iter().map(|node| (node.weight * 100.0).round()).collect()
    }

    #[test]
    fn weight_goes_to_what_moves_the_odds_its_own_way_and_otherwise_follows_attention() {
        assert_eq!(percentages([(0.6, 0.0), (0.2, -2.0), (0.2, 2.0)]), [12.0, 84.0, 4.0]);
        assert_eq!(percentages([(0.6, 0.0), (0.3, 0.0), (0.1, 0.0)]), [60.0, 30.0, 10.0]);
    }
}
