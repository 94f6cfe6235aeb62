//! Events in, state out. The fold reads no clock, file or network.

use super::check::StepState;
use super::*;

impl Check {
    pub fn fold<'a>(events: impl IntoIterator<Item = &'a Event>) -> Self {
        let mut check = Self::default();
        for event in events {
            check.apply(event);
        }
        check
    }

    /// The steps up to `last`, and nothing that would give away what follows.
    pub fn fold_through(events: &[Event], last: Step) -> Self {
        let is_last = last >= Step::Verdict;
        let is_shown =
            |event: &&Event| event.step().is_none_or(|step| step <= last) && (is_last || !event.is_amendment());
        let mut check = Self::fold(events.iter().filter(is_shown));
        check.first_reading = None;
        if !is_last && check.uncheckable().is_none() {
            check.ending.take_if(|ending| matches!(ending, Ending::Finished { .. }));
        }
        check
    }

    pub fn apply(&mut self, event: &Event) {
        self.elapsed = self.elapsed.max(event.t);
        let waiting = |reason: &str, seconds: f32| Status::Waiting {
            reason: reason.into(),
            until: event.t.saturating_add((seconds * 1000.0) as u64),
        };
        match &event.what {
            Happening::CheckStarted { claim, setup } => {
                self.claim = claim.clone();
                self.set_up(setup);
            }
            Happening::StepStarted { step, attempt } => {
                self.steps.insert(*step, StepState { attempt: *attempt, ..StepState::default() });
            }
            Happening::TextAdded { step, attempt, text } => {
                let state = self.steps.entry(*step).or_default();
                if state.is_active() && *attempt >= state.attempt {
                    state.draft.push_str(text);
                    state.status = Status::Running;
                }
            }
            Happening::SentenceChecked { step, sentence } => {
                self.steps.entry(*step).or_default().sentences.push(sentence.clone());
            }
            Happening::TextWithdrawn { step, text } => {
                let draft = &mut self.steps.entry(*step).or_default().draft;
                draft.truncate(draft.strip_suffix(text).map_or(draft.len(), str::len));
            }
            Happening::FirstReading { label, p_true } => self.first_reading = Some((*label, *p_true)),
            Happening::StepRetried { step, attempt, reason, seconds } => {
                let status = waiting(reason, *seconds);
                self.steps.insert(*step, StepState { status, attempt: *attempt, ..StepState::default() });
            }
            Happening::StepStalled { step, reason, seconds } => self.settle(*step, waiting(reason, *seconds)),
            Happening::CallFinished { read, written, .. } => {
                self.tokens_read = self.tokens_read.saturating_add(*read);
                self.tokens_written = self.tokens_written.saturating_add(*written);
            }
            Happening::PassagesAdmitted { step, passages } => self.ledger.admit(*step, passages),
            Happening::StepFinished { step, outcome } => {
                self.settle(*step, Status::Done(outcome.clone()));
                self.follow_ruling();
            }
            Happening::StepSkipped { step, reason } => self.settle(*step, Status::Skipped(reason.clone())),
            Happening::StepFailed { step, reason } => self.settle(*step, Status::Failed(reason.clone())),
            Happening::Warned { warning } => self.warnings.push(warning.clone()),
            Happening::CheckEnded { ending } => {
                self.ending = Some(ending.clone());
                for state in self.steps.values_mut().filter(|state| state.is_active()) {
                    state.status = Status::Stopped;
                }
            }
            Happening::CheckResumed { setup } => {
                self.ending = None;
                self.set_up(setup);
                if self.lacks_its_reading() {
                    self.steps.remove(&Step::Verdict);
                }
                self.steps.retain(|_, state| matches!(state.status, Status::Done(_)));
                self.warnings.retain(|warning| !matches!(warning, Warning::NoOpinion { .. }));
            }
            Happening::EvidenceRevised { revision } => {
                self.ledger.correct(&revision.corrected);
                self.ledger.revise(&revision.added, &revision.struck);
                self.warnings.extend(revision.warnings.iter().cloned());
                self.revisions.push(revision.clone());
                self.follow_ruling();
            }
            Happening::TeamAsked { exchange } => {
                self.hosts.extend(exchange.host.clone());
                self.exchanges.push(exchange.clone());
            }
            Happening::NoteAdded { note } => self.notes.push(note.clone()),
            Happening::PrivateNoteAdded { note } => self.private_notes.push(note.clone()),
            Happening::QuotationsChosen { choice } => self.choice = Some(choice.clone()),
            Happening::VerdictSigned { signature } => self.signatures.push(signature.clone()),
            Happening::EvidenceBrought { .. } | Happening::Prompted { .. } | Happening::Unknown => {}
        }
    }

    fn follow_ruling(&mut self) {
        let Some(verdict) = self.verdict() else { return };
        let (truth, grounds) = (verdict.label.truth(), verdict.grounds.clone());
        self.ledger.follow_ruling(truth, &grounds);
    }

    fn set_up(&mut self, setup: &Setup) {
        self.setup = setup.clone();
        self.hosts.extend(setup.host.clone());
    }

    fn settle(&mut self, step: Step, status: Status) {
        self.steps.entry(step).or_default().status = status;
    }
}
