//! Gathers a stream's chunks into a reply, and keeps a model's reasoning and the key out of what is shown.

use serde_json::Value;

use super::answer;
use super::failure::{Failure, HIDDEN_KEY, Remedy};
use super::logprobs::Logprobs;
use crate::base::language::is_han;
use crate::llm::{Reply, Request};

const THINK: &str = "<think>";
const END_THINK: &str = "</think>";
/// A server that ignores the cap is cut off here.
const MAX_BYTES: usize = 200_000;
const MAX_CHUNKS: usize = 50_000;
/// A shorter key is a stand-in, and may be an ordinary word.
const SHORTEST_KEY: usize = 12;
/// No model's window is this small, so a lower count of prompt tokens is a stand-in.
const SMALLEST_WINDOW: usize = 128;
/// For an estimate, where a server counts no tokens.
const BYTES_PER_TOKEN: usize = 4;

/// A server's own count of tokens.
struct Usage {
    prompt: usize,
    /// The part of the prompt that it had read before.
    cached: usize,
    written: usize,
}

impl Usage {
    fn read(usage: &Value) -> Option<Self> {
        Some(Self {
            prompt: usage["prompt_tokens"].as_u64()? as usize,
            cached: usage["prompt_tokens_details"]["cached_tokens"].as_u64().unwrap_or(0) as usize,
            written: usage["completion_tokens"].as_u64()? as usize,
        })
    }
}

#[derive(Default)]
pub struct Gathered<'a> {
    /// Hidden, should the server repeat it.
    key: Option<&'a str>,
    content: String,
    /// Bytes of the answer that were passed on.
    sent: usize,
    reasoning_ended: bool,
    finish_reason: Option<String>,
    usage: Option<Usage>,
    logprobs: Logprobs,
    chunks: usize,
}

impl<'a> Gathered<'a> {
    pub fn hiding(key: &'a str) -> Self {
        Self { key: Some(key).filter(|key| key.len() >= SHORTEST_KEY), ..Self::default() }
    }

    pub fn add(&mut self, chunk: &Value) -> Result<(), Failure> {
        if !chunk["error"].is_null() {
            return Err(Failure::in_stream(chunk));
        }

        let choice = &chunk["choices"][0];
        self.add_content(choice);
        self.logprobs.add(choice);
        self.chunks += 1;
        if let Some(reason) = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            self.finish_reason = Some(reason.into());
        }
        if let Some(usage) = Usage::read(&chunk["usage"]) {
            self.usage = Some(usage);
        }

        if self.content.len() > MAX_BYTES || self.chunks > MAX_CHUNKS {
            return Err(Failure::unreadable("does not end"));
        }
        Ok(())
    }

    fn add_content(&mut self, choice: &Value) {
        // A server that does not stream sends one whole message.
        let content = choice.pointer("/delta/content").unwrap_or(&choice["message"]["content"]);
        match content {
            Value::Array(parts) => self.content.extend(parts.iter().filter_map(|part| part["text"].as_str())),
            Value::String(text) => self.content.push_str(text),
            _ => {}
        }
        if let Some(key) = self.key.filter(|key| self.content.contains(key)) {
            self.content = self.content.replace(key, HIDDEN_KEY);
        }
    }

    /// The content without the reasoning that some models put first.
    fn answer(&self) -> &str {
        let content = self.content.trim_start();
        match content.split_once(END_THINK) {
            Some((_, answer)) => answer.trim_start(),
            None if content.starts_with(THINK) || THINK.starts_with(content) => "",
            None => content,
        }
    }

    /// True, once, if what was passed on has turned out to be reasoning. Some models mark only its end.
    pub fn takes_back(&mut self) -> bool {
        if self.reasoning_ended || !self.content.contains(END_THINK) {
            return false;
        }
        self.reasoning_ended = true;
        std::mem::take(&mut self.sent) > 0
    }

    /// The part of the answer not yet passed on. What may be the start of the key waits for the next chunk.
    pub fn unsent(&mut self) -> Option<String> {
        let answer = self.answer();
        let held = self.key.map_or(0, |key| overlap(answer, key));
        let fresh = answer.get(self.sent..answer.len() - held)?.to_owned();
        self.sent += fresh.len();
        (!fresh.is_empty()).then_some(fresh)
    }

    /// Whether the cap was reached before there was an answer, as when reasoning uses it up.
    pub fn ran_out(&self, request: &Request) -> bool {
        let crowded_out_json = !request.choices.is_empty() && self.reasoned();
        self.was_capped() && (self.answer().is_empty() || crowded_out_json)
    }

    fn was_capped(&self) -> bool {
        self.finish_reason.as_deref() == Some("length")
    }

    /// Reasoning that is sent in a field of its own shows as chunks without content.
    fn reasoned(&self) -> bool {
        self.content.contains(THINK) || self.content.len() < self.chunks
    }

    pub fn finish(&self, request: &Request) -> Result<Reply, Failure> {
        self.check_finish_reason()?;

        let mut reply = Reply::default();
        if request.choices.is_empty() {
            reply.text = answer::prose(self.answer(), self.was_capped())?;
        } else {
            let chosen = answer::choice(self.answer(), request)?;
            reply.odds = self.logprobs.odds(&chosen.name, &request.choices);
            reply.choice = Some(chosen.name);
            reply.text = chosen.reason;
        }

        if let Some(usage) = &self.usage {
            reply.tokens_read = usage.prompt.saturating_sub(usage.cached);
            reply.tokens_written = usage.written;
            reply.read_in_part = (SMALLEST_WINDOW..fewest_tokens(request)).contains(&usage.prompt);
        } else {
            reply.tokens_read = request.user_message().len() / BYTES_PER_TOKEN;
            reply.tokens_written = self.content.len() / BYTES_PER_TOKEN;
        }
        Ok(reply)
    }

    fn check_finish_reason(&self) -> Result<(), Failure> {
        match self.finish_reason.as_deref() {
            None => Err(Failure::passing("ended its reply early")),
            Some("content_filter") => {
                let advice = "Use another --provider or --model";
                Err(Failure::new("withheld the reply (content filter)", advice, Remedy::Stop))
            }
            Some(reason @ ("error" | "aborted" | "abort" | "insufficient_system_resource")) => {
                Err(Failure::passing(format!("gave up on its reply ({reason})")))
            }
            Some(_) => Ok(()),
        }
    }
}

/// The bytes at the end of `text` that are the start of `key`, but not all of it.
fn overlap(text: &str, key: &str) -> usize {
    let ends_with_start = |length: &usize| key.get(..*length).is_some_and(|start| text.ends_with(start));
    (1..key.len()).rev().find(ends_with_start).unwrap_or(0)
}

/// No tokenizer makes fewer of the prompt: one a word, and one for two Chinese characters.
fn fewest_tokens(request: &Request) -> usize {
    let text = format!("{} {}", request.system, request.user_message());
    let words = text.split_whitespace().count();
    let chinese_characters = text.matches(is_han).count();
    words.max(chinese_characters / 2)
}
