//! The keys of the session browser and of RoE's bank.

use crossterm::event::KeyCode::{self, Enter, Esc, Tab};

use super::Command::*;
use super::Key::{self, Plain};
use super::common::{
    ARROWS, BACK, CHOOSE_SESSION, FIELD_QUIT, FIND, FIRST_OR_LAST, HELP, MOVE, PAGE, QUIT, SETTINGS, STEP_THROUGH,
    TEACH,
};
use super::{Binding, Command, bind, letter};

const UNDO: Binding = bind("u", "undo", "Bring back what was last deleted", &[(letter('u'), Undo)]);
const DELETE: &[(Key, Command)] = &[(letter('x'), Delete), (Plain(KeyCode::Delete), Delete)];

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
