//! The integer matrix kernel, written once over AVX2 and AVX-512 registers.
//!
//! Every `unsafe fn` here asks only that the CPU has the instructions of its `Lanes`. A `Kernel`
//! cannot be made without checking that, and all loads go through bounds-checked slices.
#![allow(unsafe_op_in_unsafe_fn, clippy::needless_range_loop)]

use std::arch::x86_64::*;

use super::panels::{InputGroup, Q4Tile, Q8Tile, SIDE};

pub fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") && is_x86_feature_detected!("f16c")
}

pub fn has_avx512() -> bool {
    is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl") && is_x86_feature_detected!("avx512dq")
}

#[derive(Clone, Copy)]
pub struct Kernel(Instructions);

#[derive(Clone, Copy)]
enum Instructions {
    Vnni,
    Avx512,
    Avx2,
}

impl Kernel {
    /// The kernels that this CPU can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let kernels = [
            (Instructions::Vnni, has_avx512() && is_x86_feature_detected!("avx512vnni")),
            (Instructions::Avx512, has_avx512()),
            (Instructions::Avx2, has_avx2()),
        ];
        kernels.into_iter().filter(|(_, can_run)| *can_run).map(|(instructions, _)| Self(instructions))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Instructions::Vnni => "AVX-512 VNNI",
            Instructions::Avx512 => "AVX-512",
            Instructions::Avx2 => "AVX2",
        }
    }

    /// Multiplies one panel by every token of `input`; `out` has one entry a token.
    pub fn multiply<W: Tile>(self, panel: &[W], input: &[InputGroup], out: &mut [[f32; SIDE]]) {
        #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vnni")]
        unsafe fn vnni<W: Tile>(panel: &[W], input: &[InputGroup], out: &mut [[f32; SIDE]]) {
            sweep::<Avx512<true>, W>(panel, input, out);
        }
        #[target_feature(enable = "avx512f,avx512bw,avx512vl")]
        unsafe fn avx512<W: Tile>(panel: &[W], input: &[InputGroup], out: &mut [[f32; SIDE]]) {
            sweep::<Avx512<false>, W>(panel, input, out);
        }
        #[target_feature(enable = "avx2,fma,f16c")]
        unsafe fn avx2<W: Tile>(panel: &[W], input: &[InputGroup], out: &mut [[f32; SIDE]]) {
            sweep::<Avx2, W>(panel, input, out);
        }
        // SAFETY: `available` saw the features.
        unsafe {
            match self.0 {
                Instructions::Vnni => vnni(panel, input, out),
                Instructions::Avx512 => avx512(panel, input, out),
                Instructions::Avx2 => avx2(panel, input, out),
            }
        }
    }
}

