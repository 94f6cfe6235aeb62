//! The matrix kernel's registers on x86: AVX2, and AVX-512 with or without VNNI.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::asm;
use std::arch::x86_64::*;

use super::kernel::{Compiled, Lanes, compiled, inlined};

pub const VNNI: Compiled = compiled!("AVX-512 VNNI", Avx512<true>, "avx512f,avx512bw,avx512vl,avx512vnni", has_vnni);
pub const AVX512: Compiled = compiled!("AVX-512", Avx512<false>, "avx512f,avx512bw,avx512vl", has_avx512);
pub const AVX2: Compiled = compiled!("AVX2", Avx2, "avx2,fma,f16c", has_avx2);

pub fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") && is_x86_feature_detected!("f16c")
}

pub fn has_avx512() -> bool {
    is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl") && is_x86_feature_detected!("avx512dq")
}

fn has_vnni() -> bool {
    has_avx512() && is_x86_feature_detected!("avx512vnni")
}

/// The same sums, at no cost. The compiler would otherwise regroup a run of additions, and run out of registers.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn pinned(mut sums: __m256i) -> __m256i {
    asm!("/* {0} */", inout(ymm_reg) sums, options(nomem, nostack, preserves_flags));
    sums
}

#[inline]
#[target_feature(enable = "avx512f")]
unsafe fn pinned_wide(mut sums: __m512i) -> __m512i {
    asm!("/* {0} */", inout(zmm_reg) sums, options(nomem, nostack, preserves_flags));
    sums
}

/// VNNI fuses the products and their sum. Without it they are made as in `Avx2`.
struct Avx512<const FUSED: bool>;

impl<const FUSED: bool> Lanes for Avx512<FUSED> {
    const WIDTH: usize = 16;
    const TOKENS: usize = 6;
    type Words = __m512i;
    type Floats = __m512;
    inlined! {
        fn load(words: &[[u8; 4]]) -> __m512i = _mm512_loadu_si512(words[..16].as_ptr().cast());
        fn splat_word(word: i32) -> __m512i = _mm512_set1_epi32(word);
        fn nibbles(packed: __m512i, half: usize) -> __m512i =
            _mm512_and_si512(if half == 0 { packed } else { _mm512_srli_epi32::<4>(packed) }, _mm512_set1_epi8(15));
        fn dot4(dots: __m512i, weights: __m512i, input: __m512i) -> __m512i = match FUSED {
            true => _mm512_dpbusd_epi32(dots, weights, input),
            false => pinned_wide(_mm512_add_epi16(dots, _mm512_maddubs_epi16(weights, input))),
        };
        fn finish4(dots: __m512i) -> __m512i = if FUSED { dots } else { _mm512_madd_epi16(dots, _mm512_set1_epi16(1)) };
        fn start8(offset: i32) -> __m512i = _mm512_set1_epi32(if FUSED { offset } else { 0 });
        fn dot8(dots: __m512i, weights: __m512i, input: __m512i) -> __m512i = {
            if FUSED {
                return _mm512_dpbusd_epi32(dots, weights, input);
            }
            let signed = _mm512_xor_si512(weights, _mm512_set1_epi8(-128));
            let flipped = _mm512_mask_sub_epi8(input, _mm512_movepi8_mask(signed), _mm512_setzero_si512(), input);
            let pairs = _mm512_maddubs_epi16(_mm512_abs_epi8(signed), flipped);
            pinned_wide(_mm512_add_epi32(dots, Self::finish4(pairs)))
        };
        fn floats(words: __m512i) -> __m512 = _mm512_cvtepi32_ps(words);
        fn halves(bits: &[u16]) -> __m512 = _mm512_cvtph_ps(_mm256_loadu_si256(bits[..16].as_ptr().cast()));
        fn bytes(bytes: &[u8]) -> __m512 =
            _mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(_mm_loadu_si128(bytes[..16].as_ptr().cast())));
        fn splat(value: f32) -> __m512 = _mm512_set1_ps(value);
        fn mul(a: __m512, b: __m512) -> __m512 = _mm512_mul_ps(a, b);
        fn mul_add(a: __m512, b: __m512, c: __m512) -> __m512 = _mm512_fmadd_ps(a, b, c);
        fn store(values: __m512, out: &mut [f32]) -> () = _mm512_storeu_ps(out[..16].as_mut_ptr(), values);
        fn prefetch(address: *const i8) -> () = _mm_prefetch::<_MM_HINT_T1>(address);
    }
}

struct Avx2;

impl Lanes for Avx2 {
    const WIDTH: usize = 8;
    const TOKENS: usize = 6;
    type Words = __m256i;
    type Floats = __m256;
    inlined! {
        fn load(words: &[[u8; 4]]) -> __m256i = _mm256_loadu_si256(words[..8].as_ptr().cast());
        fn splat_word(word: i32) -> __m256i = _mm256_set1_epi32(word);
        fn nibbles(packed: __m256i, half: usize) -> __m256i =
            _mm256_and_si256(if half == 0 { packed } else { _mm256_srli_epi32::<4>(packed) }, _mm256_set1_epi8(15));
        // Sixteen products of at most 15 * 127 fit a 16-bit lane, so widening waits for `finish4`.
        fn dot4(dots: __m256i, weights: __m256i, input: __m256i) -> __m256i =
            pinned(_mm256_add_epi16(dots, _mm256_maddubs_epi16(weights, input)));
        fn finish4(dots: __m256i) -> __m256i = _mm256_madd_epi16(dots, _mm256_set1_epi16(1));
        // Unsigned bytes would saturate 16 bits, so the weights get their sign back and need no offset.
        fn start8(_offset: i32) -> __m256i = _mm256_setzero_si256();
        fn dot8(dots: __m256i, weights: __m256i, input: __m256i) -> __m256i = {
            let signed = _mm256_xor_si256(weights, _mm256_set1_epi8(-128));
            let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(signed), _mm256_sign_epi8(input, signed));
            pinned(_mm256_add_epi32(dots, Self::finish4(pairs)))
        };
        fn floats(words: __m256i) -> __m256 = _mm256_cvtepi32_ps(words);
        fn halves(bits: &[u16]) -> __m256 = _mm256_cvtph_ps(_mm_loadu_si128(bits[..8].as_ptr().cast()));
        fn bytes(bytes: &[u8]) -> __m256 =
            _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64(bytes[..8].as_ptr().cast())));
        fn splat(value: f32) -> __m256 = _mm256_set1_ps(value);
        fn mul(a: __m256, b: __m256) -> __m256 = _mm256_mul_ps(a, b);
        fn mul_add(a: __m256, b: __m256, c: __m256) -> __m256 = _mm256_fmadd_ps(a, b, c);
        fn store(values: __m256, out: &mut [f32]) -> () = _mm256_storeu_ps(out[..8].as_mut_ptr(), values);
        fn prefetch(address: *const i8) -> () = _mm_prefetch::<_MM_HINT_T1>(address);
    }
}
