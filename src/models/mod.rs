//! Pretrained models other than the chat model: where they come from, and how they run.

mod bert;
pub mod catalog;
mod deberta;
pub mod device;
mod encoder;
mod entailment;
pub mod hub;
mod layers;

pub use encoder::{Encoder, similarity};
pub use entailment::Entailment;

/// The two models that read text without writing any.
pub struct Readers {
    pub encoder: Encoder,
    pub entailment: Entailment,
}
