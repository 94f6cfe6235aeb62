//! Chooses the passages that a check works from, and reads each one's stance.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::copies::Seen;
use super::keywords::{coverage, stems};
use super::passages::cut;
use super::sift::Sieve;
use super::{Found, dating, earlier, names, rows, texts, timing};
use crate::base::day::Day;
use crate::base::text::words;
use crate::models::Readers;
use crate::session::{Claim, Document, EarlierCheck, LeftOut, Passage, Stance, StanceOdds};

/// How many passages of each kind are embedded. Shared words pick them, which costs next to nothing.
const SHORTLIST: usize = 48;
/// Of so few, all or nearly all are kept, and their order is not worth a second reading.
const ALL_KEPT: usize = 8;
/// A search result less like the claim than this is about something else.
pub const RELEVANT: f32 = 0.3;
/// Nor is a result kept that falls this far short of the best one.
const FAR_BEHIND: f32 = 0.25;
/// So that one page found by a search cannot pass for many sources.
pub(super) const MOST_FROM_A_PAGE: usize = 3;
/// How many more passages may come from texts that are already drawn on. The paragraph that decides a claim often
/// leaves its subject to the others, and so ranks low.
const MORE_OF_A_TEXT: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub passages: usize,
    pub bytes: usize,
}

impl Room {
    /// The first passage fits however long it is.
    pub(super) fn takes(self, chosen: &[Candidate], next: &Candidate) -> bool {
        let used: usize = chosen.iter().map(|candidate| candidate.source.text.len()).sum();
        chosen.len() < self.passages && (used == 0 || used + next.source.text.len() <= self.bytes)
    }
}

pub struct Chosen {
    pub passages: Vec<Passage>,
    /// How many passages they were chosen from.
    pub considered: usize,
    pub earlier: Vec<EarlierCheck>,
    pub left_out: LeftOut,
    /// How many of the user's documents cannot count as evidence for the claim.
    pub brought_left_out: usize,
}

pub(super) struct Candidate {
    pub source: Document,
    pub similarity: f32,
    /// Its place among the passages as they were cut.
    pub place: usize,
}

/// Earlier fact-checks come first, then what the user `brought`, then what searches `found`.
pub fn choose(
    claim: &Claim,
    mut brought: Vec<Document>,
    found: Found,
    room: Room,
    readers: &Readers,
) -> Result<Chosen> {
    let Found { documents: mut found, mut fact_checks, .. } = found;
    let mut sieve = Sieve::new(claim);
    let brought_left_out = brought.extract_if(.., |document| !sieve.passes(document)).count();
    found.retain(|document| sieve.passes(document));
    fact_checks.extend(brought.iter().chain(&found).flat_map(|page| page.claim_reviews.clone()));
    fact_checks.extend(claim.page_reviews.clone());
    fact_checks.retain(|check| sieve.is_in_time(check.date.as_ref()));
    let mut left_out = sieve.left_out;
    let mut stories = Seen::default();
    left_out.copies = found.extract_if(.., |document| !stories.admit(&document.text)).count();

    let earlier = earlier::relate(&claim.text, fact_checks, readers)?;
    let mut passages: Vec<Passage> = earlier.iter().filter_map(earlier::passage).collect();
    passages.retain(|rating| !earlier::is_outdated(rating, claim, Day::today()));
    let room = Room { passages: room.passages.saturating_sub(passages.len()), ..room };

    let mut wordings = HashSet::new();
    let brought = distinct_passages(&brought, &mut wordings);
    let found = distinct_passages(&found, &mut wordings);
    let considered = passages.len() + brought.len() + found.len();
    // Someone who brings only a few passages has judged them to be on the point.
    let vouched_for = if brought.len() <= ALL_KEPT { brought.clone() } else { Vec::new() };

    let mut chosen: Vec<Candidate> = Vec::new();
    let mut taken = Seen::default();
    for candidate in in_order_of_preference(&claim.text, brought, found, readers)? {
        let is_drawn_on = chosen.iter().any(|other| other.source.runs_with(&candidate.source));
        let more = if is_drawn_on { MORE_OF_A_TEXT } else { 0 };
        if !(Room { passages: room.passages + more, ..room }).takes(&chosen, &candidate) {
            continue;
        }
        // Rows share their caption and headers, and are no copies for that.
        if candidate.source.locator.row.is_some() || taken.admit(&candidate.source.text) {
            chosen.push(candidate);
        } else {
            left_out.copies += 1;
        }
    }
    for mut passage in with_stances(claim, texts::in_reading_order(chosen), readers)? {
        passage.is_off_the_point = !vouched_for.contains(&passage.source) && strays(&passage, claim, readers)?;
        passages.push(passage);
    }
    Ok(Chosen { passages, considered, earlier, left_out, brought_left_out })
}

