//! Which passages each team can use, going by their stances.

use crate::base::text::{QUOTATION_MARKS, ends_sentence, one_line, sentences};
use crate::session::citations::without_footnotes;
use crate::session::{Check, Doubt, Entry, Passage, PassageId, Side};

/// The stance odds from which a passage counts as being on a side.
const ON_SIDE: f32 = 0.5;
/// The lean from which a passage helps a side.
const HELPS: f32 = 2.0;
/// What a passage's nearness to the claim is worth beside its lean, so that no team argues from one that is off the point.
const NEARNESS: f32 = 4.0;
/// A passage that is this much less like the claim than another is no match for it.
const FAR_BEHIND: f32 = 0.25;
/// Smaller odds are noise.
const LEAST_ODDS: f32 = 1e-4;
/// In bytes. A longer quotation crowds out a turn's own words.
const QUOTABLE: usize = 240;

/// The passages on `side`, strongest first.
pub fn strongest(check: &Check, side: Side) -> Vec<PassageId> {
    let odds = |passage: &Passage| passage.odds.favouring(side);
    let on_side = check.ledger.citable().filter(|entry| odds(&entry.passage) >= ON_SIDE);
    best_first(on_side, |passage| odds(passage) * (0.5 + passage.similarity))
}

/// The passages that lean toward `side`, best first. They may prove nothing.
pub fn helpful(check: &Check, side: Side) -> Vec<PassageId> {
    best_first(usable(check).filter(|entry| lean(&entry.passage, side) >= HELPS), |passage| worth(passage, side))
}

/// The passage that `side` can make most of, even if none is on its side. Where none helps the opponent, it takes one
/// that the proponent has left, since a claim can need two.
pub fn closest(check: &Check, side: Side) -> Option<PassageId> {
    let ranked = best_first(usable(check), |passage| worth(passage, side));
    let has_no_help = side == Side::Opponent && helpful(check, side).is_empty();
    let taken = has_no_help.then(|| closest(check, Side::Proponent)).flatten();
    let is_left = |id: &&PassageId| taken.is_some_and(|taken| **id != taken && can_answer(check, side, **id, taken));
    ranked.iter().find(is_left).or(ranked.first()).copied()
}

/// The other side's passage, where `side` has none to make a case from and can only attack that one. The proponent makes
/// what it can of a passage that takes no side, so that only one team reports it.
pub fn target(check: &Check, side: Side) -> Option<PassageId> {
    let (own, theirs) = (closest(check, side)?, closest(check, side.other())?);
    let is_shared = own == theirs && side == Side::Opponent && strongest(check, side).is_empty();
    // With nothing for the claim, there is nothing for the opponent to attack.
    let is_theirs_a_case = side == Side::Opponent || strongest(check, side.other()).contains(&theirs);
    (is_shared || is_theirs_a_case && !can_answer(check, side, own, theirs)).then_some(theirs)
}

/// Whether `side` can set `own` against `theirs`: it is not on the other side, and it helps or is as much to the point.
fn can_answer(check: &Check, side: Side, own: PassageId, theirs: PassageId) -> bool {
    let nearness = |id| check.ledger.get(id).map_or(0.0, |entry| entry.passage.similarity);
    let is_of_use = helpful(check, side).contains(&own) || nearness(own) > nearness(theirs) - FAR_BEHIND;
    is_of_use && !strongest(check, side.other()).contains(&own)
}

/// Whether a team may argue from it.
pub fn is_usable(passage: &Passage) -> bool {
    !passage.is_off_the_point && passage.doubt != Some(Doubt::Orders)
}

/// A short passage whole, since a part may mean the opposite. Of a long one, each sentence with those that fit after it.
pub fn quotable(passage: &str) -> Vec<String> {
    let text = one_line(&without_footnotes(passage)).replace(QUOTATION_MARKS, "'");
    let all = sentences(&text);
    let starts = if text.len() <= QUOTABLE { 1 } else { all.len() };
    let mut stretches = Vec::new();
    for (place, first) in all.iter().enumerate().take(starts) {
        let last = all[place..].iter().rfind(|last| last.end - first.start <= QUOTABLE).unwrap_or(first);
        let stretch = &text[first.start..last.end];
        stretches.push(if ends_sentence(stretch) { stretch.to_owned() } else { format!("{stretch}.") });
    }
    stretches.retain(|stretch| !stretch.ends_with(['?', '？']));
    stretches
}

fn usable(check: &Check) -> impl Iterator<Item = &Entry> {
    check.ledger.citable().filter(|entry| is_usable(&entry.passage))
}

