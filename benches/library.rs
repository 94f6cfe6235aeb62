//! Times a search of 100,000 passages: `cargo bench --features benchmarks --bench library`.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use crossexam::LibraryRig;

const PASSAGES: usize = 100_000;
const RUNS: usize = 100;

#[tokio::main]
async fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut rig = LibraryRig::new(folder.path(), PASSAGES).await?;
    let search = |_| {
        let start = Instant::now();
        ensure!(rig.search()? == 5, "a search found too little");
        Ok(start.elapsed())
    };
    let mut times: Vec<Duration> = (0..RUNS).map(search).collect::<Result<_>>()?;
    times.sort();
    println!("a search of {PASSAGES} passages: median {:.1?}, slowest {:.1?}", times[RUNS / 2], times[RUNS - 1]);
    Ok(())
}
