//! Pretrained models other than the chat model: where they come from, and how they run.
//!
//! `catalog` and `hub` find a model's files. `device` chooses where it runs, and `compute` has the kernels, which the
//! chat model uses too. `Readers` joins the encoder and the entailment model to a `Memo` of what they have read.

mod batch;
mod bert;
pub mod catalog;
mod checkpoint;
pub mod compute;
mod deberta;
pub mod device;
mod encoder;
mod entailment;
pub mod generated;
pub mod hub;
mod layers;
mod memo;
mod padding;
mod readers;
mod reranker;
#[cfg(test)]
mod tests;

pub use encoder::{Encoder, TopLayers, similarity};
pub use entailment::{Entailment, Reading};
pub use memo::Memo;
pub use readers::{Embedder, NO_ENTAILMENT, ReaderNames, Readers};
pub use reranker::Reranker;
