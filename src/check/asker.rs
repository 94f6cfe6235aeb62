//! One step's line to the language model. It records prompts, text, retries and token counts.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use async_trait::async_trait;

use super::recorder::Recorder;
use super::speaker::Speaker;
use crate::base::hashing::fingerprint;
use crate::llm::{Notice, Reply, Request, TRIMS, TooLong};
use crate::methods::Ask;
use crate::session::{Answer, Happening, Step};

/// Text from a fast server is gathered this long, which the eye cannot tell and which keeps sessions small.
const GATHER: Duration = Duration::from_millis(30);

pub struct Asker<'a> {
    speaker: Option<&'a Speaker>,
    /// Sent with each call.
    pub pictures: &'a [std::sync::Arc<str>],
    recorder: &'a Recorder,
    step: Step,
    attempt: AtomicU32,
}

impl<'a> Asker<'a> {
    pub fn new(speaker: Option<&'a Speaker>, recorder: &'a Recorder, step: Step) -> Self {
        Self { speaker, pictures: &[], recorder, step, attempt: AtomicU32::new(1) }
    }

    fn add_text(&self, gathered: &mut String) {
        if !gathered.is_empty() {
            self.recorder.record(Happening::TextAdded {
                step: self.step,
                attempt: self.attempt.load(Ordering::Relaxed),
                text: std::mem::take(gathered),
            });
        }
    }

    /// The step's text so far is void.
    fn start_again(&self, reason: String, seconds: f32) {
        let attempt = self.attempt.fetch_add(1, Ordering::Relaxed) + 1;
        self.recorder.record(Happening::StepRetried { step: self.step, attempt, reason, seconds });
    }

    async fn call(&self, request: &Request, aloud: bool) -> Result<Reply> {
        let (step, speaker) = (self.step, self.speaker.context("no language model is loaded")?);
        self.recorder.record(Happening::Prompted {
            step,
            system: request.system.clone(),
            user: request.user_message(),
            lead: request.lead.clone(),
        });
        let (mut gathered, mut due) = (String::new(), Instant::now());
        let mut listener = |notice| match notice {
            Notice::Text(text) if aloud => {
                gathered.push_str(&text);
                if Instant::now() >= due {
                    self.add_text(&mut gathered);
                    due = Instant::now() + GATHER;
                }
            }
            Notice::Text(_) => {}
            Notice::Stalled { reason, seconds } => {
                self.recorder.record(Happening::StepStalled { step, reason, seconds })
            }
            Notice::Retrying { reason, seconds } => {
                gathered.clear();
                self.start_again(reason, seconds);
            }
        };
        let reply = speaker.ask(step, request, &mut listener).await;
        self.add_text(&mut gathered);
        reply
    }

    /// Cuts the prompt's quoted texts ever shorter until the model reads all of it.
    async fn call_to_fit(&self, request: &Request, aloud: bool) -> Result<Reply> {
        let overflowed = |reply: &Result<Reply>| {
            reply.as_ref().map_or_else(anyhow::Error::is::<TooLong>, |reply| reply.read_in_part)
        };
        let (mut reply, mut length, mut cut_to) = (self.call(request, aloud).await, request.user_message().len(), None);
        for limit in TRIMS {
            let Some(trimmed) = overflowed(&reply).then(|| request.trimmed(limit)) else { break };
            if trimmed.user_message().len() < length {
                self.start_again("The prompt is too long for the model".into(), 0.0);
                (reply, length, cut_to) = (self.call(&trimmed, aloud).await, trimmed.user_message().len(), Some(limit));
            }
        }
        let warning = match (&reply, cut_to) {
            (Ok(reply), _) if reply.read_in_part => {
                "The server read only a part of some prompts, even at their shortest.".into()
            }
            (Ok(_), Some(limit)) => format!(
                "Some prompts were too long for the model, so it saw only the first {limit} characters of each passage and turn."
            ),
            _ => return reply,
        };
        self.recorder.warn_once(format!("{warning} Give the model a longer context."));
        reply
    }

    async fn ask(&self, mut request: Request, aloud: bool) -> Result<Reply> {
        let step = self.step;
        let to = fingerprint(&[&step.to_string(), &request.system, &request.user_message(), &request.lead]);
        if let Some(Answer { text, choice, odds, .. }) = self.recorder.earlier_answer(&to) {
            return Ok(Reply { text, choice, odds, ..Reply::default() });
        }
        request.pictures.extend_from_slice(self.pictures);
        let reply = self.call_to_fit(&request, aloud).await?;
        // An empty reply fails its step, and is worth asking for again.
        let answer = (!reply.text.trim().is_empty() || reply.choice.is_some()).then(|| Answer {
            to,
            text: reply.text.clone(),
            choice: reply.choice.clone(),
            odds: reply.odds.clone(),
        });
        self.recorder.record(Happening::CallFinished {
            step,
            read: reply.tokens_read,
            written: reply.tokens_written,
            answer,
        });
        Ok(reply)
    }
}

#[async_trait]
impl Ask for Asker<'_> {
    async fn aloud(&self, request: Request) -> Result<Reply> {
        self.ask(request, true).await
    }

    async fn quietly(&self, request: Request) -> Result<Reply> {
        self.ask(request, false).await
    }
}
