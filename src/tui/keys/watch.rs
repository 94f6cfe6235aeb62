//! The keys of a check's screen, and of what opens over it.

use crossterm::event::KeyCode::{End, Enter, Esc, Home, Left, Right};

use super::Command::*;
use super::Key::Plain;
use super::common::{ARROWS, BACK, FIND, FOCUS, HELP, JUMP, MOVE, PAGE, QUIT, SETTINGS};
use super::{Binding, Command, bind, letter};

const PASSAGES: Binding = bind("1-9", "", "Open the passage of that number", &[(letter('1'), Digit)]);
const COPY: Binding = bind("y", "copy", "Copy the chosen turn, passage or verdict", &[(letter('y'), Command::Copy)]);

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
