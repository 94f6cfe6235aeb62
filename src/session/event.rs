//! The recorded facts of a check, one to a line of its file.

use serde::{Deserialize, Serialize};

use super::{
    Choice, Claim, Document, Exchange, Gathering, Judgement, Kind, Label, Note, Numbered, Observation, Opinion,
    Research, Retrieval, Revision, Sentence, Signature, SourceId, Speech, Step, Verdict, Warning,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolInfo {
    pub name: String,
    pub title: String,
    /// A cue is a hint from wording or reputation. It is shown apart from what the evidence says.
    pub cue: bool,
}

/// What a check ran with. It never holds a key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub provider: String,
    pub model: String,
    /// The host that prompts went to, if any.
    pub host: Option<String>,
    pub search: Vec<SourceId>,
    /// How many documents the user supplied, which tells if the session lacks them.
    #[serde(default)]
    pub brought: usize,
    /// Whether the verdict alone was asked for.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub quick: bool,
    pub device: String,
    /// Why it is the CPU, if it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device_note: Option<String>,
    pub tools: Vec<ToolInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Intake(Kind),
    Gathering(Gathering),
    Research(Research),
    /// The names of the tools that the model chose for itself.
    Plan(Vec<String>),
    Political(bool),
    Observation(Observation),
    Speech(Speech),
    Opinion(Opinion),
    Retrieval(Retrieval),
    Judgement(Judgement),
    Verdict(Verdict),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "how", rename_all = "snake_case")]
pub enum Ending {
    /// The label is repeated here so that a list of sessions reads only each file's end.
    Finished {
        label: Label,
    },
    Failed {
        reason: String,
    },
    Cancelled,
}

/// A model's reply, kept so that a resumed check need not ask again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// A fingerprint of the request.
    pub to: String,
    pub text: String,
    pub choice: Option<String>,
    pub odds: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Happening {
    CheckStarted {
        claim: Claim,
        setup: Setup,
    },
    /// What the user supplied, so that the claim can be checked afresh.
    EvidenceBrought {
        documents: Vec<Document>,
    },
    StepStarted {
        step: Step,
        attempt: u32,
    },
    Prompted {
        step: Step,
        system: String,
        user: String,
        lead: String,
    },
    TextAdded {
        step: Step,
        attempt: u32,
        text: String,
    },
    /// One that has ended, while its step goes on. The step's outcome has them all.
    SentenceChecked {
        step: Step,
        sentence: Sentence,
    },
    /// The end of the step's text so far failed its check, and is being written again.
    TextWithdrawn {
        step: Step,
        text: String,
    },
    /// What the network alone makes of the first evidence, before any debate.
    FirstReading {
        label: Label,
        p_true: f32,
    },
    /// A call failed. `attempt` begins after `seconds`, and replaces the step's text so far.
    StepRetried {
        step: Step,
        attempt: u32,
        reason: String,
        seconds: f32,
    },
    /// The server has gone quiet, and has `seconds` more to go on.
    StepStalled {
        step: Step,
        reason: String,
        seconds: f32,
    },
    CallFinished {
        step: Step,
        read: usize,
        written: usize,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        answer: Option<Answer>,
    },
    /// They join the ledger at once, before their step ends.
    PassagesAdmitted {
        step: Step,
        passages: Vec<Numbered>,
    },
    StepFinished {
        step: Step,
        outcome: Outcome,
    },
    StepSkipped {
        step: Step,
        reason: String,
    },
    StepFailed {
        step: Step,
        reason: String,
    },
    Warned {
        warning: Warning,
    },
    CheckEnded {
        ending: Ending,
    },
    /// It takes back the ending before it. Steps that were not finished start again.
    CheckResumed {
        setup: Setup,
    },
    EvidenceRevised {
        revision: Revision,
    },
    TeamAsked {
        exchange: Exchange,
    },
    NoteAdded {
        note: Note,
    },
    /// A kind of its own, so that a version which knows nothing of privacy passes over it.
    PrivateNoteAdded {
        note: Note,
    },
    QuotationsChosen {
        choice: Choice,
    },
    /// A later one corrects it, and both stay on record.
    VerdictSigned {
        signature: Signature,
    },
    /// A kind that a later version added.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Milliseconds since the check began.
    pub t: u64,
    #[serde(flatten)]
    pub what: Happening,
}

impl Event {
    /// Whether a person did this after the check.
    pub fn is_amendment(&self) -> bool {
        use Happening::*;
        matches!(
            self.what,
            EvidenceRevised { .. }
                | TeamAsked { .. }
                | NoteAdded { .. }
                | PrivateNoteAdded { .. }
                | QuotationsChosen { .. }
                | VerdictSigned { .. }
        )
    }

    pub fn step(&self) -> Option<Step> {
        use Happening::*;
        match self.what {
            StepStarted { step, .. }
            | Prompted { step, .. }
            | TextAdded { step, .. }
            | SentenceChecked { step, .. }
            | TextWithdrawn { step, .. }
            | StepRetried { step, .. }
            | StepStalled { step, .. }
            | CallFinished { step, .. }
            | PassagesAdmitted { step, .. }
            | StepFinished { step, .. }
            | StepSkipped { step, .. }
            | StepFailed { step, .. } => Some(step),
            CheckStarted { .. }
            | EvidenceBrought { .. }
            | FirstReading { .. }
            | Warned { .. }
            | CheckEnded { .. }
            | CheckResumed { .. }
            | EvidenceRevised { .. }
            | TeamAsked { .. }
            | NoteAdded { .. }
            | PrivateNoteAdded { .. }
            | QuotationsChosen { .. }
            | VerdictSigned { .. }
            | Unknown => None,
        }
    }
}
