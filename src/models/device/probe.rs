//! A few small matrix products, by which a device shows that its kernels run at all.
//!
//! CUDA's quantised kernels report no failure: on a card that they were not built for, they leave their output as
//! they found it.

use anyhow::{Result, anyhow, ensure};
use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::{DType, Device, Tensor};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::backend::first_line;
use crate::models::compute::Linear;

const ROWS: usize = 128;
const COLUMNS: usize = 512;
/// Candle has one kernel for up to eight tokens, as in writing, and another for more, as in reading a prompt.
const TOKEN_COUNTS: [usize; 2] = [1, 24];
/// The readers' floats, and the chat model's two kinds of blocks.
const TYPES: [GgmlDType; 3] = [GgmlDType::F32, GgmlDType::Q4K, GgmlDType::Q8_0];
/// Rounding the input to eight bits costs under 1%.
const TOLERANCE: f32 = 0.03;

/// Fails, naming the product, unless `device` gets each of them right.
pub fn run(device: &Device) -> Result<()> {
    compare(|weights, input| multiply_on(device, weights, input))
}

/// The arguments and the result are on the CPU.
fn multiply_on(device: &Device, weights: &QTensor, input: &Tensor) -> candle_core::Result<Tensor> {
    let layer = if weights.dtype() == GgmlDType::F32 {
        // The product is the vendor's library's. Adding a bias brings in one of candle's own kernels.
        Linear::from_floats(&weights.dequantize(device)?, &Tensor::zeros(ROWS, DType::F32, device)?)?
    } else {
        Linear::from_blocks(weights.dtype(), &weights.data()?, (ROWS, COLUMNS), device)?
    };
    layer.forward(&input.to_device(device)?)?.to_device(&Device::Cpu)
}

fn compare(multiply: impl Fn(&QTensor, &Tensor) -> candle_core::Result<Tensor>) -> Result<()> {
    // Every product has inputs of its own, so that memory left over from one cannot pass for the next one's result.
    let mut random = StdRng::seed_from_u64(0);
    for dtype in TYPES {
        let weights = QTensor::quantize(&noise(ROWS, &mut random)?, dtype)?;
        let exact_weights = weights.dequantize(&Device::Cpu)?.t()?;
        for tokens in TOKEN_COUNTS {
            let product = format!("a {tokens}-row {dtype:?} product");
            let input = noise(tokens, &mut random)?;
            let expected = input.matmul(&exact_weights)?;
            let actual =
                multiply(&weights, &input).map_err(|error| anyhow!("{product} failed: {}", first_line(&error)))?;
            let error = length(&(actual - &expected)?)? / length(&expected)?;
            ensure!(error <= TOLERANCE, "{product} is wrong");
        }
    }
    Ok(())
}

fn noise(rows: usize, random: &mut StdRng) -> candle_core::Result<Tensor> {
    let values = (0..rows * COLUMNS).map(|_| random.random_range(-1f32..1.0)).collect();
    Tensor::from_vec(values, (rows, COLUMNS), &Device::Cpu)
}

/// A sum, unlike a maximum, passes on any value that is not a number.
fn length(tensor: &Tensor) -> candle_core::Result<f32> {
    Ok(tensor.sqr()?.sum_all()?.to_scalar::<f32>()?.sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cpu_passes() {
        run(&Device::Cpu).unwrap();
    }

    #[test]
    fn a_fault_in_any_one_kernel_is_found_and_named() {
        for dtype in [GgmlDType::F32, GgmlDType::Q4K, GgmlDType::Q8_0] {
            for tokens in [1, 24] {
                for factor in [0.0, 1.1, f64::NAN] {
                    let faulty = |weights: &QTensor, input: &Tensor| {
                        let product = multiply_on(&Device::Cpu, weights, input)?;
                        let is_broken = weights.dtype() == dtype && input.dim(0)? == tokens;
                        if is_broken { product * factor } else { Ok(product) }
                    };
                    let fault = compare(faulty).unwrap_err();
                    assert_eq!(fault.to_string(), format!("a {tokens}-row {dtype:?} product is wrong"));
                }
            }
        }
    }
}
