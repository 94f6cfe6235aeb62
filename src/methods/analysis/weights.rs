//! The weights file: safetensors, with a card that says what the weights need and how to read their odds.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use candle_core::{Device, Tensor, safetensors};
use serde::{Deserialize, Serialize};

use super::blend::Blend;
use super::calibration::Calibration;
use super::network::{Network, Sizes};
use super::wording::{BUCKETS, Wording};
use crate::base::language::Language;
use crate::base::{bundled, hashing};
use crate::models::ReaderNames;

const VERSION: u32 = 2;
/// The tensor whose bytes are the card, as JSON.
const CARD: &str = "card";
pub const WORDING: &str = "wording.table";
pub const PASSAGE_WORDING: &str = "wording.passages";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Card {
    version: u32,
    pub readers: ReaderNames,
    pub sizes: Sizes,
    pub calibration: Calibration,
    #[serde(default)]
    pub blend: Blend,
    /// How many labelled claims the weights learned from.
    pub claims: usize,
    /// Those that they rule in. In any other they give only a lean.
    #[serde(default = "only_english")]
    pub languages: Vec<Language>,
}

fn only_english() -> Vec<Language> {
    vec![Language::English]
}

/// The weights that come with crossexam.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shipped {
    Full,
    /// On a smaller entailment model, for a small machine.
    Light,
    /// For Spanish, French, German and Chinese, and across those and English.
    Multilingual,
    /// They go by wording alone, and serve offline until the multilingual readers are downloaded.
    Chinese,
}

impl Shipped {
    /// Those that need no multilingual entailment model.
    pub fn plain(language: Language) -> Self {
        if language == Language::Chinese { Self::Chinese } else { Self::Full }
    }

    /// A user's file of this name in the config folder takes their place.
    pub fn file(self) -> &'static str {
        match self {
            Self::Full => "assets/analysis.safetensors",
            Self::Light => "assets/analysis-light.safetensors",
            Self::Multilingual => "assets/analysis-multilingual.safetensors",
            Self::Chinese => "assets/analysis-zh.safetensors",
        }
    }
}

pub struct Weights {
    pub card: Card,
    pub tensors: HashMap<String, Tensor>,
}

/// Replaces `path` only once the new file is whole.
pub fn save_tensors(tensors: &HashMap<String, Tensor>, path: &Path) -> Result<()> {
    crate::base::storage::replace(path, |file| Ok(file.write_all(&::safetensors::serialize(tensors, None)?)?))
        .with_context(|| format!("could not save {}", path.display()))
}

impl Weights {
    pub fn new(
        readers: ReaderNames,
        sizes: Sizes,
        calibration: Calibration,
        claims: usize,
        tensors: HashMap<String, Tensor>,
    ) -> Self {
        let blend = Blend::default();
        let card = Card { version: VERSION, readers, sizes, calibration, blend, claims, languages: only_english() };
        Self { card, tensors }
    }

    pub fn shipped(which: Shipped, config_folder: &Path) -> Result<Self> {
        let name = which.file();
        Self::parse(&bundled::bytes(config_folder, name)?).with_context(|| format!("could not read {name}"))
    }

    pub fn open(path: &Path) -> Result<Self> {
        let read = || Self::parse(&crate::base::storage::read_bytes(path, bundled::MAX_WEIGHTS_BYTES)?);
        read().with_context(|| {
            format!("could not read the weights {}. Leave out --weights to use the shipped ones", path.display())
        })
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        const FOREIGN: &str = "this is not a file from `crossexam train`";
        let mut tensors = safetensors::load_buffer(bytes, &Device::Cpu).ok().context(FOREIGN)?;
        let card: serde_json::Value = serde_json::from_slice(&tensors.remove(CARD).context(FOREIGN)?.to_vec1()?)?;
        let version = card["version"].as_u64().context(FOREIGN)?;
        ensure!(
            version <= u64::from(VERSION),
            "they are in weights format {version}, and this crossexam reads up to format {VERSION}. Upgrade crossexam"
        );
        let card: Card = serde_json::from_value(card)?;
        let has_heads = card.sizes.heads > 0 && card.sizes.tuned.is_none_or(|top| top.heads > 0);
        ensure!(has_heads && card.claims > 0 && card.calibration.temperature > 0.0, FOREIGN);
        Ok(Self { card, tensors })
    }

    /// Differs for any other card or tensor.
    pub fn fingerprint(&self) -> Result<String> {
        let mut values = BTreeMap::new();
        for (name, tensor) in &self.tensors {
            values.insert(name, tensor.flatten_all()?.to_vec1::<f32>()?);
        }
        Ok(hashing::key(&(&self.card, values)))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut tensors = self.tensors.clone();
        tensors.insert(CARD.into(), Tensor::new(serde_json::to_vec(&self.card)?, &Device::Cpu)?);
        save_tensors(&tensors, path)
    }

    pub fn wording(&self, name: &str) -> Result<Wording> {
        let table = self.tensors.get(name).filter(|table| table.dims() == [BUCKETS]);
        // Weights with no table for passages give it no share either.
        if table.is_none() && name == PASSAGE_WORDING && self.card.blend == Blend::default() {
            return Ok(Wording(vec![0.0; BUCKETS]));
        }
        Ok(Wording(table.context("the weights lack their table of words. Train them again")?.to_vec1()?))
    }

    pub fn network(&self, device: &Device) -> Result<Network> {
        let mut source = |name: &str, shape: &[usize], _| match self.tensors.get(name) {
            Some(tensor) if tensor.dims() == shape => tensor.to_device(device),
            _ => candle_core::bail!("the weights lack {name} of shape {shape:?}. Train them again"),
        };
        Ok(Network::new(self.card.sizes, &mut source)?)
    }
}
