//! The ways that training dirties an example to look like a real check.

use rand::Rng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::Teaches;
use super::corpus::Corpus;
use super::examples::Example;
use crate::methods::analysis::graph::Vertex;
use crate::methods::analysis::together::Together;
use crate::session::{Label, Node, Step};

/// The chance that a decoy only repeats a claim.
const ECHO_CHANCE: f64 = 0.15;
/// The chance that an earlier ruling comes among other results.
const COMPANY_CHANCE: f64 = 0.5;
/// The chance that a claim with no debate borrows one.
const DEBATE_CHANCE: f64 = 0.35;

impl Corpus {
    /// `example` as a real check might meet it.
    pub fn vary(&self, example: &Example, random: &mut StdRng) -> Example {
        let mut varied = example.clone();
        if example.graph.has_evidence() {
            self.vary_evidence(&mut varied, random);
            let graph = &mut varied.graph;
            let keeps_its_evidence = graph.vertices.iter().any(|vertex| example.has_passage(vertex));
            if graph.together.is_some() && !keeps_its_evidence {
                graph.together = Together::of_best(&graph.vertices);
            }
        }
        let vertices = &mut varied.graph.vertices;
        let has_debate = vertices.iter().any(|vertex| matches!(vertex.node, Node::Turn(..)));
        if !has_debate && random.random_bool(DEBATE_CHANCE) {
            let passages = vertices.len() - 1;
            vertices.extend(self.borrowed_debate(passages, random));
        }
        varied.focus = example.focus_among(vertices);
        varied
    }

    fn vary_evidence(&self, example: &mut Example, random: &mut StdRng) {
        // The claim is the first vertex, and always stays.
        let vertices = &mut example.graph.vertices;
        match random.random_range(0..100) {
            // Nothing was found.
            0..8 => vertices.truncate(1),
            // Nothing to the point was found.
            8..18 if !self.off_topic.is_empty() => {
                vertices.truncate(1);
                self.add_decoys(vertices, &self.off_topic, 5, random);
                example.label = Label::Unproven;
                example.teaches = Teaches::Ruling;
            }
            18..30 => self.add_decoys(vertices, &self.off_topic, 3, random),
            30..55 => self.add_decoys(vertices, &self.near_misses, 5, random),
            // Someone has ruled on it before.
            55..59 if let Some((ruling, label)) = self.rulings.choose(random) => {
                vertices.truncate(1);
                vertices.push(ruling.clone());
                if random.random_bool(COMPANY_CHANCE) {
                    self.add_decoys(vertices, &self.near_misses, 4, random);
                }
                example.label = *label;
                example.teaches = Teaches::Ruling;
            }
            _ => {}
        }
    }

    /// From one to `most` of them: mostly from `usual`, and now and then an echo.
    fn add_decoys(&self, vertices: &mut Vec<Vertex>, usual: &[Vertex], most: usize, random: &mut StdRng) {
        for _ in 0..random.random_range(1..=most) {
            let pool = if random.random_bool(ECHO_CHANCE) { &self.echoes } else { usual };
            if let Some(decoy) = pool.choose(random) {
                vertices.push(Vertex { node: Node::Passage(vertices.len()), ..decoy.clone() });
            }
        }
    }

    /// Turns from other debates. Both sides always sound sure, and this teaches that sounding sure proves nothing.
    fn borrowed_debate(&self, passages: usize, random: &mut StdRng) -> Vec<Vertex> {
        let mut speakers = Vec::new();
        for step in Step::turns() {
            if let Step::Turn(stage, side) = step {
                speakers.push((Node::Turn(stage, side), &self.debaters[side as usize]));
            }
        }
        speakers.push((Node::Report, &self.debaters[random.random_range(0..2)]));

        // A turn cites about one passage.
        let chance_to_cite = 1.0 / (passages as f64 + 0.5);
        let mut debate = Vec::new();
        for (node, turns) in speakers {
            let cites = (1..=passages).filter(|_| random.random_bool(chance_to_cite)).collect();
            if let Some(turn) = turns.choose(random) {
                debate.push(Vertex { node, cites, features: turn.features.clone() });
            }
        }
        debate
    }
}
