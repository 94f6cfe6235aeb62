//! Decides which tokens of which jobs go into each pass of the network.
//!
//! Writing one token costs a read of all the weights, and a few more tokens in the same pass cost
//! almost nothing. So every job that is writing advances in every pass, and background prompts
//! are read a little at a time beside the debate. What room is left goes to guesses at the next tokens.

use std::sync::mpsc::Receiver;

use anyhow::{Result, anyhow};
use candle_core::Device;

use super::job::Job;
use super::llama::{Batch, Llama};
use super::pages::{Pages, Sequence};
use crate::base::log::Cause;
use crate::llm::Priority;
use crate::models::compute::{KvStore, PAGE};

/// How many tokens go into a pass.
#[derive(Clone, Copy)]
pub struct PassSizes {
    /// When it reads a prompt that someone is waiting for.
    pub watched: usize,
    /// Few enough that a watched job, when it comes, does not wait long.
    background: usize,
    /// While watched jobs are writing.
    shared: usize,
}

impl PassSizes {
    const CPU: Self = Self { watched: 96, background: 48, shared: 12 };
    /// Here much of a pass's time goes on starting its kernels, so a few large passes read twice as fast.
    const GPU: Self = Self { watched: 512, background: 256, shared: 256 };

    pub fn on(device: &Device) -> Self {
        if device.is_cpu() { Self::CPU } else { Self::GPU }
    }
}

/// Past this many tokens in a pass, a wrong guess costs more than a right one saves.
const GUESSING_PASS: usize = 8;

/// A job whose logits a pass gives.
struct Waiting {
    job: usize,
    /// What it has read, and then its guesses.
    ahead: Sequence,
}

pub struct Engine {
    model: Llama,
    store: KvStore,
    pages: Pages,
    /// By priority, then by age.
    jobs: Vec<Job>,
}

impl Engine {
    pub fn new(model: Llama, cache_tokens: usize) -> Result<Self> {
        let page_count = cache_tokens / PAGE;
        let store = model.new_store(page_count)?;
        Ok(Self { model, store, pages: Pages::new(page_count), jobs: Vec::new() })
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
                let mut logits = logits.as_slice();
                for Waiting { job, ahead } in waiting {
                    let (own, others) = logits.split_at(1 + ahead.len() - self.jobs[job].read.len());
                    self.advance(job, &ahead, own);
                    logits = others;
                }
                self.retire(|job| job.is_done() || job.is_paused());
            }
            Err(error) => {
                tracing::error!(tokens = batch.tokens.len(), cause = %Cause(&error), "a pass of the chat model failed");
                for job in self.jobs.drain(..) {
                    job.fail(anyhow!("the built-in model failed: {error}"));
                }
                // The pass may have left pages half written, so nothing cached can be trusted.
                self.pages.forget_finished();
            }
        }
    }

    /// `logits` follow the job's last token, and then each guess. They serve for as long as the guesses are right.
    fn advance(&mut self, index: usize, ahead: &Sequence, logits: &[Vec<f32>]) {
        let job = &mut self.jobs[index];
        for logits in logits {
            job.advance(logits);
            let was_guessed = job.is_writing() && ahead.shared_with(&job.tokens) == job.tokens.len();
            if !was_guessed {
                break;
            }
            job.read = ahead.prefix(job.tokens.len());
            job.count_pass();
        }
        self.pages.retract(ahead, job.read.len());
    }

    fn retire(&mut self, leaves: fn(&Job) -> bool) {
        for mut job in self.jobs.extract_if(.., |job| leaves(job)) {
            self.pages.keep(std::mem::take(&mut job.read));
            job.hand_back();
        }
    }

    /// The next batch, and the jobs that wait for its outputs.
    fn plan(&mut self) -> (Batch, Vec<Waiting>) {
        let mut batch = Batch::default();
        let mut waiting = Vec::new();
        for index in 0..self.jobs.len() {
            self.adopt_longest_prefix(index);
            for _ in 0..self.share_of_pass(index, &batch) {
                if !self.place_next_token(index, &mut batch) {
                    break;
                }
            }
            if self.jobs[index].unread() == 0 {
                batch.want_last();
                waiting.push(Waiting { job: index, ahead: self.place_guesses(index, &mut batch) });
            }
        }
        (batch, waiting)
    }

    /// They take only pages that are free.
    fn place_guesses(&mut self, index: usize, batch: &mut Batch) -> Sequence {
        let job = &self.jobs[index];
        let room = GUESSING_PASS.saturating_sub(batch.tokens.len() + self.writing_after(index));
        let mut ahead = job.read.clone();
        for &token in job.guess(room) {
            let Some(placement) = self.pages.append(&mut ahead, token) else { break };
            batch.push(token, placement);
            batch.want_last();
        }
        ahead
    }

    fn writing_after(&self, index: usize) -> usize {
        self.jobs[index + 1..].iter().filter(|job| job.is_writing()).count()
    }

    /// How many of its tokens a job may add to `batch`.
    fn share_of_pass(&self, index: usize, batch: &Batch) -> usize {
        let job = &self.jobs[index];
        let any_watched = self.jobs.iter().any(|job| job.priority == Priority::Watched);
        let sizes = PassSizes::on(&self.model.device);
        let pass_tokens = match job.priority {
            Priority::Watched => sizes.watched,
            Priority::Background if any_watched => sizes.shared,
            Priority::Background => sizes.background,
        };
        let room = pass_tokens.saturating_sub(batch.tokens.len() + self.writing_after(index));

        // A job that is writing always advances, and no pass is empty.
        let least = usize::from(job.is_writing() || batch.tokens.is_empty());
        job.unread().min(room.max(least))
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
        let overlaps = known.map(|sequence| (sequence.shared_with(wanted), sequence));
        if let Some((shared, sequence)) = overlaps.max_by_key(|(shared, _)| *shared)
            && shared > job.read.len()
        {
            self.jobs[index].read = sequence.prefix(shared);
        }
    }

    /// False if no page can be freed for it.
    fn place_next_token(&mut self, index: usize, batch: &mut Batch) -> bool {
        loop {
            let job = &mut self.jobs[index];
            let token = job.tokens[job.read.len()];
            if let Some(placement) = self.pages.append(&mut job.read, token) {
                job.count_pass();
                batch.push(token, placement);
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
