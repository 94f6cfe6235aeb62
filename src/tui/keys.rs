//! Every key, once. Dispatch, the hint line and the help all read these tables.

use KeyCode::{BackTab, Backspace, Char, Down, End, Enter, Esc, F, Home, Left, PageDown, PageUp, Right, Tab, Up};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use self::Command::*;
use self::Key::{Control, Plain};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Quit,
    Suspend,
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
    /// Any digit.
    Digit,
    Verdict,
    About,
    Prompts,
    Cancel,
    Toggle,
    Sign,
    Browse,
    Bank,
    Teach,
    Resume,
    Find,
    Copy,
    Graph,
    Export,
    Revise,
    Ask,
    Note,
    MarkWrong,
    Delete,
    Undo,
    ByVerdict,
    ByDate,
    Projector,
    Erase,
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
pub const SUSPEND: Binding = bind("ctrl+z", "", "Go to the shell; fg comes back", &[(Control('z'), Suspend)]);
const STOP_LOADING: Binding = bind("esc", "", "Stop a download; it resumes next time", &[(Plain(Esc), Back)]);
const PASSAGES: Binding = bind("1-9", "", "Open the passage of that number", &[(letter('1'), Digit)]);

const BROWSE: Binding =
    bind("ctrl+f", "sessions", "Browse and search the sessions", &[(Control('f'), Browse), (Plain(F(3)), Browse)]);
const BANK_KEY: Binding = bind("f4", "", "Open RoE's bank of experiences", &[(Plain(F(4)), Bank)]);
const BACK: Binding = bind("esc", "back", "Go back", &[(Plain(Esc), Back)]);
const FIND: Binding = bind("/", "search", "Search", &[(letter('/'), Find), (Control('f'), Find)]);
const COPY: Binding = bind("y", "copy", "Copy the chosen turn, passage or verdict", &[(letter('y'), Command::Copy)]);
const TEACH: Binding = bind("t", "teach", "Teach it as a lesson", &[(letter('t'), Teach)]);
const UNDO: Binding = bind("u", "undo", "Bring back what was last deleted", &[(letter('u'), Undo)]);
const DELETE: &[(Key, Command)] = &[(letter('x'), Delete), (Plain(KeyCode::Delete), Delete)];
const STEP_THROUGH: Binding =
    bind("s", "step through", "Go through it one step at a time", &[(letter('s'), StepThrough)]);
const CHOOSE_SESSION: Binding = bind("↑/↓", "", "Choose a session", MOVE);
const LEAVE_LESSON: Binding = bind("esc", "", "Leave the lesson", &[(Plain(Esc), Back)]);
const FIRST_OR_LAST: Binding = bind("home/end", "", "Go to the first or last", JUMP);
const SLIDES: Binding = bind(
    "←/→",
    "step",
    "Go back or on; so do space, enter and a clicker",
    &[
        (Plain(Right), Step(1)),
        (Plain(Left), Step(-1)),
        (letter(' '), Step(1)),
        (Plain(Enter), Step(1)),
        (Plain(PageDown), Step(1)),
        (Plain(PageUp), Step(-1)),
    ],
);
const PROJECTOR: Binding = bind("p", "projector", "Switch to or from one thing at a time", &[(letter('p'), Projector)]);

pub const FIELD: &[Binding] = &[
    bind("enter", "check", "Check the headline", &[(Plain(Enter), Submit), (Control('s'), Submit)]),
    NEXT_FIELD,
    bind("↑/↓", "", "Go to the field above or below", ARROWS),
    BROWSE,
    BANK_KEY,
    SETTINGS,
    STOP_LOADING,
    FIELD_HELP,
    FIELD_QUIT,
];

pub const EVIDENCE_FIELD: &[Binding] = &[
    bind("ctrl+s", "check", "Check the headline; enter starts a new line here", &[(Control('s'), Submit)]),
    NEXT_FIELD,
    BROWSE,
    BANK_KEY,
    SETTINGS,
    STOP_LOADING,
    FIELD_HELP,
    FIELD_QUIT,
];

