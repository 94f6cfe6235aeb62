//! Times the network alone, for `bench`.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use candle_core::Device;

use super::engine::PassSizes;
use super::gguf::Gguf;
use super::llama::{Batch, Llama};
use super::pages::{Pages, Sequence};
use crate::models::compute::{KvStore, PAGE};

/// Tokens that each sequence writes.
const STEPS: usize = 32;
const FORKS: usize = 4;
/// Twice what the forks write, with the page that each leaves part empty.
const WRITING_ROOM: usize = 2 * FORKS * (STEPS + PAGE);
/// A prime, so that the made-up tokens come from all over the vocabulary.
const TOKEN_STRIDE: usize = 7919;

/// Tokens a second.
pub struct Rates {
    pub reading: f64,
    pub writing: f64,
    pub writing_four: f64,
}

/// Times reading `context` tokens from nothing, then writing after them, alone and four at once.
pub fn measure_rates(path: &Path, device: &Device, context: usize) -> Result<Rates> {
    let model = Llama::load(&Gguf::open(path)?, device)?;
    if !device.is_cpu() {
        // A GPU loads each kernel when it is first used.
        rates_of(&model, context)?;
    }
    rates_of(&model, context)
}

fn rates_of(model: &Llama, context: usize) -> Result<Rates> {
    let page_count = (context + WRITING_ROOM) / PAGE;
    let store = model.new_store(page_count)?;
    let mut rig = Rig { model, store, pages: Pages::new(page_count) };

    let passes = context.div_ceil(PassSizes::on(&model.device).watched);
    let mut alone = [Sequence::default()];
    let reading = rig.rate(&mut alone, passes, context / passes)?;

    let mut forks = vec![alone[0].clone(); FORKS];
    let writing = rig.rate(&mut alone, STEPS, 1)?;
    let writing_four = rig.rate(&mut forks, STEPS, 1)?;
    Ok(Rates { reading, writing, writing_four })
}

struct Rig<'a> {
    model: &'a Llama,
    store: KvStore,
    pages: Pages,
}

impl Rig<'_> {
    /// Each pass adds `tokens` to every sequence.
    fn rate(&mut self, sequences: &mut [Sequence], passes: usize, tokens: usize) -> Result<f64> {
        let began = Instant::now();
        for _ in 0..passes {
            self.pass(sequences, tokens)?;
        }
        Ok((sequences.len() * passes * tokens) as f64 / began.elapsed().as_secs_f64())
    }

    fn pass(&mut self, sequences: &mut [Sequence], tokens: usize) -> Result<()> {
        let mut batch = Batch::default();
        for sequence in sequences {
            for _ in 0..tokens {
                let token = (sequence.len() * TOKEN_STRIDE % self.model.vocabulary_size()) as u32;
                let placement = self.pages.append(sequence, token).context("the cache is full")?;
                batch.push(token, placement);
            }
            batch.want_last();
        }
        self.model.forward(&batch, &mut self.store)?;
        Ok(())
    }
}
