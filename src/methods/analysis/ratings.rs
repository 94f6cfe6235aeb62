//! Weighs into a verdict the passages whose stance is known: earlier fact-checks of the very claim, and those that a
//! person has judged. Such a stance is data, so code does this and no model.

use crate::session::{Attention, Caveat, Entry, Highlight, Label, Node, Origin, Stance, Verdict};

/// The odds at which a plain rating holds for a claim that reads as the same one. They are set, and not measured.
const HOLDS: f32 = 0.95;
/// The share of the attention that ratings get beside other evidence.
const SHARE: f32 = 0.6;

/// `verdict` was reached without the `ratings`. They settle what it leaves open, and do not overrule it.
pub fn weigh(mut verdict: Verdict, ratings: &[Entry]) -> Verdict {
    let says_true = |rating: &Entry| rating.passage.odds.likeliest() == Stance::Supports;
    let ratings: Vec<&Entry> =
        ratings.iter().filter(|rating| rating.passage.odds.likeliest() != Stance::Neutral).collect();
    let Some(is_true) = ratings.first().map(|rating| says_true(rating)) else { return verdict };
    draw_attention(&mut verdict, &ratings, says_true);

    let is_judged = |rating: &&Entry| rating.correction.stance.is_some();
    // A passage may speak to just one part of a claim, as a rating never does.
    if verdict.label == Label::Mixed && ratings.iter().all(|rating| rating.passage.source.origin != Origin::FactCheck) {
        return verdict;
    }

    let label = Label::from_truth(is_true);
    let is_contested =
        ratings.iter().any(|rating| says_true(rating) != is_true) || verdict.label.truth() == Some(!is_true);
    if is_contested {
        verdict.grounds.reason = None;
        return Verdict {
            label: Label::Unproven,
            p_true: 0.5,
            odds: [0.0, 0.0, 0.0, 1.0],
            caveat: Some(if ratings.iter().any(is_judged) { Caveat::AgainstPerson } else { Caveat::AgainstRating }),
            ..verdict
        };
    }
    let own = if is_true { verdict.p_true } else { 1.0 - verdict.p_true };
    if verdict.label == label && own >= HOLDS {
        return verdict;
    }
    if verdict.label != label {
        verdict.grounds.reason = Some(reason(ratings[0], is_true));
        verdict.grounds.missing = None;
        if ratings.iter().any(is_judged) {
            verdict.grounds.parts.clear();
        }
    }
    let p_true = if is_true { HOLDS } else { 1.0 - HOLDS };
    Verdict { label, p_true, odds: [p_true, 1.0 - p_true, 0.0, 0.0], caveat: None, ..verdict }
}

fn reason(rating: &Entry, is_true: bool) -> String {
    match rating.correction.stance {
        Some(_) if is_true => format!("A person found that [{}] supports the claim.", rating.id),
        Some(_) => format!("A person found that [{}] refutes the claim.", rating.id),
        None => format!("{} [{}].", rating.passage.source.text.trim_end_matches('.'), rating.id),
    }
}

fn draw_attention(verdict: &mut Verdict, ratings: &[&Entry], says_true: impl Fn(&Entry) -> bool) {
    // The network has read a passage whose stance a person only confirmed.
    let is_other = |node: Node| ratings.iter().all(|rating| node != Node::Passage(rating.id));
    verdict.attention.retain(|attention| is_other(attention.node));
    verdict.highlights.retain(|highlight| is_other(highlight.node));
    verdict.attention.iter_mut().for_each(|attention| attention.weight *= 1.0 - SHARE);
    verdict.highlights.iter_mut().for_each(|highlight| highlight.weight *= 1.0 - SHARE);
    let weight = SHARE / ratings.len() as f32;
    let log_odds = (HOLDS / (1.0 - HOLDS)).ln();
    for rating in ratings {
        let node = Node::Passage(rating.id);
        let effect = if says_true(rating) { log_odds } else { -log_odds };
        verdict.attention.push(Attention { node, weight, effect });
        verdict.highlights.push(Highlight {
            node,
            start: 0,
            text: rating.passage.source.text.clone(),
            weight,
            effect,
            context: None,
        });
    }
    verdict.highlights.sort_by(|one, other| other.weight.total_cmp(&one.weight));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Document, Passage, StanceOdds, Step};

    fn weighed(label: Label, p_true: f32, stances: &[Stance]) -> Verdict {
        let rating = |(id, stance): (usize, &Stance)| {
            let passage =
                Passage { source: Document::new("Rated."), odds: StanceOdds::certain(*stance), ..Passage::default() };
            Entry::new(id, passage, Step::Evidence)
        };
        let (attention, highlights, grounds) = Default::default();
        let verdict = Verdict {
            label,
            p_true,
            odds: [0.25; 4],
            device: String::new(),
            caveat: None,
            attention,
            highlights,
            grounds,
        };
        weigh(verdict, &(1..).zip(stances).map(rating).collect::<Vec<_>>())
    }

    #[test]
    fn a_rating_settles_an_open_claim_and_the_verdict_rests_on_it() {
        let verdict = weighed(Label::Unproven, 0.8, &[Stance::Refutes]);
        assert_eq!((verdict.label, verdict.percent_true()), (Label::False, 5));
        assert_eq!(verdict.rests_on().unwrap().node, Node::Passage(1));
        assert_eq!(verdict.grounds.reason.as_deref(), Some("Rated [1]."));
        assert_eq!(weighed(Label::False, 0.01, &[Stance::Refutes]).p_true, 0.01);
    }

    #[test]
    fn a_rating_that_the_evidence_or_another_rating_contests_settles_nothing() {
        for verdict in [
            weighed(Label::True, 0.9, &[Stance::Refutes]),
            weighed(Label::True, 0.9, &[Stance::Supports, Stance::Refutes]),
        ] {
            assert_eq!((verdict.label, verdict.caveat), (Label::Unproven, Some(Caveat::AgainstRating)));
        }
    }
}
