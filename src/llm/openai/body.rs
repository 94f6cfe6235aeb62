//! Writes the request, and changes it when a server refuses one of its fields.

use serde_json::{Map, Value, json};

use super::logprobs;
use super::profile::{CapField, JsonMode, Profile};
use crate::llm::Request;

/// Tokens added to the cap once a model has shown that it thinks before it answers.
const REASONING_ROOM: usize = 4000;
/// A complaint with any of these is about the way that JSON was asked for.
const JSON_WORDS: [&str; 3] = ["response_format", "json_schema", "json_object"];

/// What this server is known to accept.
#[derive(Clone, Debug, PartialEq)]
pub struct Dialect {
    cap_field: CapField,
    swapped_cap: bool,
    json: JsonMode,
    temperature: bool,
    logprobs: bool,
    extras: Map<String, Value>,
    pub habit: Habit,
}

/// Why the model reaches its cap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Habit {
    Unknown,
    /// It is then given room for that.
    ThinksFirst,
    /// It was given room, and only wrote at length.
    RunsOn,
}

/// Changes that one call tries. They are kept only if it then succeeds.
#[derive(Default)]
pub struct Trial {
    pub is_bare: bool,
    pub has_room: bool,
    pub empty_choices: u32,
}

impl Trial {
    pub fn of(&self, known: Dialect) -> Dialect {
        let mut dialect = if self.is_bare { known.bare() } else { known }.loosened(self.empty_choices);
        if self.has_room {
            dialect.habit = Habit::ThinksFirst;
        }
        dialect
    }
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
            logprobs: true,
            extras,
            habit: Habit::Unknown,
        }
    }

    /// Drops or swaps the field that `complaint` names. False if it names none that is still sent.
    pub fn adapt(&mut self, complaint: &str) -> bool {
        let names = |field: &str| complaint.contains(field);
        if let Some(field) = self.extras.keys().find(|field| names(field)).cloned() {
            self.extras.remove(&field);
        } else if names(self.cap_field.as_ref()) && !self.swapped_cap {
            self.cap_field = self.cap_field.other();
            self.swapped_cap = true;
        } else if names("temperature") && self.temperature {
            self.temperature = false;
        } else if names("logprobs") && self.logprobs {
            self.logprobs = false;
        } else if JSON_WORDS.into_iter().any(names) {
            self.json = match self.json {
                JsonMode::Schema => JsonMode::Object,
                JsonMode::Object => JsonMode::Unsupported,
                JsonMode::Unsupported => return false,
            };
        } else {
            return false;
        }
        true
    }

    /// With only what every server takes, for a refusal that names no field.
    fn bare(self) -> Self {
        Self { json: JsonMode::Unsupported, temperature: false, logprobs: false, extras: Map::new(), ..self }
    }

    /// For a choice that has come back empty `times` times. A grammar that starts at the first token leaves a model
    /// that cannot stop thinking nothing to say.
    fn loosened(mut self, times: u32) -> Self {
        if let Some(effort) = self.extras.get_mut("reasoning_effort").filter(|_| times >= 1) {
            *effort = "low".into();
            self.habit = Habit::ThinksFirst;
        }
        if times >= 2 {
            self.json = JsonMode::Unsupported;
        }
        self
    }

    pub fn body(&self, model: &str, request: &Request) -> Value {
        let messages = [message("system", request.system.as_str()), message("user", user_content(request))];
        let mut body = json!({"model": model, "messages": messages, "stream": true});
        body[self.cap_field.as_ref()] = json!(self.cap(request));
        if self.temperature {
            // Unrounded, 0.7 would be sent as 0.699999988079071.
            let hundredths = (f64::from(request.temperature) * 100.0).round();
            body["temperature"] = json!(hundredths / 100.0);
        }
        if self.logprobs && request.wants_odds {
            body["logprobs"] = json!(true);
            body["top_logprobs"] = json!(logprobs::ALTERNATIVES);
        }
        if let Some(format) = self.response_format(request) {
            body["response_format"] = format;
        }
        for (field, value) in &self.extras {
            body[field] = value.clone();
        }
        body
    }

    /// The prompt asks for the length; the cap only stops a model that runs on. JSON that is cut short is of no use at
    /// all, so it gets more room.
    fn cap(&self, request: &Request) -> usize {
        let answer = if request.choices.is_empty() { request.tokens * 3 / 2 + 16 } else { request.tokens * 3 + 64 };
        let reasoning = if self.habit == Habit::ThinksFirst { REASONING_ROOM } else { 0 };
        answer + reasoning
    }

    fn response_format(&self, request: &Request) -> Option<Value> {
        if request.choices.is_empty() {
            return None;
        }
        match self.json {
            JsonMode::Schema => Some(json!({
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": true, "schema": schema(request)},
            })),
            JsonMode::Object => Some(json!({"type": "json_object"})),
            JsonMode::Unsupported => None,
        }
    }
}

/// A call that made a choice, as the chat that a model is fine-tuned on to answer likewise.
pub fn chat_example(request: &Request, choice: &str, reason: &str) -> Value {
    let answer = json!({"reason": reason, "choice": choice}).to_string();
    let messages = [
        message("system", request.system.as_str()),
        message("user", user_message(request)),
        message("assistant", answer),
    ];
    json!({ "messages": messages })
}

fn message(role: &str, content: impl Into<Value>) -> Value {
    json!({"role": role, "content": content.into()})
}

fn choice_names(request: &Request) -> Vec<&str> {
    request.choices.iter().map(|choice| choice.name.as_str()).collect()
}

/// The reason comes first, so that the choice can follow from it.
fn schema(request: &Request) -> Value {
    let mut properties = Map::new();
    if request.tokens > 0 {
        properties.insert("reason".into(), json!({"type": "string"}));
    }
    properties.insert("choice".into(), json!({"type": "string", "enum": choice_names(request)}));

    let required: Vec<&String> = properties.keys().collect();
    json!({"type": "object", "required": required, "properties": properties, "additionalProperties": false})
}

/// Plain text if it can be, as not every server takes a list of parts.
fn user_content(request: &Request) -> Value {
    let text = user_message(request);
    if request.pictures.is_empty() {
        return text.into();
    }

    let picture = |url: &str| json!({"type": "image_url", "image_url": {"url": url}});
    let mut parts: Vec<Value> = request.pictures.iter().map(|url| picture(url)).collect();
    parts.push(json!({"type": "text", "text": text}));
    parts.into()
}

/// A server's answer cannot be begun for it, or limited to the choices, so the message asks for both.
fn user_message(request: &Request) -> String {
    let message = request.user_message();
    if !request.choices.is_empty() {
        format!("{message}\n\n{}", json_instruction(request))
    } else if !request.lead.is_empty() {
        format!("{message}\n\nBegin with the words: {}", request.lead)
    } else {
        message
    }
}

fn json_instruction(request: &Request) -> String {
    let words = request.tokens * 3 / 4;
    let reason = if request.tokens > 0 { format!(r#""reason" (at most {words} words) and "#) } else { String::new() };
    let names = choice_names(request).join(r#"", ""#);
    format!(r#"Answer with one JSON object that has {reason}"choice" (one of "{names}")."#)
}
