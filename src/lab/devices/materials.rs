//! The generated weights and texts, which every device is given alike.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use candle_core::Device;
use tempfile::TempDir;
use tokio::runtime::Handle;

use super::size::Size;
use super::texts::{FIXED_SEED, Writer};
use crate::base::progress::Reporter;
use crate::lab::eval::Record;
use crate::lab::training::{Plan, Teaches, train};
use crate::methods::analysis::Weights;
use crate::methods::analysis::graph::Graph;
use crate::models::{Memo, ReaderNames, Readers};

const CHAT_FILE: &str = "chat.gguf";

pub struct Materials {
    pub size: Size,
    /// For the chat model's calls, which are made from plain threads.
    pub runtime: Handle,
    pub chat_file: PathBuf,
    /// On the CPU. Training and the network alone take their features from these, so only their own sums can differ.
    pub readers: Readers,
    pub records: Vec<(Record, Teaches)>,
    pub graph: Graph,
    /// Barely trained, and of the shipped weights' shape at the real size.
    pub analyst_weights: Weights,
    /// The same, with a copy of the encoder's top layer.
    pub tuned_weights: Weights,
    /// Last, so that the files are unmapped before they are deleted.
    _folder: TempDir,
}

impl Materials {
    pub fn generate(size: Size, progress: &Reporter) -> Result<Self> {
        progress.working("Generating weights");
        let folder = tempfile::tempdir().context("could not make a temporary folder. Set TMPDIR to another")?;
        let names = write_models(size, folder.path()).with_context(|| {
            format!("could not write weights to {}. Free some space, or set TMPDIR", folder.path().display())
        })?;

        let readers = Readers::in_folders(&names, Memo::in_memory()?, &Device::Cpu)?;
        let mut writer = Writer::new(FIXED_SEED);
        let records = writer.records();

        let first_weights = |tuned_layers: usize| {
            let plan = Plan { tuned_layers, ..Plan::brief(1, 0) };
            train(&records, plan, &readers, &Device::Cpu, &Reporter::new(drop)).map(|trained| trained.weights)
        };
        let analyst_weights = first_weights(0)?;
        let graph = writer.graph(&readers, analyst_weights.card.sizes)?;
        Ok(Self {
            size,
            runtime: Handle::current(),
            chat_file: folder.path().join(CHAT_FILE),
            analyst_weights,
            tuned_weights: first_weights(1)?,
            readers,
            records,
            graph,
            _folder: folder,
        })
    }
}

fn write_models(size: Size, folder: &Path) -> Result<ReaderNames> {
    size.chat().write(&folder.join(CHAT_FILE))?;
    Ok(ReaderNames {
        encoder: size.encoder().write_encoder(&folder.join("encoder"))?,
        entailment: size.entailment().write_entailment(&folder.join("entailment"))?,
    })
}