/// Covers a panel's rows and all the tokens with `block`s.
#[inline(always)]
unsafe fn sweep<L: Lanes, W: Tile>(panel: &[W], input: &[InputGroup], out: &mut [[f32; SIDE]]) {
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
unsafe fn prefetch_ahead<T>(item: &T) {
    const PAGE_BYTES: usize = 4096;
    const LINE_BYTES: usize = 64;
    let ahead = std::ptr::from_ref(item).cast::<i8>().wrapping_add(PAGE_BYTES);
    for line in 0..size_of::<T>() / LINE_BYTES {
        _mm_prefetch::<_MM_HINT_T1>(ahead.wrapping_add(LINE_BYTES * line));
    }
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
            prefetch_ahead(group);
            let mut dots = [[L::splat_word(0); 2]; T];
            for j in 0..4 {
                for half in 0..2 {
                    let first = L::nibbles(L::load(&group.nibbles[j][rows[0]..]), half);
                    let second = L::nibbles(L::load(&group.nibbles[j][rows[1]..]), half);
                    for t in 0..T {
                        let word = L::splat_word(inputs[t][g].words[2 * j + half]);
                        dots[t] = [L::dot4(dots[t][0], first, word), L::dot4(dots[t][1], second, word)];
                    }
                }
            }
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
        prefetch_ahead(self);
        let mut dots = [[L::splat_word(0); 2]; T];
        for t in 0..T {
            dots[t] = [L::start8(inputs[t][0].offset); 2];
        }
        for j in 0..8 {
            let first = L::load(&self.bytes[j][rows[0]..]);
            let second = L::load(&self.bytes[j][rows[1]..]);
            for t in 0..T {
                let word = L::splat_word(inputs[t][0].words[j]);
                dots[t] = [L::dot8(dots[t][0], first, word), L::dot8(dots[t][1], second, word)];
            }
        }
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
}

macro_rules! inlined {
    ($(fn $name:ident($($arg:ident: $type:ty),*) -> $out:ty = $body:expr;)*) => {
        $(#[inline(always)] unsafe fn $name($($arg: $type),*) -> $out { $body })*
    };
}

/// Without VNNI, the products are made as in `Avx2`.
struct Avx512<const VNNI: bool>;

impl<const VNNI: bool> Lanes for Avx512<VNNI> {
    const WIDTH: usize = 16;
    const TOKENS: usize = 6;
    type Words = __m512i;
    type Floats = __m512;
    inlined! {
        fn load(words: &[[u8; 4]]) -> __m512i = _mm512_loadu_si512(words[..16].as_ptr().cast());
        fn splat_word(word: i32) -> __m512i = _mm512_set1_epi32(word);
        fn nibbles(packed: __m512i, half: usize) -> __m512i =
            _mm512_and_si512(if half == 0 { packed } else { _mm512_srli_epi32::<4>(packed) }, _mm512_set1_epi8(15));
        fn dot4(dots: __m512i, weights: __m512i, input: __m512i) -> __m512i = match VNNI {
            true => _mm512_dpbusd_epi32(dots, weights, input),
            false => _mm512_add_epi16(dots, _mm512_maddubs_epi16(weights, input)),
        };
        fn finish4(dots: __m512i) -> __m512i = if VNNI { dots } else { _mm512_madd_epi16(dots, _mm512_set1_epi16(1)) };
        fn start8(offset: i32) -> __m512i = _mm512_set1_epi32(if VNNI { offset } else { 0 });
        fn dot8(dots: __m512i, weights: __m512i, input: __m512i) -> __m512i = {
            if VNNI {
                return _mm512_dpbusd_epi32(dots, weights, input);
            }
            let signed = _mm512_xor_si512(weights, _mm512_set1_epi8(-128));
            let flipped = _mm512_mask_sub_epi8(input, _mm512_movepi8_mask(signed), _mm512_setzero_si512(), input);
            _mm512_add_epi32(dots, Self::finish4(_mm512_maddubs_epi16(_mm512_abs_epi8(signed), flipped)))
        };
        fn floats(words: __m512i) -> __m512 = _mm512_cvtepi32_ps(words);
        fn halves(bits: &[u16]) -> __m512 = _mm512_cvtph_ps(_mm256_loadu_si256(bits[..16].as_ptr().cast()));
        fn bytes(bytes: &[u8]) -> __m512 =
            _mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(_mm_loadu_si128(bytes[..16].as_ptr().cast())));
        fn splat(value: f32) -> __m512 = _mm512_set1_ps(value);
        fn mul(a: __m512, b: __m512) -> __m512 = _mm512_mul_ps(a, b);
        fn mul_add(a: __m512, b: __m512, c: __m512) -> __m512 = _mm512_fmadd_ps(a, b, c);
        fn store(values: __m512, out: &mut [f32]) -> () = _mm512_storeu_ps(out[..16].as_mut_ptr(), values);
    }
}

struct Avx2;

impl Lanes for Avx2 {
    const WIDTH: usize = 8;
    const TOKENS: usize = 4;
    type Words = __m256i;
    type Floats = __m256;
    inlined! {
        fn load(words: &[[u8; 4]]) -> __m256i = _mm256_loadu_si256(words[..8].as_ptr().cast());
        fn splat_word(word: i32) -> __m256i = _mm256_set1_epi32(word);
        fn nibbles(packed: __m256i, half: usize) -> __m256i =
            _mm256_and_si256(if half == 0 { packed } else { _mm256_srli_epi32::<4>(packed) }, _mm256_set1_epi8(15));
        // Sixteen products of at most 15 * 127 fit a 16-bit lane, so widening waits for `finish4`.
        fn dot4(dots: __m256i, weights: __m256i, input: __m256i) -> __m256i =
            _mm256_add_epi16(dots, _mm256_maddubs_epi16(weights, input));
        fn finish4(dots: __m256i) -> __m256i = _mm256_madd_epi16(dots, _mm256_set1_epi16(1));
        // Unsigned bytes would saturate 16 bits, so the weights get their sign back and need no offset.
        fn start8(_offset: i32) -> __m256i = _mm256_setzero_si256();
        fn dot8(dots: __m256i, weights: __m256i, input: __m256i) -> __m256i = {
            let signed = _mm256_xor_si256(weights, _mm256_set1_epi8(-128));
            let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(signed), _mm256_sign_epi8(input, signed));
            _mm256_add_epi32(dots, Self::finish4(pairs))
        };
        fn floats(words: __m256i) -> __m256 = _mm256_cvtepi32_ps(words);
        fn halves(bits: &[u16]) -> __m256 = _mm256_cvtph_ps(_mm_loadu_si128(bits[..8].as_ptr().cast()));
        fn bytes(bytes: &[u8]) -> __m256 =
            _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64(bytes[..8].as_ptr().cast())));
        fn splat(value: f32) -> __m256 = _mm256_set1_ps(value);
        fn mul(a: __m256, b: __m256) -> __m256 = _mm256_mul_ps(a, b);
        fn mul_add(a: __m256, b: __m256, c: __m256) -> __m256 = _mm256_fmadd_ps(a, b, c);
        fn store(values: __m256, out: &mut [f32]) -> () = _mm256_storeu_ps(out[..8].as_mut_ptr(), values);
    }
}
