//! Writes the request, and changes it when a server refuses one of its fields.

use serde_json::{Map, Value, json};

use super::profile::{JsonMode, Profile};
use crate::llm::Request;

/// Tokens added to the cap once a model has shown that it thinks before it answers.
const REASONING_ROOM: usize = 4000;

/// What this server is known to accept.
#[derive(Clone, Debug, PartialEq)]
pub struct Dialect {
    cap_field: &'static str,
    swapped_cap: bool,
    json: JsonMode,
    temperature: bool,
    extras: Map<String, Value>,
    pub reasons_first: bool,
}

impl Dialect {
    pub fn of(profile: &Profile) -> Self {
        let mut extras: Map<String, Value> = serde_json::from_str(profile.extras).unwrap_or_default();
        extras.insert("stream_options".into(), json!({"include_usage": true}));
        Self {
            cap_field: profile.cap_field,
            swapped_cap: false,
            json: profile.json,
            temperature: true,
            extras,
            reasons_first: false,
        }
    }

    /// Drops or swaps the field that `complaint` names. False if it names none that is still sent.
    pub fn adapt(&mut self, complaint: &str) -> bool {
        let names = |field: &str| complaint.contains(field);
        if let Some(field) = self.extras.keys().find(|field| names(field)).cloned() {
            self.extras.remove(&field);
        } else if names(self.cap_field) && !self.swapped_cap {
            self.cap_field = if self.cap_field == "max_tokens" { "max_completion_tokens" } else { "max_tokens" };
            self.swapped_cap = true;
        } else if names("temperature") && self.temperature {
            self.temperature = false;
        } else if ["response_format", "json_schema", "json_object"].into_iter().any(names)
            && self.json != JsonMode::Unsupported
        {
            self.json = if self.json == JsonMode::Schema { JsonMode::Object } else { JsonMode::Unsupported };
        } else {
            return false;
        }
        true
    }

    pub fn body(&self, model: &str, request: &Request) -> Value {
        let mut content = json!(user_message(request));
        if !request.pictures.is_empty() {
            let pictures =
                request.pictures.iter().map(|url| json!({"type": "image_url", "image_url": {"url": &**url}}));
            content = pictures.chain([json!({"type": "text", "text": content})]).collect();
        }
        let messages = json!([{"role": "system", "content": request.system}, {"role": "user", "content": content}]);
        let mut body = json!({"model": model, "messages": messages, "stream": true});
        // The prompt asks for the length; the cap only stops a model that runs on.
        let room = if request.choices.is_empty() { request.tokens * 3 / 2 + 16 } else { request.tokens * 3 + 64 };
        body[self.cap_field] = json!(room + if self.reasons_first { REASONING_ROOM } else { 0 });
        if self.temperature {
            body["temperature"] = json!((f64::from(request.temperature) * 100.0).round() / 100.0);
        }
        match self.json {
            _ if request.choices.is_empty() => {}
            JsonMode::Schema => {
                body["response_format"] = json!({"type": "json_schema", "json_schema": {"name": "answer", "strict": true, "schema": schema(request)}})
            }
            JsonMode::Object => body["response_format"] = json!({"type": "json_object"}),
            JsonMode::Unsupported => {}
        }
        self.extras.iter().for_each(|(field, value)| body[field] = value.clone());
        body
    }
}

fn names(request: &Request) -> Vec<&str> {
    request.choices.iter().map(|choice| choice.name.as_str()).collect()
}

/// The reason comes first, so that the choice can follow from it.
fn schema(request: &Request) -> Value {
    let mut properties = Map::new();
    if request.tokens > 0 {
        properties.insert("reason".into(), json!({"type": "string"}));
    }
    properties.insert("choice".into(), json!({"type": "string", "enum": names(request)}));
    json!({"type": "object", "required": properties.keys().collect::<Vec<_>>(), "properties": properties, "additionalProperties": false})
}

/// A call that made a choice, as the chat that a model is fine-tuned on to answer likewise.
pub fn chat_example(request: &Request, choice: &str, reason: &str) -> Value {
    let answer = json!({"reason": reason, "choice": choice}).to_string();
    let messages = [("system", request.system.clone()), ("user", user_message(request)), ("assistant", answer)];
    json!({ "messages": messages.map(|(role, content)| json!({"role": role, "content": content})) })
}

fn user_message(request: &Request) -> String {
    let message = request.user_message();
    if !request.choices.is_empty() {
        let reason = if request.tokens > 0 {
            format!("\"reason\" (at most {} words) and ", request.tokens * 3 / 4)
        } else {
            String::new()
        };
        format!(
            "{message}\n\nAnswer with one JSON object that has {reason}\"choice\" (one of \"{}\").",
            names(request).join("\", \"")
        )
    } else if !request.lead.is_empty() {
        format!("{message}\n\nBegin with the words: {}", request.lead)
    } else {
        message
    }
}
