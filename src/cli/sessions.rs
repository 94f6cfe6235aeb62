//! `crossexam sessions`: saved sessions, newest first, then the samples.

use anyhow::Result;
use serde_json::{Value, json};

use super::output::{remark, say, say_json};
use crate::archive::{Listed, Source};
use crate::config::Settings;
use crate::session::Ending;
use crate::text::{one_line, shorten};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Words that must all be in the claim, the id or the verdict
    query: Option<String>,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

fn object(listed: &Listed) -> Value {
    let summary = listed.summary.as_ref();
    let (verdict, status) = match summary.and_then(|summary| summary.ending.as_ref()) {
        Some(Ending::Finished { label }) => (Some(label), "finished"),
        _ => (None, listed.result()),
    };
    json!({
        "id": listed.source.id(),
        "claim": summary.map(|summary| &summary.claim),
        "verdict": verdict,
        "signed": summary.and_then(|summary| summary.signature.as_ref()),
        "status": status,
        "created": summary.map(|summary| summary.created),
        "session": listed.source.location(),
        "sample": listed.source.is_sample(),
    })
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let query = arguments.query.as_deref().unwrap_or_default().to_lowercase();
    let matches = |listed: &Listed| {
        let text = format!("{} {} {}", listed.claim(), listed.source.id(), listed.result()).to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    };
    let sources = Source::saved(&settings.paths.sessions())?.into_iter().chain(Source::samples());
    let found: Vec<Listed> = sources.map(Source::listed).filter(matches).collect();
    if arguments.json {
        return say_json(&found.iter().map(object).collect::<Value>());
    }
    if found.is_empty() {
        remark("No session matches. Try fewer words.");
    }
    let width = found.iter().map(|listed| listed.source.id().len()).max().unwrap_or(0);
    found.iter().try_for_each(|listed| {
        let sample = if listed.source.is_sample() { " (sample)" } else { "" };
        say(&format!(
            "{:width$}  {:10}  {}{sample}",
            one_line(&listed.source.id()),
            listed.result(),
            shorten(&one_line(&listed.claim()), 80)
        ))
    })
}
