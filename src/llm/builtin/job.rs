//! One call in progress: read the prompt, make the choice if there is one, then write.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rand::Rng;
use tokio::sync::mpsc::UnboundedSender;

use super::pages::Sequence;
use super::prose::Prose;
use super::vocabulary::Vocabulary;
use crate::llm::{Priority, Reply, Request};

pub enum Update {
    Text(String),
    Done(Result<Reply>),
}

struct Candidate {
    name: String,
    bias: f32,
    /// The choice's word, with the full stop that separates it from its reason.
    word: Vec<u32>,
    reason_lead: Vec<u32>,
}

pub struct Job {
    pub priority: Priority,
    /// The prompt, then whatever has been written.
    pub tokens: Vec<u32>,
    /// The part of `tokens` that is in the cache.
    pub read: Sequence,
    /// Empty once the choice is made.
    candidates: Vec<Candidate>,
    temperature: f32,
    prose: Option<Prose>,
    last_was_written: bool,
    reply: Reply,
    updates: Option<UnboundedSender<Update>>,
}

impl Job {
    pub fn new(request: &Request, vocabulary: Arc<Vocabulary>, updates: UnboundedSender<Update>) -> Result<Self> {
        let mut tokens = vocabulary.prompt(&request.system, &request.user_message())?;
        let lead = vocabulary.encode(&request.lead)?;
        tokens.extend(&lead);
        let space = if lead.is_empty() { "" } else { " " };
        let mut candidates: Vec<Candidate> = Vec::new();
        for choice in &request.choices {
            let say = if choice.say.is_empty() { &choice.name } else { &choice.say };
            let word = vocabulary.encode(&format!("{space}{say}."))?;
            let first = word.first().context("a choice has no word")?;
            ensure!(
                candidates.iter().all(|other| other.word[0] != *first),
                "two choices start with the same token as \"{say}\"; reword one in the prompts file"
            );
            let reason_lead = vocabulary.encode(format!(" {}", choice.then).trim_end())?;
            candidates.push(Candidate { name: choice.name.clone(), bias: choice.bias, word, reason_lead });
        }
        let mut prose = (request.tokens > 0).then(|| Prose::new(request, vocabulary)).transpose()?;
        if let Some(prose) = prose.as_mut().filter(|_| candidates.is_empty()) {
            prose.begin_with(&lead);
        }
        Ok(Self {
            priority: request.priority,
            tokens,
            read: Sequence::default(),
            candidates,
            temperature: request.temperature,
            prose,
            last_was_written: false,
            reply: Reply::default(),
            updates: Some(updates),
        })
    }

    /// The most tokens that this job can come to hold.
    pub fn longest(&self) -> usize {
        let choice = self.candidates.iter().map(|candidate| candidate.word.len() + candidate.reason_lead.len()).max();
        self.tokens.len() + choice.unwrap_or(0) + self.prose.as_ref().map_or(0, Prose::hard_limit)
    }

    pub fn unread(&self) -> usize {
        self.tokens.len() - self.read.len()
    }

    pub fn is_done(&self) -> bool {
        self.updates.is_none()
    }

    pub fn is_abandoned(&self) -> bool {
        self.updates.as_ref().is_some_and(UnboundedSender::is_closed)
    }

    /// Notes that one of this job's tokens went through the network.
    pub fn count_pass(&mut self) {
        self.reply.tokens_read += usize::from(!std::mem::take(&mut self.last_was_written));
    }

    /// Takes the logits that follow the last token.
    pub fn advance(&mut self, logits: &[f32]) {
        let goes_on = if self.candidates.is_empty() { self.write(logits) } else { self.choose(logits) };
        if let Some(text) = self.prose.as_mut().and_then(Prose::unsent) {
            self.send(Update::Text(text));
        }
        if !goes_on {
            let reply = Reply {
                text: self.prose.take().map(Prose::finish).unwrap_or_default(),
                ..std::mem::take(&mut self.reply)
            };
            self.send(Update::Done(Ok(reply)));
            self.updates = None;
        }
    }

    pub fn fail(self, error: anyhow::Error) {
        self.send(Update::Done(Err(error)));
    }

    fn send(&self, update: Update) {
        // A caller that has gone is noticed before the next pass.
        let _ = self.updates.as_ref().map(|updates| updates.send(update));
    }

    fn choose(&mut self, logits: &[f32]) -> bool {
        let score = |candidate: &Candidate| {
            logits.get(candidate.word[0] as usize).map_or(f32::MIN, |logit| logit + candidate.bias)
        };
        let scores: Vec<f32> = self.candidates.iter().map(score).collect();
        let chosen = std::mem::take(&mut self.candidates).swap_remove(pick(&scores, self.temperature, 0.0));
        (self.reply.odds, self.reply.choice) = (softmax(&scores, 1.0), Some(chosen.name));
        self.reply.tokens_written += 1;
        let Some(prose) = &mut self.prose else { return false };
        prose.begin_with(&chosen.reason_lead);
        self.tokens.extend(chosen.word.into_iter().chain(chosen.reason_lead));
        self.last_was_written = true;
        true
    }

    fn write(&mut self, logits: &[f32]) -> bool {
        let Some(token) = self.prose.as_mut().and_then(|prose| prose.next(logits, self.temperature)) else {
            return false;
        };
        self.tokens.push(token);
        self.reply.tokens_written += 1;
        self.last_was_written = true;
        true
    }
}

fn softmax(scores: &[f32], temperature: f32) -> Vec<f32> {
    let peak = scores.iter().copied().fold(f32::MIN, f32::max);
    let weights: Vec<f32> = scores.iter().map(|score| ((score - peak) / temperature).exp()).collect();
    let total: f32 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}

/// Samples an index, ignoring any less than `floor` times as likely as the best.
pub fn pick(scores: &[f32], temperature: f32, floor: f32) -> usize {
    let best = (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0);
    if temperature <= 0.0 {
        return best;
    }
    let odds = softmax(scores, temperature);
    let kept = || odds.iter().enumerate().filter(|(_, p)| **p >= floor * odds[best]);
    let mut draw = rand::rng().random::<f32>() * kept().map(|(_, p)| p).sum::<f32>();
    let drawn = kept().find(|(_, p)| {
        draw -= **p;
        draw <= 0.0
    });
    drawn.map_or(best, |(index, _)| index)
}
