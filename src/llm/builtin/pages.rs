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
        self.tokens.iter().zip(tokens).take_while(|(own, other)| own == other).count()
    }

    pub fn prefix(&self, length: usize) -> Self {
        let mut spans = Vec::new();
        let mut left = length;
        for span in &self.spans {
            if left == 0 {
                break;
            }
            let kept = span.length.min(left);
            spans.push(Span { length: kept, ..*span });
            left -= kept;
        }
        Self { tokens: self.tokens[..length].to_vec(), spans }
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

    /// It takes the place of any finished sequence that it begins with.
    pub fn keep(&mut self, sequence: Sequence) {
        self.finished.retain(|older| sequence.shared_with(&older.tokens) < older.len());
        self.finished.push_back(sequence);
    }

    pub fn forget_finished(&mut self) {
        self.finished.clear();
    }

    pub fn finished(&self) -> impl Iterator<Item = &Sequence> {
        self.finished.iter()
    }

    /// Gives `token` the next slot of `sequence`, or `None` when no page is free.
    pub fn append(&mut self, sequence: &mut Sequence, token: u32) -> Option<Placement> {
        // Where another sequence has already gone further in the last page, this one forks.
        let can_grow = |span: &Span| span.length < PAGE && span.length == self.filled[span.page];
        if !sequence.spans.last().is_some_and(can_grow) {
            let page = self.filled.iter().position(|&filled| filled == 0)?;
            sequence.spans.push(Span { page, length: 0 });
        }

        let span = sequence.spans.last_mut()?;
        span.length += 1;
        self.filled[span.page] += 1;
        sequence.tokens.push(token);
        Some(Placement(sequence.spans.clone()))
    }

    /// Frees the slots of the tokens after the first `length`. They must be the last that were appended.
    pub fn retract(&mut self, sequence: &Sequence, length: usize) {
        let page_of_each = sequence.spans.iter().flat_map(|span| std::iter::repeat_n(span.page, span.length));
        for page in page_of_each.skip(length) {
            self.filled[page] -= 1;
        }
    }

    /// Forgets finished sequences until a page is free. False if `live` holds them all.
    pub fn reclaim<'a>(&mut self, live: impl Iterator<Item = &'a Sequence>, planned: &[Placement]) -> bool {
        let mut needed = vec![false; self.filled.len()];
        for sequence in live {
            mark(&mut needed, &sequence.spans);
        }
        for placement in planned {
            mark(&mut needed, &placement.0);
        }

        while !self.free_unused(&needed) {
            if self.finished.pop_front().is_none() {
                return false;
            }
        }
        true
    }

    /// Frees each page that is neither `needed` nor a finished sequence's. False if there is none.
    fn free_unused(&mut self, needed: &[bool]) -> bool {
        let mut used = needed.to_vec();
        for sequence in &self.finished {
            mark(&mut used, &sequence.spans);
        }
        for (filled, &is_used) in self.filled.iter_mut().zip(&used) {
            if !is_used {
                *filled = 0;
            }
        }
        used.contains(&false)
    }
}

fn mark(pages: &mut [bool], spans: &[Span]) {
    for span in spans {
        pages[span.page] = true;
    }
}
