//! Chooses the passages that a check works from, and reads each one's stance.

use std::collections::HashSet;

use anyhow::Result;

use super::keywords::{coverage, stems};
use super::passages::cut;
use crate::models::{Readers, similarity};
use crate::session::{Document, Evidence, Passage};
use crate::text::words;

/// How many passages of each kind are embedded. Shared words pick them, which costs next to nothing.
const SHORTLIST: usize = 48;
/// A search result less like the claim than this is about something else.
const RELEVANT: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub passages: usize,
    pub bytes: usize,
}

/// What the user `brought` comes before what a search `found`.
pub fn choose(
    claim: &str,
    brought: &[Document],
    found: &[Document],
    room: Room,
    readers: &Readers,
) -> Result<Evidence> {
    let mut seen = HashSet::new();
    let mut distinct = |documents: &[Document]| -> Vec<Document> {
        documents.iter().flat_map(cut).filter(|passage| seen.insert(words(&passage.text))).collect()
    };
    let (brought, found) = (distinct(brought), distinct(found));
    let considered = brought.len() + found.len();
    let mut brought = by_similarity(claim, brought, readers)?;
    let mut found = by_similarity(claim, found, readers)?;
    found.retain(|(_, similarity)| *similarity >= RELEVANT);
    // The far parts of a long file should not crowd out a search's near ones.
    let far = brought.split_off(brought.iter().take_while(|(_, similarity)| *similarity >= RELEVANT).count());
    let mut bytes = 0;
    let fits = |(passage, _): &(Document, f32)| {
        let fits = bytes == 0 || bytes + passage.text.len() <= room.bytes;
        bytes += if fits { passage.text.len() } else { 0 };
        fits
    };
    let chosen: Vec<(Document, f32)> =
        brought.into_iter().chain(found).chain(far).filter(fits).take(room.passages).collect();
    let texts: Vec<String> = chosen.iter().map(|(passage, _)| passage.titled()).collect();
    let readings = readers.read(&texts.iter().map(String::as_str).collect::<Vec<_>>(), claim)?;
    let passages = (1..).zip(chosen).zip(readings).map(|((id, (source, similarity)), reading)| Passage {
        id,
        source,
        similarity,
        odds: reading.odds,
    });
    Ok(Evidence { passages: passages.collect(), considered, searches: Vec::new() })
}

fn by_similarity(claim: &str, mut passages: Vec<Document>, readers: &Readers) -> Result<Vec<(Document, f32)>> {
    if passages.len() > SHORTLIST {
        let wanted = stems(claim);
        passages.sort_by_cached_key(|passage| (coverage(&wanted, &stems(&passage.titled())) * -1000.0) as i32);
        passages.truncate(SHORTLIST);
    }
    let texts: Vec<String> = passages.iter().map(Document::titled).collect();
    let embeddings = readers.embed(&[claim].into_iter().chain(texts.iter().map(String::as_str)).collect::<Vec<_>>())?;
    let mut ranked: Vec<(Document, f32)> = passages
        .into_iter()
        .zip(embeddings[1..].iter().map(|embedding| similarity(&embeddings[0], embedding)))
        .collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(ranked)
}