pub const SESSIONS: &[Binding] = &[
    bind("enter", "replay", "Replay the session", &[(Plain(Enter), Accept)]),
    STEP_THROUGH,
    TEACH,
    bind(
        "/",
        "browse",
        "Browse and search the sessions",
        &[(letter('/'), Browse), (Control('f'), Browse), (Plain(F(3)), Browse)],
    ),
    bind("b", "bank", "Open RoE's bank of experiences", &[(letter('b'), Bank), (Plain(F(4)), Bank)]),
    bind("r", "check afresh", "Check its claim and evidence afresh", &[(letter('r'), Afresh)]),
    CHOOSE_SESSION,
    PAGE,
    FIRST_OR_LAST,
    NEXT_FIELD,
    SETTINGS,
    STOP_LOADING,
    HELP,
    QUIT,
];

pub const BROWSER: &[Binding] = &[
    bind("enter", "open", "Open the session at its verdict", &[(Plain(Enter), Accept)]),
    FIND,
    bind("v", "verdict", "Filter by verdict or state", &[(letter('v'), ByVerdict)]),
    bind("d", "date", "Filter by date", &[(letter('d'), ByDate)]),
    bind("c", "resume", "Finish a check that was cut short", &[(letter('c'), Resume)]),
    UNDO,
    bind("x", "delete", "Delete the session; it can be brought back until you quit", DELETE),
    BACK,
    STEP_THROUGH,
    TEACH,
    bind("r", "", "Check its claim and evidence afresh", &[(letter('r'), Afresh)]),
    CHOOSE_SESSION,
    PAGE,
    FIRST_OR_LAST,
    SETTINGS,
    HELP,
    QUIT,
];

pub const LESSON_LIST: &[Binding] = &[
    bind("enter", "teach", "Teach it as a lesson", &[(Plain(Enter), Teach), (letter('t'), Teach)]),
    bind("↑/↓", "choose", "Choose a session", MOVE),
    FIND,
    PAGE,
    FIRST_OR_LAST,
    HELP,
    QUIT,
];

/// While a list's search field has the keys.
pub const TYPING: &[Binding] = &[
    bind("enter", "done", "Keep this search", &[(Plain(Enter), Focus(1)), (Plain(Tab), Focus(1))]),
    bind("↑/↓", "choose", "Choose an item", ARROWS),
    bind("esc", "clear", "Clear the search", &[(Plain(Esc), Back)]),
    FIELD_QUIT,
];

pub const BANK: &[Binding] = &[
    bind("enter", "edit", "Edit the experience", &[(Plain(Enter), Accept), (letter('e'), Accept)]),
    FIND,
    UNDO,
    bind("x", "delete", "Delete the experience", DELETE),
    bind("n", "new", "Write an experience", &[(letter('n'), Note)]),
    BACK,
    bind("↑/↓", "", "Choose an experience", MOVE),
    PAGE,
    FIRST_OR_LAST,
    HELP,
    QUIT,
];

pub const LESSON: &[Binding] = &[
    SLIDES,
    PROJECTOR,
    bind("1-9", "passage", "Look at the passage of that number", &[(letter('1'), Digit)]),
    bind("↑/↓", "", "Scroll", MOVE),
    LEAVE_LESSON,
    HELP,
    QUIT,
];

pub const VOTE: &[Binding] = &[
    bind("↑/↓", "choose", "Choose an answer", MOVE),
    bind("0-9", "hands", "Type how many hands are up", &[(letter('1'), Digit), (Plain(Backspace), Erase)]),
    bind(
        "+/-",
        "one",
        "Count one more or one fewer",
        &[(letter('+'), Seek(1)), (letter('='), Seek(1)), (letter('-'), Seek(-1))],
    ),
    SLIDES,
    PROJECTOR,
    LEAVE_LESSON,
    HELP,
    QUIT,
];

pub const GRAPH: &[Binding] = &[
    bind("↑/↓", "choose", "Choose a node or a highlight", MOVE),
    bind("enter", "go to its text", "Jump to its text", &[(Plain(Enter), Accept)]),
    bind("esc", "close", "Close", &[(Plain(Esc), Back), (letter('g'), Back)]),
    PAGE,
    HELP,
    QUIT,
];

pub const FINDING: &[Binding] =
    &[bind("↑/↓", "choose", "", ARROWS), bind("enter", "go there", "", &[(Plain(Enter), Accept)]), BACK];

