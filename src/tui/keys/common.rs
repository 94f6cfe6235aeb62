//! Keys and bindings that several screens share.

use crossterm::event::KeyCode::{BackTab, Down, End, Esc, F, Home, PageDown, PageUp, Tab, Up};

use super::Command::*;
use super::Key::{self, Control, Plain};
use super::{Binding, Command, Group, bind, letter};

pub(super) const FOCUS: &[(Key, Command)] = &[(Plain(Tab), Focus(1)), (Plain(BackTab), Focus(-1))];

pub(super) const ARROWS: &[(Key, Command)] = &[(Plain(Down), Move(1)), (Plain(Up), Move(-1))];

pub(super) const MOVE: &[(Key, Command)] =
    &[(Plain(Down), Move(1)), (Plain(Up), Move(-1)), (letter('j'), Move(1)), (letter('k'), Move(-1))];

pub(super) const PAGE: Binding =
    bind("pgup/pgdn", "", "Scroll, as the wheel does", &[(Plain(PageDown), Page(1)), (Plain(PageUp), Page(-1))])
        .under(Group::Move);

pub(super) const JUMP: &[(Key, Command)] =
    &[(Plain(End), Jump(1)), (Plain(Home), Jump(-1)), (letter('G'), Jump(1)), (letter('g'), Jump(-1))];

pub(super) const HELP: Binding =
    bind("?", "help", "Show these keys", &[(letter('?'), Help), (Plain(F(1)), Help)]).under(Group::Anywhere);

pub(super) const QUIT: Binding =
    bind("q", "quit", "Quit; what is done is kept", &[(letter('q'), Quit)]).under(Group::Anywhere);

pub(super) const SETTINGS: Binding =
    bind("ctrl+o", "model", "Choose model and search", &[(Control('o'), Settings), (Plain(F(2)), Settings)])
        .under(Group::Anywhere);

pub(super) const FIELD_QUIT: Binding = bind("ctrl+c", "quit", "Quit", &[(Control('c'), Quit)]).under(Group::Anywhere);

pub const SUSPEND: Binding =
    bind("ctrl+z", "", "To the shell, until fg", &[(Control('z'), Suspend)]).under(Group::Anywhere);

pub(super) const BACK: Binding = bind("esc", "back", "Go back", &[(Plain(Esc), Back)]).under(Group::Anywhere);

pub(super) const FIND: Binding = bind("/", "search", "Search", &[(letter('/'), Find), (Control('f'), Find)]);

pub(super) const TEACH: Binding = bind("t", "teach", "Teach it as a lesson", &[(letter('t'), Teach)]);

pub(super) const STEP_THROUGH: Binding =
    bind("s", "step through", "Go through it one step at a time", &[(letter('s'), StepThrough)]);

pub(super) const CHOOSE_SESSION: Binding = bind("↑/↓", "", "Choose a session", MOVE).under(Group::Move);

pub(super) const FIRST_OR_LAST: Binding = bind("home/end", "", "Go to the first or last", JUMP).under(Group::Move);

pub(super) const PICK_FILES: Binding =
    bind("ctrl+p", "files", "Pick files as evidence; dropping them works too", &[(Control('p'), PickFiles)]);
