//! Gathers a stream's chunks into a reply, and keeps a model's reasoning and the key out of what is shown.

use serde_json::Value;

use super::answer;
use super::failure::{Failure, Remedy};
use super::logprobs::Logprobs;
use super::secrets::Secrets;
use crate::base::language::is_han;
use crate::base::text::ends_sentence;
use crate::llm::{Reply, Request};

const THINK: &str = "<think>";
const END_THINK: &str = "</think>";
/// A server that ignores the cap is cut off here.
const MAX_BYTES: usize = 200_000;
const MAX_CHUNKS: usize = 50_000;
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
pub struct Gathered {
    secrets: Secrets,
    content: String,
    /// What was sent in a field of its own.
    reasoning: String,
    counts_reasoning: bool,
    /// Bytes of the answer that were passed on.
    sent: usize,
    reasoning_ended: bool,
    finish_reason: Option<String>,
    usage: Option<Usage>,
    logprobs: Logprobs,
    chunks: usize,
}

impl Gathered {
    pub fn hiding(secrets: Secrets) -> Self {
        Self { secrets: secrets.for_replies(), ..Self::default() }
    }

    pub fn add(&mut self, chunk: &Value) -> Result<(), Failure> {
        if !chunk["error"].is_null() {
            return Err(Failure::in_stream(chunk));
        }

        let choice = &chunk["choices"][0];
        self.add_content(choice);
        self.logprobs.add(choice);
        self.chunks += 1;
        // Some servers give a blank for none, and some for the end too.
        if let Some(reason) =
            choice["finish_reason"].as_str().filter(|it| !it.is_empty() || self.finish_reason.is_none())
        {
            self.finish_reason = Some(reason.into());
        }
        self.counts_reasoning |= chunk["usage"]["completion_tokens_details"]["reasoning_tokens"].as_u64() > Some(0);
        if let Some(usage) = Usage::read(&chunk["usage"]) {
            self.usage = Some(usage);
        }

        if self.content.len() + self.reasoning.len() > MAX_BYTES || self.chunks > MAX_CHUNKS {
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
        self.secrets.hide_in(&mut self.content);

        let message = choice.get("delta").unwrap_or(&choice["message"]);
        self.reasoning.extend(["reasoning_content", "reasoning"].iter().find_map(|field| message[field].as_str()));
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
        let held = self.secrets.begun_at_end(answer);
        let fresh = answer.get(self.sent..answer.len() - held)?.to_owned();
        self.sent += fresh.len();
        (!fresh.is_empty()).then_some(fresh)
    }

    pub fn was_capped(&self) -> bool {
        self.finish_reason.as_deref() == Some("length")
    }

    pub fn is_longer_than(&self, tokens: usize) -> bool {
        self.content.len() > tokens * BYTES_PER_TOKEN
    }

    pub fn is_empty(&self) -> bool {
        self.answer().is_empty()
    }

    /// Reasoning that a server keeps to itself shows as a cap that was reached with nothing said.
    pub fn reasoned(&self) -> bool {
        let is_tagged = self
            .content
            .split_once(END_THINK)
            .map_or(self.content.contains(THINK), |(thoughts, _)| !thoughts.replace(THINK, "").trim().is_empty());
        is_tagged
            || !self.reasoning.trim().is_empty()
            || self.counts_reasoning
            || (self.was_capped() && self.is_empty())
    }

    pub fn finish(&self, request: &Request) -> Result<Reply, Failure> {
        self.check_finish_reason()?;

        let mut reply = Reply::default();
        if request.choices.is_empty() {
            reply.text = answer::prose(self.answer(), self.was_capped())?;
            reply.was_cut = self.was_capped();
        } else {
            // Some servers take a schema's JSON for reasoning. Reasoning that was cut off may hold only a draft of it.
            let mut written =
                if self.is_empty() && !self.was_capped() { &self.reasoning } else { self.answer() }.to_owned();
            self.secrets.hide_in(&mut written);
            let chosen = answer::choice(&written, request)?;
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
            Some("")
                if self.usage.is_some()
                    || ends_sentence(&self.content)
                    || self.content.trim_end().ends_with(['}', ']', '`']) =>
            {
                Ok(())
            }
            None | Some("") => Err(Failure::passing("ended its reply early")),
            Some("content_filter") => {
                let advice = "Use another --provider or --model";
                Err(Failure::new("withheld the reply (content filter)", advice, Remedy::Skip))
            }
            Some(reason @ ("error" | "aborted" | "abort" | "insufficient_system_resource")) => {
                Err(Failure::passing(format!("gave up on its reply ({reason})")))
            }
            Some(_) => Ok(()),
        }
    }
}

/// No tokenizer makes fewer of the prompt: one a word, and one for two Chinese characters.
fn fewest_tokens(request: &Request) -> usize {
    let text = format!("{} {}", request.system, request.user_message());
    let words = text.split_whitespace().count();
    let chinese_characters = text.matches(is_han).count();
    words.max(chinese_characters / 2)
}
