//! What the app asks of the world outside, and what it is told.

use std::path::PathBuf;

use anyhow::Result;

use super::lesson::Lesson;
use super::sheets::setup::{Choices, Downloads};
use crate::base::progress::Progress;
use crate::check::offers::Offer;
use crate::check::{Amendment, Case, Draft, Job, Record};
use crate::desk::archive::{Listed, Source};
use crate::methods::analysis::pooling::Trust;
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
    LoadBank,
    MeasureDownloads,
    Copy(String),
    /// Ask for it with `App::save`, which keeps track of the answer.
    Save(Save),
    /// Read the draft's files, links and media.
    Read(Draft),
    Check(Job),
    /// For a claim with no evidence of its own, which is checked only if there is anywhere to look.
    CheckBySearching(Case),
    Amend(PathBuf, Amendment),
    /// An experience from a check whose claim is really of this label.
    Propose {
        check: Box<Check>,
        label: Label,
        origin: String,
    },
    Calibrate,
    NoteOffered(Offer),
    /// Stop what the models are doing. Saves go on.
    Cancel,
}

/// A person's work to write down. It needs no model.
#[derive(Debug, PartialEq)]
pub enum Save {
    Configure(Choices),
    Sign(PathBuf, Signature),
    Note(PathBuf, String),
    Export {
        check: Box<Check>,
        session: Option<PathBuf>,
        format: Format,
        target: PathBuf,
    },
    /// Take `old` out, and put `new` in.
    ChangeBank {
        old: Option<Entry>,
        new: Option<Entry>,
    },
    Delete(PathBuf),
    Restore(PathBuf),
    /// Of the built-in model with this name.
    DeleteDownload(String),
}

/// What a person's act came to.
pub enum Done {
    Configured,
    Appended(PathBuf, Box<Event>),
    Exported(PathBuf),
    Proposed(Entry, Fate),
    /// The bank's entries, and the one that was just written.
    BankChanged(Vec<Entry>, Option<Entry>),
    Deleted(PathBuf),
    Restored,
    DownloadDeleted,
    Calibrated(Trust),
}

pub enum News {
    Sessions(Vec<Listed>),
    /// Whether the library holds anything to search.
    Library(bool),
    Opened(Option<PathBuf>, Vec<Event>, Purpose),
    Previewed(Source, Result<Check>),
    Lesson(Box<Lesson>),
    Bank(Vec<Entry>),
    Downloads(Downloads),
    Offer(Offer),
    /// There is one for every `Save`, in the same order.
    Saved(Result<Done>),
    /// The end of an act that needed a model; `None` if it was cancelled.
    Worked(Option<Result<Done>>),
    /// `None` if the reading was cancelled.
    Read(Option<Result<Draft>>),
    /// The check was not started.
    NowhereToLook(Case),
    Loading(Progress),
    Recorded(Event),
    /// An error means that the check never started; `None`, that it was cancelled before it did.
    Ended(Option<Result<Record>>),
    Problem(anyhow::Error),
}
