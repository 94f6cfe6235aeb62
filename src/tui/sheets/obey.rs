//! What each command does while a sheet is open.
//!
//! The sheet is taken off the app for this, and each function puts it back unless the command has closed it.

use super::Sheet;
use super::claims::Claims;
use super::dialog::Dialog;
use super::setup::Setup;
use crate::base::text::explain;
use crate::check::{Case, Job};
use crate::evidence::search::Provider;
use crate::tui::app::App;
use crate::tui::home::Focus;
use crate::tui::keys::Command;
use crate::tui::list::moved;

const PAGE_LINES: isize = 10;

impl App {
    pub(in crate::tui) fn obey_in_sheet(&mut self, command: Command) {
        let Some(sheet) = self.sheet.take() else { return };
        match sheet {
            Sheet::Picker(picker) => self.obey_in_picker(picker, command),
            _ if command == Command::Back => {}
            Sheet::Passages(_) if command == Command::Submit => self.obey(command),
            Sheet::Passages(mut passages) => {
                passages.offset = moved(passages.offset, command);
                self.sheet = Some(Sheet::Passages(passages));
            }
            Sheet::Choice(choice) => self.obey_in_choice(choice, command),
            Sheet::Help { offset } => self.obey_in_help(offset, command),
            Sheet::NoEvidence(case) => self.obey_without_evidence(case, command),
            Sheet::Setup(setup, waiting) => self.obey_in_setup(setup, waiting, command),
            Sheet::Claims(claims) => self.obey_in_claims(claims, command),
            Sheet::Dialog(dialog) => self.obey_in_dialog(dialog, command),
        }
    }

    fn obey_in_help(&mut self, offset: usize, command: Command) {
        let lines = match command {
            Command::Move(by) => by,
            Command::Page(by) => by * PAGE_LINES,
            _ => 0,
        };
        self.sheet = Some(Sheet::Help { offset: offset.saturating_add_signed(lines) });
    }

    fn obey_without_evidence(&mut self, case: Case, command: Command) {
        match command {
            Command::Accept => self.start(Job::New(case)),
            Command::AddEvidence => self.home.focus = Focus::Evidence,
            Command::SearchInstead if !self.settings.offline => {
                self.settings.search.providers = Provider::WEB.into();
                self.start(Job::New(case));
            }
            _ => self.sheet = Some(Sheet::NoEvidence(case)),
        }
    }

    fn obey_in_setup(&mut self, mut setup: Box<Setup>, waiting: Option<Case>, command: Command) {
        match command {
            Command::Move(by) => setup.choose(by),
            Command::Focus(by) => setup.shift_focus(by),
            Command::Toggle => setup.toggle(),
            Command::Delete => setup.forget_key(),
            Command::Accept => match setup.apply(&mut self.settings) {
                Ok(saves) => {
                    for save in saves {
                        self.save(save, None);
                    }
                    if let Some(case) = waiting {
                        self.request(case);
                    }
                    return;
                }
                Err(error) => setup.problem = Some(explain(&error)),
            },
            _ => {}
        }
        self.sheet = Some(Sheet::Setup(setup, waiting));
    }

    fn obey_in_claims(&mut self, mut claims: Box<Claims>, command: Command) {
        match command {
            Command::Move(by) => claims.select(by),
            Command::Accept => match claims.case() {
                Ok(case) => return self.request(case),
                Err(error) => claims.problem = Some(explain(&error)),
            },
            _ => {}
        }
        self.sheet = Some(Sheet::Claims(claims));
    }

    fn obey_in_dialog(&mut self, mut dialog: Box<Dialog>, command: Command) {
        match command {
            Command::PickFiles if dialog.takes_files() => return self.pick_files(Some(dialog)),
            Command::Accept if dialog.is_declined() => return,
            Command::Accept => match dialog.effect(&self.settings) {
                Ok(effect) => return self.act(effect, dialog),
                Err(error) => dialog.problem = Some(explain(&error)),
            },
            _ => dialog.obey(command),
        }
        self.sheet = Some(Sheet::Dialog(dialog));
    }
}
