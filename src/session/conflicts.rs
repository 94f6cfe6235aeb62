//! Which of two passages that disagree gives way.

use super::{Backing, Entry, Stance, Update};
use crate::base::day::Day;

/// The stance odds from which one passage can outweigh another.
const PLAIN: f32 = 0.9;
/// A known site's word outweighs no story that is this many days newer, since things change.
const STILL_FRESH: i32 = 30;
/// Nor does it if it is this much less like the claim. The entailment model finds refutations beside the point.
const AS_NEAR: f32 = 0.1;

impl Entry {
    fn day(&self) -> Option<Day> {
        self.passage.source.date.as_ref()?.day()
    }

    pub(super) fn replaces(&self, earlier: &Self) -> bool {
        let is_later = self.day().zip(earlier.day()).is_some_and(|(own, theirs)| own.is_after(theirs));
        // News too old to refute the claim still ends the state that an older story tells of.
        let own_stance = if self.passage.predates { Stance::Refutes } else { self.stance() };
        let stances = [own_stance, earlier.stance()];
        let has_the_right = match self.passage.update {
            Some(Update::LaterState) => true,
            Some(Update::Correction) => self.site() == earlier.site(),
            None => false,
        };
        let is_outdated = has_the_right && is_later && !earlier.correction.overrules_timing();
        is_outdated && stances.contains(&Stance::Supports) && stances.contains(&Stance::Refutes)
    }

    /// Whether it is a known site's plain word, and `other` an unknown site's own word to the contrary.
    pub(super) fn outweighs(&self, other: &Self) -> bool {
        let [ours, theirs] = [&self.passage, &other.passage];
        let is_contrary = match other.stance() {
            Stance::Supports => ours.odds.refutes >= PLAIN,
            Stance::Refutes => ours.odds.supports >= PLAIN,
            Stance::Neutral => false,
        };
        let age = self.day().zip(other.day()).map(|(ours, theirs)| (theirs.first() - ours.last()).get_days());
        let is_overtaken = age.is_some_and(|days| days >= STILL_FRESH || (days > 0 && theirs.update.is_some()));
        let is_better_backed = ours.backing == Some(Backing::KnownSite) && theirs.backing == Some(Backing::OwnWord);
        let is_as_near = ours.similarity >= theirs.similarity - AS_NEAR;
        is_better_backed && is_contrary && is_as_near && !is_overtaken
    }
}
