//! The comparison, with the CPU in the part of a GPU.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Barrier;
use std::thread;

use parking_lot::Mutex;

use super::trial::{Schedule, Task, Workload};
use super::*;
use crate::methods::analysis::{Shipped, Weights};

const TASK: Task = Task { name: "Adding", tolerance: 0.1, aim: None };

/// Runs `work` on the kind of thread that `examine` gives it.
pub fn blocking(work: impl FnOnce() + Send + 'static) {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.block_on(runtime.spawn_blocking(work)).unwrap();
}

#[test]
fn the_stand_in_for_a_gpu_agrees_with_the_cpu_on_every_network() {
    blocking(|| {
        let findings = compare_with_cpu(&Runner::StandIn, Size::Small, &Reporter::new(drop)).unwrap();
        assert_eq!(findings.len(), 8);
        for finding in findings {
            let reference = finding.reference.unwrap();
            assert!(reference.agrees(), "{}: {}", finding.name, reference.difference);
            // These round otherwise on a GPU, so equal results would mean that its code was not run.
            if cfg!(target_arch = "x86_64") && finding.name.contains("model") {
                assert!(reference.difference > 1e-4, "{}: {}", finding.name, reference.difference);
            }
        }
    });
}

#[test]
fn no_rounds_result_could_pass_for_anothers() {
    blocking(|| {
        let quiet = Reporter::new(drop);
        let materials = Materials::generate(Size::Small, &quiet).unwrap();
        let mut alike = Vec::new();
        for trial in run_on(&Runner::CPU, &materials, &quiet).unwrap() {
            assert_eq!(trial.rounds.len(), 4);
            for pair in trial.rounds.windows(2) {
                let gap = difference(&pair[0], &pair[1]);
                if gap <= trial.task.tolerance || gap.is_nan() {
                    alike.push((trial.task.name, gap));
                }
            }
        }
        assert_eq!(alike, []);
    });
}

#[test]
fn the_real_size_is_that_of_the_shipped_weights() {
    let shipped = Weights::shipped(Shipped::Full, Path::new("")).unwrap().card.sizes;
    assert_eq!(Size::Real.encoder().width, shipped.embedding);
    assert_eq!(Size::Real.entailment().width, shipped.reading);
    blocking(move || {
        let materials = Materials::generate(Size::Small, &Reporter::new(drop)).unwrap();
        let generated = materials.analyst_weights.card.sizes;
        assert_eq!(generated.hidden, shipped.hidden);
        assert_eq!(generated.heads, shipped.heads);
        assert_eq!(generated.tuned, shipped.tuned);
    });
}

#[test]
fn a_wrong_or_missing_number_in_any_round_is_a_disagreement() {
    let trial = |middle: &[f32]| Trial {
        task: TASK,
        median: Duration::ZERO,
        rounds: vec![vec![1.0], middle.to_vec(), vec![1.0]],
    };
    let agrees = |middle: &[f32]| judge(&trial(&[3.0, 4.0]), &trial(middle)).reference.unwrap().agrees();
    assert!(agrees(&[3.0, 4.1]));
    assert!(!agrees(&[3.0, 5.0]));
    assert!(!agrees(&[3.0, f32::NAN]));
    assert!(!agrees(&[3.0, -f32::NAN]));
    assert!(!agrees(&[3.0]));
}

#[test]
fn the_last_rounds_of_all_workloads_run_at_once_each_on_a_thread_of_its_own() {
    let schedule = Schedule { timed: 1, threads: 3 };
    let meeting = Barrier::new(2 * schedule.threads);
    let threads = Mutex::new(HashSet::new());
    let work = |round: usize| {
        threads.lock().insert(thread::current().id());
        if round > schedule.timed {
            meeting.wait();
        }
        Ok(vec![round as f32])
    };
    let workloads = [Workload::new(TASK, work), Workload::new(TASK, work)];
    for trial in trial::run_all(&workloads, schedule, "cpu", &Reporter::new(drop)).unwrap() {
        assert_eq!(trial.rounds.concat(), [0.0, 1.0, 2.0, 3.0, 4.0]);
    }
    assert_eq!(threads.lock().len(), 1 + 2 * schedule.threads);
}

#[test]
fn a_failure_names_the_work_and_the_device() {
    let workloads = [Workload::new(TASK, |_| anyhow::bail!("no such kernel"))];
    let outcome = trial::run_all(&workloads, Size::Small.schedule(), "cuda", &Reporter::new(drop));
    assert_eq!(format!("{:#}", outcome.err().unwrap()), "“Adding” failed on cuda: no such kernel");
}
