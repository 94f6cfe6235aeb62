//! Chooses where tensors live.

use anyhow::{Context, Result, bail};
use candle_core::{Device, utils};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum DeviceChoice {
    #[default]
    Auto,
    Cpu,
    Cuda,
    Metal,
}

impl DeviceChoice {
    pub fn open(self) -> Result<Device> {
        let gpu = |name: &str, built: bool, open: fn(usize) -> candle_core::Result<Device>| {
            if !built {
                bail!("this build has no {name} support. Build with `--features {name}`, or use `--device cpu`");
            }
            open(0)
                .with_context(|| format!("no {name} device could be opened; check the driver, or use `--device cpu`"))
        };
        match self {
            Self::Cpu => Ok(Device::Cpu),
            Self::Cuda => gpu("cuda", utils::cuda_is_available(), Device::new_cuda),
            Self::Metal => gpu("metal", utils::metal_is_available(), Device::new_metal),
            Self::Auto => Ok(Self::Cuda.open().or_else(|_| Self::Metal.open()).unwrap_or(Device::Cpu)),
        }
    }
}

/// Why `choice` leads to the CPU.
pub fn why_cpu(choice: DeviceChoice) -> &'static str {
    match choice {
        DeviceChoice::Cpu => "the CPU was asked for",
        _ if utils::cuda_is_available() => "no CUDA device could be opened; check the driver",
        _ if utils::metal_is_available() => "no Metal device could be opened",
        _ => "this build has no GPU support; build with --features cuda or --features metal",
    }
}

pub fn name(device: &Device) -> &'static str {
    match device {
        Device::Cpu => "cpu",
        Device::Cuda(_) => "cuda",
        Device::Metal(_) => "metal",
    }
}
