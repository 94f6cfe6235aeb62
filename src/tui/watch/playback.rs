//! Which part of a check's events is on show: by the clock, or by whole steps.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::session::{Check, Event, Happening, Step};

const SPEEDS: [f64; 8] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Playing,
    Paused,
    /// Everything up to this step; `None` shows the claim alone.
    Stepping(Option<Step>),
}

pub struct Playback {
    pub events: Vec<Event>,
    /// What is on show.
    pub check: Check,
    pub mode: Mode,
    /// Whether more events may come.
    pub live: bool,
    pub speed: f64,
    /// Milliseconds into the check.
    position: f64,
    /// How many events `check` holds, unless stepping.
    applied: usize,
}

impl Playback {
    pub fn live() -> Self {
        Self {
            events: Vec::new(),
            check: Check::default(),
            mode: Mode::Playing,
            live: true,
            speed: 1.0,
            position: 0.0,
            applied: 0,
        }
    }

    pub fn recorded(events: Vec<Event>, speed: f64) -> Self {
        let mut playback = Self { events, live: false, speed, ..Self::live() };
        playback.seek_to(0.0);
        playback
    }

    pub fn position(&self) -> u64 {
        self.position as u64
    }

    pub fn length(&self) -> u64 {
        self.events.last().map_or(0, |event| event.t)
    }

    pub fn is_at_end(&self) -> bool {
        !self.live && self.applied == self.events.len() && !matches!(self.mode, Mode::Stepping(_))
    }

    pub fn is_moving(&self) -> bool {
        self.mode == Mode::Playing && !self.is_at_end()
    }

    pub fn push(&mut self, event: Event) {
        let (t, step) = (event.t, event.step());
        let live = match event.what {
            Happening::CheckEnded { .. } => false,
            Happening::CheckResumed { .. } => true,
            _ => self.live,
        };
        self.events.push(event);
        match self.mode {
            Mode::Playing => self.seek_to(self.position.max(t as f64)),
            Mode::Stepping(shown) if step <= shown => self.show_through(shown),
            _ => {}
        }
        self.live = live;
    }

    /// Adds what a person did after the check, and shows the end, where it is.
    pub fn append(&mut self, event: Event) {
        self.events.push(event);
        self.seek(f64::MAX);
    }

    pub fn advance(&mut self, elapsed: Duration) {
        if self.is_moving() {
            self.seek_to(self.position + elapsed.as_secs_f64() * 1000.0 * if self.live { 1.0 } else { self.speed });
        }
    }

    fn seek_to(&mut self, position: f64) {
        self.position = position.clamp(0.0, if self.live { f64::MAX } else { self.length() as f64 });
        let due = self.events.partition_point(|event| event.t as f64 <= self.position).max(self.events.len().min(1));
        if due < self.applied || matches!(self.mode, Mode::Stepping(_)) {
            (self.check, self.applied) = (Check::default(), 0);
        }
        self.events[self.applied..due].iter().for_each(|event| self.check.apply(event));
        self.applied = due;
    }

    /// Going back in a live check pauses it, since playing means following its latest event.
    pub fn seek(&mut self, milliseconds: f64) {
        let (was_playing, edge) = (self.is_moving(), self.length() as f64);
        self.seek_to((self.position + milliseconds).min(edge));
        self.mode =
            if self.live && self.position >= edge || !self.live && was_playing { Mode::Playing } else { Mode::Paused };
    }

    pub fn toggle_pause(&mut self) {
        if self.is_moving() {
            self.mode = Mode::Paused;
            return;
        }
        let finished = self.is_at_end() || self.mode == Mode::Stepping(Some(Step::Verdict));
        self.seek_to(if self.live {
            self.length() as f64
        } else if finished {
            0.0
        } else {
            self.position
        });
        self.mode = Mode::Playing;
    }

    pub fn change_speed(&mut self, by: isize) {
        let next = if by > 0 {
            SPEEDS.iter().find(|&&speed| speed > self.speed)
        } else {
            SPEEDS.iter().rfind(|&&speed| speed < self.speed)
        };
        self.speed = next.copied().unwrap_or(self.speed);
    }

    /// The steps so far, in their fixed order. One that only decides on others shows with them.
    pub fn steps(&self) -> Vec<Step> {
        let steps: BTreeSet<Step> = self.events.iter().filter_map(Event::step).collect();
        let decides = |step: &Step| matches!(step, Step::Intake | Step::Plan | Step::Political) && steps.len() > 1;
        steps.iter().copied().filter(|step| !decides(step)).collect()
    }

    /// Moves by one step, and gives the step now on show.
    pub fn step(&mut self, by: isize) -> Option<Step> {
        let current = match self.mode {
            Mode::Stepping(step) => step,
            _ if self.check.ending.is_some() => self.check.steps.keys().next_back().copied(),
            // Other work runs beside the debate, but the debate is what the viewer was following.
            _ => self
                .check
                .steps
                .keys()
                .rfind(|step| matches!(step, Step::Evidence | Step::Turn(..) | Step::Synthesis | Step::Verdict))
                .copied(),
        };
        let steps = self.steps().into_iter().map(Some);
        let next = if by > 0 {
            steps.into_iter().find(|step| *step > current).unwrap_or(current)
        } else {
            steps.into_iter().rfind(|step| *step < current).flatten()
        };
        self.show_through(next);
        next
    }

    pub fn show_through(&mut self, last: Option<Step>) {
        self.mode = Mode::Stepping(last);
        self.check =
            last.map_or_else(|| Check::fold(self.events.first()), |last| Check::fold_through(&self.events, last));
        self.position = self
            .events
            .iter()
            .rfind(|event| last.is_some() && event.step() == last)
            .map_or(0.0, |event| event.t as f64);
    }
}
