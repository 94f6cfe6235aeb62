//! The state of a check, and what can be read from it.

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::base::language::Languages;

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
    /// Those of the draft that have been checked.
    pub sentences: Vec<Sentence>,
    pub(super) attempt: u32,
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
    pub ledger: Ledger,
    /// A provisional label, and its odds of true. Stepping never shows it.
    pub first_reading: Option<(Label, f32)>,
    pub warnings: Vec<Warning>,
    pub ending: Option<Ending>,
    /// Oldest first. The last one stands.
    pub signatures: Vec<Signature>,
    /// Oldest first. The last one stands.
    pub revisions: Vec<Revision>,
    pub exchanges: Vec<Exchange>,
    pub notes: Vec<Note>,
    /// For this desk's eyes only. No report, export or prompt may read them.
    pub private_notes: Vec<Note>,
    pub choice: Option<Choice>,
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
    /// With `added` among its evidence.
    pub fn languages(&self, added: &[Document]) -> Languages {
        let sources = self.ledger.entries().iter().map(|entry| &entry.passage.source).chain(added);
        Languages::of(self.claim.language, sources.map(|source| source.text.as_str()))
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
        self.gathering().map_or(&[], |gathering| &gathering.earlier)
    }

    /// How the first search for evidence went, once it has ended.
    pub fn gathering(&self) -> Option<&Gathering> {
        outcome!(self, Step::Evidence, Gathering)
    }

    pub fn research(&self, stage: Stage, side: Side) -> Option<&Research> {
        outcome!(self, Step::Search(stage, side), Research)
    }

    /// As it is shown: a passage never points against what it says.
    pub fn attention(&self, node: Node) -> Option<Attention> {
        let measured = *self.verdict()?.attention.iter().find(|attention| attention.node == node)?;
        let effect = if self.belies(node, measured.effect) { 0.0 } else { measured.effect };
        Some(Attention { effect, ..measured })
    }

    /// Whether `node` is a passage that says the opposite of what `effect` suggests.
    pub fn belies(&self, node: Node, effect: f32) -> bool {
        let Node::Passage(id) = node else { return false };
        self.ledger.get(id).is_some_and(|entry| entry.belies(effect))
    }

    /// Whether it ended short of its last step, or lost a reading or a second opinion on the way. Signing closes it.
    pub fn can_resume(&self) -> bool {
        if !self.signatures.is_empty() || self.claim.is_lost {
            return false;
        }
        let is_lost = |method: SecondOpinion| matches!(self.status(method.step()), None | Some(Status::Failed(_)));
        let lacks_an_opinion = !self.setup.quick && SecondOpinion::BOTH.into_iter().any(is_lost);
        match self.ending {
            None | Some(Ending::Finished { label: Label::NotCheckable }) => false,
            Some(Ending::Finished { .. }) => {
                self.revisions.is_empty() && (self.lacks_its_reading() || lacks_an_opinion)
            }
            Some(Ending::Failed { .. } | Ending::Cancelled) => true,
        }
    }

    /// Whether the chat model failed as a reader, so that the verdict is the network's alone.
    pub fn lacks_its_reading(&self) -> bool {
        self.verdict().is_some_and(|verdict| verdict.grounds.unread.is_some())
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

    /// The first of the intuitive analyses whose label has a majority, and how many share it. If each has another
    /// label, it is the one that finds the claim unproven.
    pub fn intuition(&self) -> Option<(&Opinion, usize)> {
        let analyses = || Step::INTUITIVE.into_iter().filter_map(|step| self.opinion(step));
        let votes = |opinion: &Opinion| analyses().filter(|other| other.label == opinion.label).count();
        let majority = analyses().find(|opinion| votes(opinion) * 2 > Step::INTUITIVE.len());
        let are_all_in = analyses().count() == Step::INTUITIVE.len();
        let undecided = || analyses().find(|opinion| are_all_in && opinion.label == Label::Unproven);
        majority.or_else(undecided).map(|opinion| (opinion, votes(opinion)))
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

    /// Those that a person chose, but for any from a passage that has been struck since.
    pub fn quotations(&self) -> impl Iterator<Item = &Quotation> {
        let chosen = self.choice.iter().flat_map(|choice| &choice.quotations);
        chosen.filter(|quotation| self.ledger.get(quotation.passage).is_some_and(|entry| !entry.is_struck()))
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
            Step::Search(_, side) => format!("{}'s search", side.title()),
            Step::Turn(stage, side) => format!("{}'s {}", side.title(), stage.title().to_lowercase()),
            Step::Intuitive(index) => format!("Intuitive analysis {}", usize::from(index) + 1),
            Step::Informed => "Informed analysis".into(),
            Step::Advisor => "Advisor".into(),
            Step::Synthesis => "Synthesis".into(),
            Step::Checklist => "FactAgent's checklist".into(),
            Step::Judger => "RoE's Judger".into(),
            Step::Verdict => "Verdict".into(),
            Step::Amendment => "Amendment".into(),
            Step::Reflection => "RoE's Reflector".into(),
        }
    }
}
