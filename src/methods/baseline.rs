//! The language model on its own, which `eval` sets beside the three methods.

use anyhow::Result;
use serde_json::json;

use super::debate::transcript;
use super::prompts::Prompts;
use super::{Ask, opinion};
use crate::session::{Check, Opinion, Step};

/// With `reasons_first`, the model thinks step by step before it is asked.
pub async fn answer(prompts: &Prompts, reasons_first: bool, check: &Check, ask: &dyn Ask) -> Result<Opinion> {
    let mut reasoning = None;
    if reasons_first {
        reasoning = Some(ask.quietly(prompts.request(&prompts.tasks.reasoning, check, json!({}))?).await?.text);
    }
    opinion(ask.quietly(prompts.request(&prompts.tasks.answer, check, json!({ "reasoning": reasoning }))?).await?)
}

/// A verdict on the debate, in place of the Analysis Agent's.
pub async fn judge(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<Opinion> {
    let report = check.speech(Step::Synthesis).map(|report| &report.text);
    let values = json!({ "turns": transcript(check), "reasoning": report });
    opinion(ask.quietly(prompts.request(&prompts.tasks.answer, check, values)?).await?)
}
