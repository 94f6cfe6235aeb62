//! The object that `check --json` and `replay --json` print. Fields may be added, but never changed or removed.

use serde_json::{Value, json};

use super::wording;
use crate::session::{Check, Exchange, Step};

/// An `f32` would print with digits that mean nothing.
pub fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e4).round() / 1e4
}

/// JSON may leave control characters and direction marks raw, but a terminal would obey them.
pub fn text(value: &impl serde::Serialize, pretty: bool) -> anyhow::Result<String> {
    let raw = if pretty { serde_json::to_string_pretty(value) } else { serde_json::to_string(value) }?;
    let mut escaped = String::with_capacity(raw.len());
    for character in raw.chars() {
        match character != '\n' && crate::base::text::is_harmful(character) {
            true => escaped += &format!("\\u{:04x}", u32::from(character)),
            false => escaped.push(character),
        }
    }
    Ok(escaped)
}

pub fn object(check: &Check, session: Option<&str>) -> Value {
    let verdict = check.verdict();
    let evidence = check.passages().iter().map(|passage| {
        let source = &passage.source;
        json!({
            "id": passage.id, "text": source.text, "url": source.url, "date": source.date,
            "stance": passage.odds.likeliest(), "predates": passage.predates, "struck": check.is_struck(passage.id), "title": source.title, "publisher": source.publisher, "origin": source.origin,
        })
    });
    let observations = check.tools().filter_map(|(step, tool)| {
        let observation = check.observation(step)?;
        Some(json!({ "tool": tool.name, "text": observation.text, "signal": observation.signal, "cue": tool.cue }))
    });
    let turns = check.turns().map(|(stage, side, speech)| json!({ "side": side, "stage": stage, "text": speech.text, "flags": speech.flags, "assigned": side.assigned() }));
    let experiences = check.retrieval().into_iter().flat_map(|retrieval| &retrieval.experiences).map(|experience| {
        json!({ "keyword": experience.keyword, "explanation": experience.explanation, "similarity": rounded(experience.similarity), "origin": experience.origin })
    });
    let highlights = verdict.into_iter().flat_map(|verdict| &verdict.highlights).map(|highlight| {
        json!({ "node": highlight.node, "text": highlight.text, "weight": rounded(highlight.weight), "toward": highlight.toward() })
    });
    let questions = check.exchanges.iter().map(|Exchange { side, question, answer, at, .. }| {
    json!({ "side": side, "assigned": side.assigned(), "question": question, "text": answer.text, "flags": answer.flags, "at": at })
});
    let earlier = check
        .first_verdict()
        .into_iter()
        .chain(check.revisions.iter().map(|revision| &revision.verdict))
        .take(check.revisions.len());
    let report = check.speech(Step::Synthesis);
    json!({
        "claim": check.claim.text,
        "url": check.claim.url,
        "date": check.claim.date,
        "verdict": check.label(),
        "p_true": verdict.map(|verdict| rounded(verdict.p_true)),
        "caveat": verdict.and_then(|verdict| verdict.caveat.as_deref()).or(check.uncheckable().map(wording::uncheckable)),
        "rests_on": verdict.and_then(|verdict| verdict.rests_on()).map(|highlight| &highlight.text),
        "earlier_verdicts": earlier.map(|verdict| json!({ "verdict": verdict.label, "p_true": rounded(verdict.p_true) })).collect::<Value>(),
        "signed": check.signatures.last(),
        "signatures": check.signatures,
        "notes": check.notes,
        "questions": questions.collect::<Value>(),
        "device": verdict.map_or(&check.setup.device, |verdict| &verdict.device),
        "device_note": check.setup.device_note,
        "model": check.setup.model,
        "session": session,
        "error": wording::ending(check),
        "warnings": check.warnings,
        "opinions": { "fact_agent": check.opinion(Step::Checklist), "roe": check.opinion(Step::Judger) },
        "fact_checks": check.earlier_checks(),
        "evidence": evidence.collect::<Value>(),
        "searches": check.evidence().map_or(&[][..], |evidence| &evidence.searches),
        "left_out": check.evidence().map(|evidence| evidence.left_out).unwrap_or_default(),
        "observations": observations.collect::<Value>(),
        "turns": turns.collect::<Value>(),
        "experiences": experiences.collect::<Value>(),
        "report": report.map(|report| &report.text),
        "report_flags": report.map_or(&[][..], |report| &report.flags),
        "highlights": highlights.collect::<Value>(),
    })
}
