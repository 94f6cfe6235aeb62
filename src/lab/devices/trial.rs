//! Runs workloads: each alone, to time it, and then all together from several threads, to bring out any race.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use crate::base::progress::Reporter;

#[derive(Clone, Copy)]
pub struct Task {
    pub name: &'static str,
    /// How far two devices' results may differ, as a share of their size.
    pub tolerance: f32,
    pub aim: Option<Duration>,
}

/// Given a round's number, it makes that round's input and gives the result. No two rounds have the same input, so no
/// cache can answer one, and no round's result can pass for another's.
type Work<'a> = Box<dyn Fn(usize) -> Result<Vec<f32>> + Sync + 'a>;

pub struct Workload<'a> {
    task: Task,
    work: Work<'a>,
}

impl<'a> Workload<'a> {
    pub fn new(task: Task, work: impl Fn(usize) -> Result<Vec<f32>> + Sync + 'a) -> Self {
        Self { task, work: Box::new(work) }
    }

    fn run(&self, round: usize, device: &str) -> Result<Vec<f32>> {
        (self.work)(round).with_context(|| format!("“{}” failed on {device}", self.task.name))
    }
}

/// Rounds of each workload. They follow round 0, in which a GPU compiles its kernels.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub timed: usize,
    /// One round each, all at once.
    pub threads: usize,
}

pub struct Trial {
    pub task: Task,
    pub median: Duration,
    /// Every round's result.
    pub rounds: Vec<Vec<f32>>,
}

pub fn run_all(
    workloads: &[Workload<'_>],
    schedule: Schedule,
    device: &str,
    progress: &Reporter,
) -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for (index, workload) in workloads.iter().enumerate() {
        progress.steps(&format!("Timing each network on {device}"), index, workloads.len());
        trials.push(run_alone(workload, schedule.timed, device)?);
    }

    progress.working(&format!("Running every network at once on {device}"));
    run_together(workloads, schedule.threads, device, &mut trials)?;
    Ok(trials)
}

fn run_alone(workload: &Workload<'_>, timed: usize, device: &str) -> Result<Trial> {
    let mut rounds = vec![workload.run(0, device)?];
    let mut times = Vec::new();
    for round in 1..=timed {
        // A result comes back to the CPU, so the device has finished when the clock is read.
        let start = Instant::now();
        rounds.push(workload.run(round, device)?);
        times.push(start.elapsed());
    }

    times.sort();
    Ok(Trial { task: workload.task, median: times[times.len() / 2], rounds })
}

/// Adds `threads` rounds to each trial. The threads are new, so none of them loaded the weights that it uses.
fn run_together(workloads: &[Workload<'_>], threads: usize, device: &str, trials: &mut [Trial]) -> Result<()> {
    thread::scope(|scope| {
        let mut running = Vec::new();
        for (index, workload) in workloads.iter().enumerate() {
            let first_round = trials[index].rounds.len();
            for round in first_round..first_round + threads {
                running.push((index, scope.spawn(move || workload.run(round, device))));
            }
        }

        // All are joined before any failure is passed on, or the scope would panic for a thread that did.
        let finished: Vec<_> = running.into_iter().map(|(index, thread)| (index, thread.join())).collect();
        for (index, outcome) in finished {
            let trial = &mut trials[index];
            let result = outcome.map_err(|_| anyhow!("“{}” panicked on {device}", trial.task.name))?;
            trial.rounds.push(result?);
        }
        Ok(())
    })
}
