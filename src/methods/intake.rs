//! Intake: whether a text is a claim at all.

use anyhow::Result;
use serde_json::json;

use super::prompts::{Prompts, Style};
use super::{Ask, chosen};
use crate::llm::{Priority, Request};
use crate::methods::claims::{could_be, is_question};
use crate::session::{Check, Kind};

pub async fn classify(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<Kind> {
    if is_question(&check.claim.text) {
        return Ok(Kind::Question);
    }
    let kind = |name: &str| name.parse::<Kind>();
    let mut request =
        Request { priority: Priority::Watched, ..prompts.request(&prompts.tasks.intake, check, json!({}))? };
    // A small model calls whatever it doubts an opinion, so the wording must agree with it.
    if prompts.style == Style::Compact {
        request.choices.retain(|choice| kind(&choice.name).is_ok_and(|kind| could_be(kind, &check.claim.text)));
    }
    if request.choices.len() < 2 {
        return Ok(Kind::Claim);
    }
    Ok(kind(chosen(&ask.quietly(request).await?)?)?)
}
