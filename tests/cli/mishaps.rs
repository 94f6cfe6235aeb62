//! Kills, full disks, damaged files, closed pipes and two instances at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use serde_json::{Value, json};

use crate::desk::{BINARY, CLAIM, Desk, Output, assert_lacks, assert_says, chat, items, string};

const CHECK: [&str; 5] = ["check", CLAIM, "--evidence", "notes.txt", "--json"];

/// Gives how many turns the session held before.
fn is_incomplete_and_resumes(desk: &Desk, session: &str) -> usize {
    let before = desk.json(&["replay", session]);
    assert!(before["error"].is_string(), "{before}");

    let after = desk.json(&["resume", session]);
    assert!(after["error"].is_null(), "{after}");
    assert_eq!(items(&after["turns"]).len(), 8);
    for turn in items(&before["turns"]) {
        assert!(items(&after["turns"]).contains(turn), "{turn} was lost");
    }
    assert_eq!(desk.json(&["replay", session])["turns"], after["turns"]);
    items(&before["turns"]).len()
}

#[test]
fn a_killed_check_keeps_its_turns_and_no_second_writer_gets_in_meanwhile() {
    let (sender, stalled) = mpsc::channel();
    let stalls = Arc::new(AtomicBool::new(true));
    let still_stalls = stalls.clone();
    let desk = Desk::new(move |request| {
        if chat::prompt(request).contains("your rebuttal") && still_stalls.load(Ordering::SeqCst) {
            sender.send(()).unwrap();
            return chat::events([chat::delta("Half")], "").stalling();
        }
        chat::agreeable(request)
    });
    desk.evidence();
    let mut child = desk.command(BINARY, &CHECK).spawn().unwrap();
    stalled.recv().unwrap();
    if cfg!(unix) {
        assert_says(&desk.run(&["resume", &desk.only_session()]).errors, "is writing to it");
    }

    child.kill().unwrap();
    child.wait().unwrap();
    stalls.store(false, Ordering::SeqCst);
    assert_eq!(is_incomplete_and_resumes(&desk, &desk.only_session()), 4);
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_costs_the_end_of_the_file_and_not_the_verdict() {
    let desk = Desk::new(chat::agreeable);
    desk.evidence();
    // A limit on the size of files fails a write as a full disk does.
    let limited = ["-c", r#"trap "" XFSZ; ulimit -f 40; exec "$@""#, "sh", BINARY];
    let child = desk.command("/bin/sh", &limited).args(CHECK).spawn().unwrap();
    let output = Output::of(child).succeeded();
    assert_says(string(&output.json()["warnings"][0]), "not being saved");
    assert_says(&output.errors, "Only the start was saved");
    is_incomplete_and_resumes(&desk, &desk.only_session());
}

#[test]
fn a_damaged_line_costs_only_itself_and_its_step_is_mended_with_no_call() {
    let desk = Desk::new(chat::agreeable);
    let whole = desk.read(&desk.session());
    let damaged_at = |mark: &str| {
        let line = whole.lines().find(|line| line.contains(mark)).unwrap();
        desk.write("damaged.jsonl", &whole.replacen(line, "\0\0\0", 1))
    };
    for mark in ["crossexam-session", "check_started"] {
        let result = desk.json(&["replay", &damaged_at(mark)]);
        assert_eq!(items(&result["turns"]).len(), 8);
        assert_says(string(&result["warnings"][0]), "damaged");
    }

    let calls = desk.calls();
    let lacking_a_turn = damaged_at(r#""step_finished","step":"turn:rebuttal:opponent""#);
    assert_eq!(is_incomplete_and_resumes(&desk, &lacking_a_turn), 7);
    assert_eq!(desk.calls(), calls);
}

#[test]
fn resuming_without_the_evidence_that_was_brought_says_so() {
    let desk = Desk::new(chat::agreeable);
    let whole = desk.read(&desk.session());
    let resumed_from = |lines| {
        let start: String = whole.split_inclusive('\n').take(lines).collect();
        desk.json(&["resume", &desk.write("cut.jsonl", &start)])
    };
    assert_says(string(&resumed_from(2)["warnings"][0]), "goes on without it");
    assert_eq!(resumed_from(3)["warnings"], json!([]));
}

#[test]
fn a_closed_pipe_is_a_quiet_success() {
    let desk = Desk::new(chat::agreeable);
    let commands: [&[&str]; 4] = [&["check", CLAIM], &["replay", "free-buses"], &["sessions"], &["man"]];
    for arguments in commands {
        let (_, closed) = std::io::pipe().unwrap();
        let child = desk.command(BINARY, arguments).stdout(closed).spawn().unwrap();
        assert_lacks(&Output::of(child).succeeded().errors, "pipe");
    }
    desk.run(&["resume", &desk.only_session()]).succeeded();
}

#[test]
fn instances_at_once_leave_every_session_and_the_library_whole() {
    let desk = Desk::new(chat::agreeable);
    desk.evidence();
    let note = |number| desk.write(&format!("{number}.txt"), &format!("Bus {number} is not free."));
    let files: Vec<String> = (0..4).map(note).collect();
    let mut children = Vec::new();
    for file in &files {
        children.push(desk.command(BINARY, &["library", "add", file]).spawn().unwrap());
        children.push(desk.command(BINARY, &CHECK).spawn().unwrap());
    }
    for child in children {
        assert_lacks(&Output::of(child).succeeded().text, "search failed");
    }

    let sessions = desk.json(&["sessions", "buses are"]);
    let is_own_and_whole = |session: &&Value| session["sample"] == false && session["verdict"].is_string();
    assert_eq!(items(&sessions).iter().filter(is_own_and_whole).count(), 4);
    let held = desk.run(&["library", "list"]).text;
    for file in &files {
        assert_says(&held, file);
    }
}
