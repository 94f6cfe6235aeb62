//! Reads the settings and tensors of a GGUF file.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use candle_core::quantized::gguf_file::{Content, TensorInfo, Value};
use candle_core::quantized::{GgmlDType, QStorage, QTensor};
use candle_core::{Device, Shape, Tensor};
use memmap2::{Mmap, MmapOptions};

use crate::base::panics;
use crate::models::compute::Linear;

/// The kernels read a tensor's bytes as numbers of up to this size.
const ALIGNMENT: u64 = 4;

/// The file may well be sound.
#[derive(Debug, thiserror::Error)]
#[error("it is quantised in a way that the built-in engine does not read, such as IQ, TQ or MXFP4")]
pub struct UnknownQuantisation;

/// Tensors are named without the `.weight` or `.bias` at the end.
pub struct Gguf {
    file: File,
    pub content: Content,
}

/// A matrix left on disk, for the embedding table, of which a check needs few rows.
pub struct Table {
    bytes: Mmap,
    dtype: GgmlDType,
    rows: usize,
    columns: usize,
}

impl Gguf {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        match panics::caught(|| Content::read(&mut BufReader::new(&file))) {
            Some(Ok(content)) => Ok(Self { file, content }),
            // Candle's error has no type of its own.
            Some(Err(error)) if error.to_string().contains("unknown dtype") => bail!(UnknownQuantisation),
            _ => bail!("it is not a GGUF file that can be read"),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.content.metadata.get(key)
    }

    pub fn number(&self, key: &str) -> Result<usize> {
        let number = self.get(key).and_then(|value| value.to_u64().ok());
        Ok(number.with_context(|| format!("it does not give {key}"))? as usize)
    }

    pub fn float(&self, key: &str) -> Option<f32> {
        self.get(key)?.to_f32().ok()
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.to_string().ok().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.info(name).is_ok()
    }

    pub fn dimensions(&self, name: &str) -> Result<(usize, usize)> {
        Ok(self.info(name)?.shape.dims2()?)
    }

    pub fn vector(&self, name: &str, length: usize, device: &Device) -> Result<Tensor> {
        let info = self.info(name)?;
        check_shape(name, info, &[length])?;
        dequantise(info.ggml_dtype, &self.map(info)?, info.shape.clone(), device)
    }

    pub fn bias(&self, name: &str, length: usize, device: &Device) -> Result<Tensor> {
        let name = format!("{name}.bias");
        let info = self.content.tensor_infos.get(&name).with_context(|| format!("it has no tensor {name}"))?;
        check_shape(&name, info, &[length])?;
        dequantise(info.ggml_dtype, &self.map(info)?, info.shape.clone(), device)
    }

    /// Each matrix is mapped only while it is packed, so memory holds one copy of the weights.
    pub fn linear(&self, name: &str, shape: [usize; 2], device: &Device) -> Result<Linear> {
        let info = self.info(name)?;
        check_shape(name, info, &shape)?;
        Ok(Linear::from_blocks(info.ggml_dtype, &self.map(info)?, info.shape.dims2()?, device)?)
    }

    pub fn table(&self, name: &str) -> Result<Table> {
        let info = self.info(name)?;
        let (rows, columns) = info.shape.dims2()?;
        Ok(Table { bytes: self.map(info)?, dtype: info.ggml_dtype, rows, columns })
    }

    fn info(&self, name: &str) -> Result<&TensorInfo> {
        self.content.tensor_infos.get(&format!("{name}.weight")).with_context(|| format!("it has no tensor {name}"))
    }

    /// The arithmetic saturates, as a damaged file can give any number.
    fn map(&self, info: &TensorInfo) -> Result<Mmap> {
        let dtype = info.ggml_dtype;
        let columns = info.shape.dims().last().copied().unwrap_or(0);
        let count = info.shape.dims().iter().copied().fold(1, usize::saturating_mul);
        ensure!(count > 0 && columns.is_multiple_of(dtype.block_size()), "a tensor has an impossible shape");

        let length = (count / dtype.block_size()).saturating_mul(dtype.type_size());
        let start = self.content.tensor_data_offset.saturating_add(info.offset);
        let end = start.saturating_add(length as u64);
        ensure!(end <= self.file.metadata()?.len(), "the file is cut short");
        ensure!(start.is_multiple_of(ALIGNMENT), "a tensor is not aligned");

        // SAFETY: model files are replaced by renaming, never changed in place.
        Ok(unsafe { MmapOptions::new().offset(start).len(length).map(&self.file) }?)
    }
}

impl Table {
    pub fn select(&self, ids: &[u32], device: &Device) -> Result<Tensor> {
        let row_bytes = self.bytes.len() / self.rows;
        let mut bytes = Vec::with_capacity(ids.len() * row_bytes);
        for &id in ids {
            let start = id as usize * row_bytes;
            let row = self.bytes.get(start..start + row_bytes).context("the tokenizer does not fit the model")?;
            bytes.extend_from_slice(row);
        }
        dequantise(self.dtype, &bytes, (ids.len(), self.columns).into(), device)
    }
}

/// The kernels index by the model's sizes, and take these shapes on trust.
fn check_shape(name: &str, info: &TensorInfo, shape: &[usize]) -> Result<()> {
    ensure!(info.shape.dims() == shape, "its tensor {name} does not have the shape {shape:?} that its settings give");
    Ok(())
}

fn dequantise(dtype: GgmlDType, bytes: &[u8], shape: Shape, device: &Device) -> Result<Tensor> {
    let storage = QStorage::from_data(bytes.into(), &Device::Cpu, dtype)?;
    Ok(QTensor::new(storage, shape)?.dequantize(device)?)
}
