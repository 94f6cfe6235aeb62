//! The keys of the sheets that ask something. They have no help of their own.

use crossterm::event::KeyCode::{Enter, Esc, Left, Right, Tab};

use super::Command::*;
use super::Key::{Control, Plain};
use super::common::{ARROWS, BACK, FOCUS, JUMP, MOVE, PAGE, PICK_FILES, QUIT};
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
    bind("space", "tick", "", &[(letter(' '), Toggle)]),
    bind("↑/↓", "choose", "", ARROWS),
    bind("tab", "next", "", FOCUS),
    bind("enter", "", "", &[(Plain(Enter), Accept)]),
    PICK_FILES,
    BACK,
];

/// While a dialog's cursor is on a switch.
pub const SWITCH: &[Binding] = &[
    bind("←/→", "change", "", &[(Plain(Right), Step(1)), (Plain(Left), Step(-1)), (letter(' '), Step(1))]),
    bind("↑/↓", "", "", ARROWS),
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

pub const SETUP_KEY: &[Binding] = &[
    bind("enter", "save and go on", "", &[(Plain(Enter), Accept)]),
    bind("ctrl+x", "forget the key", "", &[(Control('x'), Delete)]),
    bind("↑/↓", "choose", "", ARROWS),
    bind("tab", "next", "", FOCUS),
    BACK,
];

pub const NO_EVIDENCE: &[Binding] = &[
    bind("w", "search the web", "", &[(letter('w'), SearchInstead)]),
    bind("e", "add evidence", "", &[(letter('e'), AddEvidence)]),
    bind("enter", "run without", "", &[(Plain(Enter), Accept)]),
    BACK,
    QUIT,
];

pub const PICKER: &[Binding] = &[
    bind("enter", "add", "", &[(Plain(Enter), Accept)]),
    bind("tab", "mark", "", &[(Plain(Tab), Toggle)]),
    bind("←/→", "folders", "", &[(Plain(Right), Step(1)), (Plain(Left), Step(-1))]),
    bind("↑/↓", "choose", "", ARROWS),
    PAGE,
    BACK,
];

pub const PASSAGES: &[Binding] = &[
    bind("enter", "check", "", &[(Plain(Enter), Submit), (Control('s'), Submit)]),
    bind("↑/↓", "scroll", "", MOVE),
    PAGE,
    bind("home/end", "", "", JUMP),
    BACK,
];

pub const CHOICE: &[Binding] =
    &[bind("↑/↓", "choose", "", MOVE), bind("enter", "confirm", "", &[(Plain(Enter), Accept)]), BACK];
