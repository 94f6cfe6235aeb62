//! A linear layer that takes the fastest path its weights and device allow.

use candle_core::quantized::{GgmlDType, QMatMul, QStorage, QTensor};
use candle_core::{DType, Device, Module, Result, Tensor};

use super::kernel::Kernel;
use super::panels::Panels;
use super::{in_cpu_style, with_values};

/// llama.cpp's usual files mix these in. Eight bits hold them with little more memory, and our kernels then serve.
const WIDENED: [GgmlDType; 4] = [GgmlDType::Q5_0, GgmlDType::Q5_1, GgmlDType::Q5K, GgmlDType::Q6K];

pub struct Linear(Path);

enum Path {
    Candle { weights: QMatMul, bias: Option<Tensor> },
    Packed { panels: Panels, bias: Option<Vec<f32>> },
}

impl Linear {
    /// From a matrix as a GGUF file stores it. `shape` is its rows and columns.
    pub fn from_blocks(dtype: GgmlDType, data: &[u8], shape: (usize, usize), device: &Device) -> Result<Self> {
        if let Some(panels) = Self::pack(dtype, data, shape, device) {
            return Ok(Self(Path::Packed { panels, bias: None }));
        }
        let storage = QStorage::from_data(data.into(), device, dtype)?;
        let weights = QMatMul::from_qtensor(QTensor::new(storage, shape)?)?;
        Ok(Self(Path::Candle { weights, bias: None }))
    }

    /// From float weights, which are cut to eight bits where that is faster.
    pub fn from_floats(weights: &Tensor, bias: &Tensor) -> Result<Self> {
        let weights = weights.to_dtype(DType::F32)?;
        let bias = bias.to_dtype(DType::F32)?;
        if in_cpu_style(weights.device()) && weights.dim(1)?.is_multiple_of(GgmlDType::Q8_0.block_size()) {
            let blocks = QTensor::quantize(&weights, GgmlDType::Q8_0)?;
            if let Some(panels) = Self::pack(GgmlDType::Q8_0, &blocks.data()?, weights.dims2()?, weights.device()) {
                return Ok(Self(Path::Packed { panels, bias: Some(bias.to_vec1()?) }));
            }
        }
        Ok(Self(Path::Candle { weights: QMatMul::Tensor(weights), bias: Some(bias) }))
    }

    /// `None` where our own kernels do not serve.
    fn pack(dtype: GgmlDType, data: &[u8], shape: (usize, usize), device: &Device) -> Option<Panels> {
        if !device.is_cpu() {
            return None;
        }
        let (rows, columns) = shape;
        let fastest = Kernel::available().next()?;
        if WIDENED.contains(&dtype) {
            return Panels::pack(fastest, GgmlDType::Q8_0, &widened(dtype, data).ok()?, rows, columns);
        }
        Panels::pack(fastest, dtype, data, rows, columns)
    }

    /// `[tokens, columns]` to `[tokens, rows]`.
    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        match &self.0 {
            Path::Candle { weights, bias: None } => weights.forward(&input.contiguous()?),
            Path::Candle { weights, bias: Some(bias) } => weights.forward(&input.contiguous()?)?.broadcast_add(bias),
            Path::Packed { panels, bias } => {
                let (tokens, columns) = input.dims2()?;
                if columns != panels.columns || tokens == 0 {
                    candle_core::bail!("a layer of {} columns was given {tokens} by {columns} values", panels.columns);
                }
                let output = with_values(input, |values| panels.multiply(values, bias.as_deref()))?;
                Tensor::from_vec(output, (tokens, panels.rows), &Device::Cpu)
            }
        }
    }
}

/// As Q8_0. It goes a piece at a time, since a vocabulary's matrix is a gigabyte as floats.
fn widened(dtype: GgmlDType, data: &[u8]) -> Result<Vec<u8>> {
    const BLOCKS_A_PIECE: usize = 256;
    let mut bytes = Vec::new();
    for piece in data.chunks(BLOCKS_A_PIECE * dtype.type_size()) {
        let values = piece.len() / dtype.type_size() * dtype.block_size();
        let blocks = QTensor::new(QStorage::from_data(piece.into(), &Device::Cpu, dtype)?, values)?;
        bytes.extend_from_slice(&QTensor::quantize(&blocks.dequantize(&Device::Cpu)?, GgmlDType::Q8_0)?.data()?);
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::compute::testing::{noise, relative_error};

    #[test]
    fn a_matrix_of_five_or_six_bits_multiplies_as_it_is_stored() {
        for dtype in [GgmlDType::Q5_0, GgmlDType::Q6K] {
            let weights = QTensor::quantize(&noise((160, 512), 1), dtype).unwrap();
            let input = noise((5, 512), 2);
            let layer = Linear::from_blocks(dtype, &weights.data().unwrap(), (160, 512), &Device::Cpu).unwrap();
            let expected = input.matmul(&weights.dequantize(&Device::Cpu).unwrap().t().unwrap()).unwrap();
            assert!(relative_error(&layer.forward(&input).unwrap(), &expected) < 0.02, "{dtype:?}");
        }
    }

    #[test]
    fn float_layers_match_candle_whether_or_not_their_shape_can_be_packed() {
        for (rows, columns) in [(64, 96), (3, 96), (32, 20)] {
            let weights = noise((rows, columns), 1);
            let bias = noise(rows, 2);
            let input = noise((5, columns), 3);
            let actual = Linear::from_floats(&weights, &bias).unwrap().forward(&input).unwrap();
            let expected = candle_nn::Linear::new(weights, Some(bias)).forward(&input).unwrap();
            assert!(relative_error(&actual, &expected) < 0.01);
        }
    }
}
