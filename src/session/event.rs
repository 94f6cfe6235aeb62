//! The recorded facts of a check, one to a line of its file.

use serde::{Deserialize, Serialize};

use super::{
    Document, Evidence, Exchange, Judgement, Kind, Label, Note, Observation, Opinion, Retrieval, Revision, Signature,
    Speech, Step, Verdict,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub text: String,
    pub url: Option<String>,
    pub date: Option<String>,
    pub speaker: Option<String>,
    /// The page or article that the claim was taken from. It is context, and never evidence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// Evidence dated after this day is left out. A date read from the claim's page does not set it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<String>,
    /// The paths of pictures or a video that came with it. Their frames are not kept in the session.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub media: Vec<std::path::PathBuf>,
    /// The text just as it came, if control characters or odd spaces were taken out of it. It is never drawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verbatim: Option<String>,
}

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
    pub search: Vec<String>,
    /// How many documents the user supplied, which tells if the session lacks them.
    #[serde(default)]
    pub brought: usize,
    pub device: String,
    /// Why it is the CPU, if it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device_note: Option<String>,
    pub tools: Vec<ToolInfo>,
}

impl Setup {
    /// Among `search`, the one that is on the user's own machine.
    pub const LIBRARY: &str = "Library";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Intake(Kind),
    Evidence(Evidence),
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
        text: String,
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
        matches!(self.what, EvidenceRevised { .. } | TeamAsked { .. } | NoteAdded { .. } | VerdictSigned { .. })
    }

    pub fn step(&self) -> Option<Step> {
        use Happening::*;
        match self.what {
            StepStarted { step, .. }
            | Prompted { step, .. }
            | TextAdded { step, .. }
            | StepRetried { step, .. }
            | StepStalled { step, .. }
            | CallFinished { step, .. }
            | StepFinished { step, .. }
            | StepSkipped { step, .. }
            | StepFailed { step, .. } => Some(step),
            _ => None,
        }
    }
}
