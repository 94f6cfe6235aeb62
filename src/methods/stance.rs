//! The chat model's reading of each passage, for a language that the entailment model does not know.

use anyhow::Result;
use futures_util::future::try_join_all;
use serde_json::json;

use super::prompts::Prompts;
use super::{Ask, chosen};
use crate::session::{Check, Passage, Stance, StanceOdds};

pub async fn read(prompts: &Prompts, check: &Check, passages: &mut [Passage], ask: &dyn Ask) -> Result<()> {
    let read = async |passage: &mut Passage| {
        let request = prompts.request(&prompts.tasks.stance, check, json!({ "passage": passage.as_read() }))?;
        let stance = chosen(&ask.quietly(request).await?)?.parse().unwrap_or(Stance::Neutral);
        passage.odds = StanceOdds::certain(stance);
        passage.predates = false;
        Ok(())
    };
    try_join_all(passages.iter_mut().map(read)).await.map(drop)
}
