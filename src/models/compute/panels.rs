//! Quantised weights rearranged so that one vector register holds four columns of many rows.
//!
//! GGUF stores a matrix row by row, which forces a horizontal sum for every output. With rows
//! interleaved, each vector lane accumulates its own output. The values are GGUF's, unchanged.

use bytemuck::{Pod, Zeroable};
use candle_core::quantized::GgmlDType;
use rayon::prelude::*;

use super::kernel::Kernel;
use super::vectorised;

/// Rows in a panel, and columns in a group that shares one scale.
pub const SIDE: usize = 32;
/// The sizes of GGUF's blocks.
const Q4K_BYTES: usize = 144;
const Q8_0_BYTES: usize = 34;
const TOKENS_WORTH_A_THREAD: usize = 8;

/// 32 rows by 256 columns of Q4_K: `weight = step * scale * nibble - floor * min`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Q4Tile {
    pub step: [u16; SIDE],
    pub floor: [u16; SIDE],
    pub groups: [Q4Group; 8],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Q4Group {
    /// `[j][row][i]` holds column `8j + i` in its low half and `8j + 4 + i` in its high half.
    pub nibbles: [[[u8; 4]; SIDE]; 4],
    pub scales: [u8; SIDE],
    pub mins: [u8; SIDE],
}

/// 32 rows by 32 columns of Q8_0: `weight = step * (byte - 128)`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Q8Tile {
    pub bytes: [[[u8; 4]; SIDE]; 8],
    pub step: [u16; SIDE],
}

/// 32 input values as signed bytes, four to a word.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct InputGroup {
    pub words: [i32; 8],
    pub step: f32,
    /// The sum of the values, which multiplies Q4_K's minimum.
    pub sum: f32,
    /// Cancels the 128 added to each Q8_0 weight.
    pub offset: i32,
}

enum Tiles {
    Q4(Vec<Q4Tile>),
    Q8(Vec<Q8Tile>),
}

pub struct Panels {
    tiles: Tiles,
    kernel: Kernel,
    pub rows: usize,
    pub columns: usize,
}

impl Panels {
    /// `None` for a type or shape that has no kernel here.
    pub fn pack(kernel: Kernel, dtype: GgmlDType, data: &[u8], rows: usize, columns: usize) -> Option<Self> {
        if rows == 0 || columns == 0 || !rows.is_multiple_of(SIDE) {
            return None;
        }
        let tiles = match dtype {
            GgmlDType::Q4K => Tiles::Q4(interleave(data, rows, Q4K_BYTES, place_q4)),
            GgmlDType::Q8_0 => Tiles::Q8(interleave(data, rows, Q8_0_BYTES, place_q8)),
            _ => return None,
        };
        Some(Self { tiles, kernel, rows, columns })
    }

    /// `input` is `[tokens, columns]`; the result is `[tokens, rows]`.
    pub fn multiply(&self, input: &[f32], bias: Option<&[f32]>) -> Vec<f32> {
        let tokens = input.len() / self.columns;
        let mut groups = vec![InputGroup::zeroed(); input.len() / SIDE];
        groups
            .par_chunks_mut(self.columns / SIDE)
            .zip(input.par_chunks(self.columns))
            .with_min_len(TOKENS_WORTH_A_THREAD)
            .for_each(|(groups, values)| quantise_input(values, groups));

        let panels = self.rows / SIDE;
        let mut by_panel = vec![[0f32; SIDE]; panels * tokens];
        by_panel.par_chunks_mut(tokens).enumerate().for_each(|(panel, out)| match &self.tiles {
            Tiles::Q4(tiles) => self.kernel.multiply_four_bits(nth_part(tiles, panel, panels), &groups, out),
            Tiles::Q8(tiles) => self.kernel.multiply_eight_bits(nth_part(tiles, panel, panels), &groups, out),
        });

        let mut output = vec![0f32; tokens * self.rows];
        let by_token = output.par_chunks_mut(self.rows).enumerate();
        by_token.with_min_len(TOKENS_WORTH_A_THREAD).for_each(|(token, row)| {
            for (panel, part) in row.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
                *part = by_panel[panel * tokens + token];
            }
            for (value, bias) in row.iter_mut().zip(bias.unwrap_or_default()) {
                *value += bias;
            }
        });
        output
    }
}

fn nth_part<T>(items: &[T], index: usize, parts: usize) -> &[T] {
    let length = items.len() / parts;
    &items[index * length..][..length]
}

/// `place` copies one of GGUF's blocks into a row of a tile.
fn interleave<T: Pod + Send>(data: &[u8], rows: usize, block_bytes: usize, place: fn(&[u8], usize, &mut T)) -> Vec<T> {
    let row_bytes = data.len() / rows;
    let blocks = row_bytes / block_bytes;
    let mut tiles = vec![T::zeroed(); rows / SIDE * blocks];
    tiles.par_chunks_mut(blocks).zip(data.par_chunks(SIDE * row_bytes)).for_each(|(tiles, panel)| {
        for (row, bytes) in panel.chunks(row_bytes).enumerate() {
            for (tile, block) in tiles.iter_mut().zip(bytes.chunks(block_bytes)) {
                place(block, row, tile);
            }
        }
    });
    tiles
}

