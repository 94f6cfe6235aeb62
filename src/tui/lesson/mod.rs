//! A lesson's state: the slide on show, and the class's votes.

mod lettering;
mod slides;
mod view;
mod votes;

use anyhow::Result;

use self::votes::{Ballot, Votes};
use super::keys::{self, Binding, Command};
use crate::report::lesson::{self, Guide, Slide};
use crate::session::{Check, PassageId};

pub struct Lesson {
    check: Check,
    guide: Guide,
    slides: Vec<Slide>,
    /// An index into `slides`.
    at: usize,
    /// On a projector, a stage's question follows its last slide, on a screen of its own.
    on_cue: bool,
    /// A passage that was called up.
    peek: Option<PassageId>,
    /// The slide's first line on show.
    offset: usize,
    votes: Votes,
}

impl Lesson {
    pub fn new(check: Check, guide: Guide) -> Result<Self> {
        let slides = lesson::slides(&check)?;
        Ok(Self { check, guide, slides, at: 0, on_cue: false, peek: None, offset: 0, votes: Votes::default() })
    }

    /// The slide that the lesson has come to.
    fn reached(&self) -> Slide {
        self.slides[self.at]
    }

    /// The slide on show, which may be a passage that was called up.
    fn slide(&self) -> Slide {
        self.peek.map_or(self.reached(), Slide::Passage)
    }

    /// The vote that is being taken, if one is.
    fn ballot(&self) -> Option<Ballot> {
        match self.slide() {
            Slide::FirstVote => Some(Ballot::Before),
            Slide::SecondVote => Some(Ballot::After),
            _ => None,
        }
    }

    pub fn bindings(&self) -> &'static [Binding] {
        if self.ballot().is_some() { keys::VOTE } else { keys::LESSON }
    }

    /// Puts away a passage that was called up. False if there was none.
    pub fn close(&mut self) -> bool {
        self.peek.take().is_some()
    }

    /// Whether the slide is the last that shares its cue. A vote has its question on the slide itself.
    fn is_followed_by_cue(&self) -> bool {
        let cue = self.guide.cue(self.slide());
        let next = self.slides.get(self.at + 1);
        let next_shares_cue = next.is_some_and(|&next| std::ptr::eq(self.guide.cue(next), cue));
        self.ballot().is_none() && !next_shares_cue
    }

    fn step(&mut self, by: isize, projector: bool) {
        if projector && by > 0 && !self.on_cue && self.is_followed_by_cue() {
            self.on_cue = true;
        } else if projector && by < 0 && self.on_cue {
            self.on_cue = false;
        } else if let Some(next) = self.at.checked_add_signed(by)
            && next < self.slides.len()
        {
            self.at = next;
            self.on_cue = false;
            self.votes.choose_first();
        }
    }

    pub fn digit(&mut self, digit: u16) {
        match self.ballot() {
            Some(ballot) => self.votes.type_digit(ballot, digit),
            None => self.call_up(digit.into()),
        }
    }

    fn call_up(&mut self, id: PassageId) {
        // The first vote is taken before any evidence is seen.
        let may_see_evidence = self.reached() > Slide::FirstVote;
        if may_see_evidence && self.slides.contains(&Slide::Passage(id)) {
            self.peek = Some(id);
            self.offset = 0;
        }
    }

    pub fn obey(&mut self, command: Command, projector: bool) {
        match (command, self.ballot()) {
            (Command::Step(by), _) => {
                self.offset = 0;
                if !self.close() {
                    self.step(by, projector);
                }
            }
            (Command::Move(by), Some(_)) => self.votes.choose(by),
            (Command::Move(by), None) => self.offset = self.offset.saturating_add_signed(by),
            (Command::Seek(by), Some(ballot)) => self.votes.add(ballot, by as i16),
            (Command::Erase, Some(ballot)) => self.votes.erase_digit(ballot),
            _ => {}
        }
    }
}
