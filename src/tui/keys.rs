//! Every key, once. Dispatch, the hint line and the help all read these tables.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use self::Command::*;
use self::Key::{Control, Plain};
use KeyCode::{BackTab, Char, Down, End, Enter, Esc, F, Home, Left, PageDown, PageUp, Right, Tab, Up};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Quit,
    Help,
    Back,
    Accept,
    /// Move the focus.
    Focus(isize),
    /// Move the selection.
    Move(isize),
    Page(isize),
    /// To the very start or end.
    Jump(isize),
    Settings,
    Submit,
    StepThrough,
    Afresh,
    SearchInstead,
    AddEvidence,
    Pause,
    Step(isize),
    Seek(isize),
    Speed(isize),
    Highlights,
    Passage,
    Verdict,
    About,
    Prompts,
    Cancel,
    Toggle,
    Sign,
}

#[derive(Clone, Copy)]
enum Key {
    Plain(KeyCode),
    Control(char),
}

pub struct Binding {
    pub label: &'static str,
    /// Its word in the hint line; empty if it appears only in the help.
    pub hint: &'static str,
    pub help: &'static str,
    keys: &'static [(Key, Command)],
}

impl Binding {
    pub fn command(&self) -> Command {
        self.keys[0].1
    }
}

const fn bind(label: &'static str, hint: &'static str, help: &'static str, keys: &'static [(Key, Command)]) -> Binding {
    Binding { label, hint, help, keys }
}

const fn letter(character: char) -> Key {
    Plain(Char(character))
}

const FOCUS: &[(Key, Command)] = &[(Plain(Tab), Focus(1)), (Plain(BackTab), Focus(-1))];
const ARROWS: &[(Key, Command)] = &[(Plain(Down), Move(1)), (Plain(Up), Move(-1))];
const MOVE: &[(Key, Command)] =
    &[(Plain(Down), Move(1)), (Plain(Up), Move(-1)), (letter('j'), Move(1)), (letter('k'), Move(-1))];
const PAGE: Binding =
    bind("pgup/pgdn", "", "Scroll; the wheel does too", &[(Plain(PageDown), Page(1)), (Plain(PageUp), Page(-1))]);
const JUMP: &[(Key, Command)] =
    &[(Plain(End), Jump(1)), (Plain(Home), Jump(-1)), (letter('G'), Jump(1)), (letter('g'), Jump(-1))];
const HELP: Binding = bind("?", "help", "Show these keys", &[(letter('?'), Help), (Plain(F(1)), Help)]);
const QUIT: Binding = bind("q", "quit", "Quit; a running check stops and keeps what is done", &[(letter('q'), Quit)]);
const SETTINGS: Binding =
    bind("ctrl+o", "model", "Choose the model and the search", &[(Control('o'), Settings), (Plain(F(2)), Settings)]);
const NEXT_FIELD: Binding = bind("tab", "next", "Go to the next field, or to the sessions", FOCUS);
const FIELD_HELP: Binding = bind("f1", "help", "Show these keys; so does ? in an empty field", &[(Plain(F(1)), Help)]);
const FIELD_QUIT: Binding = bind("ctrl+c", "quit", "Quit", &[(Control('c'), Quit)]);
const STOP_LOADING: Binding = bind("esc", "", "Stop a download; it resumes next time", &[(Plain(Esc), Back)]);
const PASSAGES: Binding = bind("1-9", "", "Open the passage of that number", &[(letter('1'), Passage)]);

pub const FIELD: &[Binding] = &[
    bind("enter", "check", "Check the headline", &[(Plain(Enter), Submit), (Control('s'), Submit)]),
    NEXT_FIELD,
    bind("↑/↓", "", "Go to the field above or below", ARROWS),
    SETTINGS,
    STOP_LOADING,
    FIELD_HELP,
    FIELD_QUIT,
];

pub const EVIDENCE_FIELD: &[Binding] = &[
    bind("ctrl+s", "check", "Check the headline; enter starts a new line here", &[(Control('s'), Submit)]),
    NEXT_FIELD,
    SETTINGS,
    STOP_LOADING,
    FIELD_HELP,
    FIELD_QUIT,
];

pub const SESSIONS: &[Binding] = &[
    bind("enter", "replay", "Replay the session", &[(Plain(Enter), Accept)]),
    bind("s", "step through", "Go through it one step at a time", &[(letter('s'), StepThrough)]),
    bind("r", "check afresh", "Check its claim and evidence afresh", &[(letter('r'), Afresh)]),
    bind("↑/↓", "", "Choose a session", MOVE),
    PAGE,
    bind("home/end", "", "Go to the first or last", JUMP),
    NEXT_FIELD,
    SETTINGS,
    STOP_LOADING,
    HELP,
    QUIT,
];

