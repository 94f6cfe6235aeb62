//! Words what `lab::devices` found.

use anyhow::{Result, bail};

use crate::base::progress::Reporter;
use crate::lab::devices::{self, Examination, Finding, Reference, Runner, Size};
use crate::models::compute::instruction_set;
use crate::models::device::{self, DeviceChoice};

pub async fn examine(choice: DeviceChoice, full: bool, progress: &Reporter) -> Result<Vec<String>> {
    let examination = devices::examine(choice, full, progress).await?;
    let mut lines = heading(&examination, choice);
    lines.extend(table(&examination.findings, &examination.tested)?);
    Ok(lines)
}

fn heading(examination: &Examination, choice: DeviceChoice) -> Vec<String> {
    let device = &examination.device;
    let mut lines = Vec::new();
    if device.is_cpu() {
        lines.push(format!("cpu ({}), as {}", instruction_set(), device::why_cpu(choice)));
    } else {
        lines.push(device::name(device).to_owned());
    }
    if let Some(reason) = device::why_slow(device) {
        lines.push(reason.to_owned());
    }
    lines.push(match examination.size {
        Size::Small => "small networks, on generated weights; --full times the real sizes".to_owned(),
        Size::Real => "medians at the networks' real sizes, on generated weights".to_owned(),
    });
    if matches!(examination.tested, Runner::StandIn) {
        lines.push("the stand-in is a GPU's code on this CPU, so its times say nothing of a GPU's".to_owned());
    }
    lines
}

/// A line for each finding. If any disagrees, the error holds them all, the ones that disagree first.
fn table(findings: &[Finding], tested: &Runner) -> Result<Vec<String>> {
    let is_sound = |finding: &&Finding| finding.reference.as_ref().is_none_or(Reference::agrees);
    let (sound, faulty): (Vec<&Finding>, Vec<&Finding>) = findings.iter().partition(is_sound);
    let lines: Vec<String> = faulty.iter().chain(&sound).map(|finding| line(finding, tested)).collect();
    if faulty.is_empty() {
        return Ok(lines);
    }

    let problem = match tested {
        Runner::Device(_) => "the GPU does not compute what the CPU does. Use --device cpu, and update the driver",
        Runner::StandIn => "the code for GPUs does not compute what that for CPUs does. Please report this",
    };
    bail!("{problem}. {}", lines.join(". "))
}

fn line(finding: &Finding, tested: &Runner) -> String {
    let Finding { name, time, .. } = finding;
    let Some(reference) = &finding.reference else {
        return format!("{name:30}ran in {time:.1?}");
    };

    let times = format!("cpu {:>7.1?}   {} {time:>7.1?}", reference.time, tested.name());
    let judgement = if reference.agrees() { "agrees" } else { "DISAGREES" };
    let percent = reference.difference * 100.0;
    let mut line = format!("{name:30}{times}   {judgement}, differing by {percent:.1}%");
    if let (Some(aim), Runner::Device(_)) = (finding.aim, tested) {
        let side = if *time < aim { "within" } else { "over" };
        line += &format!("; {side} the aim of {aim:?}");
    }
    line
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use candle_core::Device;

    use super::*;

    /// The only device that a test can open.
    const DEVICE: Runner = Runner::Device(Device::Cpu);

    fn finding(name: &'static str, milliseconds: u64, difference: f32) -> Finding {
        Finding {
            name,
            time: Duration::from_millis(milliseconds),
            aim: Some(Duration::from_millis(20)),
            reference: Some(Reference { time: Duration::from_secs(1), difference, tolerance: 0.1 }),
        }
    }

    #[test]
    fn a_devices_line_has_both_times_the_difference_and_the_aim() {
        let lines = table(&[finding("Quick", 12, 0.02), finding("Slow", 31, 0.0)], &DEVICE).unwrap();
        let quick = "cpu    1.0s   cpu  12.0ms   agrees, differing by 2.0%; within the aim of 20ms";
        assert_eq!(lines[0], format!("{:30}{quick}", "Quick"));
        assert!(lines[1].ends_with("over the aim of 20ms"), "{}", lines[1]);
    }

    #[test]
    fn the_stand_in_is_held_to_no_aim_and_blames_no_driver() {
        let lines = table(&[finding("Slow", 31, 0.0)], &Runner::StandIn).unwrap();
        assert!(lines[0].ends_with("stand-in  31.0ms   agrees, differing by 0.0%"), "{}", lines[0]);
        let error = table(&[finding("Wrong", 1, 0.5)], &Runner::StandIn).unwrap_err().to_string();
        assert!(error.contains("Please report this. Wrong"), "{error}");
    }

    #[test]
    fn a_disagreement_is_a_problem_and_comes_first() {
        let error = table(&[finding("Right", 1, 0.0), finding("Wrong", 1, 0.5)], &DEVICE).unwrap_err().to_string();
        assert!(error.contains("update the driver. Wrong"), "{error}");
        assert!(error.contains("DISAGREES, differing by 50.0%"), "{error}");
        assert!(error.contains("Right"), "{error}");
    }
}
