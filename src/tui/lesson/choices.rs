//! What a teacher is asked in a lesson, and what each answer does.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::votes::Votes;
use super::{Lesson, stages};
use crate::report::lesson::Slide;
use crate::tui::chrome::{FRAME_HEIGHT, sheet};
use crate::tui::list::around;
use crate::tui::sheets::pieces::{option, radio};
use crate::tui::theme::Theme;
use crate::tui::wrap::{Lines, bold, rich, spaced};

#[derive(Clone, Copy)]
pub enum Answer {
    Stay,
    Leave,
    Quit,
    /// To the slide at this place.
    GoTo(usize),
    NewClass,
}

pub struct Choice {
    title: &'static str,
    advice: &'static str,
    options: Vec<(String, Answer)>,
    chosen: usize,
}

impl Choice {
    /// The first is chosen. It must be one that loses nothing, as a clicker's button may send enter.
    fn new(title: &'static str, advice: &'static str, options: Vec<(String, Answer)>) -> Self {
        Self { title, advice, options, chosen: 0 }
    }

    pub fn choose(&mut self, by: isize) {
        self.chosen = around(self.chosen, by, self.options.len());
    }

    pub fn answer(&self) -> Answer {
        self.options[self.chosen].1
    }

    fn lines(&self, width: usize, theme: &Theme) -> Lines {
        let row = |(place, (text, _)): (usize, &(String, Answer))| {
            let is_chosen = place == self.chosen;
            option(radio(is_chosen), text, is_chosen, theme).line(width)
        };
        spaced([self.options.iter().enumerate().map(row).collect(), rich(self.advice, theme.muted).wrap(width)])
    }

    pub fn draw(&self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        let room = usize::from(area.height.saturating_sub(FRAME_HEIGHT));
        let mut offset = (self.chosen + 1).saturating_sub(room);
        sheet(frame, area, bold(self.title), &mut offset, theme, |width| self.lines(width, theme));
    }
}

impl Lesson {
    pub fn whether_to_end(quits: bool) -> Choice {
        let ending = if quits { ("Quit".into(), Answer::Quit) } else { ("Leave it".into(), Answer::Leave) };
        let advice = "The votes are kept, and the lesson will offer to carry on from here.";
        Choice::new("End the lesson?", advice, vec![("Stay in the lesson".into(), Answer::Stay), ending])
    }

    pub fn which_stage(&self) -> Choice {
        let starts = self.stage_starts();
        let stop = |&place: &usize| {
            let slide = self.slides[place];
            let gives_away = slide >= Slide::Reveal && self.reached() < Slide::Reveal;
            let warning = if gives_away { " · gives the ending away" } else { "" };
            (format!("{}{warning}", stages::title(slide)), Answer::GoTo(place))
        };
        let chosen = starts.iter().rposition(|&place| place <= self.at).unwrap_or(0);
        let advice = "In the lesson, tab and shift+tab go a stage on or back.";
        Choice { chosen, ..Choice::new("Go to a stage", advice, starts.iter().map(stop).collect()) }
    }

    /// `None` if no hand has been counted.
    pub fn whether_to_carry_on(&self) -> Option<Choice> {
        let place = self.left_at.unwrap_or(self.at);
        let [before, after] = self.votes.totals();
        let carry_on = format!(
            "Carry on at “{}”, with its votes: {before} hands, then {after}",
            stages::title(self.slides[place])
        );
        let options = vec![(carry_on, Answer::GoTo(place)), ("Start again with a new class".into(), Answer::NewClass)];
        let advice = "Starting again clears the votes. Turns that you hid stay hidden.";
        self.votes.are_counted().then(|| Choice::new("This lesson has votes", advice, options))
    }

    pub fn take(&mut self, answer: Answer) {
        match answer {
            Answer::GoTo(place) => self.go_to(place),
            Answer::NewClass => {
                self.votes = Votes::default();
                self.go_to(0);
            }
            Answer::Stay | Answer::Leave | Answer::Quit => {}
        }
    }
}
