//! The app's state, and how news from the workers changes it. It does no I/O: it asks for `Effect`s.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::bank::BankScreen;
use super::browser::Browser;
use super::home::Home;
use super::lesson::Lesson;
use super::messages::{Done, Effect, News, Purpose};
use super::sheets::{Sheet, acts};
use super::watch::Watch;
use super::watch::playback::Playback;
use crate::base::progress::Progress;
use crate::base::text::explain;
use crate::check::amend::Amendment;
use crate::check::{Draft, Job, Record};
use crate::config::Settings;
use crate::session::{Ending, Event, Happening, Label};

pub enum Start {
    Home,
    /// Asks which claim is meant, if there are several.
    Choose(Draft),
    Check(Job),
    /// With no lesson, a list to choose from.
    Teach {
        lesson: Option<Box<Lesson>>,
        projector: bool,
    },
    Replay {
        path: Option<PathBuf>,
        events: Vec<Event>,
        stepping: bool,
        speed: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Screen {
    Home,
    Live,
    Replay,
    Browser,
    Bank,
    Lesson,
}

pub struct App {
    pub settings: Settings,
    pub screen: Screen,
    pub sheet: Option<Sheet>,
    pub home: Home,
    pub live: Option<Watch>,
    pub replay: Option<Watch>,
    pub browser: Browser,
    pub bank: BankScreen,
    pub lesson: Option<Box<Lesson>>,
    pub projector: bool,
    /// Where a replay or a lesson was opened from.
    pub origin: Screen,
    /// A dialog whose act is under way. It comes back if that fails, so nothing typed is lost.
    pending: Option<Sheet>,
    /// Word that something worked. Like a problem, it stays until the next key.
    pub notice: Option<String>,
    /// Set from the request for a check until its first event.
    pub loading: Option<Progress>,
    /// Whether a check is loading or running.
    pub busy: bool,
    /// Whether the latest check started behind a replay and has not been looked at.
    pub unseen: bool,
    pub has_library: bool,
    pub problem: Option<String>,
    pub last: Option<Result<Record>>,
    /// Milliseconds that the app has been animating for.
    pub clock: u64,
    pub quitting: bool,
    pub suspending: bool,
    pub effects: Vec<Effect>,
}

impl App {
    pub fn new(start: Start, settings: Settings) -> Self {
        let mut app = Self {
            // A check may start before the workers have looked inside.
            has_library: settings.paths.library().exists(),
            settings,
            screen: Screen::Home,
            sheet: None,
            home: Home::new(),
            live: None,
            replay: None,
            browser: Browser::new(),
            bank: BankScreen::new(),
            lesson: None,
            projector: false,
            origin: Screen::Home,
            pending: None,
            notice: None,
            loading: None,
            busy: false,
            unseen: false,
            problem: None,
            last: None,
            clock: 0,
            quitting: false,
            suspending: false,
            effects: vec![Effect::ListSessions],
        };
        match start {
            Start::Home => {}
            Start::Choose(draft) => {
                app.home.fill(&draft.claim);
                app.offer(draft);
            }
            Start::Check(Job::New(case)) => {
                app.home.fill(&case.claim);
                app.request(case);
            }
            Start::Check(job) => app.start(job),
            Start::Teach { lesson, projector } => {
                (app.screen, app.browser.concealed, app.projector) = (Screen::Browser, true, projector);
                lesson.into_iter().for_each(|lesson| app.hear(News::Lesson(lesson)));
            }
            Start::Replay { path, events, stepping, speed } => app.show_replay(path, events, stepping, speed),
        }
        app
    }

    pub fn watch(&mut self) -> Option<&mut Watch> {
        match self.screen {
            Screen::Home | Screen::Browser | Screen::Bank | Screen::Lesson => None,
            Screen::Live => self.live.as_mut(),
            Screen::Replay => self.replay.as_mut(),
        }
    }

    /// How soon the screen changes by itself. `None` lets the app sleep until a key or news comes.
    pub fn next_frame(&mut self) -> Option<Duration> {
        let replaying = self.watch().is_some_and(|watch| watch.playback.is_moving() && !watch.playback.live);
        (replaying || self.busy).then(|| Duration::from_millis(if replaying { 33 } else { 100 }))
    }

    pub fn advance(&mut self, elapsed: Duration) {
        self.clock += elapsed.as_millis() as u64;
        self.watch().into_iter().for_each(|watch| watch.playback.advance(elapsed));
    }

    pub fn complain(&mut self, error: &anyhow::Error) {
        self.problem = Some(explain(error));
    }

    pub fn hear(&mut self, news: News) {
        match news {
            News::Sessions(sessions) => {
                self.browser.set_sessions(sessions.clone());
                self.home.set_sessions(sessions);
            }
            News::Previewed(source, check) => self.browser.set_preview(&source, check.map_err(|error| explain(&error))),
            News::Lesson(lesson) => {
                (self.lesson, self.origin, self.screen) = (Some(lesson), self.list_screen(), Screen::Lesson)
            }
            News::Deleted(session) => {
                self.browser.deleted.push(session);
                self.notice = Some("Deleted. u brings it back, until you quit.".into());
            }
            News::Library(has_evidence) => self.has_library = has_evidence,
            News::Opened(_, events, Purpose::Afresh) => self.check_afresh(&events),
            News::Opened(path, events, purpose) => {
                self.show_replay(path, events, purpose == Purpose::StepThrough, 1.0);
                self.replay
                    .iter_mut()
                    .filter(|_| purpose == Purpose::Read)
                    .for_each(|watch| watch.playback.seek(f64::MAX));
            }
            News::Read(result) => {
                (self.busy, self.loading) = (false, None);
                match result {
                    Some(Ok(draft)) => self.offer(draft),
                    Some(Err(error)) => self.complain(&error),
                    None => {}
                }
            }
            News::Done(result) => self.conclude(Some(result)),
            News::Worked(result) => {
                (self.busy, self.loading) = (false, None);
                self.conclude(result);
            }
            News::Downloads(downloads) => {
                if let Some(Sheet::Setup(setup, _)) = &mut self.sheet {
                    setup.downloads = Some(downloads);
                }
            }
            // A report from a load that was cancelled may still arrive.
            News::Loading(progress) => self.loading = self.loading.take().map(|_| progress),
            News::Recorded(event) => self.record(event),
            News::Ended(result) => self.end(result),
            News::Problem(error) => self.complain(&error),
        }
        self.settle();
    }

    /// Asks for what the screen now needs.
    pub fn settle(&mut self) {
        if self.screen == Screen::Browser {
            self.effects.extend(self.browser.settle().map(Effect::Preview));
        }
    }

    fn list_screen(&self) -> Screen {
        if self.screen == Screen::Browser { Screen::Browser } else { Screen::Home }
    }

    /// Sets a dialog's act going.
    pub fn act(&mut self, effect: Effect, dialog: Sheet) {
        self.pending = Some(dialog);
        if let Effect::Sign(_, signature) = &effect {
            self.settings.file.name.clone_from(&signature.by);
        }
        match effect {
            Effect::Amend(_, Amendment::Revise { .. } | Amendment::Ask(..), _) | Effect::Propose(..) if self.busy => {
                self.conclude(Some(Err(anyhow::anyhow!("the model is busy. Wait for it, and try again"))))
            }
            _ if effect.saves() => self.effects.push(effect),
            _ => self.work("Thinking", effect),
        }
    }

    fn conclude(&mut self, result: Option<Result<Done>>) {
        match (result, self.pending.take()) {
            (Some(Ok(Done::Appended(path, event))), _) => {
                self.notice = match &event.what {
                    Happening::EvidenceRevised { revision } => {
                        Some(format!("Scored again: {}.", crate::report::wording::score(&revision.verdict)))
                    }
                    Happening::NoteAdded { .. } => Some("The note is saved. v shows it with the verdict.".into()),
                    _ => None,
                };
                let watches = self.live.iter_mut().chain(&mut self.replay);
                watches
                    .filter(|watch| watch.path.as_ref() == Some(&path))
                    .for_each(|watch| watch.append((*event).clone()));
                self.effects.push(Effect::ListSessions);
            }
            (Some(Ok(Done::Exported(path))), _) => self.notice = Some(format!("Saved {}", path.display())),
            (Some(Ok(Done::Proposed(entry, fate))), _) => {
                self.sheet = Some(Sheet::Dialog(Box::new(acts::on_experience(None, entry, Some(fate)))))
            }
            (Some(Ok(Done::Bank(entries, changed))), _) => {
                self.bank.set_entries(entries, changed.as_ref());
                self.notice =
                    changed.map(|entry| format!("“{}” is in the bank.", entry.keyword)).or(self.notice.take());
            }
            (Some(Err(error)), Some(Sheet::Dialog(mut dialog))) if self.sheet.is_none() => {
                dialog.problem = Some(explain(&error));
                self.sheet = Some(Sheet::Dialog(dialog));
            }
            (Some(Err(error)), _) => self.complain(&error),
            (None, dialog) => self.sheet = self.sheet.take().or(dialog),
        }
    }

    fn show_replay(&mut self, path: Option<PathBuf>, events: Vec<Event>, stepping: bool, speed: f64) {
        let mut playback = Playback::recorded(events, speed);
        if stepping {
            playback.show_through(None);
        }
        (self.replay, self.origin, self.screen) =
            (Some(Watch::new(playback, path)), self.list_screen(), Screen::Replay);
    }

    fn record(&mut self, event: Event) {
        if self.loading.take().is_some() {
            self.live = Some(Watch::new(Playback::live(), None));
            self.unseen = self.screen != Screen::Home;
            self.screen = if self.unseen { self.screen } else { Screen::Live };
        }
        self.live.iter_mut().for_each(|watch| watch.playback.push(event.clone()));
    }

    fn end(&mut self, result: Option<Result<Record>>) {
        (self.busy, self.loading) = (false, None);
        match &result {
            Some(Err(error)) => self.complain(error),
            Some(Ok(Record { check, path, .. })) => {
                self.live.iter_mut().for_each(|watch| watch.path.clone_from(path));
                // The form stays if it is to be tried again, holds other claims, or was filled in meanwhile.
                let is_done = matches!(check.ending, Some(Ending::Finished { label }) if label != Label::NotCheckable);
                if is_done && self.home.holds_only(&check.claim) {
                    self.home.clear();
                }
            }
            None => {}
        }
        self.last = result.or(self.last.take());
        self.effects.push(Effect::ListSessions);
    }
}
