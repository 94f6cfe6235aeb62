//! Which part of a check's events is on show: by the clock, or by whole steps.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::session::{Check, Event, Happening, Step};

const SPEEDS: [f64; 8] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
/// In milliseconds. A model on a CPU reads for half a minute before its first word, which no replay need sit through.
const LONGEST_SILENCE: f64 = 1000.0;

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

    pub fn is_stepping(&self) -> bool {
        matches!(self.mode, Mode::Stepping(_))
    }

    pub fn is_at_end(&self) -> bool {
        !self.live && self.applied == self.events.len() && !self.is_stepping()
    }

    pub fn is_moving(&self) -> bool {
        self.mode == Mode::Playing && !self.is_at_end()
    }

    pub fn push(&mut self, event: Event) {
        let time = event.t as f64;
        let step = event.step();
        let stays_live = match event.what {
            Happening::CheckEnded { .. } => false,
            Happening::CheckResumed { .. } => true,
            _ => self.live,
        };

        self.events.push(event);
        match self.mode {
            Mode::Playing => self.seek_to(self.position.max(time)),
            Mode::Stepping(shown) if step <= shown => self.show_through(shown),
            Mode::Stepping(_) | Mode::Paused => {}
        }
        self.live = stays_live;
    }

    /// Adds what a person did after the check, and shows the end, where it is.
    pub fn append(&mut self, event: Event) {
        self.events.push(event);
        self.seek(f64::MAX);
    }

    pub fn advance(&mut self, elapsed: Duration) {
        if self.is_moving() {
            let speed = if self.live { 1.0 } else { self.speed };
            let milliseconds = elapsed.as_secs_f64() * 1000.0;
            self.seek_to(self.past_silence() + milliseconds * speed);
        }
    }

    /// The position, or one shortly before a recording's next event if that is far off.
    fn past_silence(&self) -> f64 {
        let next = self.events.get(self.applied).filter(|_| !self.live);
        next.map_or(self.position, |event| self.position.max(event.t as f64 - LONGEST_SILENCE))
    }

    fn seek_to(&mut self, position: f64) {
        let latest = if self.live { f64::MAX } else { self.length() as f64 };
        self.position = position.clamp(0.0, latest);

        // The first event holds the claim, which is always on show.
        let fewest = self.events.len().min(1);
        let due = self.events.partition_point(|event| event.t as f64 <= self.position).max(fewest);

        // A fold cannot be undone, so going back begins again.
        if due < self.applied || self.is_stepping() {
            self.check = Check::default();
            self.applied = 0;
        }
        for event in &self.events[self.applied..due] {
            self.check.apply(event);
        }
        self.applied = due;
    }

    /// Going back in a live check pauses it, since playing means following its latest event.
    pub fn seek(&mut self, milliseconds: f64) {
        let was_playing = self.is_moving();
        let edge = self.length() as f64;
        self.seek_to((self.position + milliseconds).min(edge));

        let plays_on = if self.live { self.position >= edge } else { was_playing };
        self.mode = if plays_on { Mode::Playing } else { Mode::Paused };
    }

    pub fn toggle_pause(&mut self) {
        if self.is_moving() {
            self.mode = Mode::Paused;
            return;
        }

        let has_stepped_to_end = matches!(self.mode, Mode::Stepping(Some(step)) if step >= Step::Verdict);
        let start = if self.live {
            self.length() as f64
        } else if self.is_at_end() || has_stepped_to_end {
            0.0
        } else {
            self.position
        };
        self.seek_to(start);
        self.mode = Mode::Playing;
    }

    pub fn change_speed(&mut self, by: isize) {
        let next = if by > 0 {
            SPEEDS.into_iter().find(|&speed| speed > self.speed)
        } else {
            SPEEDS.into_iter().rfind(|&speed| speed < self.speed)
        };
        self.speed = next.unwrap_or(self.speed);
    }

    /// The steps so far, in stepping order. One that only decides on others shows with them, unless it is alone.
    pub fn steps(&self) -> Vec<Step> {
        let mut steps: BTreeSet<Step> = self.events.iter().filter_map(Event::step).collect();
        if steps.len() > 1 {
            steps.retain(|step| !matches!(step, Step::Intake | Step::Plan | Step::Political));
        }
        steps.into_iter().collect()
    }

    /// The step that stepping goes on from.
    fn current_step(&self) -> Option<Step> {
        let mut begun = self.check.steps.keys().copied();
        match self.mode {
            Mode::Stepping(step) => step,
            _ if self.check.ending.is_some() => begun.next_back(),
            // Other work runs beside the debate, but the debate is what the viewer was following.
            _ => begun.rfind(|step| {
                matches!(step, Step::Evidence | Step::Search(..) | Step::Turn(..) | Step::Synthesis | Step::Verdict)
            }),
        }
    }

    /// Moves by one step, and gives the step now on show.
    pub fn step(&mut self, by: isize) -> Option<Step> {
        let current = self.current_step();
        let mut steps = self.steps().into_iter();
        let next = if by > 0 {
            steps.find(|&step| Some(step) > current).or(current)
        } else {
            steps.rfind(|&step| Some(step) < current)
        };
        self.show_through(next);
        next
    }

    pub fn show_through(&mut self, last: Option<Step>) {
        self.mode = Mode::Stepping(last);
        let Some(last) = last else {
            self.check = Check::fold(self.events.first());
            self.position = 0.0;
            return;
        };

        self.check = Check::fold_through(&self.events, last);
        let its_last_event = self.events.iter().rfind(|event| event.step() == Some(last));
        self.position = its_last_event.map_or(0.0, |event| event.t as f64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replay_shortens_a_long_silence_and_keeps_a_short_one() {
        let at = |t| Event { t, what: Happening::StepStarted { step: Step::Evidence, attempt: 1 } };
        let mut playback = Playback::recorded(vec![at(0), at(40_000), at(40_800)], 1.0);
        let shown_after = [600, 600, 300, 400].map(|milliseconds| {
            playback.advance(Duration::from_millis(milliseconds));
            playback.applied
        });
        assert_eq!(shown_after, [1, 2, 2, 3]);
    }
}
