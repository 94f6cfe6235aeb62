//! Times drawing and folding: `cargo bench --features benchmarks --bench screen`.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use crossexam::Rig;
use crossterm::event::KeyCode;

const SAMPLE: &str = "free-buses";
const QUICK_RUNS: usize = 300;
const SLOW_RUNS: usize = 10;
const SESSIONS: usize = 10_000;
const FRAME: Duration = Duration::from_millis(33);

fn report(name: &str, runs: usize, mut run: impl FnMut() -> Result<Duration>) -> Result<()> {
    let mut times: Vec<Duration> = (0..runs).map(|_| run()).collect::<Result<_>>()?;
    times.sort();
    println!("{name:44} median {:>9.2?}   slowest {:>9.2?}", times[runs / 2], times[runs - 1]);
    Ok(())
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed())
}

fn time_a_replay(home: &Path) -> Result<()> {
    let mut rig = Rig::new(home, Some(SAMPLE))?;
    rig.play(Duration::from_secs(10));

    report("a 200×60 frame in mid-stream", QUICK_RUNS, || {
        timed(|| {
            rig.play(FRAME);
            rig.draw()
        })
    })?;
    report("a step back, and its frame", QUICK_RUNS, || {
        rig.press(KeyCode::End);
        rig.draw()?;
        timed(|| {
            rig.press(KeyCode::Left);
            rig.draw()
        })
    })?;
    report("folding a whole session", QUICK_RUNS, || {
        timed(|| {
            black_box(rig.fold());
            Ok(())
        })
    })
}

fn time_a_long_list(home: &Path) -> Result<()> {
    let original = home.join("original");
    std::fs::copy(format!("{}/sessions/{SAMPLE}.jsonl", env!("CARGO_MANIFEST_DIR")), &original)?;
    let sessions = home.join("sessions");
    std::fs::create_dir(&sessions)?;
    for index in 0..SESSIONS {
        std::fs::hard_link(&original, sessions.join(format!("{index:05}.jsonl")))?;
    }

    report("the first frame that lists 10,000 sessions", SLOW_RUNS, || {
        let runtime = tokio::runtime::Runtime::new()?;
        timed(|| {
            let mut rig = Rig::new(home, None)?;
            runtime.block_on(rig.list_sessions());
            rig.draw()
        })
    })
}

fn main() -> Result<()> {
    let home = tempfile::tempdir()?;
    time_a_replay(home.path())?;
    time_a_long_list(home.path())
}
