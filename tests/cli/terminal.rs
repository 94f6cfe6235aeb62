//! The screen, driven by keys and signals.

use crate::desk::server::Answer;
use crate::desk::{BINARY, CLAIM, DEVICE, Desk, assert_says, chat, items, string};
use crate::pty::Terminal;

const ENTER: &str = "\r";
const TAB: &str = "\t";
const SHIFT_TAB: &str = "\x1b[Z";
const ESCAPE: &str = "\x1b";
const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const CTRL_C: &str = "\x03";
const CTRL_S: &str = "\x13";
const CTRL_Z: &str = "\x1a";

fn pasted(text: &str) -> String {
    format!("\x1b[200~{text}\x1b[201~")
}

#[test]
fn a_new_user_pastes_a_headline_chooses_a_server_and_replays_the_verdict() {
    let desk = Desk::new(chat::agreeable);
    desk.configure("");
    let url = desk.server.url();
    let mut terminal = Terminal::open(&desk, &[], &[]);
    terminal.shows("sample");
    terminal.send(&pasted("Buses are free\nin 河镇 🚌\n")).shows("Buses are free in 河镇 🚌");

    terminal.send(ENTER).shows("GB download");
    terminal.send(&[DOWN, DOWN, DOWN, TAB].concat()).shows("Address  ");
    terminal.send(&url).shows(&url);
    terminal.send(ENTER).shows("There is no evidence");
    assert_eq!(desk.calls(), 0);

    terminal.send("e").shows("ctrl+s check");
    terminal.send(&desk.evidence()).send(CTRL_S).shows("ended after").shows(&format!("Analysis Agent on {DEVICE}"));
    terminal.resize(140, 40).shows("Second opinions").shows("notes.txt");
    terminal.send("d").shows("RoE · second opinion");

    terminal.send(ESCAPE).shows("Calibrate this model?");
    terminal.send(ENTER).shows("Sessions").shows("  Buses are free in");
    terminal.send(SHIFT_TAB).shows("step through");
    terminal.send("s").shows("The claim · step 0");
    terminal.send(RIGHT).shows("Evidence · step 1");
    assert_eq!(terminal.send("q").ends(), 0);
    terminal.shows("crossexam replay");
    assert_says(&desk.read("config.yaml"), &url);
}

#[test]
fn a_stalled_check_can_be_cancelled_or_killed_and_keeps_its_turns() {
    let desk = Desk::new(|request| {
        if chat::prompt(request).contains("Cross-examine") {
            return Answer::status(429, "").header("retry-after", "55");
        }
        chat::agreeable(request)
    });
    let check = ["check", CLAIM, "--evidence", &desk.evidence()];

    let mut cancelled = Terminal::open(&desk, &check, &[]);
    cancelled.shows("Trying").send("c").shows("No verdict. The check was cancelled.");
    assert_eq!(cancelled.send(CTRL_C).ends(), 1);

    let mut killed = Terminal::open(&desk, &check, &[]);
    assert_eq!(killed.shows("Trying").signal("TERM").ends(), 1);

    let sessions = desk.json(&["sessions", "cancelled"]);
    assert_eq!(items(&sessions).len(), 2);
    for session in items(&sessions) {
        let replayed = desk.json(&["replay", string(&session["id"])]);
        assert_eq!(items(&replayed["turns"]).len(), 2);
    }
}

#[test]
fn a_sample_plays_to_its_verdict_and_no_color_means_none() {
    let desk = Desk::new(chat::agreeable);
    let replay = ["replay", "free-buses", "--speed", "10000"];
    for (no_color, is_coloured) in [("", true), ("1", false)] {
        let mut terminal = Terminal::open(&desk, &replay, &[("NO_COLOR", no_color)]);
        terminal.shows("ended after").shows("d debate");
        assert_eq!(terminal.has_colour(), is_coloured);
        assert_eq!(terminal.send("q").ends(), 0);
    }
}

#[test]
fn ctrl_z_gives_the_shell_its_terminal_and_fg_brings_the_draft_back() {
    let desk = Desk::new(chat::agreeable);
    let script = r#""$0" "$@"; echo In the shell; read line; fg"#;
    let mut terminal = Terminal::running("/bin/sh", &desk, &["-m", "-c", script, BINARY], &[]);
    terminal.shows("sample").send("Otters vote").shows("Otters vote");
    terminal.send(CTRL_Z).shows("In the shell").is_as_it_was_found();
    terminal.send(ENTER).shows("Otters vote");
    terminal.send(" twice").shows("Otters vote twice");
    assert_eq!(terminal.send(CTRL_C).ends(), 0);
}

