//! Times a check against a server that takes a fixed time over each call: `cargo bench --bench server`.

#[allow(dead_code)]
#[path = "../tests/cli/desk.rs"]
mod desk;

use std::time::{Duration, Instant};

use desk::{Desk, chat};

const DELAY: Duration = Duration::from_millis(500);

fn main() {
    let desk = Desk::new(|request| {
        std::thread::sleep(DELAY);
        chat::agreeable(request)
    });
    let start = Instant::now();
    let output =
        desk.run(&["check", "Buses are free", "--url", "news.example", "--evidence", &desk.evidence(), "--json"]);
    let (taken, calls) = (start.elapsed(), desk.server.requests().len() as u32);
    assert_eq!(output.code, 0, "{}", output.errors);
    println!("{calls} calls of {DELAY:?} took {taken:.2?}: {:.2} of their sum", taken.div_duration_f64(DELAY * calls));
}
