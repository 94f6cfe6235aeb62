//! Reads prose or a choice out of all that a model wrote, whatever it was wrapped in.

use serde_json::Value;

use super::failure::Failure;
use crate::base::text::{ends_sentence, whole_sentences};
use crate::llm::Request;

/// JSON is looked for at only so many opening braces, from the end.
const MOST_BRACES: usize = 50;

pub struct Chosen {
    pub name: String,
    pub reason: String,
}

/// Without markup, and without its last words if `was_capped` cut a sentence short.
pub fn prose(answer: &str, was_capped: bool) -> Result<String, Failure> {
    let plain = answer.replace("**", "");
    let text = unfenced(plain.trim());
    if text.is_empty() {
        return Err(Failure::unreadable("is empty"));
    }
    Ok(if was_capped && !ends_sentence(text) { whole_sentences(text) } else { text.to_owned() })
}

fn unfenced(text: &str) -> &str {
    match text.strip_prefix("```").and_then(|fenced| fenced.split_once('\n')) {
        Some((_language, inner)) => inner.trim_end_matches('`').trim(),
        None => text,
    }
}

/// The last JSON object in `answer` that holds a valid choice, whatever surrounds it.
pub fn choice(answer: &str, request: &Request) -> Result<Chosen, Failure> {
    for (start, _) in answer.rmatch_indices('{').take(MOST_BRACES) {
        if let Some(object) = leading_json(&answer[start..])
            && let Some(chosen) = from_object(&object, request)
        {
            return Ok(chosen);
        }
    }

    let bare_word = answer.trim().trim_matches(['"', '.']);
    validated(bare_word, "", request).ok_or_else(|| Failure::unreadable("is not the JSON that was asked for"))
}

fn leading_json(text: &str) -> Option<Value> {
    serde_json::Deserializer::from_str(text).into_iter().next()?.ok()
}

fn from_object(object: &Value, request: &Request) -> Option<Chosen> {
    let said = match &object["choice"] {
        Value::String(word) => word.clone(),
        // A choice called "true" may come without its quotes.
        other => other.to_string(),
    };
    let reason = object["reason"].as_str().unwrap_or_default();
    validated(&said, reason.trim(), request)
}

/// None unless `said` is one of the choices, and has a reason if one was asked for.
fn validated(said: &str, reason: &str, request: &Request) -> Option<Chosen> {
    if request.tokens > 0 && reason.is_empty() {
        return None;
    }
    let choice = request.choices.iter().find(|choice| choice.name.eq_ignore_ascii_case(said.trim()))?;
    Some(Chosen { name: choice.name.clone(), reason: reason.to_owned() })
}
