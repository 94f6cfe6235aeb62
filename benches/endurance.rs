//! Large inputs, and a long batch against a failing server: `cargo bench --bench endurance`. Memory is read on Linux.
//!
//! The readers are the tests' tiny ones, so that the models' fixed cost hides no growth.

#[allow(dead_code)]
#[path = "../tests/cli/desk.rs"]
mod desk;

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use desk::server::{Answer, Request};
use desk::{BINARY, Desk, chat};
use serde_json::{Value, json};

const CHECKS: usize = 500;

/// A file of so many times the usual size.
type Content = fn(usize) -> String;

/// A field of the process's status, in megabytes.
fn memory(child: &Child, field: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
    let amount = status.lines().find_map(|line| line.strip_prefix(field))?;
    let kilobytes: f64 = amount.trim_end_matches("kB").trim().parse().ok()?;
    Some(kilobytes / 1000.0)
}

/// Runs a command, in which `file` stands last.
fn measure(desk: &Desk, arguments: &[&str], file: &str) {
    let start = Instant::now();
    let mut peak = f64::NAN;
    let mut child = desk.command(BINARY, arguments).arg(file).stdout(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        peak = memory(&child, "VmHWM:").unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(child.wait().unwrap().success());
    let size = std::fs::metadata(file).unwrap().len() as f64 / 1e6;
    println!("{:8}{size:5.1} MB in {:6.3} s, at most {peak:4.0} MB", arguments[0], start.elapsed().as_secs_f64());
}

/// A sample whose speeches, and the events that led to them, come `times` over.
fn session(times: usize) -> String {
    let enlarge = |line: &str| {
        let mut event: Value = serde_json::from_str(line).unwrap();
        if let Some(Value::String(text)) = event.pointer_mut("/outcome/speech/text") {
            *text = format!("{text} ").repeat(times);
        }
        let is_bulk = ["text_added", "prompted", "call_finished"].iter().any(|kind| event["kind"] == *kind);
        format!("{event}\n").repeat(if is_bulk { times } else { 1 })
    };
    include_str!("../sessions/free-buses.jsonl").lines().map(enlarge).collect()
}

fn evidence(times: usize) -> String {
    let paragraph =
        |number: usize| format!("Route {number} runs every hour, and its fare is {number} cents. ").repeat(4) + "\n\n";
    (0..500 * times).map(paragraph).collect()
}

fn large_inputs() {
    let desk = Desk::new(chat::agreeable);
    let commands: [(&[&str], Content); 3] = [
        (&["replay", "--json"], session),
        (&["export", "--format", "html"], session),
        (&["check", "Buses are free", "--json", "--evidence"], evidence),
    ];
    for (arguments, content) in commands {
        for times in [1, 10, 100] {
            measure(&desk, arguments, &desk.write("input.txt", &content(times)));
        }
    }
}

/// One call in five fails, in one of four ways.
fn unsteady(request: &Request) -> Answer {
    match rand::random_range(0..20) {
        0 => Answer::status(429, "").header("retry-after", "0"),
        1 => Answer::status(502, "<html>Bad gateway</html>"),
        2 => chat::events([chat::delta("Half a")], ""),
        3 => chat::events([chat::delta("Half a"), json!({"error": "Upstream failed"})], ""),
        _ => chat::agreeable(request),
    }
}

fn long_batch() {
    let desk = Desk::new(unsteady);
    let row = |number: usize| format!("Route {number} is free,The fare on route {number} stays.\n");
    let rows: String = (1..=CHECKS).map(row).collect();
    let file = desk.write("in.csv", &format!("claim,evidence\n{rows}"));
    let batch = ["batch", &file, "--json", "--jobs", "16"];
    let mut child = desk.command(BINARY, &batch).stderr(Stdio::null()).spawn().unwrap();

    let mut whole = 0;
    for (number, line) in (1..).zip(BufReader::new(child.stdout.take().unwrap()).lines()) {
        let result: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let is_in_place = result["claim"] == format!("Route {number} is free");
        whole += usize::from(is_in_place && result["verdict"].is_string() && result["warnings"] == json!([]));
        if number % 100 == 50 {
            println!("after {number} checks, {:.0} MB", memory(&child, "VmRSS:").unwrap_or(f64::NAN));
        }
    }
    let status = child.wait().unwrap();
    println!("{whole} of {CHECKS} checks whole, {} saved, in {} calls", desk.session_count(), desk.calls());
    assert!(status.success());
}

fn main() {
    large_inputs();
    long_batch();
}
