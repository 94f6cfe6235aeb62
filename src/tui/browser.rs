//! The session browser: search, filters and a preview.

use std::path::PathBuf;

use clap::ValueEnum;
use jiff::ToSpan;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::chrome::{Look, framed, put};
use super::keys::{self, Binding, Command};
use super::list::List;
use super::watch::paint::Painter;
use super::wrap::{Lines, bold, rich};
use crate::base::text::count;
use crate::desk::archive::{Filter, Listed, Source, Standing};
use crate::report::wording;
use crate::session::Check;

/// A name, and the most and the fewest days back.
const PERIODS: [(&str, Option<i32>, i32); 6] = [
    ("any", None, 0),
    ("today", Some(0), 0),
    ("yesterday", Some(1), 1),
    ("last 7 days", Some(6), 0),
    ("last 30 days", Some(29), 0),
    ("older", None, 30),
];
/// From this width on, the preview stands beside the list.
const WIDE: u16 = 130;

pub struct Browser {
    pub list: List,
    /// In front of a class: no verdict is shown.
    pub concealed: bool,
    sessions: Vec<Listed>,
    filter: Filter,
    period: usize,
    /// Indexes of the sessions that pass the filter.
    shown: Vec<usize>,
    /// The session that a preview was asked for, and the check or why it cannot be read, once that has come.
    preview: Option<(Source, Option<Result<Check, String>>)>,
    /// Oldest first.
    pub deleted: Vec<PathBuf>,
}

impl Browser {
    pub fn new() -> Self {
        Self {
            list: List::new("search"),
            concealed: false,
            sessions: Vec::new(),
            filter: Filter::default(),
            period: 0,
            shown: Vec::new(),
            preview: None,
            deleted: Vec::new(),
        }
    }

