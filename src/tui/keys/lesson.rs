//! The keys of a lesson, and of its votes.

use crossterm::event::KeyCode::{Backspace, Enter, Esc, Left, PageDown, PageUp, Right};

use super::Command::*;
use super::Key::Plain;
use super::common::{HELP, MOVE, QUIT};
use super::{Binding, bind, letter};

const LEAVE_LESSON: Binding = bind("esc", "", "Leave the lesson", &[(Plain(Esc), Back)]);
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
