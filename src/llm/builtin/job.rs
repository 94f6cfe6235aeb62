//! One call in progress: read the prompt, then make the choice and write, in the order asked for.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tokio::sync::mpsc::UnboundedSender;

use super::guess;
use super::pages::Sequence;
use super::prose::Prose;
use super::quoting::Quotations;
use super::sampling::{pick, softmax};
use super::vocabulary::Vocabulary;
use crate::llm::{Choice, Notice, Priority, Referee, Reply, Request};

/// What the engine tells the caller.
pub enum Update {
    Notice(Notice),
    /// It has ended a sentence, and is handed back so that other jobs need not wait for the referee.
    Paused(Box<Job>),
    Done(Result<Reply>),
}

/// A choice, in tokens.
struct Candidate {
    name: String,
    bias: f32,
    /// The choice's word, with the full stop that separates it from its reason.
    word: Vec<u32>,
    reason_lead: Vec<u32>,
}

impl Candidate {
    /// The choices are told apart by the logits of their first tokens.
    fn all(choices: &[Choice], follows_lead: bool, vocabulary: &Vocabulary) -> Result<Vec<Self>> {
        let space = if follows_lead { " " } else { "" };
        let mut candidates: Vec<Self> = Vec::new();
        for choice in choices {
            let say = if choice.say.is_empty() { &choice.name } else { &choice.say };
            let word = vocabulary.encode(&format!("{space}{say}."))?;
            let first = word.first().context("a choice has no word")?;
            ensure!(
                candidates.iter().all(|other| other.word[0] != *first),
                "two choices start with the same token as \"{say}\"; reword one in the prompts file"
            );

            let reason_lead = vocabulary.encode(format!(" {}", choice.then).trim_end())?;
            candidates.push(Self { name: choice.name.clone(), bias: choice.bias, word, reason_lead });
        }
        Ok(candidates)
    }

    fn token_count(&self) -> usize {
        self.word.len() + self.reason_lead.len()
    }

    fn score(&self, logits: &[f32]) -> f32 {
        logits.get(self.word[0] as usize).map_or(f32::MIN, |logit| logit + self.bias)
    }
}

/// What the model picked to follow a sentence that the referee has yet to see.
struct Held {
    next: Option<u32>,
}

pub struct Job {
    pub priority: Priority,
    /// The prompt, then whatever has been written.
    pub tokens: Vec<u32>,
    /// The part of `tokens` that is in the cache.
    pub read: Sequence,
    /// Empty once the choice is made.
    candidates: Vec<Candidate>,
    /// What is put between the text and a choice that follows it. Empty once it is.
    conclusion: Vec<u32>,
    /// The words that the second sentence begins with. Empty once they are written.
    bridge: Vec<u32>,
    temperature: f32,
    /// None if a choice alone is asked for.
    prose: Option<Prose>,
    held: Option<Held>,
    /// Empty unless a second try must quote.
    quotations: Quotations,
    /// The next token to be read is one that the model wrote, and so is counted already.
    last_was_written: bool,
    reply: Reply,
    /// None once the reply is sent.
    updates: Option<UnboundedSender<Update>>,
}

impl Job {
    pub fn new(request: &Request, vocabulary: Arc<Vocabulary>, updates: UnboundedSender<Update>) -> Result<Self> {
        let mut tokens = vocabulary.prompt(&request.system, &request.user_message())?;
        let lead = vocabulary.encode(&request.lead)?;
        tokens.extend(&lead);

        let conclusion = vocabulary.encode(format!(" {}", request.conclusion).trim_end())?;
        let bridge = vocabulary.encode(format!(" {}", request.then).trim_end())?;
        let follows_words = !lead.is_empty() || !conclusion.is_empty();
        let candidates = Candidate::all(&request.choices, follows_words, &vocabulary)?;
        let mut prose = if request.tokens > 0 { Some(Prose::new(request, vocabulary)?) } else { None };
        // After a choice, the text begins with that choice's own lead.
        if let Some(prose) = &mut prose
            && (candidates.is_empty() || !conclusion.is_empty())
        {
            prose.begin_with(&lead);
        }

        Ok(Self {
            priority: request.priority,
            tokens,
            read: Sequence::default(),
            candidates,
            conclusion,
            bridge,
            temperature: request.temperature,
            prose,
            held: None,
            quotations: Quotations::default(),
            last_was_written: false,
            reply: Reply::default(),
            updates: Some(updates),
        })
    }

    /// The most tokens that this job can come to hold.
    pub fn longest(&self) -> usize {
        let choice = self.candidates.iter().map(Candidate::token_count).max().unwrap_or(0);
        let prose = self.prose.as_ref().map_or(0, Prose::hard_limit);
        self.tokens.len() + choice + prose + self.conclusion.len() + self.bridge.len()
    }

    pub fn unread(&self) -> usize {
        self.tokens.len() - self.read.len()
    }

    /// Whether it needs just one token in the next pass.
    pub fn is_writing(&self) -> bool {
        self.unread() == 1
    }

    pub fn is_done(&self) -> bool {
        self.updates.is_none()
    }

    pub fn is_paused(&self) -> bool {
        self.held.is_some()
    }

    /// At most `most` tokens that it is likely to write next.
    pub fn guess(&self, most: usize) -> &[u32] {
        let is_in_prose = self.prose.is_some() && !self.is_choosing();
        if is_in_prose { guess::continuation(&self.tokens, most) } else { &[] }
    }

    fn is_choosing(&self) -> bool {
        !self.candidates.is_empty() && self.conclusion.is_empty()
    }

