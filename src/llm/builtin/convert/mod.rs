//! Quantises a Hugging Face checkpoint into a GGUF file, which llama.cpp can also run.

mod config;
mod tensors;
mod tokenizer;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use candle_core::quantized::QTensor;
use candle_core::quantized::gguf_file::{self, Value};
use rayon::prelude::*;

use self::config::Config;
use self::tensors::Entry;
use crate::base::storage;
use crate::models::hub::weight_files;

/// Part of the cached file's name. Change it when the output changes.
pub const RECIPE: &str = "1";

/// A GGUF file's settings, in the order that they are written.
type Metadata = Vec<(String, Value)>;

/// Fails if the checkpoint could not be run. It needs only the small files, so it can come before a long download.
pub fn check(folder: &Path) -> Result<()> {
    config::architecture(folder)?;
    Config::read(folder)?;
    tokenizer::check(folder)
}

/// `report` hears how many tensors are done, and of how many.
pub fn to_gguf(folder: &Path, target: &Path, report: impl Fn(usize, usize) + Sync) -> Result<()> {
    let architecture = config::architecture(folder)?;
    let config = Config::read(folder)?;
    let mut metadata = config.metadata(architecture);
    metadata.extend(tokenizer::metadata(folder)?);

    let files: Vec<PathBuf> = weight_files(folder)?.iter().map(|file| folder.join(file)).collect();
    let entries = tensors::entries(architecture, &config);
    let done = AtomicUsize::new(0);
    let quantise = |entry: &Entry| {
        let tensor = entry.quantise(&files).with_context(|| format!("could not read {}", entry.source))?;
        report(done.fetch_add(1, Ordering::Relaxed) + 1, entries.len());
        Ok((entry.target.clone(), tensor))
    };
    let tensors: Vec<(String, QTensor)> = entries.par_iter().map(quantise).collect::<Result<_>>()?;

    let cache = target.parent().context("the cache has no folder")?;
    storage::replace(target, |file| write(file, &metadata, &tensors))
        .with_context(|| format!("could not write to {}; check its free space", cache.display()))
}

fn write(file: &mut File, metadata: &Metadata, tensors: &[(String, QTensor)]) -> Result<()> {
    let metadata: Vec<_> = metadata.iter().map(|(key, value)| (key.as_str(), value)).collect();
    let tensors: Vec<_> = tensors.iter().map(|(name, tensor)| (name.as_str(), tensor)).collect();
    let mut writer = BufWriter::new(file);
    gguf_file::write(&mut writer, &metadata, &tensors)?;
    Ok(writer.flush()?)
}
