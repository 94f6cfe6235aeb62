//! The one place where events are made: each is timed, saved, folded and passed on.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use jiff::Timestamp;

use crate::session::{Answer, Check, Claim, Event, Happening, Setup, Writer};

pub type Sink = Box<dyn FnMut(&Event) + Send>;

struct State {
    check: Check,
    writer: Option<Writer>,
    sink: Sink,
}

pub struct Recorder {
    state: Mutex<State>,
    started: Instant,
    /// For a resumed check: the milliseconds that it had run, and the replies that it had got.
    offset: u64,
    answers: Vec<Answer>,
    pub path: Option<PathBuf>,
}

impl Recorder {
    /// A session that cannot be saved is still shown, with a warning.
    pub fn start(folder: &Path, claim: Claim, setup: Setup, sink: Sink) -> Self {
        let (writer, failure) = match Writer::create(folder, &claim, Timestamp::now()) {
            Ok(writer) => (Some(writer), None),
            Err(error) => (None, Some(error)),
        };
        let recorder = Self::new(writer, claim, setup, sink);
        if let Some(error) = failure {
            recorder.warn(format!(
                "This session is not being saved in {}: {error}. Set CROSSEXAM_HOME to a folder that you can write to.",
                folder.display()
            ));
        }
        recorder
    }

    /// Goes on after `events`, which `writer`'s file holds. `sink` is given those first.
    pub fn resume(writer: Writer, events: &[Event], setup: Setup, mut sink: Sink) -> Self {
        events.iter().for_each(&mut sink);
        let answer = |event: &Event| {
            if let Happening::CallFinished { answer, .. } = &event.what { answer.clone() } else { None }
        };
        let recorder = Self {
            answers: events.iter().filter_map(answer).collect(),
            ..Self::after(Check::fold(events), Some(writer), sink)
        };
        recorder.record(Happening::CheckResumed { setup });
        recorder
    }

    /// For work on a check that leaves its session as it is.
    pub fn aside(check: Check) -> Self {
        Self::after(check, None, Box::new(|_| ()))
    }

    fn after(check: Check, writer: Option<Writer>, sink: Sink) -> Self {
        let (path, offset) = (writer.as_ref().map(|writer| writer.path.clone()), check.elapsed);
        Self {
            state: Mutex::new(State { check, writer, sink }),
            started: Instant::now(),
            offset,
            answers: Vec::new(),
            path,
        }
    }

    pub fn earlier_answer(&self, to: &str) -> Option<Answer> {
        self.answers.iter().find(|answer| answer.to == to).cloned()
    }

    pub fn unsaved(claim: Claim, setup: Setup) -> Self {
        Self::new(None, claim, setup, Box::new(|_| ()))
    }

    fn new(writer: Option<Writer>, claim: Claim, setup: Setup, sink: Sink) -> Self {
        let recorder = Self::after(Check::default(), writer, sink);
        recorder.record(Happening::CheckStarted { claim, setup });
        recorder
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn record(&self, what: Happening) {
        let mut state = self.state();
        let event = Event { t: self.offset + self.started.elapsed().as_millis() as u64, what };
        let failure = state.writer.as_mut().and_then(|writer| writer.append(&event).err());
        state.check.apply(&event);
        (state.sink)(&event);
        if let Some(error) = failure {
            state.writer = None;
            drop(state);
            self.warn(format!(
                "The rest of this session is not being saved: {error}. Free some space on the disk, and resume it."
            ));
        }
    }

    pub fn warn(&self, text: String) {
        self.record(Happening::Warned { text });
    }

    pub fn warn_once(&self, text: String) {
        let is_new = !self.state().check.warnings.contains(&text);
        if is_new {
            self.warn(text);
        }
    }

    /// Whether the file holds every event so far.
    pub fn is_saving(&self) -> bool {
        self.state().writer.is_some()
    }

    /// The check so far.
    pub fn check(&self) -> Check {
        self.state().check.clone()
    }
}
