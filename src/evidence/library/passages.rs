//! The archive's passages: full-text search, reranked by embeddings that were made when they were added.

use std::collections::HashSet;

use anyhow::Result;
use rusqlite::Row;
use serde::de::DeserializeOwned;

use super::{Library, any_keyword, date_in, index_for};
use crate::base::day::is_later;
use crate::base::hashing::fingerprint;
use crate::base::language::Language;
use crate::base::log::Logged;
use crate::evidence::Query;
use crate::models::{Embedder, similarity};
use crate::session::{Document, Origin};

/// How many full-text matches are reranked.
const CANDIDATES: u32 = 100;
/// What the best full-text score adds to a passage's similarity. docs/library.md says how it was set.
const WORDS_WEIGHT: f32 = 0.2;
/// As `passage_in` reads them.
pub(super) const COLUMNS: &str = "text, title, url, date, publisher, origin, locator, claim_reviews";

#[derive(Clone, Debug, serde::Serialize)]
pub struct Hit {
    #[serde(flatten)]
    pub passage: Document,
    pub score: f32,
}

/// A full-text match, before it is reranked.
struct Candidate {
    passage: Document,
    words_score: f32,
    /// The fingerprint of the encoder that made `embedding`.
    encoder: String,
    embedding: Vec<u8>,
}

/// An embedding in a byte a value. Only its direction is kept.
pub(super) fn pack(embedding: &[f32]) -> Vec<u8> {
    let scale = 127.0 / embedding.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
    embedding.iter().map(|value| ((value * scale).round() as i8).cast_unsigned()).collect()
}

fn packed_similarity(query: &[f32], packed: &[u8]) -> f32 {
    let values: Vec<f32> = packed.iter().map(|byte| f32::from(byte.cast_signed())).collect();
    similarity(query, &values) / similarity(&values, &values).sqrt().max(1.0)
}

impl Library {
    /// The best `limit` passages that are no later than the query allows, and any later ones that ranked above them.
    pub fn search(&self, query: &Query, limit: usize, embedder: Embedder<'_>) -> Result<Vec<Hit>> {
        let ranked = rerank(self.candidates(query)?, query, embedder)?;
        let mut hits = Vec::new();
        let mut seen = HashSet::new();
        let mut in_time = 0;
        for hit in ranked {
            if in_time == limit {
                break;
            }
            let later = is_later(hit.passage.date.as_ref(), query.until);
            if seen.insert((hit.passage.text.clone(), later)) {
                in_time += usize::from(!later);
                hits.push(hit);
            }
        }
        Ok(hits)
    }

    /// The best match first.
    fn candidates(&self, query: &Query) -> Result<Vec<Candidate>> {
        let index = index_for(query.language);
        let mut matches = self.database.prepare_cached(&format!(
            "SELECT {COLUMNS}, encoder, embedding, -rank
            FROM (SELECT rowid, rank FROM passage_{index} WHERE passage_{index} MATCH ? ORDER BY rank LIMIT ?) AS best
            JOIN passages ON passages.id = best.rowid ORDER BY rank"
        ))?;
        let rows = matches.query_map((any_keyword(&query.text), CANDIDATES), |row| {
            Ok(Candidate {
                passage: passage_in(row)?,
                encoder: row.get(8)?,
                embedding: row.get(9)?,
                words_score: row.get(10)?,
            })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}

pub(super) fn passage_in(row: &Row<'_>) -> rusqlite::Result<Document> {
    Ok(Document {
        text: row.get(0)?,
        title: row.get(1)?,
        url: row.get(2)?,
        date: date_in(row, 3)?,
        publisher: row.get(4)?,
        origin: Origin::File(row.get(5)?),
        locator: json_in(row, 6)?,
        claim_reviews: json_in(row, 7)?,
        ..Document::default()
    })
}

fn json_in<T: DeserializeOwned + Default>(row: &Row<'_>, column: usize) -> rusqlite::Result<T> {
    let json: Option<String> = row.get(column)?;
    Ok(json.and_then(|json| serde_json::from_str(&json).or_log("read a passage's details")).unwrap_or_default())
}

fn rerank(candidates: Vec<Candidate>, query: &Query, embedder: Embedder<'_>) -> Result<Vec<Hit>> {
    let embed = |text: &str| anyhow::Ok(embedder.encoder.embed(&[text])?.concat());
    let of_query = embed(&query.text)?;
    let our_encoder = fingerprint(&[embedder.name]);
    let best_words_score = candidates.first().map_or(1.0, |best| best.words_score.max(f32::MIN_POSITIVE));

    let mut hits = Vec::new();
    for Candidate { passage, words_score, encoder, embedding } in candidates {
        // Two encoders' embeddings cannot be compared.
        let embedding = if encoder == our_encoder { embedding } else { pack(&embed(&passage.titled())?) };
        let score = packed_similarity(&of_query, &embedding) + WORDS_WEIGHT * words_score / best_words_score;
        hits.push(Hit { passage, score });
    }
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    if let Some(reranker) = embedder.reranker.filter(|_| query.language == Language::English) {
        reranker.reorder(&query.text, &mut hits, |hit| (hit.passage.titled(), hit.score))?;
    }
    Ok(hits)
}
