//! Times the network alone, for `bench`.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use candle_core::Device;

use super::engine::WATCHED_PASS;
use super::gguf::Gguf;
use super::llama::{Batch, Llama};
use super::pages::{Pages, Sequence};
use crate::models::compute::PAGE;

/// Tokens a second.
pub struct Rates {
    pub reading: f64,
    pub writing: f64,
    pub writing_four: f64,
}

/// Times reading `context` tokens from nothing, then writing after them, alone and four at once.
pub fn measure_rates(path: &Path, device: &Device, context: usize) -> Result<Rates> {
    const STEPS: usize = 32;
    let model = Llama::load(&Gguf::open(path)?, device)?;
    let count = (context + 8 * (STEPS + PAGE)) / PAGE;
    let (mut store, mut pages) = (model.new_store(count)?, Pages::new(count));
    let mut rate = |sequences: &mut [Sequence], passes: usize, width: usize| -> Result<f64> {
        let start = Instant::now();
        for _ in 0..passes {
            let mut batch = Batch::default();
            for sequence in sequences.iter_mut() {
                for _ in 0..width {
                    let token = (sequence.len() * 7919 % model.vocabulary_size()) as u32;
                    batch.placements.extend(pages.append(sequence, token));
                    batch.tokens.push(token);
                }
                batch.outputs.push(batch.tokens.len() as u32 - 1);
            }
            model.forward(&batch, &mut store)?;
        }
        Ok((sequences.len() * passes * width) as f64 / start.elapsed().as_secs_f64())
    };
    let passes = context.div_ceil(WATCHED_PASS);
    let mut one = [Sequence::default()];
    let reading = rate(&mut one, passes, context / passes)?;
    let mut four = vec![one[0].clone(); 4];
    Ok(Rates { reading, writing: rate(&mut one, STEPS, 1)?, writing_four: rate(&mut four, STEPS, 1)? })
}
