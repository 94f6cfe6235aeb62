//! Whether each figure of a sum is what it was taken for.

use anyhow::Result;

use super::Comparison;
use crate::models::Readers;
use crate::session::{Check, Passage, StanceOdds};

/// The entailment model's odds from which a passage says that a figure is what it was taken for.
const SAYS_SO: f32 = 0.5;
/// It takes the other rows of a table for denials, so a denial must be surer.
const DENIES: f32 = 0.8;
/// Under these odds, the figure has nothing to do with what it was taken for.
const BESIDE_THE_POINT: f32 = 0.005;

/// What the entailment model makes of the figures that were picked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Footing {
    Confirmed,
    Unconfirmed,
    Unfounded,
}

impl Comparison {
    pub fn footing(&self, check: &Check, readers: &Readers) -> Result<Footing> {
        let mut readings: Vec<StanceOdds> = Vec::new();
        for (statement, passage) in self.statements.iter().filter(|_| !self.is_read_off) {
            let Some(entry) = check.ledger.get(*passage) else { return Ok(Footing::Unfounded) };
            readings.push(best_reading(statement, &entry.passage, readers)?);
        }
        Ok(if readings.iter().any(|odds| odds.refutes >= DENIES || odds.supports < BESIDE_THE_POINT) {
            Footing::Unfounded
        } else if !self.has_doubtful_rival && readings.iter().all(|odds| odds.supports >= SAYS_SO) {
            Footing::Confirmed
        } else {
            Footing::Unconfirmed
        })
    }
}

/// The entailment model is literal: a passage that says what a figure was does not say what it is, and its context may
/// help or hinder. So each wording is tried, until one bears `statement` out.
fn best_reading(statement: &str, passage: &Passage, readers: &Readers) -> Result<StanceOdds> {
    let in_the_past = statement.rsplit_once(" is ").map(|(name, figure)| format!("{name} was {figure}"));
    let mut best = StanceOdds::default();
    for premise in [passage.source.titled(), passage.as_judged()] {
        for wording in [statement].into_iter().chain(in_the_past.as_deref()) {
            let odds = readers.read(&[&premise], wording)?[0].odds;
            if odds.supports >= SAYS_SO {
                return Ok(odds);
            }
            if odds.supports > best.supports {
                best = odds;
            }
        }
    }
    Ok(best)
}
