//! Lesser problems, which a check goes on despite. These types are part of the session format.

use serde::{Deserialize, Serialize};

use super::{SourceId, Step};
use crate::base::day::Day;
use crate::base::language::Language;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum SecondOpinion {
    FactAgent,
    #[strum(to_string = "RoE")]
    Roe,
}

impl SecondOpinion {
    pub const BOTH: [Self; 2] = [Self::FactAgent, Self::Roe];

    /// The step that gives it.
    pub fn step(self) -> Step {
        match self {
            Self::FactAgent => Step::Checklist,
            Self::Roe => Step::Judger,
        }
    }
}

/// Each `reason` is an error's message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(tag = "about", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Warning {
    /// Resuming takes this back.
    NoOpinion {
        method: SecondOpinion,
        reason: String,
    },
    SearchFailed {
        source: SourceId,
        reason: String,
    },
    /// Providers were chosen, and not asked.
    Offline,
    UntrainedLanguage {
        language: Language,
        on_builtin: bool,
    },
    MediaUnseen {
        reason: String,
    },
    /// A source with this date was kept, though it may be later than the claim.
    UnclearDate {
        date: String,
    },
    /// This many of the user's documents cannot count as evidence.
    BroughtLeftOut {
        documents: usize,
    },
    /// A file in a folder, or an attachment, could not be read.
    FileLeftOut {
        file: String,
        reason: String,
    },
    /// Files in a folder that are of no kind that can be read.
    FilesSkipped {
        folder: String,
        files: Vec<String>,
    },
    ReadInPart {
        file: String,
        reason: String,
    },
    /// These pages are pictures. With no `failure`, tesseract read them.
    Scanned {
        file: String,
        pages: Vec<u32>,
        failure: Option<String>,
    },
    /// The page at `link` is gone, and an archive's `copy` of it was read.
    Archived {
        link: String,
        copy: String,
        day: Day,
    },
    /// The session was resumed without the user's documents.
    BroughtLost,
    ResumedOnAnotherModel {
        began_on: String,
        resumed_on: String,
    },
    /// Quoted texts were cut to this length to fit the model's context.
    PromptsTrimmed {
        characters: usize,
    },
    PromptsReadInPart,
    NotSaved {
        folder: String,
        reason: String,
    },
    SavedInPart {
        reason: String,
    },
    DamagedLines {
        lines: usize,
    },
    /// As format 1 worded it.
    Legacy {
        text: String,
    },
}
