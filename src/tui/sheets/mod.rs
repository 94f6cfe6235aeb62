//! Sheets: questions that are put over a screen, one at a time.

pub mod acts;
pub mod claims;
pub mod dialog;
pub mod setup;

use ratatui::Frame;
use ratatui::layout::Rect;

use self::claims::Claims;
use self::dialog::Dialog;
use self::setup::Setup;
use super::app::App;
use super::chrome::{help, sheet};
use super::field::Field;
use super::home::Focus;
use super::keys::{self, Binding, Command};
use super::messages::Effect;
use super::theme::Theme;
use super::wrap::{Lines, Rich, bold, rich};
use crate::base::text::explain;
use crate::check::{Case, Job};
use crate::evidence::search::Provider;

pub enum Sheet {
    Help {
        offset: usize,
    },
    /// With the check that is waiting on the answer, if any.
    Setup(Box<Setup>, Option<Case>),
    NoEvidence(Case),
    Claims(Box<Claims>),
    Dialog(Box<Dialog>),
}

/// One of a list of options: `▸ ● text`.
fn option(mark: &str, text: &str, under_cursor: bool, theme: &Theme) -> Rich {
    if under_cursor {
        rich(format!("▸ {mark} {text}"), theme.accent)
    } else {
        Rich::default().plain(format!("  {mark} {text}"))
    }
}

fn radio(chosen: bool) -> &'static str {
    if chosen { "●" } else { "○" }
}

/// A sheet's last words: what went wrong, or else `advice`.
fn footnote(problem: Option<&String>, advice: &str, width: usize, theme: &Theme) -> Lines {
    problem.map_or_else(|| rich(advice, theme.muted), |problem| rich(problem, theme.bad)).wrap(width)
}

/// The place of a field on a sheet's line `row`, after a label.
fn slot(inner: Rect, row: usize, label_width: u16, height: u16) -> Rect {
    Rect::new(inner.x + label_width, inner.y + row as u16, inner.width.saturating_sub(label_width), height)
        .intersection(inner)
}

impl Sheet {
    pub fn bindings(&self) -> &'static [Binding] {
        match self {
            Self::Help { .. } => keys::HELP_SHEET,
            Self::Setup(setup, _) => setup.bindings(),
            Self::NoEvidence(_) => keys::NO_EVIDENCE,
            Self::Claims(_) => keys::CLAIMS,
            Self::Dialog(dialog) => dialog.bindings(),
        }
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        match self {
            Self::Setup(setup, _) => setup.field(),
            Self::Claims(claims) => Some(&mut claims.field),
            Self::Dialog(dialog) => dialog.field(),
            Self::Help { .. } | Self::NoEvidence(_) => None,
        }
    }

    /// `keys_behind` are those of the screen under the sheet.
    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, keys_behind: &[Binding], offline: bool, theme: &Theme) {
        match self {
            Self::Help { offset } => {
                _ = sheet(frame, area, bold("Keys"), offset, theme, |width| help(keys_behind, width, theme))
            }
            Self::NoEvidence(_) => {
                _ = sheet(frame, area, bold("There is no evidence"), &mut 0, theme, |width| {
                    no_evidence(offline, width, theme)
                })
            }
            Self::Setup(setup, _) => setup.draw(frame, area, theme),
            Self::Claims(claims) => claims.draw(frame, area, theme),
            Self::Dialog(dialog) => dialog.draw(frame, area, theme),
        }
    }
}

fn no_evidence(offline: bool, width: usize, theme: &Theme) -> Lines {
    let why = "You brought none and search is off. The debate can still run, but on wording and the model's memory alone: the verdict will be unproven, with a lean.";
    let options = [
        ("w", "Search Wikipedia and GDELT until you quit. They get each claim's keywords."),
        ("e", "Go back and add evidence of your own."),
        ("enter", "Run without evidence."),
    ];
    let options = options
        .into_iter()
        .skip(usize::from(offline))
        .flat_map(|(key, text)| rich(format!("{key:7}"), theme.accent).plain(text).wrap(width));
    Rich::default().plain(why).wrap(width).into_iter().chain([Default::default()]).chain(options).collect()
}

impl App {
    pub(super) fn obey_in_sheet(&mut self, command: Command) {
        let Some(mut sheet) = self.sheet.take() else { return };
        match (&mut sheet, command) {
            (_, Command::Back) => return,
            (Sheet::Help { offset }, Command::Move(by)) => *offset = offset.saturating_add_signed(by),
            (Sheet::Help { offset }, Command::Page(by)) => *offset = offset.saturating_add_signed(by * 10),
            (Sheet::NoEvidence(case), Command::Accept) => return self.start(Job::New(case.clone())),
            (Sheet::NoEvidence(_), Command::AddEvidence) => return self.home.focus = Focus::Evidence,
            (Sheet::NoEvidence(case), Command::SearchInstead) if !self.settings.offline => {
                self.settings.search.providers = Provider::WEB.into();
                return self.start(Job::New(case.clone()));
            }
            (Sheet::Setup(setup, _), Command::Move(by)) => setup.choose(by),
            (Sheet::Setup(setup, _), Command::Focus(by)) => setup.shift_focus(by),
            (Sheet::Setup(setup, _), Command::Toggle) => setup.toggle(),
            (Sheet::Setup(setup, waiting), Command::Accept) => match setup.apply(&mut self.settings) {
                Ok(choices) => {
                    self.effects.push(Effect::Save(choices));
                    return waiting.take().into_iter().for_each(|case| self.request(case));
                }
                Err(error) => setup.problem = Some(explain(&error)),
            },
            (Sheet::Claims(claims), Command::Move(by)) => claims.select(by),
            (Sheet::Claims(claims), Command::Accept) => match claims.case() {
                Ok(case) => return self.request(case),
                Err(error) => claims.problem = Some(explain(&error)),
            },
            (Sheet::Dialog(dialog), Command::Accept) => match acts::effect(dialog, &self.settings) {
                Ok(effect) => return self.act(effect, sheet),
                Err(error) => dialog.problem = Some(explain(&error)),
            },
            (Sheet::Dialog(dialog), _) => dialog.obey(command),
            _ => {}
        }
        self.sheet = Some(sheet);
    }
}
