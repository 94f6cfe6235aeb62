//! Gathers a stream's chunks, and reads the answer out of them.

use serde_json::Value;

use super::failure::{self, Failure};
use crate::base::text::{ends_sentence, whole_sentences};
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

#[derive(Default)]
pub struct Gathered<'a> {
    /// Hidden, should the server repeat it.
    key: Option<&'a str>,
    content: String,
    /// Bytes of the answer that were passed on.
    sent: usize,
    reasoning_ended: bool,
    finish: Option<String>,
    usage: Option<(usize, usize)>,
    /// Prompt tokens, cached or not.
    prompt_tokens: usize,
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
        let (choice, usage) = (&chunk["choices"][0], &chunk["usage"]);
        match choice.pointer("/delta/content").unwrap_or(&choice["message"]["content"]) {
            Value::Array(parts) => self.content.extend(parts.iter().filter_map(|part| part["text"].as_str())),
            content => self.content.push_str(content.as_str().unwrap_or_default()),
        }
        if let Some(key) = self.key.filter(|key| self.content.contains(key)) {
            self.content = self.content.replace(key, failure::HIDDEN_KEY);
        }
        self.chunks += 1;
        if let Some(finish) = choice["finish_reason"].as_str().filter(|finish| !finish.is_empty()) {
            self.finish = Some(finish.into());
        }
        if let (Some(read), Some(written)) = (usage["prompt_tokens"].as_u64(), usage["completion_tokens"].as_u64()) {
            let cached = usage["prompt_tokens_details"]["cached_tokens"].as_u64().unwrap_or(0);
            self.usage = Some((read.saturating_sub(cached) as usize, written as usize));
            self.prompt_tokens = read as usize;
        }
        if self.content.len() > MAX_BYTES || self.chunks > MAX_CHUNKS {
            Err(Failure::unreadable("does not end"))
        } else {
            Ok(())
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
        let has_just_ended = !self.reasoning_ended && self.content.contains(END_THINK);
        self.reasoning_ended |= has_just_ended;
        has_just_ended && std::mem::take(&mut self.sent) > 0
    }

    pub fn unsent(&mut self) -> Option<String> {
        let answer = self.answer();
        // What may be the start of the key waits for the next chunk.
        let key_starts = self.key.into_iter().flat_map(|key| (1..key.len()).rev().filter_map(|end| key.get(..end)));
        let held = key_starts.into_iter().find(|start| answer.ends_with(start)).map_or(0, str::len);
        let fresh = answer.get(self.sent..answer.len() - held).filter(|fresh| !fresh.is_empty())?.to_owned();
        self.sent += fresh.len();
        Some(fresh)
    }

    /// Whether the cap was reached before there was an answer, as when reasoning uses it up.
    pub fn ran_out(&self, request: &Request) -> bool {
        self.finish.as_deref() == Some("length")
            && (self.answer().is_empty() || !request.choices.is_empty() && self.reasoned())
    }

    fn reasoned(&self) -> bool {
        self.content.contains(THINK) || self.content.len() < self.chunks
    }

    pub fn finish(&self, request: &Request) -> Result<Reply, Failure> {
        match self.finish.as_deref() {
            None => return Err(Failure::passing("ended its reply early")),
            Some("content_filter") => {
                return Err(Failure {
                    cause: "withheld the reply (content filter)".into(),
                    advice: "Use another --provider or --model",
                    remedy: failure::Remedy::Stop,
                });
            }
            Some(bad @ ("error" | "aborted" | "abort" | "insufficient_system_resource")) => {
                return Err(Failure::passing(format!("gave up on its reply ({bad})")));
            }
            Some(_) => {}
        }
        let (tokens_read, tokens_written) =
            self.usage.unwrap_or((request.user_message().len() / 4, self.content.len() / 4));
        let (choice, text) = if request.choices.is_empty() {
            (None, self.prose()?)
        } else {
            choice(self.answer(), request).map(|(choice, text)| (Some(choice), text))?
        };
        let read_in_part = (SMALLEST_WINDOW..fewest_tokens(request)).contains(&self.prompt_tokens);
        Ok(Reply { text, choice, odds: Vec::new(), tokens_read, tokens_written, read_in_part })
    }

    fn prose(&self) -> Result<String, Failure> {
        let text = self.answer().replace("**", "");
        let text = text.trim();
        let text = text
            .strip_prefix("```")
            .and_then(|fenced| fenced.split_once('\n'))
            .map_or(text, |(_, inner)| inner.trim_end_matches('`').trim());
        if text.is_empty() {
            return Err(Failure::unreadable("is empty"));
        }
        let cut_off = self.finish.as_deref() == Some("length") && !ends_sentence(text);
        Ok(if cut_off { whole_sentences(text) } else { text.to_owned() })
    }
}

/// No tokenizer makes fewer of the prompt: one a word, and one for two Chinese characters.
fn fewest_tokens(request: &Request) -> usize {
    let text = format!("{} {}", request.system, request.user_message());
    text.split_whitespace().count().max(text.matches(crate::base::language::is_han).count() / 2)
}

/// The last JSON object in `answer` that holds a valid choice, whatever surrounds it.
fn choice(answer: &str, request: &Request) -> Result<(String, String), Failure> {
    let valid = |said: &str| {
        request
            .choices
            .iter()
            .find(|choice| choice.name.eq_ignore_ascii_case(said.trim()))
            .map(|choice| choice.name.clone())
    };
    let from_object = |object: Value| {
        let said = object["choice"].as_str().map_or_else(|| object["choice"].to_string(), str::to_owned);
        let reason = object["reason"].as_str().unwrap_or_default().trim();
        valid(&said).filter(|_| request.tokens == 0 || !reason.is_empty()).map(|name| (name, reason.to_owned()))
    };
    let mut objects = answer
        .rmatch_indices('{')
        .take(50)
        .filter_map(|(at, _)| serde_json::Deserializer::from_str(&answer[at..]).into_iter().next()?.ok());
    let bare_word = || {
        valid(answer.trim().trim_matches(['"', '.'])).filter(|_| request.tokens == 0).map(|name| (name, String::new()))
    };
    objects
        .find_map(from_object)
        .or_else(bare_word)
        .ok_or_else(|| Failure::unreadable("is not the JSON that was asked for"))
}
