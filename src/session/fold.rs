//! Events in, state out. The fold reads no clock, file or network.

use std::collections::{BTreeMap, BTreeSet};

use super::*;

/// In the warning for a failed second opinion, which resuming takes back.
pub const NO_OPINION: &str = " gave no opinion. ";
pub(super) const LOST_CLAIM: &str = "(The claim was lost from this damaged file)";

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Status {
    #[default]
    Running,
    /// `until` is on the events' clock.
    Waiting {
        reason: String,
        until: u64,
    },
    Done(Outcome),
    Skipped(String),
    Failed(String),
    /// The check ended while this step was running.
    Stopped,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StepState {
    pub status: Status,
    /// Text streamed so far in the current attempt.
    pub draft: String,
    attempt: u32,
}

impl StepState {
    pub fn is_active(&self) -> bool {
        matches!(self.status, Status::Running | Status::Waiting { .. })
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Check {
    pub claim: Claim,
    pub setup: Setup,
    /// Every host that a prompt went to, on resuming and for later questions too.
    pub hosts: BTreeSet<String>,
    pub steps: BTreeMap<Step, StepState>,
    pub warnings: Vec<String>,
    pub ending: Option<Ending>,
    /// Oldest first. The last one stands.
    pub signatures: Vec<Signature>,
    /// Oldest first. The last one stands.
    pub revisions: Vec<Revision>,
    pub exchanges: Vec<Exchange>,
    pub notes: Vec<Note>,
    /// The time of the latest event, in milliseconds.
    pub elapsed: u64,
    pub tokens_read: usize,
    pub tokens_written: usize,
}

/// A method that gives a step's outcome if the step is done and the outcome is of that kind.
macro_rules! outcome {
    ($check:ident, $step:expr, $kind:ident) => {
        match $check.status($step) {
            Some(Status::Done(Outcome::$kind(found))) => Some(found),
            _ => None,
        }
    };
}

impl Check {
    pub fn fold<'a>(events: impl IntoIterator<Item = &'a Event>) -> Self {
        let mut check = Self::default();
        events.into_iter().for_each(|event| check.apply(event));
        check
    }

    /// The steps up to `last`, and nothing that would give away what follows.
    pub fn fold_through(events: &[Event], last: Step) -> Self {
        let is_last = last == Step::Verdict;
        let is_shown =
            |event: &&Event| event.step().is_none_or(|step| step <= last) && (is_last || !event.is_amendment());
        let mut check = Self::fold(events.iter().filter(is_shown));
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
                (self.claim, self.setup) = (claim.clone(), setup.clone());
                self.hosts.extend(setup.host.clone());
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
            Happening::StepRetried { step, attempt, reason, seconds } => {
                let status = waiting(reason, *seconds);
                self.steps.insert(*step, StepState { status, draft: String::new(), attempt: *attempt });
            }
            Happening::StepStalled { step, reason, seconds } => self.settle(*step, waiting(reason, *seconds)),
            Happening::CallFinished { read, written, .. } => {
                self.tokens_read = self.tokens_read.saturating_add(*read);
                self.tokens_written = self.tokens_written.saturating_add(*written);
            }
            Happening::StepFinished { step, outcome } => self.settle(*step, Status::Done(outcome.clone())),
            Happening::StepSkipped { step, reason } => self.settle(*step, Status::Skipped(reason.clone())),
            Happening::StepFailed { step, reason } => self.settle(*step, Status::Failed(reason.clone())),
            Happening::Warned { text } => self.warnings.push(text.clone()),
            Happening::CheckEnded { ending } => {
                self.ending = Some(ending.clone());
                self.steps
                    .values_mut()
                    .filter(|state| state.is_active())
                    .for_each(|state| state.status = Status::Stopped);
            }
            Happening::CheckResumed { setup } => {
                (self.ending, self.setup) = (None, setup.clone());
                self.hosts.extend(setup.host.clone());
                self.steps.retain(|_, state| matches!(state.status, Status::Done(_)));
                self.warnings.retain(|warning| !warning.contains(NO_OPINION));
            }
            Happening::EvidenceRevised { revision } => {
                self.add_passages(&revision.added);
                self.revisions.push(revision.clone());
            }
            Happening::TeamAsked { exchange } => {
                self.hosts.extend(exchange.host.clone());
                self.exchanges.push(exchange.clone());
            }
            Happening::NoteAdded { note } => self.notes.push(note.clone()),
            Happening::VerdictSigned { signature } => self.signatures.push(signature.clone()),
            Happening::EvidenceBrought { .. } | Happening::Prompted { .. } | Happening::Unknown => {}
        }
    }

    fn add_passages(&mut self, added: &[Passage]) {
        if let Some(StepState { status: Status::Done(Outcome::Evidence(evidence)), .. }) =
            self.steps.get_mut(&Step::Evidence)
        {
            evidence.passages.extend_from_slice(added);
        }
    }

    fn settle(&mut self, step: Step, status: Status) {
        self.steps.entry(step).or_default().status = status;
    }

    pub fn status(&self, step: Step) -> Option<&Status> {
        self.steps.get(&step).map(|state| &state.status)
    }

    /// What the text is, if intake found that it is no claim.
    pub fn uncheckable(&self) -> Option<Kind> {
        outcome!(self, Step::Intake, Intake).copied().filter(|kind| *kind != Kind::Claim)
    }

    /// The machine's answer.
    pub fn label(&self) -> Option<Label> {
        self.verdict().map(|verdict| verdict.label).or(self.uncheckable().map(|_| Label::NotCheckable))
    }

    pub fn plan(&self) -> Option<&Vec<String>> {
        outcome!(self, Step::Plan, Plan)
    }

    pub fn earlier_checks(&self) -> &[EarlierCheck] {
        self.evidence().map_or(&[], |evidence| &evidence.earlier)
    }

    pub fn evidence(&self) -> Option<&Evidence> {
        outcome!(self, Step::Evidence, Evidence)
    }

    pub fn passages(&self) -> &[Passage] {
        self.evidence().map_or(&[], |evidence| &evidence.passages)
    }

    pub fn passage(&self, id: usize) -> Option<&Passage> {
        self.passages().iter().find(|passage| passage.id == id)
    }

    pub fn attention(&self, node: Node) -> Option<&Attention> {
        self.verdict()?.attention.iter().find(|attention| attention.node == node)
    }

    pub fn is_struck(&self, id: usize) -> bool {
        self.revisions.last().is_some_and(|revision| revision.struck.contains(&id))
    }

    /// The passages that no one has struck.
    pub fn standing_passages(&self) -> impl Iterator<Item = &Passage> {
        self.passages().iter().filter(|passage| !self.is_struck(passage.id))
    }

    /// Whether it ended short of its last step, or lost a second opinion on the way. Signing closes it either way.
    pub fn can_resume(&self) -> bool {
        let lost =
            |step: Step| matches!(self.steps.get(&step).map(|state| &state.status), None | Some(Status::Failed(_)));
        match self.ending {
            _ if !self.signatures.is_empty() || self.claim.text == LOST_CLAIM => false,
            Some(Ending::Finished { label }) => {
                label != Label::NotCheckable
                    && self.revisions.is_empty()
                    && (lost(Step::Checklist) || lost(Step::Judger))
            }
            _ => self.ending.is_some(),
        }
    }

    pub fn is_political(&self) -> Option<bool> {
        outcome!(self, Step::Political, Political).copied()
    }

    pub fn tools(&self) -> impl Iterator<Item = (Step, &ToolInfo)> {
        (0..=u8::MAX).map(Step::Tool).zip(&self.setup.tools)
    }

    pub fn observation(&self, step: Step) -> Option<&Observation> {
        outcome!(self, step, Observation)
    }

    pub fn speech(&self, step: Step) -> Option<&Speech> {
        outcome!(self, step, Speech)
    }

    /// Finished turns, in the order of the debate.
    pub fn turns(&self) -> impl Iterator<Item = (Stage, Side, &Speech)> {
        self.steps.keys().filter_map(|&step| match step {
            Step::Turn(stage, side) => Some((stage, side, self.speech(step)?)),
            _ => None,
        })
    }

    pub fn opinion(&self, step: Step) -> Option<&Opinion> {
        match step {
            Step::Judger => self.judgement().map(|judgement| &judgement.opinion),
            _ => outcome!(self, step, Opinion),
        }
    }

    /// The first of the intuitive analyses whose label has a majority, and how many share it.
    pub fn intuition(&self) -> Option<(&Opinion, usize)> {
        let analyses = || Step::INTUITIVE.into_iter().filter_map(|step| self.opinion(step));
        let votes = |opinion: &Opinion| analyses().filter(|other| other.label == opinion.label).count();
        analyses().map(|opinion| (opinion, votes(opinion))).find(|(_, votes)| *votes * 2 > Step::INTUITIVE.len())
    }

    pub fn retrieval(&self) -> Option<&Retrieval> {
        outcome!(self, Step::Advisor, Retrieval)
    }

    pub fn judgement(&self) -> Option<&Judgement> {
        outcome!(self, Step::Judger, Judgement)
    }

    /// On the evidence as it now stands.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.revisions.last().map(|revision| &revision.verdict).or_else(|| self.first_verdict())
    }

    /// Before any person changed the evidence.
    pub fn first_verdict(&self) -> Option<&Verdict> {
        outcome!(self, Step::Verdict, Verdict)
    }

    pub fn title(&self, step: Step) -> String {
        match step {
            Step::Intake => "Intake".into(),
            Step::Evidence => "Evidence".into(),
            Step::Plan => "FactAgent's plan".into(),
            Step::Political => "Political check".into(),
            Step::Tool(index) => {
                self.setup.tools.get(usize::from(index)).map_or("Tool".into(), |tool| format!("{} tool", tool.title))
            }
            Step::Turn(stage, side) => format!("{}'s {}", side.title(), stage.title().to_lowercase()),
            Step::Intuitive(index) => format!("Intuitive analysis {}", usize::from(index) + 1),
            Step::Informed => "Informed analysis".into(),
            Step::Advisor => "Advisor".into(),
            Step::Synthesis => "Synthesis".into(),
            Step::Checklist => "FactAgent's checklist".into(),
            Step::Judger => "RoE's Judger".into(),
            Step::Verdict => "Verdict".into(),
        }
    }
}
