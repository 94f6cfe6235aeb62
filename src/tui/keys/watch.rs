//! The keys of a check's screen, and of what opens over it.

use crossterm::event::KeyCode::{End, Enter, Esc, Home, Left, Right};

use super::Command::*;
use super::Group::{self, Read, Work};
use super::Key::{self, Plain};
use super::common::{ARROWS, BACK, FIND, FOCUS, HELP, JUMP, MOVE, PAGE, QUIT, SETTINGS};
use super::{Binding, Command, bind, letter};

const PASSAGES: Binding = bind("1-9", "", "Open that passage", &[(letter('1'), Digit)]).under(Read);
const SOURCE: Binding = bind("o", "source", "Open the passage's source", &[(letter('o'), OpenSource)]).under(Read);
const CORRECT: Binding = bind("m", "correct", "Correct the passage", &[(letter('m'), Correct)]).under(Work);
const QUOTE: Binding = bind("*", "quote", "Choose the key quotations", &[(letter('*'), Quote)]).under(Work);
const COPY: Binding = bind("y", "copy", "Copy the chosen item", &[(letter('y'), Command::Copy)]).under(Work);
const SIGN: Binding = bind("s", "sign", "Sign your own verdict", &[(letter('s'), Sign)]).under(Work);
const EXPORT: Binding = bind("e", "export", "Export, or hand it on", &[(letter('e'), Export)]).under(Work);
const REVISE: Binding = bind("x", "evidence", "Strike or add evidence", &[(letter('x'), Revise)]).under(Work);
const NOTE: Binding = bind("n", "note", "Add a note", &[(letter('n'), Note)]).under(Work);
const ASK: Binding = bind("a", "ask", "Put a question to a team", &[(letter('a'), Ask)]).under(Work);
const NUMBERS: Binding = bind("#", "numbers", "Show numbers or words", &[(letter('#'), Numbers)]).under(Read);
const STEPS: &[(Key, Command)] = &[(Plain(Right), Step(1)), (Plain(Left), Step(-1))];
const SPEEDS: &[(Key, Command)] = &[(letter('+'), Speed(1)), (letter('='), Speed(1)), (letter('-'), Speed(-1))];
const SEEKS: &[(Key, Command)] = &[(letter(']'), Seek(1)), (letter('['), Seek(-1))];
const ENDS: &[(Key, Command)] = &[(Plain(End), Jump(1)), (Plain(Home), Jump(-1))];

/// Its help is worded to fit two columns in a window of 80.
pub const WATCH: &[Binding] = &[
    bind("space", "pause", "Pause, play or replay", &[(letter(' '), Pause)]).under(Group::Move),
    bind("d", "debate", "Show debate or verdict", &[(letter('d'), SwitchView)]).under(Read),
    bind("enter", "open", "Open the item in full", &[(Plain(Enter), Accept)]).under(Read),
    SIGN,
    EXPORT,
    REVISE,
    bind("c", "cancel", "Cancel or resume the check", &[(letter('c'), Cancel)]).under(Work),
    bind("r", "", "Check the claim afresh", &[(letter('r'), Afresh)]).under(Work),
    NUMBERS,
    bind("←/→", "step", "Go a step back or on", STEPS).under(Group::Move),
    bind("tab", "pane", "Go to the next pane", FOCUS).under(Group::Move),
    bind("↑/↓", "", "Choose an item", MOVE).under(Group::Move),
    CORRECT,
    QUOTE,
    NOTE,
    SOURCE,
    bind("v", "in full", "Open the verdict in full", &[(letter('v'), Verdict)]).under(Read),
    BACK,
    bind("g", "graph", "Show the debate's graph", &[(letter('g'), Graph)]).under(Read),
    ASK,
    bind("w", "", "Teach RoE that it is wrong", &[(letter('w'), MarkWrong)]).under(Work),
    FIND.under(Read),
    COPY,
    bind("h", "highlights", "Show or hide highlights", &[(letter('h'), Highlights)]).under(Read),
    bind("+/-", "speed", "Replay faster or slower", SPEEDS).under(Group::Move),
    bind("[/]", "seek", "Go five seconds back or on", SEEKS).under(Group::Move),
    bind("home/end", "", "Go to the start or the end", ENDS).under(Group::Move),
    PAGE,
    PASSAGES,
    bind("i", "", "Show facts about the check", &[(letter('i'), About)]).under(Read),
    SETTINGS,
    HELP,
    QUIT,
];

pub const DETAIL: &[Binding] = &[
    bind("esc", "close", "Close", &[(Plain(Esc), Back), (Plain(Enter), Back)]).under(Group::Anywhere),
    bind("t", "whole text", "Show the passage's document", &[(letter('t'), WholeText)]).under(Read),
    SOURCE,
    CORRECT,
    bind("↑/↓", "scroll", "Scroll", MOVE).under(Group::Move),
    PAGE,
    bind("home/end", "", "Go to the top or the bottom", JUMP).under(Group::Move),
    bind("←/→", "step", "Open the last or next step", STEPS).under(Group::Move),
    bind("p", "prompt", "Show the model's prompt", &[(letter('p'), Prompts)]).under(Read),
    NOTE,
    NUMBERS,
    COPY,
    QUOTE,
    SIGN,
    EXPORT,
    REVISE,
    ASK,
    FIND.under(Read),
    PASSAGES,
    HELP,
    QUIT,
];

pub const GRAPH: &[Binding] = &[
    bind("↑/↓", "choose", "Choose a node or a highlight", MOVE),
    bind("enter", "go to its text", "Jump to its text", &[(Plain(Enter), Accept)]),
    bind("esc", "close", "Close", &[(Plain(Esc), Back), (letter('g'), Back)]),
    NOTE,
    SIGN,
    EXPORT,
    PAGE,
    HELP,
    QUIT,
];

pub const FINDING: &[Binding] =
    &[bind("↑/↓", "choose", "", ARROWS), bind("enter", "go there", "", &[(Plain(Enter), Accept)]), BACK];
