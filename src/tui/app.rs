//! The app's state, and how news from the workers changes it. It does no I/O: it asks for `Effect`s.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::home::{Form, Home};
use super::sheets::Sheet;
use super::sheets::claims::Claims;
use super::sheets::setup::{Choices, Downloads, Setup};
use super::watch::Watch;
use super::watch::playback::Playback;
use crate::archive::{Listed, Source};
use crate::config::Settings;
use crate::pipeline::{Case, Draft, Record};
use crate::progress::Progress;
use crate::session::{Ending, Event, Label, Signature};
use crate::text::explain;

pub enum Start {
    Home,
    /// Asks which claim is meant, if there are several.
    Choose(Draft),
    Check(Case),
    Replay {
        path: Option<PathBuf>,
        events: Vec<Event>,
        stepping: bool,
        speed: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Replay,
    StepThrough,
    Afresh,
}

/// Work for the world outside.
#[derive(Debug, PartialEq)]
pub enum Effect {
    ListSessions,
    Open(Source, Purpose),
    MeasureDownloads,
    Save(Choices),
    /// Read the form's files and links.
    Read(Form),
    Check(Case),
    Sign(PathBuf, Signature),
    Cancel,
}

/// What the world outside reports.
pub enum News {
    Sessions(Vec<Listed>),
    /// Whether the library holds anything to search.
    Library(bool),
    Opened(Option<PathBuf>, Vec<Event>, Purpose),
    /// `None` if the reading was cancelled.
    Read(Option<Result<Draft>>),
    Appended(PathBuf, Event),
    Downloads(Downloads),
    Loading(Progress),
    Recorded(Event),
    /// An error means that the check never started; `None`, that it was cancelled before it did.
    Ended(Option<Result<Record>>),
    Problem(anyhow::Error),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Screen {
    Home,
    Live,
    Replay,
}

pub struct App {
    pub settings: Settings,
    pub screen: Screen,
    pub sheet: Option<Sheet>,
    pub home: Home,
    pub live: Option<Watch>,
    pub replay: Option<Watch>,
    /// Set from the request for a check until its first event.
    pub loading: Option<Progress>,
    /// Whether a check is loading or running.
    pub busy: bool,
    /// Whether the latest check started behind a replay and has not been looked at.
    pub unseen: bool,
    has_library: bool,
    pub problem: Option<String>,
    pub last: Option<Result<Record>>,
    /// Milliseconds that the app has been animating for.
    pub clock: u64,
    pub quitting: bool,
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
            loading: None,
            busy: false,
            unseen: false,
            problem: None,
            last: None,
            clock: 0,
            quitting: false,
            effects: vec![Effect::ListSessions],
        };
        match start {
            Start::Home => {}
            Start::Choose(draft) => {
                app.home.fill(&draft.claim);
                app.offer(draft);
            }
            Start::Check(case) => {
                app.home.fill(&case.claim);
                app.request(case);
            }
            Start::Replay { path, events, stepping, speed } => app.show_replay(path, events, stepping, speed),
        }
        app
    }

    pub fn watch(&mut self) -> Option<&mut Watch> {
        match self.screen {
            Screen::Home => None,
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
            News::Sessions(sessions) => self.home.list(sessions),
            News::Library(has_evidence) => self.has_library = has_evidence,
            News::Opened(_, events, Purpose::Afresh) => self.check_afresh(&events),
            News::Opened(path, events, purpose) => self.show_replay(path, events, purpose == Purpose::StepThrough, 1.0),
            News::Read(result) => {
                (self.busy, self.loading) = (false, None);
                match result {
                    Some(Ok(draft)) => self.offer(draft),
                    Some(Err(error)) => self.complain(&error),
                    None => {}
                }
            }
            News::Appended(path, event) => {
                let watches = self.live.iter_mut().chain(&mut self.replay);
                watches
                    .filter(|watch| watch.path.as_ref() == Some(&path))
                    .for_each(|watch| watch.playback.append(event.clone()));
                self.effects.push(Effect::ListSessions);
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
    }

    fn show_replay(&mut self, path: Option<PathBuf>, events: Vec<Event>, stepping: bool, speed: f64) {
        let mut playback = Playback::recorded(events, speed);
        if stepping {
            playback.show_through(None);
        }
        (self.replay, self.screen) = (Some(Watch::new(playback, path)), Screen::Replay);
    }

    fn record(&mut self, event: Event) {
        if self.loading.take().is_some() {
            self.live = Some(Watch::new(Playback::live(), None));
            self.unseen = self.screen == Screen::Replay;
            self.screen = if self.unseen { Screen::Replay } else { Screen::Live };
        }
        self.live.iter_mut().for_each(|watch| watch.playback.push(event.clone()));
    }

    fn end(&mut self, result: Option<Result<Record>>) {
        (self.busy, self.loading) = (false, None);
        match &result {
            Some(Err(error)) => self.complain(error),
            Some(Ok(Record { check, path })) => {
                self.live.iter_mut().for_each(|watch| watch.path.clone_from(path));
                // The form stays if it is to be tried again, holds other claims, or was filled in meanwhile.
                let is_done = matches!(check.ending, Some(Ending::Finished { label }) if label != Label::NotCheckable);
                if is_done && self.home.form().is_ok_and(|form| form.draft.whole().as_ref() == Some(&check.claim.text))
                {
                    self.home.clear();
                }
            }
            None => {}
        }
        self.last = result.or(self.last.take());
        self.effects.push(Effect::ListSessions);
    }

    pub fn check_afresh(&mut self, events: &[Event]) {
        self.screen = Screen::Home;
        self.request(Case::from_recording(events));
    }

    pub fn searches_library(&self) -> bool {
        self.has_library && self.settings.search.library
    }

    fn is_free(&mut self) -> bool {
        self.problem = self.busy.then(|| "One check runs at a time. Wait for it to end, or cancel it.".into());
        !self.busy
    }

    pub fn submit(&mut self, form: Form) {
        if form.files.is_empty() && !form.draft.has_links() {
            self.offer(form.draft);
        } else if self.is_free() {
            self.work("Reading", Effect::Read(form));
        }
    }

    fn offer(&mut self, draft: Draft) {
        match draft.choices() {
            choices if choices.len() > 1 => self.sheet = Some(Sheet::Claims(Box::new(Claims::new(draft, choices)))),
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
            self.start(case);
        }
    }

    pub fn ask_setup(&mut self, waiting: Option<Case>) {
        self.sheet = Some(Sheet::Setup(Box::new(Setup::new(&self.settings)), waiting));
        self.effects.push(Effect::MeasureDownloads);
    }

    pub fn start(&mut self, case: Case) {
        self.work("Getting ready", Effect::Check(case));
    }

    fn work(&mut self, task: &str, effect: Effect) {
        self.busy = true;
        self.loading = Some(Progress { task: task.into(), done: 0, total: 0, in_bytes: false });
        self.effects.push(effect);
    }
}
