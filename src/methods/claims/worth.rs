//! How much a sentence is worth checking: one logistic regression on its words, and one on its embedding.
//!
//! Their log-odds are added. The first serves alone where the encoder cannot be had.

use std::collections::BTreeSet;

use crate::base::hashing::stable_hash;
use crate::base::text::words;

/// Words are hashed into this many weights. The rest are for the embedding, and its bias.
const WORD_WEIGHTS: usize = 1 << 15;
pub const WEIGHTS: usize = WORD_WEIGHTS + 384 + 1;
/// An embedding has a length of 1, which would call for weights too large to store.
const EMBEDDING_SCALE: f32 = 4.0;
/// A weight is stored as a signed byte of this many steps to the unit.
const STEPS: f32 = 64.0;
/// assets/README.md says how they were trained.
const SHIPPED: &[u8; WEIGHTS] = include_bytes!("../../../assets/worth.bin");

pub struct Worth(pub Vec<f32>);

/// Each is the place of a weight, and what that is multiplied by.
pub type Features = Vec<(usize, f32)>;

pub fn of_embedding(embedding: &[f32]) -> Features {
    (WORD_WEIGHTS..WEIGHTS)
        .zip([1.0].into_iter().chain(embedding.iter().map(|value| EMBEDDING_SCALE * value)))
        .collect()
}

/// Its words, their pairs and their endings, and how many figures and names it has.
pub fn of_words(sentence: &str) -> Features {
    let generalised = |word: String| if word.starts_with(char::is_numeric) { "#".into() } else { word };
    let mut names: Vec<String> = words(sentence).into_iter().map(generalised).collect();
    let figures = names.iter().filter(|word| *word == "#").count();
    let capitals =
        sentence.split(' ').skip(1).filter(|word| word.len() > 1 && word.starts_with(char::is_uppercase)).count();
    let counts =
        [("length", (names.len() / 5).min(8)), ("figures", figures.min(3)), ("names", capitals.min(3)), ("always", 0)];

    let endings: Vec<String> = names
        .iter()
        .filter(|word| word.len() > 4)
        .filter_map(|word| Some(format!("-{}", word.get(word.len() - 2..)?)))
        .collect();
    let pairs: Vec<String> = names.array_windows().map(|[word, next]| format!("{word} {next}")).collect();
    names.extend(endings.into_iter().chain(pairs));
    names.extend(counts.map(|(what, count)| format!("{what}:{count}")));
    names.extend(sentence.matches(['$', '£', '€', '%', '?']).map(|sign| sign.replace(['£', '€'], "$")));
    let places: BTreeSet<usize> = names.iter().map(|name| (stable_hash(name) % WORD_WEIGHTS as u64) as usize).collect();
    places.into_iter().map(|place| (place, 1.0)).collect()
}

impl Worth {
    pub fn shipped() -> Self {
        Self::from_bytes(SHIPPED)
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytes.iter().map(|byte| f32::from(byte.cast_signed()) / STEPS).collect())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().map(|weight| ((weight * STEPS).round() as i8).cast_unsigned()).collect()
    }

    /// Log-odds. Over 0, it is more likely worth checking than not.
    pub fn of(&self, features: &Features) -> f32 {
        features.iter().map(|&(place, value)| self.0[place] * value).sum()
    }
}