fn place_q4(block: &[u8], row: usize, tile: &mut Q4Tile) {
    tile.step[row] = u16::from_le_bytes([block[0], block[1]]);
    tile.floor[row] = u16::from_le_bytes([block[2], block[3]]);
    let (six_bits, quants) = block[4..].split_at(12);
    for (g, group) in tile.groups.iter_mut().enumerate() {
        // Twelve bytes hold sixteen 6-bit numbers; the last eight borrow the first eight's top bits.
        if g < 4 {
            group.scales[row] = six_bits[g] & 63;
            group.mins[row] = six_bits[g + 4] & 63;
        } else {
            group.scales[row] = (six_bits[g + 4] & 15) | (six_bits[g - 4] >> 6 << 4);
            group.mins[row] = (six_bits[g + 4] >> 4) | (six_bits[g] >> 6 << 4);
        }
        // Two groups share 32 bytes: the even one has their low halves.
        let eights = quants[g / 2 * SIDE..][..SIDE].as_chunks::<8>().0;
        let nibble = |byte: u8| byte >> (g % 2 * 4) & 15;
        for (nibbles, eight) in group.nibbles.iter_mut().zip(eights) {
            nibbles[row] = std::array::from_fn(|i| nibble(eight[i]) | nibble(eight[i + 4]) << 4);
        }
    }
}

fn place_q8(block: &[u8], row: usize, tile: &mut Q8Tile) {
    tile.step[row] = u16::from_le_bytes([block[0], block[1]]);
    for (bytes, four) in tile.bytes.iter_mut().zip(block[2..].as_chunks::<4>().0) {
        bytes[row] = four.map(|byte| byte ^ 0x80);
    }
}

/// Four sums in each word of 64 bits. The compiler would add the bytes one at a time.
#[inline(always)]
fn sum_of(bytes: [i8; SIDE]) -> i32 {
    const SIGNS: u64 = 0x8080_8080_8080_8080;
    const EVEN_BYTES: u64 = 0x00FF_00FF_00FF_00FF;
    const INTO_TOP: u64 = 0x0001_0001_0001_0001;
    let unsigned = bytemuck::cast::<_, [u64; 4]>(bytes).map(|word| word ^ SIGNS);
    let sums: u64 = unsigned.iter().map(|word| (word & EVEN_BYTES) + (word >> 8 & EVEN_BYTES)).sum();
    (sums.wrapping_mul(INTO_TOP) >> 48) as i32 - 128 * SIDE as i32
}

vectorised! {
    fn quantise_input(values: &[f32], groups: &mut [InputGroup]) {
        // Adding this leaves the nearest integer in the low bits, which vectorises where `round` does not.
        const ROUNDER: f32 = 12_582_912.0;
        for (group, values) in groups.iter_mut().zip(values.as_chunks::<SIDE>().0) {
            // Floats that are not negative sort as their bits do, and integers vectorise.
            let peak = f32::from_bits(values.iter().fold(0, |peak, value| peak.max(value.abs().to_bits())));
            let inverse = if peak > 1e-30 { 127.0 / peak } else { 0.0 };
            let mut bytes = [0i8; SIDE];
            for (byte, value) in bytes.iter_mut().zip(values) {
                *byte = (value * inverse + ROUNDER).to_bits() as i8;
            }
            let sum = sum_of(bytes);
            let step = peak / 127.0;
            *group = InputGroup { words: bytemuck::cast(bytes), step, sum: sum as f32 * step, offset: -128 * sum };
        }
    }
}

#[cfg(test)]
mod tests {
    use candle_core::quantized::QTensor;
    use candle_core::{Device, Tensor};

    use super::*;
    use crate::models::compute::testing::{noise, relative_error};

    #[test]
    fn every_kernel_agrees_with_candle_for_any_number_of_tokens() {
        for kernel in Kernel::available() {
            for dtype in [GgmlDType::Q4K, GgmlDType::Q8_0] {
                let weights = QTensor::quantize(&noise((64, 512), 1), dtype).unwrap();
                let panels = Panels::pack(kernel, dtype, &weights.data().unwrap(), 64, 512).unwrap();
                let dense = weights.dequantize(&Device::Cpu).unwrap().t().unwrap();
                for tokens in 1..=14 {
                    let input = noise((tokens, 512), tokens as u64);
                    let output = panels.multiply(&input.flatten_all().unwrap().to_vec1().unwrap(), None);
                    let output = Tensor::from_vec(output, (tokens, 64), &Device::Cpu).unwrap();
                    let error = relative_error(&output, &input.matmul(&dense).unwrap());
                    assert!(error < 0.01, "{} {dtype:?} with {tokens} tokens: {error}", kernel.name());
                }
            }
        }
    }
}
