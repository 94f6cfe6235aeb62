//! A lesson's state: the slide on show, and the class's votes.

mod slides;
mod view;

use anyhow::Result;

use super::keys::{self, Binding, Command};
use crate::methods::analysis::LABELS;
use crate::report::lesson::{self, Guide, Slide};
use crate::session::Check;

const MAX_HANDS: u16 = 999;

pub struct Lesson {
    check: Check,
    guide: Guide,
    slides: Vec<Slide>,
    at: usize,
    /// On a projector, a stage's question follows its last slide, on a screen of its own.
    on_cue: bool,
    /// A passage that was called up.
    peek: Option<usize>,
    offset: usize,
    /// Before the debate and after it, in the order of `LABELS`.
    votes: [[u16; LABELS.len()]; 2],
    row: usize,
}

impl Lesson {
    pub fn new(check: Check, guide: Guide) -> Result<Self> {
        Ok(Self {
            slides: lesson::slides(&check)?,
            check,
            guide,
            at: 0,
            on_cue: false,
            peek: None,
            offset: 0,
            votes: Default::default(),
            row: 0,
        })
    }

    fn slide(&self) -> Slide {
        self.peek.map_or(self.slides[self.at], Slide::Passage)
    }

    fn ballot(&self) -> Option<usize> {
        [Slide::FirstVote, Slide::SecondVote].iter().position(|vote| *vote == self.slide())
    }

    pub fn bindings(&self) -> &'static [Binding] {
        if self.ballot().is_some() { keys::VOTE } else { keys::LESSON }
    }

    /// Puts away a passage that was called up. False if there was none.
    pub fn close(&mut self) -> bool {
        self.peek.take().is_some()
    }

    fn ends_stage(&self) -> bool {
        let next = self.slides.get(self.at + 1).map(|next| self.guide.cue(*next));
        self.ballot().is_none() && !next.is_some_and(|next| std::ptr::eq(next, self.guide.cue(self.slide())))
    }

    fn step(&mut self, by: isize, projector: bool) {
        if by > 0 && projector && !self.on_cue && self.ends_stage() {
            self.on_cue = true;
        } else if by < 0 && projector && self.on_cue {
            self.on_cue = false;
        } else if let Some(next) = self.at.checked_add_signed(by).filter(|next| *next < self.slides.len()) {
            (self.at, self.on_cue, self.row) = (next, false, 0);
        }
    }

    pub fn digit(&mut self, digit: u16) {
        match self.ballot() {
            Some(ballot) => {
                self.recount(ballot, |hands| if hands * 10 > MAX_HANDS { digit } else { hands * 10 + digit })
            }
            // The first vote is taken before any evidence is seen.
            None if self.slides[self.at] > Slide::FirstVote && self.slides.contains(&Slide::Passage(digit.into())) => {
                (self.peek, self.offset) = (Some(digit.into()), 0)
            }
            None => {}
        }
    }

    fn recount(&mut self, ballot: usize, change: impl FnOnce(u16) -> u16) {
        let hands = &mut self.votes[ballot][self.row];
        *hands = change(*hands).min(MAX_HANDS);
    }

    pub fn obey(&mut self, command: Command, projector: bool) {
        match (command, self.ballot()) {
            (Command::Step(by), _) => {
                self.offset = 0;
                if !self.close() {
                    self.step(by, projector);
                }
            }
            (Command::Move(by), Some(_)) => self.row = self.row.saturating_add_signed(by).min(LABELS.len() - 1),
            (Command::Move(by), None) => self.offset = self.offset.saturating_add_signed(by),
            (Command::Seek(by), Some(ballot)) => self.recount(ballot, |hands| hands.saturating_add_signed(by as i16)),
            (Command::Erase, Some(ballot)) => self.recount(ballot, |hands| hands / 10),
            _ => {}
        }
    }
}
