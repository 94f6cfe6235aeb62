//! Chooses the passages that a check works from, and reads each one's stance.

use std::collections::HashSet;

use anyhow::Result;

use super::copies::Seen;
use super::keywords::{coverage, stems};
use super::passages::cut;
use super::sift::Sieve;
use super::{Found, earlier};
use crate::base::text::words;
use crate::models::{Readers, Reading};
use crate::session::{Claim, Document, Evidence, Passage, Stance, StanceOdds};

/// How many passages of each kind are embedded. Shared words pick them, which costs next to nothing.
const SHORTLIST: usize = 48;
/// A search result less like the claim than this is about something else.
const RELEVANT: f32 = 0.3;
/// Nor is a result kept that falls this far short of the best one.
const FAR_BEHIND: f32 = 0.25;
/// So that one page found by a search cannot pass for many sources.
const MOST_FROM_A_PAGE: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub passages: usize,
    pub bytes: usize,
}

/// Earlier fact-checks come first, then what the user `brought`, then what searches `found`.
/// Also gives how many of the user's documents cannot count as evidence for `claim`.
pub fn choose(
    claim: &Claim,
    mut brought: Vec<Document>,
    found: Found,
    room: Room,
    readers: &Readers,
) -> Result<(Evidence, usize)> {
    let Found { documents: mut found, mut fact_checks } = found;
    let (mut sieve, mut stories) = (Sieve::new(claim), Seen::default());
    let set_aside = brought.extract_if(.., |document| !sieve.passes(document)).count();
    found.retain(|document| sieve.passes(document));
    fact_checks.retain(|check| sieve.is_in_time(check.date.as_deref()));
    let (mut left_out, with_copies) = (sieve.left_out, found.len());
    found.retain(|document| stories.admit(&document.text));
    left_out.copies = with_copies - found.len();

    let mut earlier = earlier::relate(&claim.text, fact_checks, readers)?;
    let mut chosen: Vec<(Document, f32)> = Vec::new();
    for check in &mut earlier {
        if let Some(passage) = earlier::passage(check) {
            chosen.push((passage, readers.likeness(&claim.text, &[&check.check.claim])?[0]));
            check.passage = Some(chosen.len());
        }
    }
    let (candidates, considered) =
        candidates(&claim.text, &brought, &found, chosen.first().map_or(0.0, |(_, best)| *best), readers)?;
    let mut wordings = Seen::default();
    for (passage, similarity) in candidates {
        let bytes: usize = chosen.iter().map(|(earlier, _)| earlier.text.len()).sum();
        if chosen.len() < room.passages && (bytes == 0 || bytes + passage.text.len() <= room.bytes) {
            match wordings.admit(&passage.text) {
                true => chosen.push((passage, similarity)),
                false => left_out.copies += 1,
            }
        }
    }
    let considered = considered + earlier.iter().filter(|check| check.passage.is_some()).count();
    let passages = with_stances(claim, chosen, readers)?;
    Ok((Evidence { passages, considered, searches: Vec::new(), earlier, left_out }, set_aside))
}

/// Passages in order of preference, and how many there were in all. `best` is the similarity of any chosen already.
fn candidates(
    claim: &str,
    brought: &[Document],
    found: &[Document],
    best: f32,
    readers: &Readers,
) -> Result<(Vec<(Document, f32)>, usize)> {
    let mut seen = HashSet::new();
    let mut distinct = |documents: &[Document]| -> Vec<Document> {
        documents.iter().flat_map(cut).filter(|passage| seen.insert(words(&passage.text).join(" "))).collect()
    };
    let (brought, mut found) = (distinct(brought), distinct(found));
    let considered = brought.len() + found.len();
    // A page that only repeats the claim shows that it is going round, and no more.
    found.retain(|passage| words(&passage.text) != words(claim) || passage.url.is_none());
    let mut brought = by_similarity(claim, brought, readers)?;
    let mut found = by_similarity(claim, found, readers)?;
    let least = RELEVANT.max(found.first().map_or(best, |(_, first)| first.max(best)) - FAR_BEHIND);
    let mut pages: Vec<String> = Vec::new();
    found.retain(|(passage, similarity)| {
        pages.extend(passage.url.clone());
        *similarity >= least
            && pages.iter().filter(|url| Some(*url) == passage.url.as_ref()).count() <= MOST_FROM_A_PAGE
    });
    // The far parts of a long file should not crowd out a search's near ones.
    let far = brought.split_off(brought.iter().take_while(|(_, similarity)| *similarity >= RELEVANT).count());
    Ok(([brought, found, far].concat(), considered))
}

fn by_similarity(claim: &str, mut passages: Vec<Document>, readers: &Readers) -> Result<Vec<(Document, f32)>> {
    if passages.len() > SHORTLIST {
        let wanted = stems(claim);
        passages.sort_by_cached_key(|passage| (coverage(&wanted, &stems(&passage.titled())) * -1000.0) as i32);
        passages.truncate(SHORTLIST);
    }
    let likeness = readers.likeness(claim, &passages.iter().map(Document::titled).collect::<Vec<_>>())?;
    let mut ranked: Vec<(Document, f32)> = passages.into_iter().zip(likeness).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(ranked)
}

fn with_stances(claim: &Claim, chosen: Vec<(Document, f32)>, readers: &Readers) -> Result<Vec<Passage>> {
    let texts: Vec<String> = chosen.iter().map(|(passage, _)| passage.titled()).collect();
    let readings = readers.read(&texts.iter().map(String::as_str).collect::<Vec<_>>(), &claim.text)?;
    let passage = |((id, (source, similarity)), reading): ((usize, (Document, f32)), Reading)| {
        let predates = reading.odds.likeliest() == Stance::Refutes && super::timing::predates(&source, claim);
        let odds = if predates { StanceOdds { neutral: 1.0, ..StanceOdds::default() } } else { reading.odds };
        Passage { id, source, similarity, odds, predates }
    };
    Ok((1..).zip(chosen).zip(readings).map(passage).collect())
}
