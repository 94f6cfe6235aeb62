//! The keys of the home screen: its fields, and its list of sessions.

use crossterm::event::KeyCode::{Enter, Esc, F};

use super::Command::*;
use super::Key::{Control, Plain};
use super::common::{
    ARROWS, CHOOSE_SESSION, FIELD_QUIT, FIRST_OR_LAST, FOCUS, HELP, PAGE, QUIT, SETTINGS, STEP_THROUGH, TEACH,
};
use super::{Binding, bind, letter};

const NEXT_FIELD: Binding = bind("tab", "next", "Go to the next field, or to the sessions", FOCUS);
const FIELD_HELP: Binding = bind("f1", "help", "Show these keys; so does ? in an empty field", &[(Plain(F(1)), Help)]);
const STOP_LOADING: Binding = bind("esc", "", "Stop a download; it resumes next time", &[(Plain(Esc), Back)]);
const BROWSE: Binding =
    bind("ctrl+f", "sessions", "Browse and search the sessions", &[(Control('f'), Browse), (Plain(F(3)), Browse)]);
const BANK_KEY: Binding = bind("f4", "", "Open RoE's bank of experiences", &[(Plain(F(4)), Bank)]);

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
