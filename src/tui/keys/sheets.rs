//! The keys of the sheets that ask something. They have no help of their own.

use crossterm::event::KeyCode::{Enter, Esc};

use super::Command::*;
use super::Key::Plain;
use super::common::{ARROWS, BACK, FOCUS, MOVE, PAGE, QUIT};
use super::{Binding, bind, letter};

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
