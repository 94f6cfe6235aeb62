//! Scripted replies in the shape of an OpenAI-compatible server's.

use serde_json::{Value, json};

use super::server::{Answer, Request};

pub fn events(chunks: impl IntoIterator<Item = Value>, end: &str) -> Answer {
    let body: String = chunks.into_iter().map(|chunk| format!("data: {chunk}\n\n")).collect();
    Answer::status(200, body + end).header("content-type", "text/event-stream")
}

pub fn delta(text: &str) -> Value {
    json!({"choices": [{"delta": {"content": text}}]})
}

pub fn stream(text: &str) -> Answer {
    let end = json!({"choices": [{"delta": {}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 100, "completion_tokens": 10}});
    events(text.split_inclusive(' ').map(delta).chain([end]), "data: [DONE]\n\n")
}

pub fn body(request: &Request) -> Value {
    serde_json::from_str(&request.body).unwrap_or_default()
}

pub fn prompt(request: &Request) -> String {
    let content = &body(request)["messages"][1]["content"];
    content
        .as_array()
        .and_then(|parts| parts.last())
        .map_or(content, |part| &part["text"])
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

/// A well-formed answer to any step: `claim` or its last choice, or a sentence that names the speaker.
pub fn agreeable(request: &Request) -> Answer {
    let (body, prompt) = (body(request), prompt(request));
    if request.path.ends_with("/models") {
        return Answer::status(200, r#"{"data": [{"id": "scripted"}]}"#);
    }
    if let Some(choices) = body["response_format"]["json_schema"]["schema"]["properties"]["choice"]["enum"].as_array() {
        let choice = choices.iter().find(|choice| *choice == "claim").or(choices.last());
        return stream(&json!({"reason": "A scripted reason.", "choice": choice}).to_string());
    }
    let side = ["proponent", "opponent"]
        .into_iter()
        .find(|side| prompt.contains(&format!("You speak for the {side}")))
        .unwrap_or("desk");
    let stage = ["opening statement", "Cross-examine", "your rebuttal", "Close in"]
        .iter()
        .position(|words| prompt.contains(words))
        .unwrap_or(4);
    stream(&format!("Speech {stage} of the {side} cites [1]. It ends here."))
}
