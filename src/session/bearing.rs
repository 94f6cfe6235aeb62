//! How a passage bears on the verdict. It is more than its stance, which is on the whole claim and on it alone.

use super::{Check, Entry, Label, Node, Stance, Standing, Verdict};

/// Under these odds, a stance is only the entailment model's guess.
const FIRM: f32 = 0.8;
/// A smaller change in the log-odds than this has no direction worth naming.
pub const SLIGHT_EFFECT: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bearing {
    /// A person set it, or the machine is sure of it.
    Plain(Stance),
    /// It takes a side, at weak odds.
    Guessed(Stance),
    /// It takes a side on one part of a compound claim.
    OnAPart(Stance),
    /// It holds a figure of a sum, and settles nothing alone.
    Figure,
    /// It does not count, and its standing says why.
    SetAside,
}

impl Bearing {
    /// The side that it can be relied on to take.
    pub fn side(self) -> Option<Stance> {
        match self {
            Self::Plain(stance) | Self::OnAPart(stance) => Some(stance).filter(|stance| *stance != Stance::Neutral),
            Self::Guessed(_) | Self::Figure | Self::SetAside => None,
        }
    }
}

/// The side of the part that `entry` moved the verdict toward.
fn side_on_a_part(entry: &Entry, verdict: &Verdict) -> Option<Stance> {
    let heaviest = verdict.highlights.iter().find(|highlight| highlight.node == Node::Passage(entry.id))?;
    let toward = heaviest.toward();
    let has_such_a_part = verdict.grounds.parts.iter().any(|part| part.label == toward);
    let stance = if toward == Label::True { Stance::Supports } else { Stance::Refutes };
    (has_such_a_part && heaviest.effect.abs() >= SLIGHT_EFFECT).then_some(stance)
}

impl Check {
    pub fn bearing(&self, entry: &Entry) -> Bearing {
        if entry.standing != Standing::Counts {
            return Bearing::SetAside;
        }
        let odds = entry.passage.odds;
        let stance = odds.likeliest();
        let is_firm = odds.supports.max(odds.refutes) >= FIRM;
        if entry.correction.stance.is_some() || (is_firm && !entry.is_misread) {
            return Bearing::Plain(stance);
        }

        let mut workings = self.verdict().into_iter().flat_map(|verdict| &verdict.grounds.workings);
        if workings.any(|working| working.passages.contains(&entry.id)) {
            return Bearing::Figure;
        }
        match self.verdict().and_then(|verdict| side_on_a_part(entry, verdict)) {
            Some(side) => Bearing::OnAPart(side),
            None if stance == Stance::Neutral => Bearing::Plain(stance),
            None => Bearing::Guessed(stance),
        }
    }
}
