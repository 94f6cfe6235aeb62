//! Activations and normalisation. Candle's CPU versions call `exp` one value at a time.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use candle_core::{D, Result, Tensor};
use candle_nn::ops::{layer_norm, softmax_last_dim};
use rayon::prelude::*;

use super::{vectorised, with_values};

/// `silu(gate) * up`.
pub fn swiglu(gate: &Tensor, up: &Tensor) -> Result<Tensor> {
    if !gate.device().is_cpu() {
        return gate.silu()? * up;
    }
    with_values(up, |up| map_rows(gate, |at, row| swiglu_row(row, &up[at..])))?
}

/// The exact (error function) form that BERT models are trained with.
pub fn gelu(input: &Tensor) -> Result<Tensor> {
    if !input.device().is_cpu() {
        return input.gelu_erf();
    }
    map_rows(input, |_, row| gelu_row(row))
}

/// Softmax of `scores * scale` along the last dimension.
pub fn softmax(scores: &Tensor, scale: f32) -> Result<Tensor> {
    if !scores.device().is_cpu() {
        return softmax_last_dim(&(scores * f64::from(scale))?);
    }
    map_rows(scores, |_, row| softmax_row(row, scale))
}

/// Layer normalisation of `input + residual`.
pub fn add_norm(input: &Tensor, residual: &Tensor, gain: &Tensor, bias: &Tensor, epsilon: f32) -> Result<Tensor> {
    if !input.device().is_cpu() {
        return layer_norm(&(input + residual)?, gain, bias, epsilon);
    }
    let gain = gain.to_vec1::<f32>()?;
    let bias = bias.to_vec1::<f32>()?;
    with_values(residual, |residual| {
        map_rows(input, |at, row| add_norm_row(row, &residual[at..], &gain, &bias, epsilon))
    })?
}

/// Copies `input` and lets `change` rewrite each row, given the row's offset.
fn map_rows(input: &Tensor, change: impl Fn(usize, &mut [f32]) + Sync) -> Result<Tensor> {
    const VALUES_WORTH_A_THREAD: usize = 32_768;
    let width = input.dim(D::Minus1)?;
    let mut output = vec![0f32; input.elem_count()];
    with_values(input, |values| {
        let rows = output.par_chunks_mut(width).enumerate();
        rows.with_min_len(VALUES_WORTH_A_THREAD.div_ceil(width)).for_each(|(index, row)| {
            row.copy_from_slice(&values[index * width..][..width]);
            change(index * width, row);
        });
    })?;
    Tensor::from_vec(output, input.shape(), input.device())
}

/// `e^x` to about six digits, without branches so that loops over it vectorise.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding this leaves the nearest integer in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    const MANTISSA_BITS: u32 = 23;
    // Taylor's series, highest power first, after that of 1 / 720.
    const TERMS: [f32; 6] = [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    // It keeps later products clear of subnormal numbers, which are very slow.
    const LOWEST: f32 = -60.0;
    const HIGHEST: f32 = 80.0;

    let x = if x < LOWEST { LOWEST } else { x };
    let x = if x > HIGHEST { HIGHEST } else { x };
    let shifted = x.mul_add(LOG2_E, ROUNDER);
    let rest = (shifted - ROUNDER).mul_add(-LN_2, x);
    let series = TERMS.iter().fold(1.0f32 / 720.0, |sum, &term| sum.mul_add(rest, term));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << MANTISSA_BITS))
}

/// Folds in sixteen independent lanes, since the compiler may not reorder a float reduction.
#[inline(always)]
fn reduce(values: &[f32], start: f32, map: impl Fn(f32) -> f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (chunks, tail) = values.as_chunks::<16>();
    let mut lanes = [start; 16];
    for chunk in chunks {
        for (lane, &value) in lanes.iter_mut().zip(chunk) {
            *lane = join(*lane, map(value));
        }
    }
    tail.iter().map(|&value| map(value)).chain(lanes).fold(start, &join)
}

vectorised! {
    fn swiglu_row(gate: &mut [f32], up: &[f32]) {
        for (gate, up) in gate.iter_mut().zip(up) {
            *gate = *gate * up / (1.0 + exp(-*gate));
        }
    }
}

vectorised! {
    fn gelu_row(row: &mut [f32]) {
        // The error function, by Abramowitz and Stegun's formula 7.1.26.
        const TERMS: [f32; 4] = [-1.453_152, 1.421_413_8, -0.284_496_72, 0.254_829_6];
        for x in row {
            let z = x.abs() * FRAC_1_SQRT_2;
            let t = 1.0 / z.mul_add(0.327_591_1, 1.0);
            let series = TERMS.iter().fold(1.061_405_4f32, |sum, &term| sum.mul_add(t, term));
            let erf = 1.0 - series * t * exp(-z * z);
            *x = 0.5 * (*x + x.abs() * erf);
        }
    }
}

vectorised! {
    pub(super) fn softmax_row(row: &mut [f32], scale: f32) {
        let peak = reduce(row, f32::MIN, |x| x, |a, b| if b > a { b } else { a });
        for x in row.iter_mut() {
            *x = exp((*x - peak) * scale);
        }
        let inverse = 1.0 / reduce(row, 0.0, |x| x, |a, b| a + b);
        for x in row {
            *x *= inverse;
        }
    }
}

vectorised! {
    fn add_norm_row(row: &mut [f32], residual: &[f32], gain: &[f32], bias: &[f32], epsilon: f32) {
        for (x, residual) in row.iter_mut().zip(residual) {
            *x += residual;
        }
        let count = row.len() as f32;
        let mean = reduce(row, 0.0, |x| x, |a, b| a + b) / count;
        let variance = reduce(row, 0.0, |x| (x - mean) * (x - mean), |a, b| a + b) / count;
        let inverse = (variance + epsilon).sqrt().recip();
        for ((x, gain), bias) in row.iter_mut().zip(gain).zip(bias) {
            *x = (*x - mean) * inverse * gain + bias;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::compute::testing::{noise, relative_error};

    fn assert_close(name: &str, actual: Result<Tensor>, expected: Result<Tensor>) {
        let error = relative_error(&actual.unwrap(), &expected.unwrap());
        assert!(error < 1e-4, "{name}: {error}");
    }

    #[test]
    fn each_operation_agrees_with_candle() {
        let input = (noise((7, 53), 1) * 9.0).unwrap();
        let other = noise((7, 53), 2);
        let gain = noise(53, 3);
        let bias = noise(53, 4);
        assert_close("swiglu", swiglu(&input, &other), input.silu().unwrap() * &other);
        assert_close("gelu", gelu(&input), input.gelu_erf());
        assert_close("softmax", softmax(&input, 20.0), softmax_last_dim(&(&input * 20.0).unwrap()));
        let sum = (&input + &other).unwrap();
        assert_close("add_norm", add_norm(&input, &other, &gain, &bias, 1e-7), layer_norm(&sum, &gain, &bias, 1e-7));
    }
}
