//! Keeps the passages of a running text, such as an article, in touch with each other.
//!
//! A writer names the subject once. The paragraph that decides a claim then often says only "it" or "the committee".

use anyhow::Result;

use super::keywords::stems;
use super::rank::Candidate;
use crate::base::text::sentences;
use crate::session::{Document, Passage, StanceOdds};

/// How much of a passage's score reaches those from two before it to four after it. An outcome follows its subject.
const REACH: [(isize, f32); 6] = [(-2, 0.8), (-1, 0.9), (1, 1.0), (2, 0.9), (3, 0.8), (4, 0.7)];
/// How far a passage's score is drawn toward a better one that reaches it.
const PULL: f32 = 1.0 / 3.0;
/// Odds that take a side, and that are shown as a guess.
const GUESS: f32 = 0.6;

/// The best first, each with its score once its neighbours have lifted it. `candidates` are in order of place.
pub(super) fn ranked_with_neighbours(candidates: Vec<Candidate>, scores: &[f32]) -> Vec<(Candidate, f32)> {
    let lifted = |(candidate, &own): (&Candidate, &f32)| {
        let lent = |(offset, share): (isize, f32)| {
            let place = candidate.place.checked_add_signed(-offset)?;
            let index = candidates.binary_search_by_key(&place, |other| other.place).ok()?;
            candidates[index].source.runs_with(&candidate.source).then(|| share * scores[index])
        };
        own + PULL * (REACH.into_iter().filter_map(lent).fold(own, f32::max) - own)
    };
    let scores: Vec<f32> = candidates.iter().zip(scores).map(lifted).collect();
    let mut ranked: Vec<(Candidate, f32)> = candidates.into_iter().zip(scores).collect();
    ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    ranked
}

/// Each text's passages in their own order, where its best one stood.
pub(super) fn in_reading_order(mut chosen: Vec<Candidate>) -> Vec<Candidate> {
    let mut ordered = Vec::new();
    while !chosen.is_empty() {
        let best = chosen.remove(0);
        let mut of_a_text: Vec<Candidate> = chosen.extract_if(.., |it| it.source.runs_with(&best.source)).collect();
        of_a_text.push(best);
        of_a_text.sort_by_key(|candidate| candidate.place);
        ordered.extend(of_a_text);
    }
    ordered
}

/// Gives a text's later passages its first sentence. One that takes a side would lend that side to all of them.
pub(super) fn give_leads(passages: &mut [Passage], takes_a_side: impl Fn(&str) -> Result<bool>) -> Result<()> {
    for of_a_text in passages.chunk_by_mut(|one, next| one.source.runs_with(&next.source)) {
        let [first, later @ ..] = of_a_text else { continue };
        let text = first.as_continued();
        let Some(lead) = sentences(&text).into_iter().next().map(|range| &text[range]) else { continue };
        // A title says as much already.
        if !later.is_empty() && first.source.title.is_none() && !takes_a_side(lead)? {
            later.iter_mut().for_each(|passage| passage.lead = Some(lead.into()));
        }
    }
    Ok(())
}

/// The entailment model takes a paragraph on something else for a denial, so one with no word of the claim's is only
/// guessed to refute it.
pub fn tempered(odds: StanceOdds, claim: &str, source: &Document) -> StanceOdds {
    let excess = odds.refutes - GUESS;
    if excess > 0.0 && source.is_part_of_a_text() && stems(claim).is_disjoint(&stems(&source.text)) {
        return StanceOdds { refutes: GUESS, neutral: odds.neutral + excess, ..odds };
    }
    odds
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::passages::cut;
    use crate::session::Stance;

    fn article(site: &str, paragraphs: &[&str]) -> Vec<Document> {
        let padded: Vec<String> = paragraphs.iter().map(|text| format!("{text}{}", " So it is.".repeat(32))).collect();
        cut(&Document { url: Some(format!("https://{site}.example")), ..Document::new(padded.join("\n\n")) })
    }

    #[test]
    fn the_paragraphs_after_a_good_match_outrank_a_weak_match_but_not_in_another_text() {
        let mut sources = article("post", &["A1.", "A2.", "A3."]);
        sources.extend(article("echo", &["B1.", "B2."]));
        sources.push(Document::new("S1."));
        let candidates = (0..).zip(sources).map(|(place, source)| Candidate { source, similarity: 0.0, place });
        let ranked = ranked_with_neighbours(candidates.collect(), &[0.0, 0.9, 0.0, 0.0, 0.0, 0.2]);
        let starts: Vec<&str> = ranked.iter().map(|(candidate, _)| &candidate.source.text[..2]).collect();
        assert_eq!(starts, ["A2", "A3", "A1", "S1", "B1", "B2"]);
        assert_eq!([ranked[0].1, ranked[3].1, ranked[4].1], [0.9, 0.2, 0.0]);
    }

    #[test]
    fn a_paragraph_with_no_word_of_the_claims_is_only_guessed_to_refute_it() {
        let mut sources = article("post", &["No one died.", "They went home."]);
        sources.push(Document::new("They went home."));
        let refutes = |source| tempered(StanceOdds::certain(Stance::Refutes), "Two workers died", source).refutes;
        assert_eq!(sources.iter().map(refutes).collect::<Vec<_>>(), [1.0, GUESS, 1.0]);
    }

    #[test]
    fn an_articles_paragraphs_are_put_back_in_order_and_separate_snippets_keep_their_rank() {
        let mut sources = article("post", &["A1.", "A2.", "A3."]);
        sources.extend(article("echo", &["B1.", "B2."]));
        sources.extend(["S1.", "S2."].map(Document::new));
        let ranked =
            [6, 4, 2, 5, 0, 3].map(|place| Candidate { source: sources[place].clone(), similarity: 0.0, place });
        let ordered = in_reading_order(ranked.into());
        let starts: Vec<&str> = ordered.iter().map(|candidate| &candidate.source.text[..2]).collect();
        assert_eq!(starts, ["S2", "B1", "B2", "A1", "A3", "S1"]);
    }

    #[test]
    fn a_paragraph_is_judged_after_its_own_texts_first_sentence_unless_that_takes_a_side() {
        let sources =
            [article("post", &["The pier was debated.", "It was sold."]), article("echo", &["It fell.", "No."])];
        let mut passages: Vec<Passage> =
            sources.concat().into_iter().map(|source| Passage { source, ..Passage::default() }).collect();
        give_leads(&mut passages, |lead| Ok(lead == "It fell.")).unwrap();
        let leads: Vec<Option<&str>> = passages.iter().map(|passage| passage.lead.as_deref()).collect();
        assert_eq!(leads, [None, Some("The pier was debated."), None, None]);
        assert!(passages[1].as_judged().starts_with("The pier was debated. It was sold."));
        assert!(passages[1].as_read().starts_with("It was sold."));
    }
}
