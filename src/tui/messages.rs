//! What the app asks of the world outside, and what it is told.

use std::path::PathBuf;

use anyhow::Result;

use super::home::Form;
use super::lesson::Lesson;
use super::sheets::setup::{Choices, Downloads};
use crate::base::progress::Progress;
use crate::check::amend::Amendment;
use crate::check::{Draft, Job, Record};
use crate::desk::archive::{Listed, Source};
use crate::methods::bank::Entry;
use crate::methods::bank::journal::Fate;
use crate::report::Format;
use crate::session::{Check, Event, Label, Signature};

/// Why a session is opened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Replay,
    StepThrough,
    /// At its end.
    Read,
    Afresh,
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    ListSessions,
    Open(Source, Purpose),
    Preview(Source),
    Teach(Source),
    Delete(PathBuf),
    Restore(PathBuf),
    MeasureDownloads,
    Save(Choices),
    /// Read the form's files, links and media.
    Read(Form),
    Check(Job),
    Sign(PathBuf, Signature),
    /// With files of evidence that are still to be read.
    Amend(PathBuf, Amendment, Vec<PathBuf>),
    Export {
        check: Box<Check>,
        session: Option<PathBuf>,
        format: Format,
        target: PathBuf,
    },
    Copy(String),
    /// An experience from a check whose claim is really of this label. The text is its origin.
    Propose(Box<Check>, Label, String),
    LoadBank,
    /// Take the first out, and put the second in.
    ChangeBank(Option<Entry>, Option<Entry>),
    Cancel,
}

impl Effect {
    /// Whether it writes down a person's work, and is quick.
    pub fn saves(&self) -> bool {
        use Effect::*;
        matches!(
            self,
            Save(_)
                | Sign(..)
                | Export { .. }
                | ChangeBank(..)
                | Delete(_)
                | Restore(_)
                | Amend(_, Amendment::Note(_), _)
        )
    }
}

/// What a person's act came to.
pub enum Done {
    Appended(PathBuf, Box<Event>),
    Exported(PathBuf),
    Proposed(Entry, Fate),
    /// The bank's entries, and the one that was just written.
    Bank(Vec<Entry>, Option<Entry>),
}

pub enum News {
    Sessions(Vec<Listed>),
    /// Whether the library holds anything to search.
    Library(bool),
    Opened(Option<PathBuf>, Vec<Event>, Purpose),
    Previewed(Source, Result<Check>),
    Lesson(Box<Lesson>),
    Deleted(PathBuf),
    /// `None` if the reading was cancelled.
    Read(Option<Result<Draft>>),
    /// The end of an act that was quick.
    Done(Result<Done>),
    /// The end of one that kept the app busy; `None` if it was cancelled.
    Worked(Option<Result<Done>>),
    Downloads(Downloads),
    Loading(Progress),
    Recorded(Event),
    /// An error means that the check never started; `None`, that it was cancelled before it did.
    Ended(Option<Result<Record>>),
    Problem(anyhow::Error),
}
