//! The matrix kernel's registers on Arm: NEON with the dot product, which Apple's chips and recent servers have.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use super::kernel::{Compiled, Lanes, compiled, inlined};

pub const DOT_PRODUCT: Compiled =
    compiled!("NEON dot product", Neon, "neon,dotprod", || is_aarch64_feature_detected!("dotprod"));

/// Adds to each lane the four products of its signed bytes. Rust has no stable intrinsic for it.
#[inline]
#[target_feature(enable = "neon,dotprod")]
unsafe fn dot(mut sums: int32x4_t, left: int32x4_t, right: int32x4_t) -> int32x4_t {
    asm!(
        "sdot {sums:v}.4s, {left:v}.16b, {right:v}.16b",
        sums = inout(vreg) sums,
        left = in(vreg) left,
        right = in(vreg) right,
        options(pure, nomem, nostack, preserves_flags),
    );
    sums
}

/// From four half-precision floats.
#[inline(always)]
unsafe fn widen(halves: uint16x4_t) -> float32x4_t {
    let floats;
    asm!(
        "fcvtl {floats:v}.4s, {halves:v}.4h",
        floats = lateout(vreg) floats,
        halves = in(vreg) halves,
        options(pure, nomem, nostack, preserves_flags),
    );
    floats
}

/// The same operation on both registers of a pair.
macro_rules! both {
    ($operation:ident($($pair:expr),*)) => {
        [$operation($($pair[0]),*), $operation($($pair[1]),*)]
    };
}

type Words = [int32x4_t; 2];
type Floats = [float32x4_t; 2];

/// Registers go in pairs, so that each word of input that is loaded serves four dot products.
struct Neon;

impl Lanes for Neon {
    const WIDTH: usize = 8;
    const TOKENS: usize = 3;
    type Words = Words;
    type Floats = Floats;
    inlined! {
        fn load(words: &[[u8; 4]]) -> Words = {
            let bytes = vld1q_u8_x2(words[..8].as_ptr().cast());
            [vreinterpretq_s32_u8(bytes.0), vreinterpretq_s32_u8(bytes.1)]
        };
        fn splat_word(word: i32) -> Words = [vdupq_n_s32(word); 2];
        fn nibbles(packed: Words, half: usize) -> Words = {
            let shifted = if half == 0 { packed } else { [vshrq_n_s32::<4>(packed[0]), vshrq_n_s32::<4>(packed[1])] };
            both!(vandq_s32(shifted, Self::splat_word(0x0F0F_0F0F)))
        };
        fn dot4(dots: Words, weights: Words, input: Words) -> Words = both!(dot(dots, weights, input));
        fn finish4(dots: Words) -> Words = dots;
        // Both sides are signed here, so the weights get their sign back and need no offset.
        fn start8(_offset: i32) -> Words = Self::splat_word(0);
        fn dot8(dots: Words, weights: Words, input: Words) -> Words = {
            let signed = both!(veorq_s32(weights, Self::splat_word(i32::from_ne_bytes([0x80; 4]))));
            both!(dot(dots, signed, input))
        };
        fn floats(words: Words) -> Floats = both!(vcvtq_f32_s32(words));
        fn halves(bits: &[u16]) -> Floats = {
            let halves = vld1q_u16(bits[..8].as_ptr());
            [widen(vget_low_u16(halves)), widen(vget_high_u16(halves))]
        };
        fn bytes(bytes: &[u8]) -> Floats = {
            let shorts = vmovl_u8(vld1_u8(bytes[..8].as_ptr()));
            both!(vcvtq_f32_u32([vmovl_u16(vget_low_u16(shorts)), vmovl_high_u16(shorts)]))
        };
        fn splat(value: f32) -> Floats = [vdupq_n_f32(value); 2];
        fn mul(a: Floats, b: Floats) -> Floats = both!(vmulq_f32(a, b));
        fn mul_add(a: Floats, b: Floats, c: Floats) -> Floats = both!(vfmaq_f32(c, a, b));
        fn store(values: Floats, out: &mut [f32]) -> () =
            vst1q_f32_x2(out[..8].as_mut_ptr(), float32x4x2_t(values[0], values[1]));
        // A hint can slow a processor down too, and none has been timed on Arm.
        fn prefetch(_address: *const i8) -> () = ();
    }
}