pub const WATCH: &[Binding] = &[
    bind("space", "pause", "Pause or play; a live check runs on meanwhile", &[(letter(' '), Pause)]),
    bind("←/→", "step", "Go one whole step back or forward", &[(Plain(Right), Step(1)), (Plain(Left), Step(-1))]),
    bind("tab", "pane", "Go to the next pane", FOCUS),
    bind("↑/↓", "", "Choose an item in the pane", MOVE),
    bind("enter", "open", "Open the item in full", &[(Plain(Enter), Accept)]),
    bind("c", "cancel", "Cancel the running check; what is done is kept", &[(letter('c'), Cancel)]),
    bind("r", "", "Check this claim and evidence afresh", &[(letter('r'), Afresh)]),
    bind("esc", "home", "Go to the home screen", &[(Plain(Esc), Back)]),
    bind("v", "verdict", "Open the verdict and the report", &[(letter('v'), Verdict)]),
    bind("s", "sign", "Sign your own verdict", &[(letter('s'), Sign)]),
    bind("h", "highlights", "Show or hide the attention highlights", &[(letter('h'), Highlights)]),
    bind(
        "+/-",
        "speed",
        "Replay faster or slower",
        &[(letter('+'), Speed(1)), (letter('='), Speed(1)), (letter('-'), Speed(-1))],
    ),
    bind("[/]", "seek", "Go five seconds back or forward", &[(letter(']'), Seek(1)), (letter('['), Seek(-1))]),
    bind("home/end", "", "Go to the start or the end", JUMP),
    PAGE,
    PASSAGES,
    bind("i", "", "Show the whole claim, the model and any warnings", &[(letter('i'), About)]),
    SETTINGS,
    HELP,
    QUIT,
];

pub const DETAIL: &[Binding] = &[
    bind("esc", "close", "Close", &[(Plain(Esc), Back), (Plain(Enter), Back)]),
    bind("↑/↓", "scroll", "Scroll", MOVE),
    PAGE,
    bind("home/end", "", "Go to the top or the bottom", JUMP),
    bind("←/→", "step", "Open the step before or after", &[(Plain(Right), Step(1)), (Plain(Left), Step(-1))]),
    bind("p", "prompt", "Show or hide what the model was asked", &[(letter('p'), Prompts)]),
    PASSAGES,
    HELP,
    QUIT,
];

pub const HELP_SHEET: &[Binding] = &[
    bind("esc", "close", "", &[(Plain(Esc), Back), (Plain(Enter), Back), (letter('?'), Back), (letter('q'), Back)]),
    bind("↑/↓", "scroll", "", MOVE),
    PAGE,
];

pub const CLAIMS: &[Binding] = &[
    bind("↑/↓", "choose", "", ARROWS),
    bind("enter", "check this one", "", &[(Plain(Enter), Accept)]),
    bind("esc", "back", "", &[(Plain(Esc), Back)]),
];

pub const SIGN: &[Binding] = &[
    bind("↑/↓", "choose", "", ARROWS),
    bind("tab", "name or reason", "", FOCUS),
    bind("enter", "sign", "", &[(Plain(Enter), Accept)]),
    bind("esc", "back", "", &[(Plain(Esc), Back)]),
];

pub const SETUP: &[Binding] = &[
    bind("space", "tick", "", &[(letter(' '), Toggle)]),
    bind("↑/↓", "choose", "", ARROWS),
    bind("tab", "next", "", FOCUS),
    bind("enter", "save and go on", "", &[(Plain(Enter), Accept)]),
    bind("esc", "back", "", &[(Plain(Esc), Back)]),
];

pub const NO_EVIDENCE: &[Binding] = &[
    bind("w", "search the web", "", &[(letter('w'), SearchInstead)]),
    bind("e", "add evidence", "", &[(letter('e'), AddEvidence)]),
    bind("enter", "run without", "", &[(Plain(Enter), Accept)]),
    bind("esc", "back", "", &[(Plain(Esc), Back)]),
    QUIT,
];

pub fn command(bindings: &[Binding], event: KeyEvent) -> Option<Command> {
    let control = event.modifiers.contains(KeyModifiers::CONTROL);
    // Any digit stands for the 1 in the tables.
    let code = if matches!(event.code, Char('1'..='9')) { Char('1') } else { event.code };
    let pressed = |key: Key| match key {
        Plain(wanted) => code == wanted && !control && !event.modifiers.contains(KeyModifiers::ALT),
        Control(character) => code == Char(character) && control,
    };
    bindings
        .iter()
        .chain([&FIELD_QUIT])
        .flat_map(|binding| binding.keys)
        .find(|(key, _)| pressed(*key))
        .map(|(_, command)| *command)
}
