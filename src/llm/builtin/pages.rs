//! Which cache pages hold which tokens. Sequences that start alike share their pages.

use std::collections::VecDeque;

use crate::models::compute::{PAGE, Placement, Span};

/// Tokens that the model has read, and where their keys and values are.
#[derive(Clone, Default)]
pub struct Sequence {
    tokens: Vec<u32>,
    spans: Vec<Span>,
}

impl Sequence {
    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn shared_with(&self, tokens: &[u32]) -> usize {
        self.tokens.iter().zip(tokens).take_while(|(a, b)| a == b).count()
    }

    pub fn prefix(&self, length: usize) -> Self {
        let mut left = length;
        let cut = |span: &Span| {
            let length = span.length.min(left);
            left -= length;
            (length > 0).then_some(Span { length, ..*span })
        };
        Self { tokens: self.tokens[..length].to_vec(), spans: self.spans.iter().map_while(cut).collect() }
    }
}

pub struct Pages {
    /// Slots written in each page; zero for a free page.
    filled: Vec<usize>,
    /// Finished sequences, oldest first, kept until their pages are needed.
    finished: VecDeque<Sequence>,
}

impl Pages {
    pub fn new(count: usize) -> Self {
        Self { filled: vec![0; count], finished: VecDeque::new() }
    }

    pub fn keep(&mut self, sequence: Sequence) {
        self.finished.retain(|older| sequence.shared_with(&older.tokens) < older.len());
        self.finished.push_back(sequence);
    }

    pub fn forget_oldest(&mut self) -> bool {
        self.finished.pop_front().is_some()
    }

    pub fn finished(&self) -> impl Iterator<Item = &Sequence> {
        self.finished.iter()
    }

    /// Gives `token` the next slot of `sequence`, or `None` when no page is free.
    pub fn append(&mut self, sequence: &mut Sequence, token: u32) -> Option<Placement> {
        // Where another sequence has already gone further in the last page, this one forks.
        if !sequence.spans.last().is_some_and(|span| span.length < PAGE && span.length == self.filled[span.page]) {
            sequence.spans.push(Span { page: self.filled.iter().position(|&filled| filled == 0)?, length: 0 });
        }
        let span = sequence.spans.last_mut()?;
        span.length += 1;
        self.filled[span.page] += 1;
        sequence.tokens.push(token);
        Some(Placement(sequence.spans.clone()))
    }

    /// Forgets finished sequences until a page is free. False if `live` holds them all.
    pub fn reclaim<'a>(&mut self, live: impl Iterator<Item = &'a Sequence> + Clone, planned: &[Placement]) -> bool {
        loop {
            let mut used = vec![false; self.filled.len()];
            live.clone().flat_map(|sequence| &sequence.spans).for_each(|span| used[span.page] = true);
            self.finished.iter().flat_map(|sequence| &sequence.spans).for_each(|span| used[span.page] = true);
            planned.iter().flat_map(|placement| &placement.0).for_each(|span| used[span.page] = true);
            self.filled.iter_mut().zip(&used).filter(|(_, used)| !**used).for_each(|(filled, _)| *filled = 0);
            if used.contains(&false) {
                return true;
            }
            if !self.forget_oldest() {
                return false;
            }
        }
    }
}
