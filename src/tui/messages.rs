//! What the app asks of the world outside, and what it is told.

use std::path::PathBuf;

use anyhow::Result;

use super::folder::Folder;
use super::home::earlier::Match;
use super::lesson::Lesson;
use super::lesson::record::Kept;
use super::lesson::shelf::Shelf;
use super::sheets::passages::Passages;
use super::sheets::setup::{Choices, Downloads};
use crate::base::day::Day;
use crate::base::progress::Progress;
use crate::check::offers::Offer;
use crate::check::{Amendment, Brought, Case, Draft, Job, Record};
use crate::desk::archive::{Listed, Source};
use crate::llm::openai::Endpoint;
use crate::methods::analysis::pooling::Trust;
use crate::methods::bank::Entry;
use crate::methods::bank::journal::Fate;
use crate::report::Format;
use crate::session::{Check, Document, Event, Label, Quotation, Signature};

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
    /// Read every session whole, so that a search finds more than a list shows.
    ReadForSearch,
    Open(Source, Purpose),
    Preview(Source),
    Teach(Source),
    LoadBank,
    LoadShelf,
    ListFolder(PathBuf),
    /// Checks of claims that are worded like this one.
    FindEarlier(String),
    PreviewEvidence {
        brought: Brought,
        headline: String,
        until: Option<Day>,
    },
    MeasureDownloads,
    Copy(String),
    /// A passage's page or file, which may be among these files and folders.
    OpenSource(Box<Document>, Vec<PathBuf>),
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
    /// Keep its key for its server, or with an empty one forget that.
    Key(Box<Endpoint>),
    Sign(PathBuf, Signature),
    Note {
        session: PathBuf,
        text: String,
        is_private: bool,
    },
    /// All the key quotations, in place of any before.
    Quote(PathBuf, Vec<Quotation>),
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
    /// A lesson's votes and hidden turns, and their file.
    Lesson(PathBuf, Kept),
    Delete(PathBuf),
    Restore(PathBuf),
    /// Of the built-in model with this name.
    DeleteDownload(String),
}

/// What a person's act came to.
pub enum Done {
    /// There is nothing to show for it.
    Quietly,
    Appended(PathBuf, Box<Event>),
    /// With what the user should know of the file.
    Exported(PathBuf, Vec<String>),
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
    Searchable(Vec<Listed>),
    /// Whether the library holds anything to search.
    Library(bool),
    Opened(Option<PathBuf>, Vec<Event>, Purpose),
    Previewed(Source, Result<Check>),
    Lesson(Box<Lesson>),
    Bank(Vec<Entry>),
    Shelf(Shelf),
    Folder(Folder),
    /// With the headline that they are for.
    Earlier(String, Vec<Match>),
    /// `None` if the reading was cancelled.
    Passages(Option<Result<Box<Passages>>>),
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
    Notice(String),
    Problem(anyhow::Error),
}
