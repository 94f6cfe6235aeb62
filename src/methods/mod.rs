//! The three methods' agents: a check so far goes in, and a typed finding comes out.
//!
//! TED is `debate`, the Synthesis Agent's reading in `synthesis`, and the Analysis Agent in `analysis`. FactAgent is
//! `fact_agent`, with the tools of a `workflow`. RoE is `roe`, with the `bank` of experiences that `reflect` fills.
//! No agent records anything, or knows what runs before or after it.

pub mod analysis;
pub mod bank;
pub mod baseline;
pub mod claims;
pub mod debate;
pub mod fact_agent;
pub mod intake;
pub mod media;
pub mod prompts;
pub mod reflect;
pub mod roe;
pub mod stance;
pub mod synthesis;
pub mod workflow;

use anyhow::{Context, Result};
use async_trait::async_trait;

use crate::llm::{Reply, Request};
use crate::session::{Label, Opinion};

/// How an agent reaches the language model during one step.
#[async_trait]
pub trait Ask: Send + Sync {
    /// The answer is shown as it is written.
    async fn aloud(&self, request: Request) -> Result<Reply>;
    /// For calls that run side by side within one step.
    async fn quietly(&self, request: Request) -> Result<Reply>;
}

fn chosen(reply: &Reply) -> Result<&str> {
    reply.choice.as_deref().context("the model made no choice. Try again, or use another model")
}

/// For a task whose choices are `true` and `false`.
fn opinion(reply: Reply) -> Result<Opinion> {
    Ok(Opinion { label: Label::from_truth(chosen(&reply)? == "true"), text: reply.text })
}