fn strays(passage: &Passage, claim: &Claim, readers: &Readers) -> Result<bool> {
    let Some(reranker) = &readers.reranker else { return Ok(false) };
    Ok(passage.odds.likeliest() == Stance::Neutral && !reranker.bears_on(&claim.text, &passage.as_judged())?)
}

pub(super) fn distinct_passages(documents: &[Document], wordings: &mut HashSet<String>) -> Vec<Document> {
    documents.iter().flat_map(cut).filter(|passage| wordings.insert(words(&passage.text).join(" "))).collect()
}

fn in_order_of_preference(
    claim: &str,
    brought: Vec<Document>,
    mut found: Vec<Document>,
    readers: &Readers,
) -> Result<Vec<Candidate>> {
    // A page that only repeats the claim shows that it is going round, and no more.
    found.retain(|passage| words(&passage.text) != words(claim) || passage.url.is_none());
    let mut ordered = by_similarity(claim, rows::about(claim, brought), readers)?;
    let mut found = by_similarity(claim, rows::about(claim, found), readers)?;

    let best = found.iter().map(|candidate| candidate.similarity).fold(0.0, f32::max);
    found.retain(|candidate| candidate.similarity >= RELEVANT.max(best - FAR_BEHIND));
    let mut from_page: HashMap<String, usize> = HashMap::new();
    found.retain(|candidate| {
        let Some(url) = &candidate.source.url else { return true };
        let count = from_page.entry(url.clone()).or_default();
        *count += 1;
        *count <= MOST_FROM_A_PAGE
    });

    // The far parts of a long file should not crowd out a search's near ones.
    let near = ordered.iter().rposition(|candidate| candidate.similarity >= RELEVANT).map_or(0, |last| last + 1);
    ordered.splice(near..near, found);
    Ok(ordered)
}

pub(super) fn by_similarity(claim: &str, passages: Vec<Document>, readers: &Readers) -> Result<Vec<Candidate>> {
    let mut candidates = shortlist(claim, passages);
    let titled: Vec<String> = candidates.iter().map(|candidate| candidate.source.titled()).collect();
    let likeness = readers.likeness(claim, &titled)?;
    for (candidate, &similarity) in candidates.iter_mut().zip(&likeness) {
        candidate.similarity = similarity;
    }
    let mut ranked = texts::ranked_with_neighbours(candidates, &likeness);
    if let Some(reranker) = readers.reranker.as_ref().filter(|_| ranked.len() > ALL_KEPT) {
        reranker.reorder(claim, &mut ranked, |(candidate, worth)| (candidate.source.titled(), *worth))?;
    }
    Ok(ranked.into_iter().map(|(candidate, _)| candidate).collect())
}

/// In the order of `passages`, and with no similarity yet.
fn shortlist(claim: &str, passages: Vec<Document>) -> Vec<Candidate> {
    let unranked = |(place, source)| Candidate { source, similarity: 0.0, place };
    let mut candidates: Vec<Candidate> = passages.into_iter().enumerate().map(unranked).collect();
    if candidates.len() > SHORTLIST {
        let wanted = stems(claim);
        let shared: Vec<f32> = candidates.iter().map(|it| coverage(&wanted, &stems(&it.source.titled()))).collect();
        let best = texts::ranked_with_neighbours(candidates, &shared).into_iter().take(SHORTLIST);
        candidates = best.map(|(candidate, _)| candidate).collect();
        candidates.sort_by_key(|candidate| candidate.place);
    }
    candidates
}

pub(super) fn with_stances(claim: &Claim, chosen: Vec<Candidate>, readers: &Readers) -> Result<Vec<Passage>> {
    let today = Day::today();
    let dated = |Candidate { source, similarity, .. }| {
        let days = dating::days_meant(&source, claim, today);
        let subject = names::left_to_the_site(&claim.text, &source);
        Passage { source, similarity, days, subject, ..Passage::default() }
    };
    let mut passages: Vec<Passage> = chosen.into_iter().map(dated).collect();
    let takes_a_side = |lead: &str| Ok(readers.read(&[lead], &claim.text)?[0].odds.likeliest() != Stance::Neutral);
    texts::give_leads(&mut passages, takes_a_side)?;

    let texts: Vec<String> = passages.iter().map(Passage::as_judged).collect();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    for (passage, reading) in passages.iter_mut().zip(readers.read(&texts, &claim.text)?) {
        passage.predates =
            reading.odds.likeliest() == Stance::Refutes && timing::predates(&passage.source, claim, today);
        let odds = if passage.predates { StanceOdds::certain(Stance::Neutral) } else { reading.odds };
        passage.odds = texts::tempered(odds, &claim.text, &passage.source);
    }
    Ok(passages)
}
