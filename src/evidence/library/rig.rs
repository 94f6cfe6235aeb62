//! A large library of generated text, for `benches/library.rs`.

use std::path::Path;

use anyhow::Result;
use candle_core::Device;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::Library;
use super::passages::pack;
use crate::base::progress::Reporter;
use crate::evidence::Query;
use crate::models::Embedder;
use crate::models::hub::Hub;
use crate::models::{Encoder, catalog};
use crate::session::Document;

const VOCABULARY: f64 = 60_000.0;
/// A query leaves out the commonest words, as real ones do.
const COMMON_WORDS: f64 = 50.0;

pub struct LibraryRig {
    library: Library,
    encoder: Encoder,
    random: StdRng,
}

/// Words as frequent as Zipf's law says, from the rank `first` on.
fn text(random: &mut StdRng, words: usize, first: f64) -> String {
    (0..words).map(|_| format!("w{:.0} ", first * (VOCABULARY / first).powf(random.random()))).collect()
}

fn embedding(random: &mut StdRng, width: usize) -> Vec<u8> {
    let values: Vec<f32> = (0..width).map(|_| random.random_range(-1.0..1.0)).collect();
    pack(&values)
}

impl LibraryRig {
    /// Passages of 60 words. Their embeddings are random, which changes no timing; queries use the real encoder.
    pub async fn new(folder: &Path, passages: usize) -> Result<Self> {
        let model = Hub::from_env(false).folder(catalog::ENCODER.repo, &Reporter::new(drop)).await?;
        let encoder = Encoder::load(&model, &Device::Cpu)?;
        let width = encoder.embed(&["width"])?[0].len();

        let mut random = StdRng::seed_from_u64(1);
        let documents: Vec<Document> = (0..passages).map(|_| Document::new(text(&mut random, 60, 1.0))).collect();
        let embeddings = (0..passages).map(|_| embedding(&mut random, width));
        let mut library = Library::open(&folder.join("library"))?;
        library.store("generated", catalog::ENCODER.repo, documents.iter().zip(embeddings))?;
        Ok(Self { library, encoder, random })
    }

    /// Searches for twelve new keywords, and gives the number of results.
    pub fn search(&mut self) -> Result<usize> {
        let embedder = Embedder { name: catalog::ENCODER.repo, encoder: &self.encoder, reranker: None };
        let query = Query::new(&text(&mut self.random, 12, COMMON_WORDS));
        Ok(self.library.search(&query, 5, embedder)?.len())
    }
}
