//! A vision model's reading of a picture or a video's frames.

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::json;

use super::Ask;
use super::prompts::{Prompts, Task};
use crate::base::text::one_line;
use crate::llm::NEEDS_VISION;
use crate::session::Check;

/// The prompts ask for these words. Some servers drop a picture in silence, and their model would invent one.
const BLIND: &str = "NO PICTURE";
const NOTHING: &str = "NONE";

/// The claim that the frames make, and the text in them, if any.
pub async fn read(prompts: &Prompts, frames: &[Arc<str>], ask: &dyn Ask) -> Result<[Option<String>; 2]> {
    let look = async |task: &Task| {
        let mut request = prompts.request(task, &Check::default(), json!({}))?;
        request.pictures = frames.to_vec();
        let reply = ask.quietly(request).await?;
        let text = one_line(&reply.text);
        ensure!(!text.starts_with(BLIND), "the model says that it got no picture. {NEEDS_VISION}");
        let found_something = text.trim_end_matches('.') != NOTHING;
        Ok(found_something.then_some(text))
    };
    let (claim, text) = tokio::try_join!(look(&prompts.tasks.media_claim), look(&prompts.tasks.media_text))?;
    Ok([claim, text])
}
