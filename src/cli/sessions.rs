//! `crossexam sessions`: saved sessions, newest first, then the samples.

use anyhow::Result;
use serde_json::{Value, json};

use super::output::{remark, say_all, say_json};
use crate::base::day::Day;
use crate::base::text::{one_line, shorten};
use crate::config::Settings;
use crate::desk::archive::{Filter, Listed, Source, Standing};
use crate::session::Summary;

const CLAIM_CHARACTERS: usize = 80;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Words that must all be in the claim, the id or the verdict
    query: Option<String>,
    /// Only those with this verdict, the signed one if there is one, or in this state
    #[arg(long)]
    verdict: Option<Standing>,
    /// Only those checked on or after this day, as in 2026-05-04
    #[arg(long, value_name = "DATE")]
    since: Option<Day>,
    /// Only those checked on or before this day
    #[arg(long, value_name = "DATE")]
    until: Option<Day>,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

fn object(listed: &Listed) -> Value {
    let summary = listed.summary.as_ref();
    let verdict = summary.and_then(Summary::label);
    let status = if verdict.is_some() { "finished" } else { listed.result() };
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

fn line(listed: &Listed, id_width: usize) -> String {
    let id = one_line(&listed.source.id());
    let claim = shorten(&one_line(&listed.claim()), CLAIM_CHARACTERS);
    let mut line = format!("{id:id_width$}  {:10}  {claim}", listed.shown_result());
    if let Some(signature) = listed.shown_summary().and_then(|summary| summary.signature.as_ref()) {
        line += &format!(" (signed “{}”)", one_line(&signature.rating));
    }
    line
}

pub fn run(Arguments { query, verdict, since, until, json }: Arguments, settings: &Settings) -> Result<()> {
    let filter = Filter { words: query.unwrap_or_default(), standing: verdict, since, until };
    let sources = Source::saved(&settings.paths.sessions())?.into_iter().chain(Source::samples());
    let found: Vec<Listed> = sources.map(Source::listed).filter(|listed| filter.passes(listed)).collect();
    if json {
        return say_json(&found.iter().map(object).collect::<Value>());
    }
    if found.is_empty() {
        remark("No session matches. Try fewer words.");
    }
    let id_width = found.iter().map(|listed| listed.source.id().len()).max().unwrap_or(0);
    say_all(found.iter().map(|listed| line(listed, id_width)))
}
