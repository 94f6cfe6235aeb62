//! `crossexam sessions`: saved sessions, newest first, then the samples.

use anyhow::Result;
use serde_json::{Value, json};

use super::output::{remark, say, say_all, say_json};
use crate::base::day::Day;
use crate::base::text::{one_line, shorten};
use crate::config::Settings;
use crate::desk::archive::{self, Filter, Listed, Source, Standing};
use crate::report::wording;
use crate::session::{Label, Summary};

const CLAIM_CHARACTERS: usize = 80;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Words that must all be in the claim, speaker, address, verdict, evidence, notes, signer, id or batch row's id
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
    /// Show each one's notes, the private ones too
    #[arg(long, conflicts_with = "json")]
    notes: bool,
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
        "row_id": summary.and_then(|summary| summary.row_id.as_ref()),
        "changed_by_person": summary.is_some_and(|summary| summary.is_rescored),
    })
}

/// A signed verdict stands in place of the machine's.
fn shown_verdict(listed: &Listed) -> String {
    match listed.shown_summary().and_then(|summary| summary.signature.as_ref()) {
        Some(signature) => format!("signed {}", one_line(&signature.rating)),
        None => listed.shown_result().into(),
    }
}

/// The machine's verdict, if a signed one says otherwise.
fn overruled(summary: &Summary) -> Option<Label> {
    let signed = summary.signature.as_ref()?.label;
    summary.label().filter(|suggested| *suggested != signed)
}

fn line(listed: &Listed, filter: &Filter, id_width: usize, verdict_width: usize) -> String {
    let id = one_line(&listed.source.id());
    let claim = shorten(&one_line(&listed.claim()), CLAIM_CHARACTERS);
    let mut line = format!("{id:id_width$}  {:verdict_width$}  {claim}", shown_verdict(listed));
    if let Some(suggested) = listed.shown_summary().and_then(overruled) {
        line += &format!(" (the machine suggested {})", suggested.title());
    }
    if listed.shown_summary().is_some_and(|summary| summary.is_rescored) {
        line += " (evidence changed by a person)";
    }
    if let Some(part) = listed.found_in(filter) {
        line += &format!(" (found in its {part})");
    }
    line
}

/// None for a file that cannot be read, which its line in the list says.
fn notes_of(listed: &Listed) -> Vec<String> {
    let check = listed.source.open().map(|recording| recording.check()).unwrap_or_default();
    let notes = check.notes.iter().map(wording::note).chain(check.private_notes.iter().map(wording::private_note));
    notes.map(|note| format!("  {}", one_line(&note))).collect()
}

pub fn run(Arguments { query, verdict, since, until, notes, json }: Arguments, settings: &Settings) -> Result<()> {
    let filter = Filter { words: query.unwrap_or_default(), standing: verdict, since, until };
    let mut sources = Source::saved(&settings.paths.sessions())?;
    sources.extend(Source::samples());
    let found = archive::search(sources, &filter);
    if json {
        return say_json(&found.iter().map(object).collect::<Value>());
    }
    if found.is_empty() {
        remark("No session matches. Try fewer words.");
    }
    let id_width = found.iter().map(|listed| listed.source.id().len()).max().unwrap_or(0);
    let verdict_width = found.iter().map(|listed| shown_verdict(listed).chars().count()).max().unwrap_or(0);
    for listed in &found {
        say(&line(listed, &filter, id_width, verdict_width))?;
        if notes {
            say_all(notes_of(listed))?;
        }
    }
    Ok(())
}