pub const WATCH: &[Binding] = &[
    bind("space", "pause", "Pause or play; a live check runs on meanwhile", &[(letter(' '), Pause)]),
    bind("←/→", "step", "Go one whole step back or forward", &[(Plain(Right), Step(1)), (Plain(Left), Step(-1))]),
    bind("tab", "pane", "Go to the next pane", FOCUS),
    bind("↑/↓", "", "Choose an item in the pane", MOVE),
    bind("c", "cancel", "Cancel the running check, or resume one that was cut short", &[(letter('c'), Cancel)]),
    bind("s", "sign", "Sign your own verdict", &[(letter('s'), Sign)]),
    bind("e", "export", "Export as Markdown, a web page, JSON, ClaimReview or a worksheet", &[(letter('e'), Export)]),
    bind("enter", "open", "Open the item in full", &[(Plain(Enter), Accept)]),
    bind("r", "", "Check this claim and evidence afresh", &[(letter('r'), Afresh)]),
    bind("esc", "back", "Go back to the home screen or the list", &[(Plain(Esc), Back)]),
    bind("v", "verdict", "Open the verdict and the report", &[(letter('v'), Verdict)]),
    bind("g", "graph", "Show the debate as a graph, with the attention on its edges", &[(letter('g'), Graph)]),
    bind("x", "evidence", "Strike or add evidence, and score again", &[(letter('x'), Revise)]),
    bind("a", "ask", "Put your own question to a team", &[(letter('a'), Ask)]),
    bind("n", "note", "Add a note", &[(letter('n'), Note)]),
    bind("w", "", "Mark the verdict as wrong, so that RoE learns from it", &[(letter('w'), MarkWrong)]),
    FIND,
    COPY,
    bind("h", "highlights", "Show or hide the attention highlights", &[(letter('h'), Highlights)]),
    bind(
        "+/-",
        "speed",
        "Replay faster or slower",
        &[(letter('+'), Speed(1)), (letter('='), Speed(1)), (letter('-'), Speed(-1))],
    ),
    bind("[/]", "seek", "Go five seconds back or forward", &[(letter(']'), Seek(1)), (letter('['), Seek(-1))]),
    bind("home/end", "", "Go to the start or the end", &[(Plain(End), Jump(1)), (Plain(Home), Jump(-1))]),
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
    COPY,
    FIND,
    PASSAGES,
    HELP,
    QUIT,
];

pub const HELP_SHEET: &[Binding] = &[
    bind("esc", "close", "", &[(Plain(Esc), Back), (Plain(Enter), Back), (letter('?'), Back), (letter('q'), Back)]),
    bind("↑/↓", "scroll", "", MOVE),
    PAGE,
];

pub const CLAIMS: &[Binding] =
    &[bind("↑/↓", "choose", "", ARROWS), bind("enter", "check this one", "", &[(Plain(Enter), Accept)]), BACK];

/// A dialog leaves out the first where space is only a space.
pub const DIALOG: &[Binding] = &[
    bind("space", "strike", "", &[(letter(' '), Toggle)]),
    bind("↑/↓", "choose", "", ARROWS),
    bind("tab", "next", "", FOCUS),
    bind("enter", "", "", &[(Plain(Enter), Accept)]),
    BACK,
];

pub const SETUP: &[Binding] = &[
    bind("space", "tick", "", &[(letter(' '), Toggle)]),
    bind("↑/↓", "choose", "", ARROWS),
    bind("tab", "next", "", FOCUS),
    bind("enter", "save and go on", "", &[(Plain(Enter), Accept)]),
    BACK,
];

pub const NO_EVIDENCE: &[Binding] = &[
    bind("w", "search the web", "", &[(letter('w'), SearchInstead)]),
    bind("e", "add evidence", "", &[(letter('e'), AddEvidence)]),
    bind("enter", "run without", "", &[(Plain(Enter), Accept)]),
    BACK,
    QUIT,
];

pub fn command(bindings: &[Binding], event: KeyEvent) -> Option<Command> {
    let control = event.modifiers.contains(KeyModifiers::CONTROL);
    // Any digit stands for the 1 in the tables.
    let code = if matches!(event.code, Char('0'..='9')) { Char('1') } else { event.code };
    let pressed = |key: Key| match key {
        Plain(wanted) => code == wanted && !control && !event.modifiers.contains(KeyModifiers::ALT),
        Control(character) => code == Char(character) && control,
    };
    bindings
        .iter()
        .chain([&FIELD_QUIT, &SUSPEND])
        .flat_map(|binding| binding.keys)
        .find(|(key, _)| pressed(*key))
        .map(|(_, command)| *command)
}
