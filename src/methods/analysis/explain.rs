//! Highlights. Attention says where the network looked; scoring again without a part says which way it pushed.

use anyhow::Result;

use super::batch::Batch;
use super::graph::{FeatureReader, Graph, Text, Vertex};
use super::network::Dropout;
use super::{Analyst, Depth};
use crate::session::{Attention, Highlight, Node, Side};

/// Each costs one more reading by the entailment model.
const HEAVIEST: usize = 4;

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
        let output = self.network.forward(&Batch::new(&[graph], self.network.sizes, &self.device)?, Dropout(None))?;
        let node_weights = output.node_attention.flatten_all()?.to_vec1::<f32>()?;
        let sentence_weights = output.sentence_attention.to_vec2::<f32>()?;

        let effects = self.effects(graph, &texts.iter().map(|text| graph.without(text.node)).collect::<Vec<_>>())?;
        let attention = texts.iter().zip(&node_weights[1..]).zip(effects).map(|((text, &weight), effect)| Attention {
            node: text.node,
            weight,
            effect,
        });

        if depth == Depth::Nodes {
            return Ok((attention.collect(), Vec::new()));
        }
        let mut sentences = Vec::new();
        for (index, text) in (1..).zip(texts) {
            for (sentence, share) in graph.0[index].features.sentences.iter().zip(&sentence_weights[index]) {
                let words = text.document.text[sentence.range.clone()].to_owned();
                sentences.push(Highlight {
                    node: text.node,
                    start: sentence.range.start,
                    text: words,
                    weight: node_weights[index] * share,
                    effect: 0.0,
                });
            }
        }
        let mut highlights = worth_showing(sentences);
        let reduced: Vec<Graph> = highlights
            .iter()
            .map(|highlight| without_sentence(claim, texts, graph, highlight, reader))
            .collect::<Result<_>>()?;
        highlights
            .iter_mut()
            .zip(self.effects(graph, &reduced)?)
            .for_each(|(highlight, effect)| highlight.effect = effect);
        Ok((attention.collect(), highlights))
    }

    fn effects(&self, whole: &Graph, reduced: &[Graph]) -> Result<Vec<f32>> {
        let graphs: Vec<&Graph> = [whole].into_iter().chain(reduced).collect();
        let leans: Vec<f32> = self.score(&graphs)?.into_iter().map(|logits| self.calibration.lean(logits)).collect();
        Ok(leans[1..].iter().map(|lean| leans[0] - lean).collect())
    }
}

/// The heaviest sentences, and each side's heaviest, in order of weight.
fn worth_showing(mut sentences: Vec<Highlight>) -> Vec<Highlight> {
    sentences.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let best_of = Side::BOTH.map(|side| {
        sentences.iter().position(|sentence| matches!(sentence.node, Node::Turn(_, speaker) if speaker == side))
    });
    sentences
        .into_iter()
        .enumerate()
        .filter(|(rank, _)| *rank < HEAVIEST || best_of.contains(&Some(*rank)))
        .map(|(_, sentence)| sentence)
        .collect()
}

fn without_sentence(
    claim: &str,
    texts: &[Text],
    graph: &Graph,
    sentence: &Highlight,
    reader: FeatureReader<'_>,
) -> Result<Graph> {
    let mut reduced = graph.without(sentence.node);
    if let Some(mut rest) = texts.iter().find(|text| text.node == sentence.node).cloned() {
        rest.document.text.replace_range(sentence.start..sentence.start + sentence.text.len(), "");
        if !rest.document.text.trim().is_empty() {
            reduced.0.extend(Vertex::read(claim, &[rest], reader)?);
        }
    }
    Ok(reduced)
}