    pub fn is_abandoned(&self) -> bool {
        self.updates.as_ref().is_some_and(UnboundedSender::is_closed)
    }

    /// Notes that one of this job's tokens went through the network.
    pub fn count_pass(&mut self) {
        if !self.last_was_written {
            self.reply.tokens_read += 1;
        }
        self.last_was_written = false;
    }

    /// Takes the logits that follow the last token.
    pub fn advance(&mut self, logits: &[f32]) {
        if self.is_choosing() {
            let goes_on = self.choose(logits);
            return self.report(goes_on);
        }
        if self.quote(logits) {
            return self.report(true);
        }
        let next = self.prose.as_ref().and_then(|prose| prose.pick(logits, self.temperature));
        if let Some(prose) = self.prose.as_mut().filter(|prose| prose.awaits_referee(next)) {
            if !prose.is_on_second_try() {
                self.held = Some(Held { next });
                return;
            }
            prose.accept_sentence();
        }
        self.go_on_with(next);
    }

    /// Gives the caller a job that is paused. Any other is dropped.
    pub fn hand_back(self) {
        if let Some(updates) = self.updates.clone().filter(|_| self.is_paused()) {
            // A caller that has gone needs it no more.
            let _ = updates.send(Update::Paused(Box::new(self)));
        }
    }

    /// Ends a pause, which may complete the job. It blocks while the referee reads.
    pub fn hear(&mut self, referee: &dyn Referee) -> Result<()> {
        let (Some(Held { next }), Some(prose)) = (self.held.take(), &mut self.prose) else { return Ok(()) };
        // A text must not be taken back whole. It stands, and is marked.
        let leaves_something = |words: &String| !words.is_empty() || !prose.is_on_first_sentence();
        let Some(words) = referee.objection(prose.text()).filter(leaves_something) else {
            prose.accept_sentence();
            self.go_on_with(next);
            return Ok(());
        };
        let void = prose.try_again(&words, &mut self.tokens)?;
        self.quotations = prose.those_that_fit(&referee.quotations(&words))?;
        self.send(Update::Notice(Notice::Withdrawn(void)));
        let goes_on = !words.is_empty() || self.conclude();
        self.report(goes_on);
        Ok(())
    }

    /// False if no quotation is under way.
    fn quote(&mut self, logits: &[f32]) -> bool {
        let Some(prose) = &mut self.prose else { return false };
        let quoted = self.quotations.go_on(logits);
        quoted.iter().for_each(|&token| prose.write(token));
        self.tokens.extend(&quoted);
        !quoted.is_empty()
    }

    fn go_on_with(&mut self, next: Option<u32>) {
        let goes_on = self.turn(next) || self.write(next) || self.conclude();
        self.report(goes_on);
    }

    /// False unless a sentence ends before `next`, and the words that follow it are set, or depend on the choice.
    fn turn(&mut self, next: Option<u32>) -> bool {
        let Some(prose) = self.prose.as_mut().filter(|prose| prose.ends_sentence_before(next)) else { return false };
        let length = self.tokens.len();
        if !self.bridge.is_empty() {
            prose.begin_last_sentence(&self.bridge);
            self.tokens.append(&mut self.bridge);
        } else if self.candidates.iter().any(|candidate| !candidate.reason_lead.is_empty()) {
            self.tokens.append(&mut self.conclusion);
        }
        self.tokens.len() > length
    }

    /// Sends any new text, and the reply unless the job `goes_on`.
    fn report(&mut self, goes_on: bool) {
        if let Some(text) = self.prose.as_mut().and_then(Prose::unsent) {
            self.send(Update::Notice(Notice::Text(text)));
        }
        if !goes_on {
            self.finish_text();
            let reply = std::mem::take(&mut self.reply);
            self.send(Update::Done(Ok(reply)));
            self.updates = None;
        }
    }

    pub fn fail(self, error: anyhow::Error) {
        self.send(Update::Done(Err(error)));
    }

    fn send(&self, update: Update) {
        if let Some(updates) = &self.updates {
            // A caller that has gone is noticed before the next pass.
            let _ = updates.send(update);
        }
    }

    fn finish_text(&mut self) {
        if let Some(prose) = self.prose.take() {
            self.reply.text = prose.finish();
        }
    }

    /// False if no choice is to follow the text.
    fn conclude(&mut self) -> bool {
        self.finish_text();
        let has_conclusion = !self.conclusion.is_empty();
        self.tokens.append(&mut self.conclusion);
        has_conclusion
    }

    /// False if no reason is to follow.
    fn choose(&mut self, logits: &[f32]) -> bool {
        let mut candidates = std::mem::take(&mut self.candidates);
        let scores: Vec<f32> = candidates.iter().map(|candidate| candidate.score(logits)).collect();
        let chosen = candidates.swap_remove(pick(&scores, self.temperature, 0.0));
        self.reply.odds = softmax(&scores, 1.0);
        self.reply.choice = Some(chosen.name);
        self.reply.tokens_written += 1;

        let Some(prose) = &mut self.prose else { return false };
        if prose.text().is_empty() {
            prose.begin_reason_with(&chosen.reason_lead);
        } else {
            prose.begin_last_sentence(&chosen.reason_lead);
        }
        self.tokens.extend(chosen.word);
        self.tokens.extend(chosen.reason_lead);
        self.last_was_written = true;
        true
    }

    /// False if the text is complete.
    fn write(&mut self, next: Option<u32>) -> bool {
        let (Some(prose), Some(token)) = (&mut self.prose, next) else { return false };
        prose.write(token);
        self.tokens.push(token);
        self.reply.tokens_written += 1;
        self.last_was_written = true;
        true
    }
}