    pub fn bindings(&self) -> &'static [Binding] {
        match self {
            Self { list: List { typing: true, .. }, .. } => keys::TYPING,
            Self { concealed: true, .. } => keys::LESSON_LIST,
            _ => keys::BROWSER,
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

    fn previewed(&self) -> Option<&Result<Check, String>> {
        self.preview
            .as_ref()
            .filter(|(source, _)| self.selection().is_some_and(|listed| listed.source == *source))?
            .1
            .as_ref()
    }

    pub fn resumable(&self) -> Option<(PathBuf, String)> {
        let check = self.previewed()?.as_ref().ok().filter(|check| check.can_resume())?;
        Some((self.selection()?.source.path()?, check.claim.text.clone()))
    }

    pub fn set_sessions(&mut self, sessions: Vec<Listed>) {
        let kept = self.selection().map(|listed| listed.source.clone());
        (self.sessions, self.preview) = (sessions, None);
        self.sift(kept);
    }

    pub fn set_preview(&mut self, source: &Source, check: Result<Check, String>) {
        if let Some((_, slot)) = self.preview.as_mut().filter(|(wanted, _)| wanted == source) {
            *slot = Some(check);
        }
    }

    /// The selection stays on `kept`, if that still passes.
    fn sift(&mut self, kept: Option<Source>) {
        self.shown = (0..self.sessions.len()).filter(|&index| self.filter.passes(&self.sessions[index])).collect();
        self.list.selected = self
            .shown
            .iter()
            .position(|&index| Some(&self.sessions[index].source) == kept.as_ref())
            .unwrap_or(self.list.selected);
    }

    pub fn next_filter(&mut self, command: Command) {
        if command == Command::ByVerdict {
            let mut all = [None].into_iter().chain(Standing::value_variants().iter().copied().map(Some));
            self.filter.standing =
                all.find(|standing| *standing == self.filter.standing).and_then(|_| all.next()).flatten();
        } else {
            self.period = (self.period + 1) % PERIODS.len();
            let (today, (_, most, fewest)) = (wording::day(jiff::Timestamp::now()), PERIODS[self.period]);
            self.filter.since = most.map(|days| today.saturating_sub(days.days()));
            self.filter.until = (fewest > 0).then(|| today.saturating_sub(fewest.days()));
        }
        self.list.selected = 0;
        self.sift(None);
    }

    /// Catches up with the search field and the selection. Gives a session whose preview is now needed.
    pub fn settle(&mut self) -> Option<Source> {
        if self.filter.words != self.list.query.text() {
            self.filter.words = self.list.query.text();
            self.sift(self.selection().map(|listed| listed.source.clone()).filter(|_| self.list.query.is_empty()));
        }
        self.list.fit(self.shown.len());
        let source = self.selection()?.source.clone();
        let is_new = self.preview.as_ref().is_none_or(|(asked, _)| *asked != source);
        is_new.then(|| self.preview.insert((source, None)).0.clone())
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, look: Look<'_>) {
        let theme = look.theme;
        let [search, body] = Layout::vertical([Length(1), Fill(1)]).areas(area);
        let [list, preview] = match area.width >= WIDE {
            true => Layout::horizontal([Fill(1), Fill(1)]).areas(body),
            false => {
                Layout::vertical([Fill(1), Length(if self.concealed { 5 } else { body.height * 2 / 5 })]).areas(body)
            }
        };
        let setting = |name: &str, value: &str| {
            rich(format!("  {name} "), theme.muted)
                .and(value, if value == "any" { theme.muted } else { theme.accent.bold() })
        };
        let standing = self.filter.standing.map_or("any".into(), |standing| format!("{standing:?}").to_lowercase());
        let filters = if self.concealed {
            rich("no verdict is shown here", theme.muted)
        } else {
            setting("verdict", &standing).join(setting("date", PERIODS[self.period].0))
        };
        self.list.draw_search(frame, search, &filters, theme);

        let title = bold(if self.concealed { "Choose a lesson" } else { "Sessions" })
            .and(format!(" · {} of {}", self.shown.len(), self.sessions.len()), theme.muted);
        let inner = framed(frame, list, title, !self.list.typing, theme);
        put(
            frame,
            inner,
            self.shown.is_empty().then(|| rich("No session matches.", theme.muted).line(inner.width.into())),
        );
        let row = |index: usize, selected| {
            super::home::row(&self.sessions[self.shown[index]], selected, self.concealed, inner.width.into(), theme)
        };
        self.list.draw_rows(frame, inner, self.shown.len(), theme, row);

        let inner = framed(frame, preview, bold("Preview"), false, theme);
        match self.previewed() {
            Some(Ok(check)) => put(
                frame,
                inner,
                self.describe(
                    Painter { check, theme, look, highlights: false, position: 0, width: inner.width.into() },
                    inner.height > 16,
                ),
            ),
            Some(Err(why)) => put(frame, inner, rich(why, theme.bad).wrap(inner.width.into())),
            None => {}
        }
    }

    fn describe(&self, painter: Painter<'_>, roomy: bool) -> Lines {
        let Painter { check, theme, width, .. } = painter;
        let facts =
            [wording::provenance(&check.claim), count(check.passages().len(), "passage"), check.setup.model.clone()];
        let facts: Vec<String> = facts.into_iter().filter(|fact| !fact.is_empty()).collect();
        let mut parts = vec![
            [
                bold(&check.claim.text).clip(width, if roomy { 6 } else { 2 }),
                rich(facts.join(" · "), theme.muted).clip(width, 1 + usize::from(roomy)),
            ]
            .concat(),
        ];
        if !self.concealed && self.selection().is_some_and(|listed| !listed.source.is_sample()) {
            parts.push(super::watch::panes::verdict::lines(painter));
            parts.extend(
                check
                    .passages()
                    .iter()
                    .map(|passage| painter.stance(passage).plain("  ").plain(&passage.source.text).clip(width, 3)),
            );
        }
        if roomy { parts.join(&ratatui::text::Line::default()) } else { parts.concat() }
    }
}
