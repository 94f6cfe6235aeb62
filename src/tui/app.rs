//! The app's state, and how news from the workers changes it. It does no I/O: it asks for `Effect`s.

use std::time::Duration;

use anyhow::Result;

use super::home::{Form, Home};
use super::setup::{Choices, Downloads, Setup};
use super::watch::Watch;
use super::watch::playback::Playback;
use crate::archive::{Listed, Source};
use crate::config::Settings;
use crate::pipeline::{Case, Record};
use crate::progress::Progress;
use crate::session::{Ending, Event};
use crate::text::explain;

pub enum Start {
    Home,
    Check(Case),
    Replay { events: Vec<Event>, stepping: bool, speed: f64 },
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
    Check(Form),
    Cancel,
}

/// What the world outside reports.
pub enum News {
    Sessions(Vec<Listed>),
    Opened(Vec<Event>, Purpose),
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

pub enum Sheet {
    Help {
        offset: usize,
    },
    /// With the check that is waiting on the answer, if any.
    Setup(Box<Setup>, Option<Form>),
    NoEvidence(Form),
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
            Start::Check(case) => {
                app.home.fill(&case.claim);
                app.request(Form { case, files: Vec::new() });
            }
            Start::Replay { events, stepping, speed } => app.show_replay(events, stepping, speed),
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
            News::Opened(events, Purpose::Afresh) => self.check_afresh(&events),
            News::Opened(events, purpose) => self.show_replay(events, purpose == Purpose::StepThrough, 1.0),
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

    fn show_replay(&mut self, events: Vec<Event>, stepping: bool, speed: f64) {
        let mut playback = Playback::recorded(events, speed);
        if stepping {
            playback.show_through(None);
        }
        (self.replay, self.screen) = (Some(Watch::new(playback)), Screen::Replay);
    }

    fn record(&mut self, event: Event) {
        if self.loading.take().is_some() {
            self.live = Some(Watch::new(Playback::live()));
            self.unseen = self.screen == Screen::Replay;
            self.screen = if self.unseen { Screen::Replay } else { Screen::Live };
        }
        self.live.iter_mut().for_each(|watch| watch.playback.push(event.clone()));
    }

    fn end(&mut self, result: Option<Result<Record>>) {
        (self.busy, self.loading) = (false, None);
        match &result {
            Some(Err(error)) => self.complain(error),
            // After a failure the form stays, to be tried again. So does one that was filled in meanwhile.
            Some(Ok(Record { check, .. }))
                if matches!(check.ending, Some(Ending::Finished { .. }))
                    && self.home.form().is_ok_and(|form| form.case.claim.text == check.claim.text) =>
            {
                self.home.clear()
            }
            _ => {}
        }
        self.last = result.or(self.last.take());
        self.effects.push(Effect::ListSessions);
    }

    pub fn check_afresh(&mut self, events: &[Event]) {
        self.screen = Screen::Home;
        self.request(Form { case: Case::from_recording(events), files: Vec::new() });
    }

    /// Asks what must be asked first, and then starts the check.
    pub fn request(&mut self, form: Form) {
        let searches = !self.settings.search.is_empty() && !self.settings.offline;
        if self.busy {
            self.problem = Some("One check runs at a time. Wait for it to end, or cancel it.".into());
        } else if !self.settings.chosen {
            self.ask_setup(Some(form));
        } else if form.case.documents.is_empty() && form.files.is_empty() && !searches {
            self.sheet = Some(Sheet::NoEvidence(form));
        } else {
            self.start(form);
        }
    }

    pub fn ask_setup(&mut self, waiting: Option<Form>) {
        self.sheet = Some(Sheet::Setup(Box::new(Setup::new(&self.settings)), waiting));
        self.effects.push(Effect::MeasureDownloads);
    }

    pub fn start(&mut self, form: Form) {
        self.busy = true;
        self.loading = Some(Progress { task: "Getting ready".into(), done: 0, total: 0, in_bytes: false });
        self.effects.push(Effect::Check(form));
    }
}
