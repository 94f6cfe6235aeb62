//! What tests share. `chat`, `server`, `tiny` and `web` use nothing of this crate, so `tests/` includes them too.

pub mod chat;
pub mod mutation;
pub mod server;
pub mod tiny;
pub mod web;

use std::path::Path;
use std::sync::Arc;

use candle_core::Device;

use crate::base::paths::Paths;
use crate::base::progress::Reporter;
use crate::check::{Toolkit, Toolkits};
use crate::config::{ConfigFile, Flags, Settings};
use crate::lab::eval::Record;
use crate::lab::training::{Plan, Teaches, train};
use crate::models::hub::Hub;
use crate::models::{Memo, ReaderNames, Readers, generated};

pub fn settings(home: &Path, flags: Flags) -> Settings {
    Settings::merge(
        flags,
        &|_| None,
        ConfigFile::default(),
        Paths { config: home.into(), data: home.into(), cache: home.into() },
    )
    .unwrap()
}

pub async fn readers(home: &Path) -> Readers {
    let names = ReaderNames { encoder: tiny::encoder(home), entailment: tiny::entailment(home) };
    Readers::load(&names, Memo::in_memory().unwrap(), &Hub::from_env(true), &Device::Cpu, &Reporter::new(drop))
        .await
        .unwrap()
}

pub fn records(home: &Path) -> Vec<(Record, Teaches)> {
    Record::read_all(tiny::labelled_claims(home).as_ref())
        .unwrap()
        .into_iter()
        .map(|record| (record, Teaches::Ruling))
        .collect()
}

/// Tiny readers and weights trained on them, with the model at `base_url`.
pub async fn toolkit(home: &Path, base_url: &str) -> (Arc<Toolkit>, Settings) {
    let (weights, plan) = (home.join("weights"), Plan::brief(1, 1));
    train(&records(home), plan, &readers(home).await, &Device::Cpu, &Reporter::new(drop))
        .unwrap()
        .weights
        .save(&weights)
        .unwrap();
    let settings = settings(
        home,
        Flags {
            base_url: Some(base_url.into()),
            model: Some("scripted".into()),
            weights: Some(weights),
            ..Flags::default()
        },
    );
    (Toolkits::default().for_claim("", &settings, &Reporter::new(drop)).await.unwrap(), settings)
}

pub fn fixture(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}
