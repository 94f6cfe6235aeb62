//! FactAgent: tools that each look at one aspect of a claim, and a checklist that weighs them.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::prompts::Prompts;
use super::workflow::{Need, Tool};
use super::{Ask, chosen, opinion};
use crate::evidence::site;
use crate::session::{Check, Observation, Opinion, Side, Signal};

pub async fn is_political(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<bool> {
    let reply = ask.quietly(prompts.request(&prompts.tasks.political, check, json!({}))?).await?;
    Ok(chosen(&reply)? == "yes")
}

pub fn reason_to_skip(tool: &Tool, check: &Check) -> Option<&'static str> {
    tool.needs.iter().find_map(|need| match need {
        Need::Political if check.is_political().is_none() => Some("the political check failed"),
        Need::Political if check.is_political() == Some(false) => Some("the claim is not political"),
        Need::Url if check.claim.url.is_none() => Some("no address was given"),
        Need::Evidence if check.passages().is_empty() => Some("there is no evidence to read"),
        _ => None,
    })
}

pub async fn observe(prompts: &Prompts, tool: &Tool, check: &Check, ask: &dyn Ask) -> Result<Observation> {
    let values = json!({
        "site": check.claim.url.as_deref().and_then(site),
        "supporting": super::debate::strongest(check, Side::Proponent),
        "refuting": super::debate::strongest(check, Side::Opponent),
    });
    let reply = ask.aloud(prompts.request(tool.task(prompts.style), check, values)?).await?;
    let signal = match chosen(&reply)? {
        "clear" => Signal::Clear,
        "warning" => Signal::Warning,
        _ => Signal::Unsure,
    };
    Ok(Observation { signal, text: reply.text })
}

pub async fn decide(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<Opinion> {
    let describe = |((step, info), tool): ((_, &crate::session::ToolInfo), &Tool)| {
        let Observation { signal, text } = check.observation(step)?;
        Some(json!({ "title": info.title, "cue": info.cue, "signal": signal, "text": text, "rule": tool.checklist }))
    };
    let observations: Vec<Value> = check.tools().zip(&prompts.workflow.tools).filter_map(describe).collect();
    ensure!(!observations.is_empty(), "no tool gave an observation to weigh");
    opinion(
        ask.aloud(prompts.request(&prompts.tasks.checklist, check, json!({ "observations": observations }))?).await?,
    )
}
