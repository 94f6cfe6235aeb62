//! Chooses where tensors live. It never hands out a GPU that has not passed the `probe`.

mod backend;
mod probe;

use anyhow::Result;
use candle_core::Device;
use serde::Deserialize;

use self::backend::{CUDA, METAL};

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
        match self {
            Self::Cpu => Ok(Device::Cpu),
            Self::Cuda => CUDA.device(),
            Self::Metal => METAL.device(),
            // `why_cpu` gives the reason, if there is no GPU to be had.
            Self::Auto => Ok(CUDA.device().or_else(|_| METAL.device()).unwrap_or(Device::Cpu)),
        }
    }
}

/// Why `choice` leads to the CPU.
pub fn why_cpu(choice: DeviceChoice) -> &'static str {
    if choice == DeviceChoice::Cpu {
        return "the CPU was asked for";
    }
    let refusal = CUDA.refusal().or_else(|| METAL.refusal());
    refusal.unwrap_or("this build has no GPU support; build with --features cuda or --features metal")
}

pub fn name(device: &Device) -> &'static str {
    match device {
        Device::Cpu => "cpu",
        Device::Cuda(_) => "cuda",
        Device::Metal(_) => "metal",
    }
}

/// Why `device` runs slower than it could, if it does.
pub fn why_slow(device: &Device) -> Option<&'static str> {
    let is_slow = device.is_cuda() && CUDA.has_slow_kernels();
    is_slow.then_some(
        "the fast quantised kernels gave wrong results on this card, so the built-in model uses slower ones; \
         build for the card's compute capability",
    )
}
