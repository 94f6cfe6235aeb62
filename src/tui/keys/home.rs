//! The keys of the home screen: its fields, and its list of sessions.

use crossterm::event::KeyCode::{Enter, Esc, F, Tab};

use super::Command::*;
use super::Key::{Control, Plain};
use super::common::{
    ARROWS, CHOOSE_SESSION, FIELD_QUIT, FIRST_OR_LAST, FOCUS, HELP, PAGE, PICK_FILES, QUIT, SETTINGS, STEP_THROUGH,
    TEACH,
};
use super::{Binding, Group, bind, letter};

const NEXT_FIELD: Binding = bind("tab", "next", "Go to the next field, or to the sessions", FOCUS).under(Group::Move);
const FIELD_HELP: Binding =
    bind("f1", "help", "Show these keys; so does ? in an empty field", &[(Plain(F(1)), Help)]).under(Group::Anywhere);
const STOP_LOADING: Binding = bind("esc", "", "Stop a download; it resumes next time", &[(Plain(Esc), Back)]);
const BROWSE: Binding =
    bind("ctrl+f", "sessions", "Browse and search the sessions", &[(Control('f'), Browse), (Plain(F(3)), Browse)]);
const BANK_KEY: Binding = bind("f4", "", "Open RoE's bank of experiences", &[(Plain(F(4)), Bank)]);
const PREVIEW: Binding =
    bind("ctrl+r", "preview", "Read the evidence, and show its passages", &[(Control('r'), PreviewEvidence)]);
const EARLIER: Binding =
    bind("ctrl+g", "open it", "Open the session that has already checked this", &[(Control('g'), OpenEarlier)]);

/// While a field offers names for a path. Other keys go on as usual.
pub const COMPLETING: &[Binding] = &[
    bind("tab", "complete", "", &[(Plain(Tab), Complete)]),
    bind("↑/↓", "choose", "", ARROWS),
    bind("esc", "close", "", &[(Plain(Esc), Back)]),
];

pub const FIELD: &[Binding] = &[
    bind("enter", "check", "Check the headline", &[(Plain(Enter), Submit), (Control('s'), Submit)]),
    EARLIER,
    NEXT_FIELD,
    PICK_FILES,
    bind("↑/↓", "", "Go to the field above or below", ARROWS).under(Group::Move),
    PREVIEW,
    BROWSE,
    BANK_KEY,
    SETTINGS,
    STOP_LOADING,
    FIELD_HELP,
    FIELD_QUIT,
];

pub const EVIDENCE_FIELD: &[Binding] = &[
    bind("ctrl+s", "check", "Check the headline; enter starts a new line here", &[(Control('s'), Submit)]),
    PICK_FILES,
    PREVIEW,
    NEXT_FIELD,
    EARLIER,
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
