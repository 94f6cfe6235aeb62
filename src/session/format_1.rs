//! Reads the lines that format 1 wrote differently. The rest of its lines are the same in format 2.
//!
//! A file is never rewritten, so one that began in format 1 may go on in format 2. No line is valid in both with a
//! different meaning, and so each is read on its own.

use serde_json::{Value, json};

use super::{Event, SecondOpinion, Step, Warning};
use crate::base::language::Language;

/// The events that `line` stands for, or `None` if it is damaged.
pub(super) fn events(line: &[u8]) -> Option<Vec<Event>> {
    let mut event: Value = serde_json::from_slice(line).ok()?;
    let mut upgraded = Vec::new();
    match event.get("kind")?.as_str()? {
        "check_started" => tell_language(event.get_mut("claim")?)?,
        "warned" => event["warning"] = json!(warning(event.get("text")?.as_str()?)),
        "team_asked" => type_flags(event.pointer_mut("/exchange/answer")?)?,
        "evidence_revised" => type_caveat(event.pointer_mut("/revision/verdict")?)?,
        "step_finished" => {
            if let Some(speech) = event.pointer_mut("/outcome/speech") {
                type_flags(speech)?;
            } else if let Some(verdict) = event.pointer_mut("/outcome/verdict") {
                type_caveat(verdict)?;
            } else {
                upgraded.push(take_passages(&mut event)?);
            }
        }
        _ => return None,
    }
    upgraded.push(event);
    upgraded.into_iter().map(|event| serde_json::from_value(event).ok()).collect()
}

fn tell_language(claim: &mut Value) -> Option<()> {
    claim["language"] = json!(Language::of(claim.get("text")?.as_str()?));
    Some(())
}

/// Only a lost opinion has to be known again, as resuming takes it back.
fn warning(text: &str) -> Warning {
    for method in SecondOpinion::BOTH {
        if let Some(reason) = text.strip_prefix(&format!("{method} gave no opinion. ")) {
            return Warning::NoOpinion { method, reason: reason.into() };
        }
    }
    Warning::Legacy { text: text.into() }
}

fn type_flags(speech: &mut Value) -> Option<()> {
    for flag in speech.get_mut("flags")?.as_array_mut()? {
        *flag = json!({ "span": { "start": 0, "end": 0 }, "fault": { "legacy": flag.as_str()? } });
    }
    Some(())
}

fn type_caveat(verdict: &mut Value) -> Option<()> {
    let caveat = verdict.get_mut("caveat")?;
    *caveat = json!({ "about": "legacy", "text": caveat.as_str()? });
    Some(())
}

/// The evidence step's outcome held the passages. Gives the event that admits them to the ledger.
fn take_passages(finished: &mut Value) -> Option<Value> {
    let mut gathering = finished.pointer_mut("/outcome/evidence")?.take();
    let passages = gathering.get_mut("passages")?.take();
    finished["outcome"] = json!({ "gathering": gathering });
    Some(json!({ "t": finished["t"], "kind": "passages_admitted", "step": Step::Evidence, "passages": passages }))
}
