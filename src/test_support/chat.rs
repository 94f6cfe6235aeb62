//! Scripted replies in the shape of an OpenAI-compatible server's.

use serde_json::{Value, json};

use super::server::{Answer, Request};

/// Words that only one stage's prompt holds, in the order of the stages.
const STAGE_WORDS: [&str; 4] = ["opening statement", "Cross-examine", "your rebuttal", "Close in"];

pub fn events(chunks: impl IntoIterator<Item = Value>, end: &str) -> Answer {
    let body: String = chunks.into_iter().map(|chunk| format!("data: {chunk}\n\n")).collect();
    Answer::status(200, body + end).header("content-type", "text/event-stream")
}

pub fn delta(text: &str) -> Value {
    json!({"choices": [{"delta": {"content": text}}]})
}

pub fn stream(text: &str) -> Answer {
    let end = json!({
        "choices": [{"delta": {}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10},
    });
    let words = text.split_inclusive(' ').map(delta);
    events(words.chain([end]), "data: [DONE]\n\n")
}

pub fn body(request: &Request) -> Value {
    serde_json::from_str(&request.body).unwrap_or_default()
}

pub fn prompt(request: &Request) -> String {
    let body = body(request);
    let content = &body["messages"][1]["content"];
    // A message with pictures is a list of parts, of which the text is the last.
    let text = match content.as_array().and_then(|parts| parts.last()) {
        Some(part) => &part["text"],
        None => content,
    };
    text.as_str().unwrap_or_default().to_owned()
}

/// A well-formed answer to any step: `claim` or its last choice, or a sentence that names the speaker.
pub fn agreeable(request: &Request) -> Answer {
    if request.path.ends_with("/models") {
        return Answer::status(200, r#"{"data": [{"id": "scripted"}]}"#);
    }
    let body = body(request);
    let schema = &body["response_format"]["json_schema"]["schema"];
    if let Some(choices) = schema["properties"]["choice"]["enum"].as_array() {
        let choice = choices.iter().find(|choice| *choice == "claim").or(choices.last());
        return stream(&json!({"reason": "A scripted reason.", "choice": choice}).to_string());
    }
    let prompt = prompt(request);
    let speaks_for = |side: &&str| prompt.contains(&format!("You speak for the {side}"));
    let side = ["proponent", "opponent"].into_iter().find(speaks_for).unwrap_or("desk");
    let stage = STAGE_WORDS.iter().position(|words| prompt.contains(words)).unwrap_or(STAGE_WORDS.len());
    stream(&format!("Speech {stage} of the {side} cites [1]. It ends here."))
}
