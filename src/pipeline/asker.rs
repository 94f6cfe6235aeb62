//! One step's line to the language model. It records prompts, text, retries and token counts.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use async_trait::async_trait;

use super::Toolkit;
use super::recorder::Recorder;
use crate::agents::Ask;
use crate::llm::{Notice, Reply, Request};
use crate::session::{Happening, Step};

/// Text from a fast server is gathered this long, which the eye cannot tell and which keeps sessions small.
const GATHER: Duration = Duration::from_millis(30);

pub struct Asker<'a> {
    toolkit: &'a Toolkit,
    recorder: &'a Recorder,
    step: Step,
    attempt: AtomicU32,
}

impl<'a> Asker<'a> {
    pub fn new(toolkit: &'a Toolkit, recorder: &'a Recorder, step: Step) -> Self {
        Self { toolkit, recorder, step, attempt: AtomicU32::new(1) }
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

    async fn ask(&self, request: Request, aloud: bool) -> Result<Reply> {
        let step = self.step;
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
            Notice::Retrying { reason, seconds } => {
                gathered.clear();
                self.recorder.record(Happening::StepRetried {
                    step,
                    attempt: self.attempt.fetch_add(1, Ordering::Relaxed) + 1,
                    reason,
                    seconds,
                });
            }
        };
        let reply = self.toolkit.ask(step, &request, &mut listener).await;
        self.add_text(&mut gathered);
        let reply = reply?;
        self.recorder.record(Happening::CallFinished { step, read: reply.tokens_read, written: reply.tokens_written });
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