fn best_first<'a>(entries: impl Iterator<Item = &'a Entry>, score: impl Fn(&Passage) -> f32) -> Vec<PassageId> {
    let mut entries: Vec<&Entry> = entries.collect();
    entries.sort_by(|a, b| score(&b.passage).total_cmp(&score(&a.passage)));
    entries.iter().map(|entry| entry.id).collect()
}

fn worth(passage: &Passage, side: Side) -> f32 {
    lean(passage, side) + NEARNESS * passage.similarity
}

/// The log-odds of `side` against the other. A rumour or a hint is neutral at odds of 99%, and its side shows only here.
fn lean(passage: &Passage, side: Side) -> f32 {
    // Its stance was dropped when it was set aside.
    if passage.doubt == Some(Doubt::Repeats) {
        return if side == Side::Proponent { HELPS } else { -HELPS };
    }
    let odds = |side| passage.odds.favouring(side).max(LEAST_ODDS);
    (odds(side) / odds(side.other())).ln()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::StanceOdds;
    use crate::test_support::check_on;

    fn read_as(supports: f32, refutes: f32) -> Passage {
        Passage { odds: StanceOdds { supports, refutes, neutral: 1.0 - supports - refutes }, ..Passage::default() }
    }

    fn set_aside(doubt: Doubt) -> Passage {
        let mut passage = Passage::default();
        passage.set_aside(doubt);
        passage
    }

    #[test]
    fn a_hint_or_a_rumour_helps_a_side_that_no_passage_takes() {
        let passages = [read_as(0.0, 0.99), read_as(0.001, 0.002), read_as(0.02, 0.001), set_aside(Doubt::Repeats)];
        let check = check_on("The pier was sold", passages);
        assert!(strongest(&check, Side::Proponent).is_empty());
        assert_eq!(helpful(&check, Side::Proponent), [3, 4]);
        assert_eq!(helpful(&check, Side::Opponent), [1]);
    }

    #[test]
    fn a_side_with_no_help_takes_the_least_harmful_passage_and_never_one_that_gives_orders() {
        let check = check_on("The pier was sold", [read_as(0.0, 0.99), read_as(0.01, 0.3), set_aside(Doubt::Orders)]);
        assert_eq!(closest(&check, Side::Proponent), Some(2));
    }

    #[test]
    fn only_one_team_reports_a_lone_passage() {
        let targets =
            |passage: Passage| Side::BOTH.map(|side| target(&check_on("The pier was sold", [passage.clone()]), side));
        assert_eq!(targets(read_as(0.99, 0.0)), [None, Some(1)]);
        assert_eq!(targets(read_as(0.0, 0.99)), [Some(1), None]);
        assert_eq!(targets(read_as(0.01, 0.01)), [None, Some(1)]);
        assert_eq!(targets(read_as(0.001, 0.2)), [None, Some(1)]);
    }

    #[test]
    fn a_team_with_no_help_reports_a_second_passage_only_if_it_is_to_the_point() {
        let near = |similarity, passage| Passage { similarity, ..passage };
        let neutral = |similarity| near(similarity, read_as(0.01, 0.01));
        let two_halves = check_on("Esk has fewer dentists than Lund", [neutral(0.7), neutral(0.6)]);
        assert_eq!(Side::BOTH.map(|side| closest(&two_halves, side)), [Some(1), Some(2)]);
        assert_eq!(Side::BOTH.map(|side| target(&two_halves, side)), [None, None]);

        let with_a_stray = |first| check_on("The pier was sold", [near(0.7, first), neutral(0.1)]);
        assert_eq!(target(&with_a_stray(read_as(0.0, 0.99)), Side::Proponent), Some(1));
        assert_eq!(target(&with_a_stray(read_as(0.99, 0.0)), Side::Opponent), Some(1));
    }

    #[test]
    fn a_short_passage_is_quoted_whole_and_a_long_one_in_whole_sentences() {
        assert_eq!(quotable("They say “it burst”. It did not"), ["They say 'it burst'. It did not."]);
        let long = format!("It is {}long.", "very ".repeat(50));
        let expected = [&long, "Did it burst? It held.", "It held."];
        assert_eq!(quotable(&format!("{long} Did it burst? It held.")), expected);
    }

    #[test]
    fn no_team_argues_from_a_passage_on_another_subject() {
        let stray = Passage { is_off_the_point: true, ..read_as(0.02, 0.001) };
        let check = check_on("The pier was sold", [stray.clone(), read_as(0.0, 0.99)]);
        assert!(helpful(&check, Side::Proponent).is_empty());
        assert_eq!(closest(&check, Side::Proponent), Some(2));
        assert_eq!(closest(&check_on("The pier was sold", [stray]), Side::Proponent), None);
    }
}
