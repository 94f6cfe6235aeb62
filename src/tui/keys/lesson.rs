//! The keys of a lesson, and of its votes.

use crossterm::event::KeyCode::{Backspace, Enter, Esc, Home, Left, PageDown, PageUp, Right};

use super::Command::*;
use super::Key::Plain;
use super::common::{FOCUS, HELP, MOVE};
use super::{Binding, Group, bind, letter};

const LEAVE_LESSON: Binding =
    bind("esc", "", "Leave the lesson; it asks first", &[(Plain(Esc), Back)]).under(Group::Anywhere);
const QUIT: Binding = bind("q", "quit", "Quit; it asks first", &[(letter('q'), AskToQuit)]).under(Group::Anywhere);
const STAGES: Binding = bind("g", "go to", "Go to any stage", &[(letter('g'), Stages)]).under(Group::Move);
const NEXT_STAGE: Binding = bind("tab", "", "Go a stage on; shift+tab goes back", FOCUS).under(Group::Move);
const START: Binding = bind("home", "", "Go back to the claim", &[(Plain(Home), Jump(-1))]).under(Group::Move);
const NEW_CLASS: Binding = bind("n", "", "Start again with a new class", &[(letter('n'), NewClass)]);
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
)
.under(Group::Move);
const PROJECTOR: Binding = bind("p", "projector", "Switch to or from one thing at a time", &[(letter('p'), Projector)]);

pub const LESSON: &[Binding] = &[
    SLIDES,
    bind("↑/↓", "", "Scroll, or ask about another text", MOVE).under(Group::Move),
    STAGES,
    bind("x", "hide", "Hide this turn from the class", &[(letter('x'), Hide)]),
    PROJECTOR,
    bind("1-9", "passage", "Look at the passage of that number", &[(letter('1'), Digit)]),
    bind("u", "unhide", "Bring back every hidden turn", &[(letter('u'), Undo)]),
    NEXT_STAGE,
    START,
    NEW_CLASS,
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
    STAGES,
    PROJECTOR,
    NEXT_STAGE,
    START,
    NEW_CLASS,
    LEAVE_LESSON,
    HELP,
    QUIT,
];
