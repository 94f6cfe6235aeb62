//! What part each passage plays, besides the side that it takes.
//!
//! Both readers take a passage at its word, so one that is no evidence is set aside before they see it. The tests are
//! for English, and are kept narrow: a passage that slips through is still weighed, and one wrongly set aside is lost.

mod around;
mod grave;
mod later;
mod look_alike;
mod meaning;
mod wording;

use anyhow::Result;

pub use self::around::Around;
pub use self::grave::is_grave;
pub use self::look_alike::mentions_another;
pub use self::meaning::Read;
use super::keywords::{coverage, negations, stems};
use super::rating::label_of;
use crate::base::day::Day;
use crate::session::{Backing, Claim, Document, Doubt, FactCheck, Label, Origin, Passage, Stance};

/// The share of a claim's keywords that a reviewed claim has, from which the two may be one.
const SAME_WORDS: f32 = 0.6;

/// `is_known` says whether an address is on a site with a good name.
pub fn weigh(
    claim: &Claim,
    passages: &mut [Passage],
    is_known: impl Fn(&str) -> bool,
    model: &impl Read,
) -> Result<()> {
    let unmarked = passages.iter_mut().filter(|passage| passage.doubt.is_none());
    for passage in unmarked.filter(|passage| passage.source.origin != Origin::FactCheck) {
        let stance = passage.odds.likeliest();
        if let Some(doubt) = doubt(claim, &passage.source, stance, model)? {
            passage.set_aside(doubt);
            continue;
        }
        passage.backing = match passage.source.url.as_deref() {
            Some(address) if is_known(address) => Some(Backing::KnownSite),
            Some(_) if !grave::names_an_authority(&claim.text, &passage.source) => Some(Backing::OwnWord),
            _ => None,
        };
        passage.needs_second_site =
            stance == Stance::Supports && passage.backing == Some(Backing::OwnWord) && grave::is_grave(&claim.text);
        passage.update = later::update(&claim.text, &passage.source);
    }
    Ok(())
}

/// Sets aside those that other passages give away. `earlier` are in the ledger already.
pub fn weigh_as_texts(claim: &str, passages: &mut [Passage], earlier: &[&Passage]) {
    let all: Vec<&Passage> = earlier.iter().copied().chain(passages.iter()).collect();
    let around = Around::of(claim, &all);
    let doubts: Vec<_> = passages.iter().map(|passage| around.doubt(passage, passage.odds.likeliest())).collect();
    for (passage, doubt) in passages.iter_mut().zip(doubts) {
        if let (None, Some(doubt)) = (passage.doubt, doubt) {
            passage.set_aside(doubt);
        }
    }
}

fn doubt(claim: &Claim, source: &Document, stance: Stance, model: &impl Read) -> Result<Option<Doubt>> {
    if source.is_retracted {
        return Ok(Some(Doubt::Retracted));
    }
    // A fact-check has to spell out the claim that it rejects.
    if stance == Stance::Supports && source.claim_reviews.iter().any(|review| rejects(review, &claim.text)) {
        return Ok(Some(Doubt::Repeats));
    }
    if stance == Stance::Supports && wording::is_the_statement_itself(claim, source) {
        return Ok(Some(Doubt::Repeats));
    }
    if stance != Stance::Refutes && grave::is_only_a_charge(&claim.text, source) {
        return Ok(Some(Doubt::Repeats));
    }
    let by_its_words = by_its_words(&claim.text, source, stance, model)?;
    Ok(by_its_words.or_else(|| is_elsewhere(claim, source, stance).then_some(Doubt::Elsewhere)))
}

fn by_its_words(claim: &str, source: &Document, stance: Stance, model: &impl Read) -> Result<Option<Doubt>> {
    let doubt = match wording::doubt(claim, source, stance) {
        None => meaning::doubt(claim, source, stance, model)?,
        Some(Doubt::Repeats) => Some(Doubt::Repeats),
        settled => return Ok(settled),
    };
    let is_settled = doubt == Some(Doubt::Repeats) && wording::settles_the_talk(&source.text);
    if doubt.is_none() || is_settled || meaning::answers_a_rumour(claim, &source.text, stance, model)? {
        return Ok(None);
    }
    Ok(doubt)
}

fn is_elsewhere(claim: &Claim, source: &Document, stance: Stance) -> bool {
    match stance {
        Stance::Neutral | Stance::Refutes if look_alike::describes_another(&claim.text, &source.titled()) => true,
        Stance::Neutral => false,
        Stance::Supports if super::timing::is_stale(source, claim, Day::today()) => true,
        _ => look_alike::names_another(&claim.text, &source.titled(), stance),
    }
}

/// A claim that denies the reviewed one, or corrects its figure, is borne out by the page.
fn rejects(review: &FactCheck, claim: &str) -> bool {
    let [ours, theirs] = [claim, &review.claim].map(stems);
    let has_its_figures =
        ours.iter().filter(|word| word.starts_with(char::is_numeric)).all(|figure| theirs.contains(figure));
    let is_ours =
        coverage(&ours, &theirs) >= SAME_WORDS && has_its_figures && negations(claim) == negations(&review.claim);
    is_ours && label_of(&review.rating) != Some(Label::True)
}
