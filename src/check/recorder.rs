//! The one place where events are made: each is timed, saved, folded, logged and passed on.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::mpsc::UnboundedSender;
use tracing::{debug, info, warn};

use crate::session::{Answer, Check, Claim, Ending, Event, Happening, Passage, Setup, Status, Step, Warning, Writer};

pub type Sink = UnboundedSender<Event>;

static RECORDERS: AtomicU64 = AtomicU64::new(1);

struct State {
    check: Check,
    writer: Option<Writer>,
    sink: Option<Sink>,
}

pub struct Recorder {
    state: Mutex<State>,
    started: Instant,
    /// For a resumed check: the milliseconds that it had run, and the replies that it had got.
    offset: u64,
    answers: Mutex<Vec<Answer>>,
    pub path: Option<PathBuf>,
    /// Tells the checks of one process apart in the log, which cannot name their claims.
    pub number: u64,
}

impl Recorder {
    /// A session that cannot be saved is still shown, with a warning.
    pub fn start(folder: &Path, claim: Claim, setup: Setup, sink: Sink) -> Self {
        let (writer, failure) = match Writer::create(folder, &claim, Timestamp::now()) {
            Ok(writer) => (Some(writer), None),
            Err(error) => (None, Some(error)),
        };
        let recorder = Self::after(Check::default(), writer, Some(sink));
        recorder.record(Happening::CheckStarted { claim, setup });
        if let Some(error) = failure {
            recorder.warn(Warning::NotSaved { folder: folder.display().to_string(), reason: error.to_string() });
        }
        recorder
    }

    /// Goes on after `events`, which `writer`'s file holds. `sink` is given those first.
    pub fn resume(writer: Writer, events: &[Event], setup: Setup, sink: Sink) -> Self {
        let mut recorder = Self::after(Check::fold(events), Some(writer), Some(sink));
        for event in events {
            recorder.state.get_mut().pass_on(event.clone());
            if let Happening::CallFinished { answer: Some(answer), .. } = &event.what {
                recorder.answers.get_mut().push(answer.clone());
            }
        }
        recorder.record(Happening::CheckResumed { setup });
        recorder
    }

    pub fn unsaved(claim: Claim, setup: Setup) -> Self {
        let recorder = Self::aside(Check::default());
        recorder.record(Happening::CheckStarted { claim, setup });
        recorder
    }

    /// For work on a check that leaves its session as it is.
    pub fn aside(check: Check) -> Self {
        Self::after(check, None, None)
    }

    fn after(check: Check, writer: Option<Writer>, sink: Option<Sink>) -> Self {
        Self {
            started: Instant::now(),
            offset: check.elapsed,
            answers: Mutex::default(),
            path: writer.as_ref().map(|writer| writer.path.clone()),
            number: RECORDERS.fetch_add(1, Ordering::Relaxed),
            state: Mutex::new(State { check, writer, sink }),
        }
    }

    pub fn record(&self, what: Happening) {
        self.record_in(&mut self.state.lock(), what);
    }

    /// Adds to the ledger those of `passages` that it lacks. They are numbered under the same lock that records them,
    /// so two steps that search at once never share a number.
    pub fn admit(&self, step: Step, passages: Vec<Passage>) {
        let mut state = self.state.lock();
        let passages = state.check.ledger.number_new(passages);
        if !passages.is_empty() {
            self.record_in(&mut state, Happening::PassagesAdmitted { step, passages });
        }
    }

    pub fn warn(&self, warning: Warning) {
        self.record(Happening::Warned { warning });
    }

    pub fn warn_once(&self, warning: Warning) {
        let mut state = self.state.lock();
        if !state.check.warnings.contains(&warning) {
            self.record_in(&mut state, Happening::Warned { warning });
        }
    }

    fn record_in(&self, state: &mut State, what: Happening) {
        log(self.number, &what);
        let event = Event { t: self.offset.saturating_add(self.started.elapsed().as_millis() as u64), what };
        let failure = state.writer.as_mut().and_then(|writer| writer.append(&event).err());
        state.check.apply(&event);
        state.pass_on(event);
        if let Some(error) = failure {
            state.writer = None;
            self.record_in(state, Happening::Warned { warning: Warning::SavedInPart { reason: error.to_string() } });
        }
    }

    /// The reply that this check got to the same request before it was cut off. Each serves once, as a step may put
    /// one question twice.
    pub fn earlier_answer(&self, to: &str) -> Option<Answer> {
        self.answers.lock().extract_if(.., |answer| answer.to == to).next()
    }

    /// Whether the file holds every event so far.
    pub fn is_saving(&self) -> bool {
        self.state.lock().writer.is_some()
    }

    pub fn is_done(&self, step: Step) -> bool {
        matches!(self.state.lock().check.status(step), Some(Status::Done(_)))
    }

    /// The check so far.
    pub fn check(&self) -> Check {
        self.state.lock().check.clone()
    }
}

impl State {
    fn pass_on(&mut self, event: Event) {
        // A check that no one watches any more still has to record its ending.
        self.sink.take_if(|sink| sink.send(event).is_err());
    }
}

/// Only names of ours and numbers. Any text in an event may hold the claim.
fn log(check: u64, what: &Happening) {
    match what {
        Happening::CheckStarted { setup, .. } => info!(check, documents = setup.brought, "a check began"),
        Happening::CheckResumed { .. } => info!(check, "a check was resumed"),
        Happening::StepStarted { step, .. } => debug!(check, %step, "began"),
        Happening::StepRetried { step, attempt, seconds, .. } => warn!(check, %step, attempt, seconds, "will retry"),
        Happening::StepStalled { step, seconds, .. } => warn!(check, %step, seconds, "stalled"),
        Happening::CallFinished { step, read, written, .. } => debug!(check, %step, read, written, "got a reply"),
        Happening::PassagesAdmitted { step, passages } => debug!(check, %step, passages = passages.len(), "admitted"),
        Happening::StepFinished { step, .. } => debug!(check, %step, "finished"),
        Happening::StepSkipped { step, .. } => debug!(check, %step, "was skipped"),
        Happening::Warned { warning } => warn!(check, about = <&str>::from(warning), "a warning was recorded"),
        Happening::CheckEnded { ending: Ending::Finished { .. } } => info!(check, "the check finished"),
        Happening::CheckEnded { ending: Ending::Failed { .. } } => warn!(check, "the check failed"),
        Happening::CheckEnded { ending: Ending::Cancelled } => info!(check, "the check was cancelled"),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Document, Side, Stage};

    fn passages(texts: impl IntoIterator<Item = String>) -> Vec<Passage> {
        texts.into_iter().map(|text| Passage { source: Document::new(text), ..Passage::default() }).collect()
    }

    #[test]
    fn steps_that_search_at_once_share_no_number_and_no_passage() {
        let recorder = Recorder::unsaved(Claim::new("Buses are free"), Setup::default());
        std::thread::scope(|threads| {
            for side in Side::BOTH {
                let recorder = &recorder;
                threads.spawn(move || {
                    for round in 0..20 {
                        let found = passages([format!("The {side} found {round}"), format!("Both found {round}")]);
                        recorder.admit(Step::Search(Stage::Opening, side), found);
                    }
                });
            }
        });

        let ledger = recorder.check().ledger;
        assert!(ledger.entries().iter().map(|entry| entry.id).eq(1..=60));
        let own = ledger.worded_like("the opponent found 7.").unwrap();
        assert_eq!(own.found_in, Step::Search(Stage::Opening, Side::Opponent));
    }
}
