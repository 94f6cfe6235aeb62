//! Moving through a lesson by slides and by stages, past the turns that are hidden.

use ratatui::layout::Position;

use super::Lesson;
use super::stages::{self, Phase};
use crate::report::lesson::Slide;
use crate::session::Step;
use crate::tui::list::around;

impl Lesson {
    /// The places of the slides that the class sees.
    pub(super) fn shown(&self) -> Vec<usize> {
        let is_shown = |&place: &usize| match self.slides[place] {
            Slide::Turn(stage, side) => !self.hidden.contains(&Step::Turn(stage, side)),
            _ => true,
        };
        (0..self.slides.len()).filter(is_shown).collect()
    }

    /// Those of them that are in the present stage.
    pub(super) fn stage(&self) -> Vec<usize> {
        let mut places = self.shown();
        places.retain(|&place| stages::title(self.slides[place]) == stages::title(self.reached()));
        places
    }

    /// The first of them in each stage.
    pub(super) fn stage_starts(&self) -> Vec<usize> {
        let mut places = self.shown();
        places.dedup_by_key(|place| stages::title(self.slides[*place]));
        places
    }

    /// To the slide at `place`, or the next that is shown. The last slide is never hidden.
    pub(super) fn go_to(&mut self, place: usize) {
        self.at = self.shown().into_iter().find(|&shown| shown >= place).unwrap_or(self.at);
        self.asked_about = None;
        self.peek = None;
        self.left_at = None;
        self.offset = 0;
        self.votes.choose_first();
    }

    fn go_among(&mut self, places: &[usize], by: isize) {
        let mut places = places.iter().copied();
        let next = if by > 0 { places.find(|&place| place > self.at) } else { places.rfind(|&place| place < self.at) };
        if let Some(next) = next {
            self.go_to(next);
        }
    }

    pub(super) fn step(&mut self, by: isize, projector: bool) {
        // A vote has its question on the slide itself.
        let is_followed_by_question = self.ballot().is_none() && self.stage().last() == Some(&self.at);
        match self.asked_about {
            None if projector && by > 0 && is_followed_by_question => self.asked_about = Some(self.at),
            Some(_) if by < 0 => self.asked_about = None,
            _ => self.go_among(&self.shown(), by),
        }
    }

    pub(super) fn step_a_stage(&mut self, by: isize) {
        self.go_among(&self.stage_starts(), by);
    }

    /// Scrolls. Past either end of a question's text, it goes to the stage's next text.
    pub(super) fn move_within(&mut self, by: isize) {
        let can_scroll = if by > 0 { self.has_more_below } else { self.offset > 0 };
        let Some(asked_about) = self.asked_about.filter(|_| !can_scroll && self.peek.is_none()) else {
            return self.offset = self.offset.saturating_add_signed(by);
        };
        let stage = self.stage();
        let place = stage.iter().position(|&place| place == asked_about).unwrap_or(0);
        self.asked_about = stage.get(around(place, by, stage.len())).copied();
        self.offset = 0;
    }

    pub fn click(&mut self, at: Position) {
        let Some(&(phase, _)) = self.strip.iter().find(|(_, area)| area.contains(at)) else { return };
        if let Some(place) = self.slides.iter().position(|&slide| Phase::of(slide) == phase) {
            self.go_to(place);
        }
    }

    pub(super) fn turn_on_show(&self) -> Option<Step> {
        match self.slides[self.asked_about.unwrap_or(self.at)] {
            Slide::Turn(stage, side) if self.peek.is_none() => Some(Step::Turn(stage, side)),
            _ => None,
        }
    }

    /// Gives the title of the turn that it hid, if one was on show.
    pub fn hide(&mut self) -> Option<String> {
        let turn = self.turn_on_show()?;
        self.hidden.insert(turn);
        self.go_to(self.at);
        Some(self.check.title(turn))
    }

    /// Gives how many were hidden.
    pub fn show_all(&mut self) -> usize {
        std::mem::take(&mut self.hidden).len()
    }
}
