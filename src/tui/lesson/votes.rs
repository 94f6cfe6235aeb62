//! The class's two shows of hands: how they are counted, and their bars.

use ratatui::style::Style;

use crate::methods::analysis::LABELS;
use crate::session::Label;
use crate::tui::theme::Theme;
use crate::tui::wrap::{Lines, Rich, bold, plain, rich, spaced};

/// In the order of `LABELS`.
const ANSWERS: [&str; LABELS.len()] = ["True", "False", "Partly true", "Cannot tell"];
const MAX_HANDS: u16 = 999;
/// A bar is full at no fewer hands than this, so that the first hand does not fill it.
const LEAST_FULL_BAR: u16 = 10;

const ANSWER_WIDTH: usize = 12;
/// The number before a bar, and a space.
const COUNT_WIDTH: usize = 4;
/// What a ballot's row takes besides its bar: the pointer, the answer, the count and a margin.
const BALLOT_FITTINGS: usize = 2 + ANSWER_WIDTH + COUNT_WIDTH + 1;
/// What a tally's row takes besides its two bars: the answer, two counts, and who gave that answer.
const TALLY_FITTINGS: usize = ANSWER_WIDTH + 2 * COUNT_WIDTH + 20;
const LONGEST_TALLY_BAR: usize = 24;

/// Which vote: the one before the debate, or the one after it.
#[derive(Clone, Copy)]
pub enum Ballot {
    Before,
    After,
}

/// By ballot, and then by answer.
pub type Hands = [[u16; ANSWERS.len()]; 2];

#[derive(Default)]
pub struct Votes {
    hands: Hands,
    /// The answer whose hands are being counted.
    chosen: usize,
}

impl Votes {
    pub fn of(hands: Hands) -> Self {
        Self { hands: hands.map(|ballot| ballot.map(|hands| hands.min(MAX_HANDS))), chosen: 0 }
    }

    pub fn hands(&self) -> Hands {
        self.hands
    }

    pub fn totals(&self) -> [u16; 2] {
        self.hands.map(|ballot| ballot.into_iter().sum())
    }

    pub fn are_counted(&self) -> bool {
        self.most() > 0
    }

    pub fn choose(&mut self, by: isize) {
        self.chosen = self.chosen.saturating_add_signed(by).min(ANSWERS.len() - 1);
    }

    pub fn choose_first(&mut self) {
        self.chosen = 0;
    }

    /// A digit that would make too many begins a new number.
    pub fn type_digit(&mut self, ballot: Ballot, digit: u16) {
        self.recount(ballot, |hands| if hands * 10 > MAX_HANDS { digit } else { hands * 10 + digit });
    }

    pub fn erase_digit(&mut self, ballot: Ballot) {
        self.recount(ballot, |hands| hands / 10);
    }

    pub fn add(&mut self, ballot: Ballot, more: i16) {
        self.recount(ballot, |hands| hands.saturating_add_signed(more));
    }

    fn recount(&mut self, ballot: Ballot, change: impl FnOnce(u16) -> u16) {
        let hands = &mut self.hands[ballot as usize][self.chosen];
        *hands = change(*hands).min(MAX_HANDS);
    }

    fn most(&self) -> u16 {
        self.hands.as_flattened().iter().copied().max().unwrap_or(0)
    }

    /// Every bar of both votes is on one scale.
    fn bar(&self, ballot: Ballot, answer: usize, room: usize, theme: &Theme) -> Rich {
        let hands = self.hands[ballot as usize][answer];
        let full = self.most().max(LEAST_FULL_BAR);
        let length = (usize::from(hands) * room).div_ceil(full.into());
        let count = bold(format!("{:>COUNT_WIDTH$}", format!("{hands} ")));
        count.and("■".repeat(length), theme.accent).plain(" ".repeat(room - length))
    }

    /// The vote that is being taken.
    pub fn ballot(&self, ballot: Ballot, width: usize, theme: &Theme) -> Lines {
        let room = width.saturating_sub(BALLOT_FITTINGS);
        let mut rows = Vec::new();
        for (index, answer) in ANSWERS.into_iter().enumerate() {
            let is_chosen = index == self.chosen;
            let pointer = if is_chosen { "▸" } else { " " };
            let style = if is_chosen { theme.accent.bold() } else { Style::new() };
            let name = rich(format!("{pointer} {answer:ANSWER_WIDTH$}"), style);
            let bar = self.bar(ballot, index, room, theme);
            rows.push(vec![name.join(bar).line(width)]);
        }
        spaced(rows)
    }

    /// Both votes, and which answers the machine and the signer gave. It is empty if no hand was counted.
    pub fn tally(&self, signed: Option<Label>, machine: Label, width: usize, theme: &Theme) -> Lines {
        if !self.are_counted() {
            return Vec::new();
        }
        let room = (width.saturating_sub(TALLY_FITTINGS) / 2).min(LONGEST_TALLY_BAR);
        let column = COUNT_WIDTH + room;
        let header = format!("{:ANSWER_WIDTH$} {:column$}After", "The class", "Before");

        let mut lines = vec![rich(header, theme.muted).line(width)];
        for (index, label) in LABELS.into_iter().enumerate() {
            let givers = match (signed == Some(label), machine == label) {
                (true, true) => " ◀ answer, machine",
                (true, false) => " ◀ answer",
                (false, true) => " ◀ machine",
                (false, false) => "",
            };
            let row = plain(format!("{:ANSWER_WIDTH$}", ANSWERS[index]))
                .join(self.bar(Ballot::Before, index, room, theme))
                .join(self.bar(Ballot::After, index, room, theme))
                .and(givers, theme.label(label).bold());
            lines.push(row.line(width));
        }
        lines
    }
}
