//! Pretrained models other than the chat model: where they come from, and how they run.

mod bert;
pub mod catalog;
mod deberta;
pub mod device;
mod encoder;
mod entailment;
pub mod hub;
mod layers;

use anyhow::Result;
use candle_core::Device;

use crate::progress::Reporter;

pub use encoder::{Encoder, similarity};
pub use entailment::{Entailment, Reading};

/// The two models that read text without writing any.
pub struct Readers {
    pub encoder: Encoder,
    pub entailment: Entailment,
}

impl Readers {
    pub async fn load(encoder: &str, entailment: &str, hub: &hub::Hub, device: &Device, progress: &Reporter) -> Result<Self> {
        let folders = (hub.folder(encoder, progress).await?, hub.folder(entailment, progress).await?);
        progress.working("Loading the encoder and the entailment model");
        let device = device.clone();
        let load = move || {
            let (encoder, entailment) = rayon::join(|| Encoder::load(&folders.0, &device), || Entailment::load(&folders.1, &device));
            Ok(Self { encoder: encoder?, entailment: entailment? })
        };
        tokio::task::spawn_blocking(load).await?
    }
}
