//! Intake: whether a text is a claim at all.

use anyhow::Result;
use serde_json::json;

use super::prompts::Prompts;
use super::{Ask, chosen};
use crate::intake::is_question;
use crate::llm::{Priority, Request};
use crate::session::{Check, Kind};

pub async fn classify(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<Kind> {
    if is_question(&check.claim.text) {
        return Ok(Kind::Question);
    }
    let request = Request { priority: Priority::Watched, ..prompts.request(&prompts.tasks.intake, check, json!({}))? };
    Ok(serde_json::from_value(chosen(&ask.quietly(request).await?)?.into())?)
}
