//! From a form or a session to a running check, with what must be asked on the way.

use std::path::PathBuf;

use super::app::{App, Screen};
use super::home::Form;
use super::messages::Effect;
use super::sheets::Sheet;
use super::sheets::claims::Claims;
use super::sheets::setup::Setup;
use crate::base::progress::Progress;
use crate::check::{Case, Draft, Job};
use crate::session::Event;

impl App {
    pub fn check_afresh(&mut self, events: &[Event]) {
        self.screen = Screen::Home;
        self.request(Case::from_recording(events));
    }

    pub fn resume(&mut self, session: PathBuf, claim: String) {
        if self.is_free() {
            self.screen = Screen::Home;
            self.start(Job::Resume(session, claim));
        }
    }

    pub fn searches_library(&self) -> bool {
        self.has_library && self.settings.search.library
    }

    fn is_free(&mut self) -> bool {
        self.problem = self.busy.then(|| "One check runs at a time. Wait for it to end, or cancel it.".into());
        !self.busy
    }

    pub fn submit(&mut self, form: Form) {
        self.home.unsent.offer = None;
        if form.files.is_empty() && !form.draft.needs_reading() {
            self.offer(form.draft);
        } else if self.is_free() {
            self.work("Reading", Effect::Read(form));
        }
    }

    pub fn offer(&mut self, draft: Draft) {
        match draft.choices() {
            choices if choices.len() > 1 || !draft.claim.media.is_empty() => {
                self.sheet = Some(Sheet::Claims(Box::new(Claims::new(draft, choices))))
            }
            _ => match draft.pick(&draft.claim.text) {
                Ok(case) => self.request(case),
                Err(error) => self.complain(&error),
            },
        }
    }

    /// Asks what must be asked first, and then starts the check.
    pub fn request(&mut self, case: Case) {
        if !self.is_free() {
            return;
        }
        if !self.settings.chosen {
            self.ask_setup(Some(case));
        } else if case.documents.is_empty() && self.settings.providers().is_empty() && !self.searches_library() {
            self.sheet = Some(Sheet::NoEvidence(case));
        } else {
            self.start(Job::New(case));
        }
    }

    pub fn ask_setup(&mut self, waiting: Option<Case>) {
        self.sheet = Some(Sheet::Setup(Box::new(Setup::new(&self.settings)), waiting));
        self.effects.push(Effect::MeasureDownloads);
    }

    pub fn start(&mut self, job: Job) {
        self.work("Getting ready", Effect::Check(job));
    }

    pub fn work(&mut self, task: &str, effect: Effect) {
        self.busy = true;
        self.loading = Some(Progress { task: task.into(), done: 0, total: 0, in_bytes: false });
        self.effects.push(effect);
    }
}
