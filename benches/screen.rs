//! Times drawing and folding: `cargo bench --features benchmarks --bench screen`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use crossexam::Rig;
use crossterm::event::KeyCode;

const SAMPLE: &str = "free-buses";

fn report(name: &str, runs: usize, mut run: impl FnMut() -> Result<Duration>) -> Result<()> {
    let mut times: Vec<Duration> = (0..runs).map(|_| run()).collect::<Result<_>>()?;
    times.sort();
    println!("{name:44} median {:>9.2?}   slowest {:>9.2?}", times[runs / 2], times[runs - 1]);
    Ok(())
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let start = Instant::now();
    work().map(|()| start.elapsed())
}

fn main() -> Result<()> {
    let home = tempfile::tempdir()?;
    let mut rig = Rig::new(home.path(), Some(SAMPLE))?;
    rig.play(Duration::from_secs(10));
    report("a 200×60 frame in mid-stream", 300, || {
        timed(|| {
            rig.play(Duration::from_millis(33));
            rig.draw()
        })
    })?;
    report("a step back, and its frame", 300, || {
        rig.press(KeyCode::End);
        rig.draw()?;
        timed(|| {
            rig.press(KeyCode::Left);
            rig.draw()
        })
    })?;
    report("folding a whole session", 300, || timed(|| Ok(_ = black_box(rig.fold()))))?;

    let (sessions, original) = (home.path().join("sessions"), home.path().join("original"));
    std::fs::create_dir(&sessions)?;
    std::fs::copy(format!("{}/sessions/{SAMPLE}.jsonl", env!("CARGO_MANIFEST_DIR")), &original)?;
    (0..10_000).try_for_each(|index| std::fs::hard_link(&original, sessions.join(format!("{index:05}.jsonl"))))?;
    report("the first frame that lists 10,000 sessions", 10, || {
        let runtime = tokio::runtime::Runtime::new()?;
        timed(|| {
            let mut rig = Rig::new(home.path(), None)?;
            runtime.block_on(rig.list_sessions());
            rig.draw()
        })
    })
}
