//! One step's line to the language model. It records prompts, text, retries and token counts.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use async_trait::async_trait;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::chat_model::ChatModel;
use super::recorder::Recorder;
use super::referee::Referee;
use super::toolkit::Toolkit;
use crate::base::hashing::fingerprint;
use crate::llm::{Notice, Reply, Request, TRIMS, TooLong};
use crate::methods::Ask;
use crate::methods::scrutiny::{finished, unwrapped};
use crate::session::{Answer, Check, Happening, Sentence, Step, Warning};

/// Text from a fast server is gathered this long, which the eye cannot tell and which keeps sessions small.
const GATHER: Duration = Duration::from_millis(30);

pub struct Asker<'a> {
    chat_model: Option<&'a ChatModel>,
    /// Sent with each call.
    pictures: &'a [Arc<str>],
    recorder: &'a Recorder,
    step: Step,
    attempt: AtomicU32,
    /// Without one, no sentence is checked.
    toolkit: Option<&'a Arc<Toolkit>>,
    /// The step's text so far.
    draft: watch::Sender<String>,
}

impl<'a> Asker<'a> {
    pub fn new(
        chat_model: Option<&'a ChatModel>,
        recorder: &'a Recorder,
        step: Step,
        pictures: &'a [Arc<str>],
    ) -> Self {
        Self {
            chat_model,
            pictures,
            recorder,
            step,
            attempt: AtomicU32::new(1),
            toolkit: None,
            draft: Default::default(),
        }
    }

    pub fn checking_with(self, toolkit: &'a Arc<Toolkit>) -> Self {
        Self { toolkit: Some(toolkit), ..self }
    }

    fn add_text(&self, gathered: &mut String) {
        if !gathered.is_empty() {
            self.draft.send_modify(|draft| draft.push_str(gathered));
            self.recorder.record(Happening::TextAdded {
                step: self.step,
                attempt: self.attempt.load(Ordering::Relaxed),
                text: std::mem::take(gathered),
            });
        }
    }

    fn withdraw(&self, text: String) {
        self.draft.send_modify(|draft| draft.truncate(draft.strip_suffix(&text).map_or(draft.len(), str::len)));
        self.recorder.record(Happening::TextWithdrawn { step: self.step, text });
    }

    /// Records each sentence of the draft once the next has begun, until `stop`.
    async fn mark_as_they_end(&self, referee: &Arc<Referee>, stop: &CancellationToken) -> Result<()> {
        let mut drafts = self.draft.subscribe();
        let mut checked = String::new();
        let mut marked = 0;
        while stop.run_until_cancelled(drafts.changed()).await.is_some() {
            let text = finished(&drafts.borrow_and_update()).to_owned();
            if text == checked {
                continue;
            }
            let sentences = referee.sentences(text.clone()).await?;
            // A call that started again has a text of its own.
            let known = if text.starts_with(&checked) { marked } else { 0 };
            (checked, marked) = (text, sentences.len());
            for sentence in sentences.into_iter().skip(known) {
                self.recorder.record(Happening::SentenceChecked { step: self.step, sentence });
            }
        }
        Ok(())
    }

    /// The step's text so far is void.
    fn start_again(&self, reason: String, seconds: f32) {
        self.draft.send_replace(String::new());
        let attempt = self.attempt.fetch_add(1, Ordering::Relaxed) + 1;
        self.recorder.record(Happening::StepRetried { step: self.step, attempt, reason, seconds });
    }

    async fn call(&self, request: &Request, aloud: bool) -> Result<Reply> {
        let step = self.step;
        let chat_model = self.chat_model.context("no language model is loaded")?;
        self.recorder.record(Happening::Prompted {
            step,
            system: request.system.clone(),
            user: request.user_message(),
            lead: request.lead.clone(),
        });
        let mut gathered = String::new();
        let mut due = Instant::now();
        let mut listener = |notice| match notice {
            Notice::Text(text) if aloud => {
                gathered.push_str(&text);
                if Instant::now() >= due {
                    self.add_text(&mut gathered);
                    due = Instant::now() + GATHER;
                }
            }
            Notice::Text(_) => {}
            Notice::Withdrawn(text) => {
                self.add_text(&mut gathered);
                self.withdraw(text);
            }
            Notice::Stalled { reason, seconds } => {
                self.recorder.record(Happening::StepStalled { step, reason, seconds })
            }
            Notice::Retrying { reason, seconds } => {
                gathered.clear();
                self.start_again(reason, seconds);
            }
        };
        let reply = chat_model.ask(step, request, &mut listener).await;
        self.add_text(&mut gathered);
        reply
    }

    /// Cuts the prompt's quoted texts ever shorter until the model reads all of it.
    async fn call_to_fit(&self, request: &Request, aloud: bool) -> Result<Reply> {
        let mut reply = self.call(request, aloud).await;
        let mut length = request.user_message().len();
        let mut cut_to = None;
        for characters in TRIMS {
            if !overflowed(&reply) {
                break;
            }
            let trimmed = request.trimmed(characters);
            if trimmed.user_message().len() < length {
                self.start_again("The prompt is too long for the model".into(), 0.0);
                reply = self.call(&trimmed, aloud).await;
                length = trimmed.user_message().len();
                cut_to = Some(characters);
            }
        }
        let reply = reply?;
        if reply.read_in_part {
            self.recorder.warn_once(Warning::PromptsReadInPart);
        } else if let Some(characters) = cut_to {
            self.recorder.warn_once(Warning::PromptsTrimmed { characters });
        }
        Ok(reply)
    }

    async fn ask(&self, mut request: Request, aloud: bool) -> Result<Reply> {
        let step = self.step;
        // Sessions hold this fingerprint, so what goes into it cannot change.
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

fn overflowed(reply: &Result<Reply>) -> bool {
    match reply {
        Ok(reply) => reply.read_in_part,
        Err(error) => error.is::<TooLong>(),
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

    async fn checked(&self, mut request: Request, check: &Check) -> Result<(Reply, Vec<Sentence>)> {
        let tidied = |reply: Reply| Reply { text: unwrapped(&reply.text).into(), ..reply };
        let Some(referee) = self.toolkit.and_then(|toolkit| Referee::new(toolkit, check, &request)) else {
            return Ok((tidied(self.aloud(request).await?), Vec::new()));
        };
        request.referee = Some(referee.clone());
        let answered = CancellationToken::new();
        let call = async {
            let _guard = answered.drop_guard_ref();
            self.aloud(request).await
        };
        let ((), reply) = tokio::try_join!(biased; self.mark_as_they_end(&referee, &answered), call)?;
        let sentences = referee.sentences(reply.text.clone()).await?;
        Ok((tidied(reply), sentences))
    }
}