#[test]
fn a_long_paste_with_no_markers_is_one_draft() {
    let desk = Desk::new(chat::agreeable);
    let mut terminal = Terminal::open(&desk, &[], &[]);
    terminal.shows("sample").send(SHIFT_TAB).shows("step through");
    terminal.send("quit the council\r\nsays \x03the mayor\tof\rRiverton\r");
    terminal.shows("quit the council says the mayor of Riverton");
    assert_eq!(terminal.send(CTRL_C).ends(), 0);
    assert_eq!(desk.calls(), 0);
}

#[test]
fn a_draft_outlives_a_window_of_one_cell_and_every_way_of_ending_until_it_is_checked() {
    let desk = Desk::new(chat::agreeable);
    let mut typed = String::from("Otters");
    let mut terminal = Terminal::open(&desk, &[], &[]);
    terminal.shows("sample").send(&typed).shows(&typed);
    assert_eq!(terminal.send(CTRL_C).ends(), 0);

    for signal in ["TERM", "HUP", "INT", "QUIT"] {
        let mut terminal = Terminal::open(&desk, &[], &[]);
        terminal.shows(&format!("what you left: {typed}"));
        terminal.send(UP).shows(&format!("│ {typed}"));
        terminal.shrink_to_one_cell().resize(100, 30);
        typed += signal;
        terminal.send(signal).shows(&typed);
        assert_eq!(terminal.signal(signal).ends(), 0);
    }

    let mut terminal = Terminal::open(&desk, &[], &[]);
    terminal.shows("what you left").send(&[UP, ENTER].concat()).shows("There is no evidence");
    terminal.send(ENTER).shows("ended after");
    assert_eq!(terminal.send("q").ends(), 0);
    assert!(!desk.path("unsent.json").exists());
}

#[test]
fn a_terminal_with_sixteen_colours_is_sent_no_others() {
    let desk = Desk::new(chat::agreeable);
    let replay = ["replay", "free-buses", "--speed", "10000"];
    for (term, has_256) in [("linux", false), ("xterm-256color", true)] {
        let mut terminal = Terminal::open(&desk, &replay, &[("TERM", term)]);
        assert!(terminal.shows("d debate").has_colour());
        assert_eq!(terminal.was_sent("8;5;"), has_256, "{term}");
        assert_eq!(terminal.send("q").ends(), 0);
    }
}

#[test]
fn a_terminal_that_does_not_answer_is_taken_for_light_if_colorfgbg_says_so() {
    let desk = Desk::new(chat::agreeable);
    let [light_accent, dark_accent] = ["38;2;10;106;150", "38;2;127;200;240"];
    for (colours, accent) in [("0;15", light_accent), ("15;0", dark_accent), ("", dark_accent)] {
        let variables = [("TERM", "xterm-256color"), ("COLORTERM", "truecolor"), ("COLORFGBG", colours)];
        let mut terminal = Terminal::open(&desk, &["--theme", "auto"], &variables);
        assert!(terminal.shows("sample").was_sent(accent), "{colours}");
        assert_eq!(terminal.send(CTRL_C).ends(), 0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_dropped_file_is_checked_and_its_passage_opens_it_with_no_shell_in_between() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::new(chat::agreeable);
    let notes = desk.write("a $(b) & c.txt", &desk.read(&desk.evidence()));
    let opener = desk.write("xdg-open", "#!/bin/sh\nprintf '%s' \"$1\" > \"$0.given\"\n");
    std::fs::set_permissions(opener, std::fs::Permissions::from_mode(0o700)).unwrap();

    let mut terminal = Terminal::open(&desk, &[], &[("PATH", desk.path("").to_str().unwrap())]);
    terminal.shows("sample").send(CLAIM).shows(CLAIM).send(&pasted(&format!("'{notes}' "))).shows("Added a $(b)");
    terminal.send(ENTER).shows("ended after").send("o").shows("Opened");
    assert_eq!(desk.read("xdg-open.given"), notes);
    assert_eq!(terminal.send("q").ends(), 0);
}
