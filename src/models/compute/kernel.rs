//! The integer matrix kernel, written once over the vector registers of every processor that has one here.
//!
//! Every `unsafe fn` here asks only that the CPU has the instructions of its `Lanes`. A `Kernel`
//! cannot be made without checking that, and all loads go through bounds-checked slices.
#![allow(unsafe_op_in_unsafe_fn, clippy::needless_range_loop)]

#[cfg(target_arch = "aarch64")]
use super::arm;
use super::panels::{InputGroup, Q4Tile, Q8Tile, SIDE};
#[cfg(target_arch = "x86_64")]
use super::x86;

type Multiply<W> = unsafe fn(&[W], &[InputGroup], &mut [[f32; SIDE]]);

/// The kernel as compiled for one set of instructions.
pub struct Compiled {
    pub name: &'static str,
    pub can_run: fn() -> bool,
    pub four_bits: Multiply<Q4Tile>,
    pub eight_bits: Multiply<Q8Tile>,
}

/// Fastest first.
const COMPILED: &[Compiled] = &[
    #[cfg(target_arch = "x86_64")]
    x86::VNNI,
    #[cfg(target_arch = "x86_64")]
    x86::AVX512,
    #[cfg(target_arch = "x86_64")]
    x86::AVX2,
    #[cfg(target_arch = "aarch64")]
    arm::DOT_PRODUCT,
];

/// Each product is of one panel and every token of `input`, and `out` has one entry a token.
#[derive(Clone, Copy)]
pub struct Kernel(&'static Compiled);

impl Kernel {
    /// The kernels that this CPU can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        COMPILED.iter().filter(|compiled| (compiled.can_run)()).map(Self)
    }

    pub fn name(self) -> &'static str {
        self.0.name
    }

    pub fn multiply_four_bits(self, panel: &[Q4Tile], input: &[InputGroup], out: &mut [[f32; SIDE]]) {
        // SAFETY: `available` saw the features.
        unsafe { (self.0.four_bits)(panel, input, out) }
    }

    pub fn multiply_eight_bits(self, panel: &[Q8Tile], input: &[InputGroup], out: &mut [[f32; SIDE]]) {
        // SAFETY: as above.
        unsafe { (self.0.eight_bits)(panel, input, out) }
    }
}

/// A `Compiled` for `$lanes`. `$can_run` must check every one of `$features`.
macro_rules! compiled {
    ($name:literal, $lanes:ty, $features:literal, $can_run:expr) => {{
        use $crate::models::compute::kernel::{Tile, sweep};
        use $crate::models::compute::panels::{InputGroup, SIDE};

        #[target_feature(enable = $features)]
        unsafe fn multiply<W: Tile>(panel: &[W], input: &[InputGroup], out: &mut [[f32; SIDE]]) {
            sweep::<$lanes, W>(panel, input, out);
        }
        Compiled { name: $name, can_run: $can_run, four_bits: multiply, eight_bits: multiply }
    }};
}
pub(super) use compiled;

/// Covers a panel's rows and all the tokens with `block`s.
#[inline(always)]
pub unsafe fn sweep<L: Lanes, W: Tile>(panel: &[W], input: &[InputGroup], out: &mut [[f32; SIDE]]) {
    let groups = panel.len() * W::GROUPS;
    for (input, out) in input.chunks(L::TOKENS * groups).zip(out.chunks_mut(L::TOKENS)) {
        for row in (0..SIDE).step_by(2 * L::WIDTH) {
            match out.len() {
                1 => block::<L, W, 1>(panel, row, input, out),
                2 => block::<L, W, 2>(panel, row, input, out),
                3 => block::<L, W, 3>(panel, row, input, out),
                4 => block::<L, W, 4>(panel, row, input, out),
                5 => block::<L, W, 5>(panel, row, input, out),
                _ => block::<L, W, 6>(panel, row, input, out),
            }
        }
    }
}

/// Two registers of rows against `T` tokens, with the sums kept in registers.
#[inline(always)]
unsafe fn block<L: Lanes, W: Tile, const T: usize>(
    panel: &[W],
    row: usize,
    input: &[InputGroup],
    out: &mut [[f32; SIDE]],
) {
    let groups = panel.len() * W::GROUPS;
    let rows = [row, row + L::WIDTH];
    let mut sums = [[L::splat(0.0); 2]; T];
    for (index, tile) in panel.iter().enumerate() {
        let mut inputs = [input; T];
        for t in 0..T {
            inputs[t] = &input[t * groups + index * W::GROUPS..][..W::GROUPS];
        }
        tile.accumulate::<L, T>(rows, inputs, &mut sums);
    }
    for t in 0..T {
        for r in 0..2 {
            L::store(sums[t][r], &mut out[t][rows[r]..]);
        }
    }
}

/// Weights stream from memory once a token, and hardware prefetching stops at each page's edge.
#[inline(always)]
unsafe fn prefetch_ahead<L: Lanes, T>(item: &T) {
    const PAGE_BYTES: usize = 4096;
    const LINE_BYTES: usize = 64;
    let ahead = std::ptr::from_ref(item).cast::<i8>().wrapping_add(PAGE_BYTES);
    for line in 0..size_of::<T>() / LINE_BYTES {
        L::prefetch(ahead.wrapping_add(LINE_BYTES * line));
    }
}

/// With six tokens the compiler no longer unrolls these loops, and then moves their sums about between registers.
macro_rules! unrolled {
    ($index:ident in [$($value:literal),*] $body:block) => { $({ let $index = $value; $body })* };
}

