//! Brings the library's passages from one file up to date, a batch at a time. A run that is killed keeps what it has
//! done, and a changed file has only its new passages embedded.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rusqlite::{Connection, params};

use super::passages::{COLUMNS, pack, passage_in};
use super::{Library, source_id};
use crate::base::day::Dated;
use crate::base::hashing::{fingerprint, key};
use crate::evidence::passages::cut;
use crate::models::Embedder;
use crate::session::Document;

/// Passages embedded between two writes.
const BATCH: usize = 64;

/// A passage that the library has.
struct Held {
    id: i64,
    /// Of all that it says and where, and of just what was embedded. Both include the encoder.
    identity: String,
    wording: String,
}

fn identity(passage: &Document, encoder: &str) -> String {
    let Document { text, title, url, date, publisher, origin, locator, claim_reviews, .. } = passage;
    key(&(encoder, text, title, url, date, publisher, origin.to_string(), locator, claim_reviews))
}

fn wording(passage: &Document, encoder: &str) -> String {
    fingerprint(&[encoder, &passage.titled()])
}

fn held(database: &Connection, path: &str) -> Result<Vec<Held>> {
    let mut query = database.prepare(&format!(
        "SELECT {COLUMNS}, encoder, id FROM passages WHERE source = (SELECT id FROM sources WHERE path = ?)"
    ))?;
    let rows = query.query_map([path], |row| {
        let (passage, encoder): (Document, String) = (passage_in(row)?, row.get("encoder")?);
        Ok(Held { id: row.get("id")?, identity: identity(&passage, &encoder), wording: wording(&passage, &encoder) })
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}

impl Library {
    /// Indexes a file's documents in place of the passages that it had. Gives their number, or `None` if nothing has
    /// changed. `progress` is told the share that is done.
    pub fn add(
        &mut self,
        path: &str,
        documents: &[Document],
        embedder: Embedder<'_>,
        progress: impl Fn(f32),
    ) -> Result<Option<usize>> {
        let stamp = fingerprint(&[embedder.name, &serde_json::to_string(documents)?]);
        if self.holds(path, &stamp)? {
            return Ok(None);
        }
        let mut passages: Vec<Document> = documents.iter().flat_map(cut).collect();
        let mut seen = HashSet::new();
        passages.retain(|passage| seen.insert(key(&(passage.titled(), &passage.date))));
        let count = passages.len();

        let encoder = fingerprint(&[embedder.name]);
        let mut wanted: HashSet<String> = passages.iter().map(|passage| identity(passage, &encoder)).collect();
        let (present, embedded): (HashSet<String>, HashMap<String, i64>) =
            held(&self.database, path)?.into_iter().map(|held| (held.identity, (held.wording, held.id))).unzip();
        passages.retain(|passage| !present.contains(&identity(passage, &encoder)));
        for (done, batch) in passages.chunks(BATCH).enumerate() {
            progress((done * BATCH) as f32 / passages.len() as f32);
            let embeddings = self.embeddings(batch, &embedded, embedder)?;
            self.store(path, embedder.name, batch.iter().zip(embeddings))?;
        }

        // Read afresh, as another instance may have added the same passages meanwhile.
        self.change(|change| {
            for stale in held(change, path)?.iter().filter(|held| !wanted.remove(&held.identity)) {
                change.execute("DELETE FROM passages WHERE id = ?", [stale.id])?;
            }
            Ok(change
                .execute("UPDATE sources SET stamp = ? WHERE id = ?", (&stamp, source_id(change, path)?))
                .map(drop)?)
        })?;
        Ok(Some(count))
    }

    /// A passage that has only moved keeps its embedding. `embedded` has the row of each wording.
    fn embeddings(
        &self,
        batch: &[Document],
        embedded: &HashMap<String, i64>,
        embedder: Embedder<'_>,
    ) -> Result<Vec<Vec<u8>>> {
        let encoder = fingerprint(&[embedder.name]);
        let mut query = self.database.prepare_cached("SELECT embedding FROM passages WHERE id = ?")?;
        let kept = |passage| query.query_row([embedded.get(&wording(passage, &encoder))?], |row| row.get(0)).ok();
        let kept: Vec<Option<Vec<u8>>> = batch.iter().map(kept).collect();

        let texts: Vec<String> =
            batch.iter().zip(&kept).filter(|(_, kept)| kept.is_none()).map(|(it, _)| it.titled()).collect();
        let fresh = embedder.encoder.embed(&texts.iter().map(String::as_str).collect::<Vec<_>>())?;
        let mut fresh = fresh.iter().map(|embedding| pack(embedding));
        Ok(kept.into_iter().filter_map(|kept| kept.or_else(|| fresh.next())).collect())
    }

    pub(super) fn holds(&self, path: &str, stamp: &str) -> Result<bool> {
        Ok(self.database.prepare("SELECT 1 FROM sources WHERE path = ? AND stamp = ?")?.exists([path, stamp])?)
    }

    /// Adds to the file's passages, which are then not whole until its stamp is set.
    pub(super) fn store<'a>(
        &mut self,
        path: &str,
        encoder: &str,
        passages: impl Iterator<Item = (&'a Document, Vec<u8>)>,
    ) -> Result<()> {
        let encoder = fingerprint(&[encoder]);
        self.change(|change| {
            let source = source_id(change, path)?;
            change.execute("UPDATE sources SET stamp = '' WHERE id = ?", [source])?;
            let mut insert =
                change.prepare_cached("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
            for (Document { text, title, url, date, publisher, origin, locator, claim_reviews, .. }, embedding) in
                passages
            {
                let date = date.as_ref().map(Dated::to_string);
                let origin = origin.to_string();
                let locator = (!locator.is_empty()).then(|| serde_json::to_string(locator)).transpose()?;
                let reviews = (!claim_reviews.is_empty()).then(|| serde_json::to_string(claim_reviews)).transpose()?;
                insert.execute(params![
                    source, text, title, url, date, publisher, origin, encoder, embedding, locator, reviews
                ])?;
            }
            Ok(())
        })
    }

    /// What was imported from the file stays.
    pub fn forget_passages(&mut self, path: &str) -> Result<()> {
        self.change(|change| {
            let source = source_id(change, path)?;
            change.execute("DELETE FROM passages WHERE source = ?", [source])?;
            change.execute("UPDATE sources SET stamp = '' WHERE id = ?", [source])?;
            let is_unused = "id NOT IN (SELECT source FROM fact_checks UNION SELECT source FROM domains)";
            Ok(change.execute(&format!("DELETE FROM sources WHERE id = ? AND {is_unused}"), [source]).map(drop)?)
        })
    }
}
