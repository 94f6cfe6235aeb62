//! The one place where events are made: each is timed, saved, folded and passed on.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use jiff::Timestamp;

use crate::session::{Check, Claim, Event, Happening, Setup, Writer};

pub type Sink = Box<dyn FnMut(&Event) + Send>;

struct State {
    check: Check,
    writer: Option<Writer>,
    sink: Sink,
}

pub struct Recorder {
    state: Mutex<State>,
    started: Instant,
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

    pub fn unsaved(claim: Claim, setup: Setup) -> Self {
        Self::new(None, claim, setup, Box::new(|_| ()))
    }

    fn new(writer: Option<Writer>, claim: Claim, setup: Setup, sink: Sink) -> Self {
        let path = writer.as_ref().map(|writer| writer.path.clone());
        let recorder =
            Self { state: Mutex::new(State { check: Check::default(), writer, sink }), started: Instant::now(), path };
        recorder.record(Happening::CheckStarted { claim, setup });
        recorder
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn record(&self, what: Happening) {
        let mut state = self.state();
        let event = Event { t: self.started.elapsed().as_millis() as u64, what };
        let failure = state.writer.as_mut().and_then(|writer| writer.append(&event).err());
        state.check.apply(&event);
        (state.sink)(&event);
        if let Some(error) = failure {
            state.writer = None;
            drop(state);
            self.warn(format!(
                "The rest of this session is not being saved: {error}. Check the free space on the disk."
            ));
        }
    }

    pub fn warn(&self, text: String) {
        self.record(Happening::Warned { text });
    }

    /// The check so far.
    pub fn check(&self) -> Check {
        self.state().check.clone()
    }
}
