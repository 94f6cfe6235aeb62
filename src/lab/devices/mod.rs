//! Runs every network on generated weights, times it, and compares a GPU's results with the CPU's.
//!
//! It downloads nothing and prints nothing. `size` says how large the networks are, `materials` generates them,
//! `workloads` gives each something to do, and `trial` runs and times that.

mod chat_file;
mod gguf;
mod materials;
mod size;
#[cfg(test)]
mod tests;
mod texts;
mod trial;
mod workloads;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use candle_core::Device;

use self::materials::Materials;
use self::trial::Trial;
use crate::base::progress::Reporter;
use crate::models::device::{self, DeviceChoice};

pub use self::size::Size;

/// What runs the networks.
pub enum Runner {
    Device(Device),
    /// The CPU in the part of a GPU: with float layers, padded batches and a GPU's key-value cache.
    StandIn,
}

impl Runner {
    const CPU: Self = Self::Device(Device::Cpu);

    pub fn name(&self) -> &'static str {
        match self {
            Self::Device(device) => device::name(device),
            Self::StandIn => "stand-in",
        }
    }
}

pub struct Examination {
    /// The one that was chosen.
    pub device: Device,
    pub tested: Runner,
    pub size: Size,
    pub findings: Vec<Finding>,
}

/// How one piece of work went.
pub struct Finding {
    pub name: &'static str,
    /// The median, on the runner under test.
    pub time: Duration,
    /// What the time should stay under on a GPU, if there is such an aim.
    pub aim: Option<Duration>,
    /// `None` where nothing was compared.
    pub reference: Option<Reference>,
}

/// The same work on the CPU, which is trusted.
pub struct Reference {
    pub time: Duration,
    /// In the worst round, as a share of the size of the trusted result. Not a number if a value is missing or is none.
    pub difference: f32,
    pub tolerance: f32,
}

impl Reference {
    pub fn agrees(&self) -> bool {
        self.difference <= self.tolerance
    }
}

/// Compares a GPU with the CPU at the real sizes. On a CPU it only times small networks, unless `full` asks for the
/// same comparison, with the stand-in.
pub async fn examine(choice: DeviceChoice, full: bool, progress: &Reporter) -> Result<Examination> {
    let progress = progress.clone();
    let work = move || {
        let device = choice.open()?;
        if device.is_cpu() && !full {
            let findings = time_cpu(Size::Small, &progress)?;
            return Ok(Examination { device, tested: Runner::CPU, size: Size::Small, findings });
        }
        let tested = if device.is_cpu() { Runner::StandIn } else { Runner::Device(device.clone()) };
        let findings = compare_with_cpu(&tested, Size::Real, &progress)?;
        Ok(Examination { device, tested, size: Size::Real, findings })
    };
    tokio::task::spawn_blocking(work).await?
}

/// It blocks, on a thread of Tokio's, as does `compare_with_cpu`.
fn time_cpu(size: Size, progress: &Reporter) -> Result<Vec<Finding>> {
    let materials = Materials::generate(size, progress)?;
    let mut findings = Vec::new();
    for trial in run_on(&Runner::CPU, &materials, progress)? {
        let is_sound = trial.rounds.iter().flatten().all(|value| value.is_finite());
        ensure!(is_sound, "“{}” gave values that are not numbers. Please report this", trial.task.name);
        findings.push(Finding { name: trial.task.name, time: trial.median, aim: trial.task.aim, reference: None });
    }
    Ok(findings)
}

fn compare_with_cpu(tested: &Runner, size: Size, progress: &Reporter) -> Result<Vec<Finding>> {
    let materials = Materials::generate(size, progress)?;
    // The tested one goes first, so that a fault in it does not wait for the CPU.
    let actual = run_on(tested, &materials, progress)?;
    let expected = run_on(&Runner::CPU, &materials, progress)?;
    Ok(expected.iter().zip(&actual).map(|(expected, actual)| judge(expected, actual)).collect())
}

fn run_on(runner: &Runner, materials: &Materials, progress: &Reporter) -> Result<Vec<Trial>> {
    let name = runner.name();
    progress.working(&format!("Loading the generated weights on {name}"));
    let workloads =
        workloads::load(materials, runner).with_context(|| format!("could not load the networks on {name}"))?;
    trial::run_all(&workloads, materials.size.schedule(), name, progress)
}

fn judge(expected: &Trial, actual: &Trial) -> Finding {
    let task = actual.task;
    let mut worst = 0.0;
    for (expected, actual) in expected.rounds.iter().zip(&actual.rounds) {
        let next = difference(expected, actual);
        // `f32::max` would drop a difference that is not a number.
        if next > worst || next.is_nan() {
            worst = next;
        }
    }

    let reference = Reference { time: expected.median, difference: worst, tolerance: task.tolerance };
    Finding { name: task.name, time: actual.median, aim: task.aim, reference: Some(reference) }
}

/// Relative to the size of `expected`.
fn difference(expected: &[f32], actual: &[f32]) -> f32 {
    if expected.len() != actual.len() {
        return f32::NAN;
    }
    let gap: f32 = expected.iter().zip(actual).map(|(expected, actual)| (expected - actual).powi(2)).sum();
    let size: f32 = expected.iter().map(|value| value * value).sum();
    (gap / size).sqrt()
}
