//! Kills, full disks, damaged files, closed pipes and two instances at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use crate::desk::{BINARY, Desk, Output, chat};

const CHECK: [&str; 5] = ["check", "Buses are free", "--evidence", "notes.txt", "--json"];

/// Gives how many turns the session held before.
fn is_incomplete_and_resumes(desk: &Desk, session: &str) -> usize {
    let before = desk.run(&["replay", session, "--json"]).json();
    assert!(before["error"].as_str().is_some(), "{before}");
    let after = desk.run(&["resume", session, "--json"]).json();
    let turns = before["turns"].as_array().unwrap();
    assert!(
        after["error"].is_null()
            && after["turns"][7].is_object()
            && turns.iter().all(|turn| after["turns"].as_array().unwrap().contains(turn)),
        "{after}"
    );
    assert_eq!(desk.run(&["replay", session, "--json"]).json()["turns"], after["turns"]);
    turns.len()
}

#[test]
fn a_killed_check_keeps_its_turns_and_no_second_writer_gets_in_meanwhile() {
    let ((sender, stalled), stalls) = (mpsc::channel(), Arc::new(AtomicBool::new(true)));
    let still_stalls = stalls.clone();
    let desk = Desk::new(move |request| {
        match chat::prompt(request).contains("your rebuttal") && still_stalls.load(Ordering::SeqCst) {
            true => sender.send(()).map(|()| chat::events([chat::delta("Half")], "").stalling()).unwrap(),
            false => chat::agreeable(request),
        }
    });
    desk.evidence();
    let mut child = desk.command(BINARY, &CHECK).spawn().unwrap();
    stalled.recv().unwrap();
    assert!(cfg!(not(unix)) || desk.run(&["resume", &desk.only_session()]).errors.contains("is writing to it"));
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
    let limited = [&["-c", r#"trap "" XFSZ; ulimit -f 40; exec "$@""#, "sh", BINARY], &CHECK[..]].concat();
    let output = Output::of(desk.command("/bin/sh", &limited).spawn().unwrap());
    assert!(output.code == 0 && output.json()["warnings"][0].as_str().unwrap().contains("not being saved"));
    assert!(output.errors.contains("Only the start was saved"));
    is_incomplete_and_resumes(&desk, &desk.only_session());
}

#[test]
fn a_damaged_line_costs_only_itself_and_its_step_is_mended_with_no_call() {
    let desk = Desk::new(chat::agreeable);
    let whole = std::fs::read_to_string(desk.session("Buses are free")).unwrap();
    let damage = |mark: &str| {
        let line = whole.lines().find(|line| line.contains(mark)).unwrap();
        desk.write("damaged.jsonl", &whole.replacen(line, "\0\0\0", 1))
    };
    for mark in ["crossexam-session", "check_started"] {
        let result = desk.run(&["replay", &damage(mark), "--json"]).json();
        assert!(result["turns"][7].is_object() && result["warnings"][0].as_str().unwrap().contains("damaged"));
    }
    let calls = desk.server.requests().len();
    assert_eq!(is_incomplete_and_resumes(&desk, &damage(r#""step_finished","step":"turn:rebuttal:opponent""#)), 7);
    assert_eq!(desk.server.requests().len(), calls);
}

#[test]
fn resuming_without_the_evidence_that_was_brought_says_so() {
    let desk = Desk::new(chat::agreeable);
    let whole = std::fs::read_to_string(desk.session("Buses are free")).unwrap();
    let warnings = [2, 3].map(|lines| {
        let cut = desk.write("cut.jsonl", &whole.split_inclusive('\n').take(lines).collect::<String>());
        desk.run(&["resume", &cut, "--json"]).json()["warnings"].to_string()
    });
    assert!(warnings[0].contains("goes on without it") && warnings[1] == "[]", "{warnings:?}");
}

#[test]
fn a_closed_pipe_is_a_quiet_success() {
    let desk = Desk::new(chat::agreeable);
    for arguments in [&["check", "Buses are free"][..], &["replay", "free-buses"], &["sessions"], &["man"]] {
        let (_, closed) = std::io::pipe().unwrap();
        let output = Output::of(desk.command(BINARY, arguments).stdout(closed).spawn().unwrap());
        assert!(output.code == 0 && !output.errors.contains("pipe"), "{}", output.errors);
    }
    assert_eq!(desk.run(&["resume", &desk.only_session()]).code, 0);
}

#[test]
fn instances_at_once_leave_every_session_and_the_library_whole() {
    let desk = Desk::new(chat::agreeable);
    desk.evidence();
    let files: Vec<String> =
        (0..4).map(|number| desk.write(&format!("{number}.txt"), &format!("Bus {number} is not free."))).collect();
    let start = |arguments: &[&str]| desk.command(BINARY, arguments).spawn().unwrap();
    let children: Vec<_> = files.iter().flat_map(|file| [start(&["library", "add", file]), start(&CHECK)]).collect();
    for output in children.into_iter().map(Output::of) {
        assert!(output.code == 0 && !output.text.contains("search failed"), "{}{}", output.text, output.errors);
    }
    let sessions = desk.run(&["sessions", "buses are", "--json"]).json();
    assert_eq!(
        sessions
            .as_array()
            .unwrap()
            .iter()
            .filter(|session| session["verdict"].is_string() && session["sample"] == false)
            .count(),
        4
    );
    let held = desk.run(&["library", "list"]).text;
    assert!(files.iter().all(|file| held.contains(file)), "{held}");
}
