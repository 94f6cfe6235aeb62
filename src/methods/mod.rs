//! The three methods' agents: a check so far goes in, and a typed finding comes out.
//!
//! TED is `debate`, the Synthesis Agent's reading in `synthesis`, and the Analysis Agent in `analysis`. FactAgent is
//! `fact_agent`, with the tools of a `workflow`. RoE is `roe`, with the `bank` of experiences that `reflect` fills.
//! What they write is checked by `scrutiny`.
//! No agent records anything, or knows what runs before or after it.

pub mod analysis;
pub mod bank;
pub mod baseline;
pub mod claims;
pub mod debate;
pub mod exhibits;
pub mod fact_agent;
pub mod intake;
pub mod media;
pub mod prompts;
pub mod reflect;
pub mod roe;
pub mod scrutiny;
pub mod searches;
pub mod stance;
pub mod synthesis;
pub mod workflow;

use anyhow::{Context, Result};
use async_trait::async_trait;

use crate::llm::{Reply, Request};
use crate::session::{Check, Label, Opinion, Sentence};

/// How an agent reaches the language model during one step.
#[async_trait]
pub trait Ask: Send + Sync {
    /// The answer is shown as it is written.
    async fn aloud(&self, request: Request) -> Result<Reply>;
    /// For calls that run side by side within one step.
    async fn quietly(&self, request: Request) -> Result<Reply>;
    /// Aloud, and each sentence is checked against `check`'s passages as it ends. None is, in a language that the
    /// entailment model cannot read.
    async fn checked(&self, request: Request, check: &Check) -> Result<(Reply, Vec<Sentence>)>;
}

fn chosen(reply: &Reply) -> Result<&str> {
    reply.choice.as_deref().context("the model made no choice. Try again, or use another model")
}

/// For a task whose choices are labels.
fn opinion(reply: Reply) -> Result<Opinion> {
    Ok(Opinion::new(Label::named(chosen(&reply)?).context("the model chose no verdict")?, reply.text))
}

/// The same, with its sentences checked. It has a lean if it is `unproven` and the model shows its odds.
async fn checked_opinion(request: Request, check: &Check, ask: &dyn Ask) -> Result<Opinion> {
    let labels: Vec<Option<Label>> = request.choices.iter().map(|choice| Label::named(&choice.name)).collect();
    let (reply, sentences) = ask.checked(request, check).await?;
    let rulings = labels.into_iter().zip(&reply.odds).filter_map(|(label, odds)| Some((label?.truth()?, odds)));
    let lean = rulings.max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(is_true, _)| Label::from_truth(is_true));

    let opinion = opinion(reply)?;
    Ok(Opinion { lean: lean.filter(|_| opinion.label == Label::Unproven), sentences, ..opinion })
}

/// With no evidence, `unproven` would be the one sound answer and tell nothing. So the model is asked for its lean.
fn offer_unproven_only_with_evidence(request: &mut Request, check: &Check) {
    if !has_evidence(check) && request.choices.len() > 2 {
        request.choices.retain(|choice| choice.name != Label::Unproven.name());
    }
}

fn has_evidence(check: &Check) -> bool {
    check.ledger.counting().next().is_some()
}