pub trait Tile {
    /// Groups of input that one tile multiplies.
    const GROUPS: usize;
    /// Adds the products of the two registers of rows that start at `rows` to `sums[token][register]`.
    unsafe fn accumulate<L: Lanes, const T: usize>(
        &self,
        rows: [usize; 2],
        inputs: [&[InputGroup]; T],
        sums: &mut [[L::Floats; 2]; T],
    );
}

impl Tile for Q4Tile {
    const GROUPS: usize = 8;

    #[inline(always)]
    unsafe fn accumulate<L: Lanes, const T: usize>(
        &self,
        rows: [usize; 2],
        inputs: [&[InputGroup]; T],
        sums: &mut [[L::Floats; 2]; T],
    ) {
        for (g, group) in self.groups.iter().enumerate() {
            prefetch_ahead::<L, _>(group);
            let mut dots = [[L::splat_word(0); 2]; T];
            unrolled!(j in [0, 1, 2, 3] {
                for half in 0..2 {
                    let first = L::nibbles(L::load(&group.nibbles[j][rows[0]..]), half);
                    let second = L::nibbles(L::load(&group.nibbles[j][rows[1]..]), half);
                    for t in 0..T {
                        let word = L::splat_word(inputs[t][g].words[2 * j + half]);
                        dots[t] = [L::dot4(dots[t][0], first, word), L::dot4(dots[t][1], second, word)];
                    }
                }
            });
            for r in 0..2 {
                let scale = L::mul(L::halves(&self.step[rows[r]..]), L::bytes(&group.scales[rows[r]..]));
                for t in 0..T {
                    let step = L::mul(scale, L::splat(inputs[t][g].step));
                    sums[t][r] = L::mul_add(L::floats(L::finish4(dots[t][r])), step, sums[t][r]);
                }
            }
        }
        for r in 0..2 {
            let floor = L::mul(L::halves(&self.floor[rows[r]..]), L::splat(-1.0));
            for (g, group) in self.groups.iter().enumerate() {
                let min = L::mul(floor, L::bytes(&group.mins[rows[r]..]));
                for t in 0..T {
                    sums[t][r] = L::mul_add(min, L::splat(inputs[t][g].sum), sums[t][r]);
                }
            }
        }
    }
}

impl Tile for Q8Tile {
    const GROUPS: usize = 1;

    #[inline(always)]
    unsafe fn accumulate<L: Lanes, const T: usize>(
        &self,
        rows: [usize; 2],
        inputs: [&[InputGroup]; T],
        sums: &mut [[L::Floats; 2]; T],
    ) {
        prefetch_ahead::<L, _>(self);
        let mut dots = [[L::splat_word(0); 2]; T];
        for t in 0..T {
            dots[t] = [L::start8(inputs[t][0].offset); 2];
        }
        unrolled!(j in [0, 1, 2, 3, 4, 5, 6, 7] {
            let first = L::load(&self.bytes[j][rows[0]..]);
            let second = L::load(&self.bytes[j][rows[1]..]);
            for t in 0..T {
                let word = L::splat_word(inputs[t][0].words[j]);
                dots[t] = [L::dot8(dots[t][0], first, word), L::dot8(dots[t][1], second, word)];
            }
        });
        for r in 0..2 {
            let scale = L::halves(&self.step[rows[r]..]);
            for t in 0..T {
                let step = L::mul(scale, L::splat(inputs[t][0].step));
                sums[t][r] = L::mul_add(L::floats(dots[t][r]), step, sums[t][r]);
            }
        }
    }
}

/// What the kernel needs of a vector register. Each lane works for one row of weights.
pub trait Lanes {
    /// 32-bit lanes in a register.
    const WIDTH: usize;
    /// As many tokens as keep their sums in registers; at most six.
    const TOKENS: usize;
    type Words: Copy;
    type Floats: Copy;
    unsafe fn load(words: &[[u8; 4]]) -> Self::Words;
    unsafe fn splat_word(word: i32) -> Self::Words;
    /// The low (0) or high (1) half of each byte.
    unsafe fn nibbles(packed: Self::Words, half: usize) -> Self::Words;
    /// Adds the products of 4-bit weights and input bytes, in a form that `finish4` makes whole words of.
    unsafe fn dot4(dots: Self::Words, weights: Self::Words, input: Self::Words) -> Self::Words;
    unsafe fn finish4(dots: Self::Words) -> Self::Words;
    /// What the sums of `dot8` start from, given an input group's offset.
    unsafe fn start8(offset: i32) -> Self::Words;
    unsafe fn dot8(dots: Self::Words, weights: Self::Words, input: Self::Words) -> Self::Words;
    unsafe fn floats(words: Self::Words) -> Self::Floats;
    /// From half-precision floats.
    unsafe fn halves(bits: &[u16]) -> Self::Floats;
    unsafe fn bytes(bytes: &[u8]) -> Self::Floats;
    unsafe fn splat(value: f32) -> Self::Floats;
    unsafe fn mul(a: Self::Floats, b: Self::Floats) -> Self::Floats;
    unsafe fn mul_add(a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats;
    unsafe fn store(values: Self::Floats, out: &mut [f32]);
    /// Only a hint, so the address may be any.
    unsafe fn prefetch(address: *const i8);
}

macro_rules! inlined {
    ($(fn $name:ident($($arg:ident: $type:ty),*) -> $out:ty = $body:expr;)*) => {
        $(#[inline(always)] unsafe fn $name($($arg: $type),*) -> $out { $body })*
    };
}
pub(super) use inlined;
