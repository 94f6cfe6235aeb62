//! Writes a GGUF file of random weights, in a moment and in little space.
//!
//! A GGUF header gives each tensor an offset, and nothing stops two from overlapping. So the matrices are windows, each
//! a little further along, on one run of random blocks. They take their full memory once loaded.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::{Device, Tensor};
use rand::Rng;
use rand::rngs::StdRng;

/// GGUF's, in bytes, for every tensor's start.
const ALIGNMENT: usize = 32;
/// How far one window is from the last. Whatever a block's size, so many keep to the alignment.
const SHIFT_BLOCKS: usize = ALIGNMENT;
/// Quantising is slow, so only this many values are, and their blocks are drawn at random.
const QUANTISED_VALUES: usize = 1 << 16;

/// Where a tensor's values start among the file's data, and their type.
#[derive(Clone, Copy)]
pub struct Window {
    pub dtype: GgmlDType,
    offset: usize,
}

impl Window {
    pub fn next_window(&mut self) -> Self {
        self.offset += SHIFT_BLOCKS * self.dtype.type_size();
        *self
    }
}

/// The parts of a GGUF file. Candle's writer cannot serve, as it gives every tensor bytes of its own.
#[derive(Default)]
pub struct Contents {
    settings: Vec<Vec<u8>>,
    tensors: Vec<Vec<u8>>,
    data: Vec<u8>,
}

impl Contents {
    pub fn number(&mut self, key: &str, value: usize) {
        const U32: usize = 4;
        self.settings.push([string(key), word(U32), word(value)].concat());
    }

    pub fn text(&mut self, key: &str, value: &str) {
        const STRING: usize = 8;
        self.settings.push([string(key), word(STRING), string(value)].concat());
    }

    pub fn tensor(&mut self, name: &str, shape: &[usize], window: Window) {
        let type_number = match window.dtype {
            GgmlDType::F32 => 0,
            GgmlDType::Q8_0 => 8,
            GgmlDType::Q4K => 12,
            other => unreachable!("no tensor is generated as {other:?}"),
        };

        let mut entry = string(&format!("{name}.weight"));
        entry.extend(word(shape.len()));
        for &size in shape.iter().rev() {
            entry.extend(long_word(size));
        }
        entry.extend(word(type_number));
        entry.extend(long_word(window.offset));
        self.tensors.push(entry);
    }

    fn begin_window(&mut self, dtype: GgmlDType) -> Window {
        align(&mut self.data);
        Window { dtype, offset: self.data.len() }
    }

    pub fn append_gains(&mut self, gain: f32, count: usize) -> Window {
        let window = self.begin_window(GgmlDType::F32);
        self.data.extend(gain.to_le_bytes().repeat(count));
        window
    }

    /// Random blocks for a matrix of `values`, and for as many `shifts` of its window.
    pub fn append_run(
        &mut self,
        dtype: GgmlDType,
        spread: f32,
        values: usize,
        shifts: usize,
        random: &mut StdRng,
    ) -> Result<Window> {
        let floats = (0..QUANTISED_VALUES).map(|_| random.random_range(-spread..spread));
        let quantised = QTensor::quantize(&Tensor::from_iter(floats, &Device::Cpu)?, dtype)?;
        let bytes = quantised.data()?;
        let blocks: Vec<&[u8]> = bytes.chunks(dtype.type_size()).collect();

        let window = self.begin_window(dtype);
        for _ in 0..values / dtype.block_size() + shifts * SHIFT_BLOCKS {
            self.data.extend(blocks[random.random_range(0..blocks.len())]);
        }
        Ok(window)
    }

    pub fn save(&self, path: &Path, trailing_zeros: usize) -> Result<()> {
        const VERSION: usize = 3;
        let mut header = b"GGUF".to_vec();
        header.extend(word(VERSION));
        header.extend(long_word(self.tensors.len()));
        header.extend(long_word(self.settings.len()));
        header.extend(self.settings.concat());
        header.extend(self.tensors.concat());
        align(&mut header);

        let mut file = File::create(path)?;
        file.write_all(&header)?;
        file.write_all(&self.data)?;
        Ok(file.set_len((header.len() + self.data.len() + trailing_zeros) as u64)?)
    }
}

fn align(bytes: &mut Vec<u8>) {
    bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
}

fn word(value: usize) -> Vec<u8> {
    (value as u32).to_le_bytes().into()
}

fn long_word(value: usize) -> Vec<u8> {
    (value as u64).to_le_bytes().into()
}

fn string(text: &str) -> Vec<u8> {
    [&long_word(text.len()), text.as_bytes()].concat()
}
