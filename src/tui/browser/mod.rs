//! The session browser's state: its search, its filters, and the preview that it waits for.

mod lessons;
mod period;
mod view;

use std::path::PathBuf;

use clap::ValueEnum;

use self::period::Period;
use super::keys::{self, Binding, Command};
use super::lesson::shelf::Shelf;
use super::list::List;
use crate::base::day::Day;
use crate::check::Job;
use crate::desk::archive::{Filter, Listed, Source, Standing};
use crate::session::Check;

/// A session that a preview was asked for.
struct Preview {
    source: Source,
    /// The check or why it cannot be read, once that has come.
    check: Option<Result<Check, String>>,
}

/// How much of each session a search can see.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// What the list shows. The rest is read only once someone searches.
    Summaries,
    Reading,
    Everything,
}

pub struct Browser {
    pub list: List,
    /// In front of a class: no verdict is shown.
    pub concealed: bool,
    shelf: Shelf,
    sessions: Vec<Listed>,
    reach: Reach,
    filter: Filter,
    period: Period,
    /// Indexes of the sessions that pass the filter.
    shown: Vec<usize>,
    preview: Option<Preview>,
    /// Oldest first.
    pub deleted: Vec<PathBuf>,
}

/// After the last standing comes none, which lets every session pass.
fn next_standing(current: Option<Standing>) -> Option<Standing> {
    let all = Standing::value_variants();
    let place = all.iter().position(|&standing| Some(standing) == current);
    all.get(place.map_or(0, |place| place + 1)).copied()
}

impl Browser {
    pub fn new() -> Self {
        Self {
            list: List::new("search"),
            concealed: false,
            shelf: Shelf::bundled(),
            sessions: Vec::new(),
            reach: Reach::Summaries,
            filter: Filter::default(),
            period: Period::Any,
            shown: Vec::new(),
            preview: None,
            deleted: Vec::new(),
        }
    }

    pub fn bindings(&self) -> &'static [Binding] {
        if self.list.typing {
            keys::TYPING
        } else if self.concealed {
            keys::LESSON_LIST
        } else {
            keys::BROWSER
        }
    }

    pub fn hint(&self, binding: &Binding) -> &'static str {
        match binding.command() {
            Command::Undo if self.deleted.is_empty() => "",
            Command::Resume if self.resumable().is_none() => "",
            _ => binding.hint,
        }
    }

    pub fn selection(&self) -> Option<&Listed> {
        self.shown.get(self.list.selected).map(|&index| &self.sessions[index])
    }

    fn selected_source(&self) -> Option<Source> {
        self.selection().map(|listed| listed.source.clone())
    }

    /// The selected session's preview, once it has come.
    fn previewed(&self) -> Option<&Result<Check, String>> {
        let preview = self.preview.as_ref()?;
        let is_current = self.selection()?.source == preview.source;
        if is_current { preview.check.as_ref() } else { None }
    }

    /// The job that would finish the selected session, if it was cut short.
    pub fn resumable(&self) -> Option<Job> {
        let Ok(check) = self.previewed()? else { return None };
        let path = self.selection()?.source.path()?;
        check.can_resume().then(|| Job::resume(path, check))
    }

    pub fn set_sessions(&mut self, sessions: Vec<Listed>) {
        let kept = self.selected_source();
        self.sessions = sessions;
        self.reach = Reach::Summaries;
        self.preview = None;
        self.sift(kept);
    }

    /// Whether the sessions must now be read whole. It says so once.
    pub fn needs_reading(&mut self) -> bool {
        let is_searching = self.list.typing || !self.list.query.is_empty();
        let needs_reading = is_searching && !self.concealed && self.reach == Reach::Summaries;
        if needs_reading {
            self.reach = Reach::Reading;
        }
        needs_reading
    }

    pub fn set_searchable(&mut self, sessions: Vec<Listed>) {
        let kept = self.selected_source();
        self.sessions = sessions;
        self.reach = Reach::Everything;
        self.sift(kept);
    }

    pub fn set_shelf(&mut self, shelf: Shelf) {
        self.shelf = shelf;
        self.sift(None);
    }

    /// A preview that is no longer wanted is dropped.
    pub fn set_preview(&mut self, source: &Source, check: Result<Check, String>) {
        if let Some(preview) = &mut self.preview
            && preview.source == *source
        {
            preview.check = Some(check);
        }
    }

    /// The selection stays on `kept`, if that still passes.
    fn sift(&mut self, kept: Option<Source>) {
        let passes = |&index: &usize| self.filter.passes(&self.sessions[index]);
        self.shown = if self.concealed { self.lessons() } else { (0..self.sessions.len()).filter(passes).collect() };

        let is_kept = |&index: &usize| Some(&self.sessions[index].source) == kept.as_ref();
        if let Some(place) = self.shown.iter().position(is_kept) {
            self.list.selected = place;
        }
    }

    pub fn next_filter(&mut self, command: Command) {
        if command == Command::ByVerdict {
            self.filter.standing = next_standing(self.filter.standing);
        } else {
            let today = Day::today();
            self.period = self.period.next();
            self.filter.since = self.period.first_day(today);
            self.filter.until = self.period.last_day(today);
        }
        self.list.selected = 0;
        self.sift(None);
    }

    /// Catches up with the search field and the selection. Gives a session whose preview is now needed.
    pub fn settle(&mut self) -> Option<Source> {
        let words = self.list.query.text();
        if self.filter.words != words {
            self.filter.words = words;
            // Clearing a search leaves the selection on what it found.
            let kept = if self.list.query.is_empty() { self.selected_source() } else { None };
            self.sift(kept);
        }
        self.list.fit(self.shown.len());

        let source = self.selected_source()?;
        if self.preview.as_ref().is_some_and(|preview| preview.source == source) {
            return None;
        }
        self.preview = Some(Preview { source: source.clone(), check: None });
        Some(source)
    }
}
