//! How news from the workers changes the app.

use std::path::PathBuf;

use anyhow::Result;

use super::activity::Activity;
use super::app::{App, Screen};
use super::messages::{Effect, News, Purpose};
use super::sheets::Sheet;
use super::watch::Watch;
use super::watch::playback::Playback;
use crate::base::text::explain;
use crate::check::{Draft, Record};
use crate::session::{Ending, Event, Label};

const NORMAL_SPEED: f64 = 1.0;

impl App {
    pub fn hear(&mut self, news: News) {
        match news {
            News::Sessions(sessions) => {
                self.browser.set_sessions(sessions.clone());
                self.home.set_sessions(sessions);
            }
            News::Searchable(sessions) => self.browser.set_searchable(sessions),
            News::Library(has_evidence) => self.has_library = has_evidence,
            News::Opened(path, events, purpose) => self.use_session(path, events, purpose),
            News::Previewed(source, check) => self.browser.set_preview(&source, check.map_err(|error| explain(&error))),
            News::Lesson(lesson) => self.show_lesson(lesson),
            News::Bank(entries) => self.bank.set_entries(entries, None),
            News::Shelf(mut shelf) => {
                self.problem = shelf.trouble.take().or(self.problem.take());
                self.browser.set_shelf(shelf);
            }
            News::Folder(folder) => self.take_folder(folder),
            News::Earlier(headline, matches) => self.home.earlier.set(headline, matches),
            News::Passages(result) => self.show_passages(result),
            News::Downloads(downloads) => {
                if let Some(Sheet::Setup(setup, _)) = &mut self.sheet {
                    setup.downloads = Some(downloads);
                }
            }
            News::Offer(offer) => self.unmade_offer = Some(offer),
            News::Saved(result) => self.end_save(result),
            News::Worked(result) => self.end_work(result),
            News::Read(result) => self.end_reading(result),
            News::NowhereToLook(case) => {
                self.activity.end();
                self.sheet = Some(Sheet::NoEvidence(case));
            }
            News::Loading(progress) => self.activity.report(progress),
            News::Recorded(event) => self.record(event),
            News::Ended(result) => self.end_check(result),
            News::Notice(notice) => self.notice = Some(notice),
            News::Problem(error) => self.complain(&error),
        }
        self.settle();
    }

    fn use_session(&mut self, path: Option<PathBuf>, events: Vec<Event>, purpose: Purpose) {
        if purpose == Purpose::Afresh {
            return self.check_afresh(&events);
        }
        let mut playback = Playback::recorded(events, NORMAL_SPEED);
        match purpose {
            Purpose::StepThrough => playback.show_through(None),
            Purpose::Read => playback.seek(f64::MAX),
            Purpose::Replay | Purpose::Afresh => {}
        }
        self.show_replay(playback, path);
    }

    fn end_reading(&mut self, result: Option<Result<Draft>>) {
        self.activity.end();
        match result {
            Some(Ok(draft)) => self.offer(draft),
            Some(Err(error)) => self.complain(&error),
            None => {}
        }
    }

    fn record(&mut self, event: Event) {
        if matches!(self.activity, Activity::Preparing(_)) {
            self.activity = Activity::Checking;
            self.live = Some(Watch::new(Playback::live(), None));
            // Someone who has gone on to a replay is told, and not pulled away from it.
            self.unseen = self.screen != Screen::Home;
            if !self.unseen {
                self.screen = Screen::Live;
            }
        }
        if let Some(watch) = &mut self.live {
            watch.playback.push(event);
        }
    }

    fn end_check(&mut self, result: Option<Result<Record>>) {
        self.activity.end();
        self.effects.push(Effect::ListSessions);
        let Some(result) = result else { return };
        match &result {
            Ok(record) => self.take_record(record),
            Err(error) => self.complain(error),
        }
        self.last = Some(result);
    }

    fn take_record(&mut self, Record { check, path, .. }: &Record) {
        if let Some(watch) = &mut self.live {
            watch.path.clone_from(path);
        }
        // The form stays if it is to be tried again, holds other claims, or was filled in meanwhile.
        let is_done = matches!(check.ending, Some(Ending::Finished { label }) if label != Label::NotCheckable);
        if is_done && self.home.holds_only(&check.claim) {
            self.home.clear();
        }
    }
}
