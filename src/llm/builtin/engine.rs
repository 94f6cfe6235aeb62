//! Decides which tokens of which jobs go into each pass of the network.
//!
//! Writing one token costs a read of all the weights, and a few more tokens in the same pass cost
//! almost nothing. So every job that is writing advances in every pass, and background prompts
//! are read a little at a time beside the debate.

use std::sync::mpsc::Receiver;

use anyhow::{Result, anyhow};

use super::job::Job;
use super::llama::{Batch, Llama};
use super::pages::{Pages, Sequence};
use crate::llm::Priority;
use crate::models::compute::{KvStore, PAGE};

/// Tokens in a pass that reads a prompt someone is waiting for.
pub const WATCHED_PASS: usize = 96;
/// Small enough that a watched job, when it comes, does not wait long.
const BACKGROUND_PASS: usize = 48;
/// Tokens in a pass while watched jobs are writing.
const SHARED_PASS: usize = 12;

pub struct Engine {
    model: Llama,
    store: KvStore,
    pages: Pages,
    /// By priority, then by age.
    jobs: Vec<Job>,
}

impl Engine {
    pub fn new(model: Llama, cache_tokens: usize) -> Result<Self> {
        let pages = cache_tokens / PAGE;
        Ok(Self { store: model.new_store(pages)?, model, pages: Pages::new(pages), jobs: Vec::new() })
    }

    /// Runs until every sender is gone.
    pub fn serve(mut self, queue: &Receiver<Job>) {
        loop {
            self.retire(Job::is_abandoned);
            if self.jobs.is_empty() {
                let Ok(job) = queue.recv() else { return };
                self.jobs.push(job);
            }
            self.jobs.extend(queue.try_iter());
            self.jobs.sort_by_key(|job| job.priority);
            self.pass();
        }
    }

    fn pass(&mut self) {
        let (batch, waiting) = self.plan();
        match self.model.forward(&batch, &mut self.store) {
            Ok(logits) => {
                waiting.into_iter().zip(logits).for_each(|(job, logits)| self.jobs[job].advance(&logits));
                self.retire(Job::is_done);
            }
            Err(error) => {
                // The pass may have left pages half written, so nothing cached can be trusted.
                self.jobs.drain(..).for_each(|job| job.fail(anyhow!("the built-in model failed: {error}")));
                while self.pages.forget_oldest() {}
            }
        }
    }

    fn retire(&mut self, leaves: fn(&Job) -> bool) {
        for job in self.jobs.extract_if(.., |job| leaves(job)) {
            self.pages.keep(job.read);
        }
    }

    /// The next batch, and the job that waits for each of its outputs.
    fn plan(&mut self) -> (Batch, Vec<usize>) {
        let (mut batch, mut waiting) = (Batch::default(), Vec::new());
        let watched = self.jobs.iter().any(|job| job.priority == Priority::Watched);
        for index in 0..self.jobs.len() {
            self.adopt_longest_prefix(index);
            let limit = match (self.jobs[index].priority, watched) {
                (Priority::Watched, _) => WATCHED_PASS,
                (Priority::Background, true) => SHARED_PASS,
                (Priority::Background, false) => BACKGROUND_PASS,
            };
            let writing_later = self.jobs[index + 1..].iter().filter(|job| job.unread() == 1).count();
            let unread = self.jobs[index].unread();
            let room = if unread == 1 || batch.tokens.is_empty() { 1 } else { 0 }
                .max(limit.saturating_sub(batch.tokens.len() + writing_later));
            for _ in 0..unread.min(room) {
                if !self.place_next_token(index, &mut batch) {
                    break;
                }
            }
            if self.jobs[index].unread() == 0 {
                batch.outputs.push(batch.tokens.len() as u32 - 1);
                waiting.push(index);
            }
        }
        (batch, waiting)
    }

    /// Tokens already in this batch count too: a layer stores every key before it attends.
    fn adopt_longest_prefix(&mut self, index: usize) {
        let job = &self.jobs[index];
        // The last token is always read, because its logits are not kept.
        let wanted = &job.tokens[..job.tokens.len() - 1];
        if job.read.len() == wanted.len() {
            return;
        }
        let known = self.pages.finished().chain(self.jobs.iter().map(|job| &job.read));
        let best = known.map(|sequence| (sequence.shared_with(wanted), sequence)).max_by_key(|(shared, _)| *shared);
        if let Some((shared, sequence)) = best.filter(|(shared, _)| *shared > job.read.len()) {
            self.jobs[index].read = sequence.prefix(shared);
        }
    }

    fn place_next_token(&mut self, index: usize, batch: &mut Batch) -> bool {
        loop {
            let job = &mut self.jobs[index];
            let token = job.tokens[job.read.len()];
            if let Some(placement) = self.pages.append(&mut job.read, token) {
                job.count_pass();
                batch.tokens.push(token);
                batch.placements.push(placement);
                return true;
            }
            if self.pages.reclaim(self.jobs.iter().map(|job| &job.read), &batch.placements) {
                continue;
            }
            // The least urgent job gives up its pages and reads its tokens again later.
            let first_victim = index + usize::from(!batch.tokens.is_empty());
            match self.jobs[first_victim..].iter_mut().rfind(|job| job.read.len() > 0) {
                Some(victim) => victim.read = Sequence::default(),
                None => return false,
            }
        }
    }
}
