//! From a form or a session to a running check, with what must be asked on the way.

use super::activity::Activity;
use super::app::{App, Screen};
use super::messages::Effect;
use super::sheets::Sheet;
use super::sheets::claims::Claims;
use super::sheets::setup::Setup;
use crate::check::{Case, Draft, Job};
use crate::session::Event;

const GETTING_READY: &str = "Getting ready";

impl App {
    pub fn check_afresh(&mut self, events: &[Event]) {
        self.screen = Screen::Home;
        self.request(Case::from_recording(events));
    }

    pub fn resume(&mut self, job: Job) {
        if self.is_free() {
            self.screen = Screen::Home;
            self.start(job);
        }
    }

    /// If not, the user is told why nothing happens.
    pub fn is_free(&mut self) -> bool {
        let is_busy = self.activity.is_busy();
        self.problem = is_busy.then(|| "One check runs at a time. Wait for it to end, or cancel it.".into());
        !is_busy
    }

    pub fn submit(&mut self, draft: Draft) {
        self.home.unsent.offer = None;
        self.brought.extend(draft.brought.places.iter().cloned());
        if !draft.needs_reading() && !draft.needs_study() {
            self.offer(draft);
        } else if self.is_free() {
            self.prepare("Reading", Effect::Read(draft));
        }
    }

    /// Lets the user pick a claim if there are several, or confirm one that came with media.
    pub fn offer(&mut self, draft: Draft) {
        let choices = draft.choices();
        if choices.len() > 1 || !draft.claim.media.is_empty() {
            self.sheet = Some(Sheet::Claims(Box::new(Claims::new(draft, choices))));
            return;
        }
        match draft.pick_whole() {
            Ok(case) => self.request(case),
            Err(error) => self.complain(&error),
        }
    }

    /// Asks what must be asked first, and then starts the check.
    pub fn request(&mut self, case: Case) {
        if !self.is_free() {
            return;
        }
        if !self.settings.chosen {
            self.ask_setup(Some(case));
        } else if case.documents.is_empty() {
            self.prepare(GETTING_READY, Effect::CheckBySearching(case));
        } else {
            self.start(Job::New(case));
        }
    }

    pub fn ask_setup(&mut self, waiting: Option<Case>) {
        self.sheet = Some(Sheet::Setup(Box::new(Setup::new(&self.settings)), waiting));
        self.effects.push(Effect::MeasureDownloads);
    }

    pub fn start(&mut self, job: Job) {
        self.prepare(GETTING_READY, Effect::Check(job));
    }

    fn prepare(&mut self, task: &str, effect: Effect) {
        self.activity = Activity::preparing(task);
        self.effects.push(effect);
    }
}
