//! What tests share. `chat`, `server`, `tiny` and `web` use nothing of this crate, so `tests/` includes them too.

pub mod chat;
#[cfg(fuzzing)]
mod guided;
pub mod mutation;
pub mod server;
pub mod tiny;
pub mod web;

use std::path::{Path, PathBuf};

use candle_core::Device;

use crate::base::paths::Paths;
use crate::base::progress::Reporter;
use crate::check::Options;
use crate::config::{ConfigFile, Flags, Settings};
use crate::lab::eval::Record;
use crate::lab::training::{Plan, Teaches, train};
use crate::models::device::DeviceChoice;
use crate::models::hub::Hub;
use crate::models::{Memo, ReaderNames, Readers, generated};
use crate::session::{Check, Claim, Passage};

/// The GPU in a build that has support for one. It must open, or a test would pass without trying it.
pub fn device() -> Device {
    let choice = cfg_select! {
        feature = "cuda" => DeviceChoice::Cuda,
        feature = "metal" => DeviceChoice::Metal,
        _ => DeviceChoice::Cpu,
    };
    choice.open().unwrap()
}

/// With nothing from the environment, and everything kept under `home`.
pub fn settings(home: &Path, flags: Flags) -> Settings {
    let paths = Paths { config: home.into(), data: home.into(), cache: home.into() };
    Settings::merge(flags, &|_| None, ConfigFile::default(), paths).unwrap()
}

pub async fn readers(home: &Path) -> Readers {
    let names = ReaderNames { encoder: tiny::encoder(home), entailment: tiny::entailment(home) };
    let memo = Memo::in_memory().unwrap();
    Readers::load(&names, memo, &Hub::from_env(true), &device(), &Reporter::new(drop)).await.unwrap()
}

pub fn records(home: &Path) -> Vec<(Record, Teaches)> {
    let records = Record::read_all(tiny::labelled_claims(home).as_ref()).unwrap();
    records.into_iter().map(|record| (record, Teaches::Ruling)).collect()
}

/// Tiny readers and weights trained on them, with the model at `base_url`.
pub async fn options(home: &Path, base_url: &str) -> Options {
    let weights = home.join("weights");
    let readers = readers(home).await;
    let trained = train(&records(home), Plan::brief(1, 1), &readers, &device(), &Reporter::new(drop)).unwrap();
    trained.weights.save(&weights).unwrap();
    let flags = Flags {
        base_url: Some(base_url.into()),
        model: Some("scripted".into()),
        weights: Some(weights),
        ..Flags::default()
    };
    settings(home, flags).options()
}

/// A check in format 1, before a person did anything to it. It has no reason, parts or marks on its sentences.
pub fn unamended() -> &'static str {
    const RECORDING: &str = include_str!("../../tests/fixtures/formats/session-1.jsonl");
    let ending = RECORDING.find("check_ended").unwrap();
    &RECORDING[..=ending + RECORDING[ending..].find('\n').unwrap()]
}

/// A check that has got no further than its evidence.
pub fn check_on(claim: &str, passages: impl IntoIterator<Item = Passage>) -> Check {
    let mut check = Check { claim: Claim::new(claim), ..Check::default() };
    check.ledger.revise(&check.ledger.number_new(passages.into_iter().collect()), &[].into());
    check
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}
