//! The app's state. It does no I/O: it asks for `Effect`s.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::activity::Activity;
use super::bank::BankScreen;
use super::browser::Browser;
use super::home::Home;
use super::lesson::Lesson;
use super::messages::Effect;
use super::sheets::dialog::Dialog;
use super::sheets::{Sheet, acts};
use super::watch::Watch;
use super::watch::playback::Playback;
use crate::base::text::explain;
use crate::check::offers::Offer;
use crate::check::{Draft, Job, Record};
use crate::config::Settings;
use crate::session::Event;

const REPLAY_FRAME: Duration = Duration::from_millis(33);
const SPINNER_FRAME: Duration = Duration::from_millis(100);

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
    pub activity: Activity,
    /// For each save in the queue, oldest first, the dialog that asked for it. Saves go on beside any activity.
    pub saving: VecDeque<Option<Box<Dialog>>>,
    /// Word that something worked. Like a problem, it stays until the next key.
    pub notice: Option<String>,
    pub problem: Option<String>,
    /// Whether the latest check started behind a replay and has not been looked at.
    pub unseen: bool,
    /// Whether the home screen names the library among the places that are searched.
    pub has_library: bool,
    /// It waits for the home screen, so that it never covers a verdict.
    pub unmade_offer: Option<Offer>,
    /// The files and folders that were given as evidence, among which a passage's source is looked for.
    pub brought: Vec<PathBuf>,
    /// Where the file picker opens.
    pub last_folder: PathBuf,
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
            // The first frame is drawn before the workers have looked inside.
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
            activity: Activity::Idle,
            saving: VecDeque::new(),
            notice: None,
            problem: None,
            unseen: false,
            unmade_offer: None,
            brought: Vec::new(),
            last_folder: ".".into(),
            last: None,
            clock: 0,
            quitting: false,
            suspending: false,
            effects: vec![Effect::ListSessions],
        };
        app.begin(start);
        app
    }

    fn begin(&mut self, start: Start) {
        match start {
            Start::Home => {}
            Start::Choose(draft) => {
                self.home.fill(&draft.claim);
                self.offer(draft);
            }
            Start::Check(Job::New(case)) => {
                self.home.fill(&case.claim);
                self.request(case);
            }
            Start::Check(job) => self.start(job),
            Start::Teach { lesson, projector } => {
                self.screen = Screen::Browser;
                self.browser.concealed = true;
                self.projector = projector;
                self.effects.push(Effect::LoadShelf);
                if let Some(lesson) = lesson {
                    self.show_lesson(lesson);
                }
            }
            Start::Replay { path, events, stepping, speed } => {
                let mut playback = Playback::recorded(events, speed);
                if stepping {
                    playback.show_through(None);
                }
                self.show_replay(playback, path);
            }
        }
    }

    /// The check on the screen, if there is one.
    pub fn watch(&mut self) -> Option<&mut Watch> {
        match self.screen {
            Screen::Home | Screen::Browser | Screen::Bank | Screen::Lesson => None,
            Screen::Live => self.live.as_mut(),
            Screen::Replay => self.replay.as_mut(),
        }
    }

    /// How soon the screen changes by itself. `None` lets the app sleep until a key or news comes.
    pub fn next_frame(&mut self) -> Option<Duration> {
        let is_replaying = self.watch().is_some_and(|watch| watch.playback.is_moving() && !watch.playback.live);
        if is_replaying { Some(REPLAY_FRAME) } else { self.activity.is_busy().then_some(SPINNER_FRAME) }
    }

    pub fn advance(&mut self, elapsed: Duration) {
        self.clock += elapsed.as_millis() as u64;
        if let Some(watch) = self.watch() {
            watch.playback.advance(elapsed);
        }
    }

    pub fn complain(&mut self, error: &anyhow::Error) {
        self.problem = Some(explain(error));
    }

    /// Asks for what the screen now needs.
    pub fn settle(&mut self) {
        if self.screen == Screen::Browser
            && let Some(source) = self.browser.settle()
        {
            self.effects.push(Effect::Preview(source));
        }
        if self.screen == Screen::Browser && self.browser.needs_reading() {
            self.effects.push(Effect::ReadForSearch);
        }
        if let Some(save) = self.lesson.as_mut().and_then(|lesson| lesson.unsaved()) {
            self.save(save, None);
        }
        let is_at_rest = self.screen == Screen::Home && self.sheet.is_none() && !self.activity.is_busy();
        if let Some(offer) = self.unmade_offer.take_if(|_| is_at_rest) {
            self.show_dialog(acts::on_offer(&offer));
            self.effects.push(Effect::NoteOffered(offer));
        }
    }

    pub fn show_replay(&mut self, playback: Playback, path: Option<PathBuf>) {
        self.replay = Some(Watch::new(playback, path));
        self.open_from_list(Screen::Replay);
    }

    pub fn show_dialog(&mut self, dialog: Dialog) {
        self.sheet = Some(Sheet::Dialog(Box::new(dialog)));
    }

    pub fn open_from_list(&mut self, screen: Screen) {
        self.origin = if self.screen == Screen::Browser { Screen::Browser } else { Screen::Home };
        self.screen = screen;
    }
}
