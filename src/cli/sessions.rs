//! `crossexam sessions`: saved sessions, newest first, then the samples.

use anyhow::Result;
use jiff::civil::Date;
use serde_json::{Value, json};

use super::output::{remark, say, say_json};
use crate::base::text::{one_line, shorten};
use crate::config::Settings;
use crate::desk::archive::{Filter, Listed, Source, Standing};
use crate::session::Ending;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Words that must all be in the claim, the id or the verdict
    query: Option<String>,
    /// Only those with this verdict, the signed one if there is one, or in this state
    #[arg(long)]
    verdict: Option<Standing>,
    /// Only those checked on or after this day, as in 2026-05-04
    #[arg(long, value_name = "DATE")]
    since: Option<Date>,
    /// Only those checked on or before this day
    #[arg(long, value_name = "DATE")]
    until: Option<Date>,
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
    let filter = Filter {
        words: arguments.query.clone().unwrap_or_default(),
        standing: arguments.verdict,
        since: arguments.since,
        until: arguments.until,
    };
    let sources = Source::saved(&settings.paths.sessions())?.into_iter().chain(Source::samples());
    let found: Vec<Listed> = sources.map(Source::listed).filter(|listed| filter.passes(listed)).collect();
    if arguments.json {
        return say_json(&found.iter().map(object).collect::<Value>());
    }
    if found.is_empty() {
        remark("No session matches. Try fewer words.");
    }
    let width = found.iter().map(|listed| listed.source.id().len()).max().unwrap_or(0);
    found.iter().try_for_each(|listed| {
        let signature = listed
            .summary
            .as_ref()
            .and_then(|summary| summary.signature.as_ref())
            .filter(|_| !listed.source.is_sample());
        let signed =
            signature.map_or(String::new(), |signature| format!(" (signed “{}”)", one_line(&signature.rating)));
        say(&format!(
            "{:width$}  {:10}  {}{signed}",
            one_line(&listed.source.id()),
            listed.shown_result(),
            shorten(&one_line(&listed.claim()), 80)
        ))
    })
}
