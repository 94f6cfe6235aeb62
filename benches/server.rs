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
    let result = desk.check(&["--url", "news.example"]);
    let taken = start.elapsed();
    assert!(result["verdict"].is_string(), "{result}");

    let calls = desk.calls() as u32;
    println!("{calls} calls of {DELAY:?} took {taken:.2?}: {:.2} of their sum", taken.div_duration_f64(DELAY * calls));
}
