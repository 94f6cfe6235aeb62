//! Runs every network on generated weights, on the CPU and on the chosen device.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use candle_core::Device;

use crate::base::progress::Reporter;
use crate::config::Settings;
use crate::lab::eval::Record;
use crate::lab::training::{Plan, Teaches, train};
use crate::llm::builtin::{self, Builtin};
use crate::llm::{Choice, LanguageModel, Request};
use crate::models::generated::Generator;
use crate::models::hub::Hub;
use crate::models::{Memo, ReaderNames, Readers, device};
use crate::session::{Document, Label};

/// The CPU works in eight bits where a GPU works in floats, so they never agree exactly.
const TOLERANCE: f32 = 0.1;
const TEXT: &str = "The transit office says that fares will stay as they are until the end of next year.";
const NETWORKS: [&str; 4] = ["Encoder", "Entailment model", "Training the Analysis Agent", "Built-in language model"];

type Results = [(Vec<f32>, Duration); NETWORKS.len()];

async fn timed(work: impl AsyncFn() -> Result<Vec<f32>>) -> Result<(Vec<f32>, Duration)> {
    // The first run compiles a GPU's kernels.
    work().await?;
    let start = Instant::now();
    Ok((work().await?, start.elapsed()))
}

async fn exercise(names: &ReaderNames, llama: &Path, device: &Device) -> Result<Results> {
    let quiet = Reporter::new(drop);
    let readers = Readers::load(names, Memo::in_memory()?, &Hub::from_env(true), device, &quiet).await?;
    let record = |index: usize| {
        let evidence = vec![Document { text: TEXT[index..].into(), ..Document::default() }];
        (
            Record { evidence, ..Record::new(&format!("Claim {index}"), Label::from_truth(index.is_multiple_of(2))) },
            Teaches::Ruling,
        )
    };
    let records: Vec<_> = (0..24).map(record).collect();
    let choices = ('a'..='z').map(|letter| Choice { name: letter.into(), ..Choice::default() }).collect();
    let request = Request { instruction: TEXT.repeat(4), choices, ..Request::default() };
    Ok([
        timed(async || Ok(readers.encoder.embed(&[TEXT; 8])?.concat())).await?,
        timed(async || {
            Ok(readers
                .entailment
                .as_ref()
                .context("there is no entailment model")?
                .read(&[TEXT; 8], "Buses are free")?
                .into_iter()
                .flat_map(|reading| reading.summary)
                .collect())
        })
        .await?,
        timed(async || {
            Ok(train(&records, Plan::brief(2, 1), &readers, device, &quiet)?
                .runs
                .iter()
                .map(|(_, loss, _)| *loss)
                .collect())
        })
        .await?,
        timed(async || Ok(Builtin::load(llama, device)?.complete(&request, &mut drop).await?.odds)).await?,
    ])
}

/// Relative to the size of `expected`.
fn difference(expected: &[f32], actual: &[f32]) -> f32 {
    let gap: f32 = expected.iter().zip(actual).map(|(a, b)| (a - b).powi(2)).sum();
    if expected.len() == actual.len() {
        (gap / expected.iter().map(|value| value * value).sum::<f32>()).sqrt()
    } else {
        f32::NAN
    }
}

/// A line for each network, and whether all agree.
fn compare(on_cpu: &Results, on_gpu: &Results) -> (Vec<String>, bool) {
    let gaps: Vec<f32> = on_cpu.iter().zip(on_gpu).map(|(cpu, gpu)| difference(&cpu.0, &gpu.0)).collect();
    let line = |(index, gap): (usize, &f32)| {
        let judgement = if *gap <= TOLERANCE { "agrees" } else { "DISAGREES" };
        format!(
            "{:30}cpu {:>9.1?}   gpu {:>9.1?}   {judgement}, differing by {:.1}%",
            NETWORKS[index],
            on_cpu[index].1,
            on_gpu[index].1,
            gap * 100.0
        )
    };
    (gaps.iter().enumerate().map(line).collect(), gaps.iter().all(|gap| *gap <= TOLERANCE))
}

pub async fn examine(settings: &Settings, progress: &Reporter) -> Result<Vec<String>> {
    let (device, folder) = (settings.device.open()?, tempfile::tempdir()?);
    progress.working("Running each network on generated weights");
    let generator = Generator { folder: folder.path(), width: 256, spread: 0.05 };
    let names = ReaderNames { encoder: generator.encoder()?, entailment: generator.entailment()? };
    let llama =
        builtin::model_file(&generator.llama()?, &Hub::from_env(true), folder.path(), &Reporter::new(drop)).await?;
    let on_cpu = exercise(&names, &llama, &Device::Cpu).await?;
    if device.is_cpu() {
        let heading =
            format!("cpu ({}), as {}", crate::models::compute::instruction_set(), device::why_cpu(settings.device));
        let times = NETWORKS.iter().zip(on_cpu).map(|(name, (_, time))| format!("{name:30}ran in {time:.1?}"));
        return Ok([heading].into_iter().chain(times).collect());
    }
    let (lines, agree) = compare(&on_cpu, &exercise(&names, &llama, &device).await?);
    ensure!(
        agree,
        "the GPU does not compute what the CPU does. Use --device cpu, and update the driver. {}",
        lines.join(". ")
    );
    let heading = format!("{}; these networks are small, so real ones gain more from it", device::name(&device));
    Ok([heading].into_iter().chain(lines).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_or_missing_number_is_a_disagreement() {
        let results = |last: &[f32]| -> Results {
            std::array::from_fn(|index| (if index == 3 { last.into() } else { vec![1.0] }, Duration::ZERO))
        };
        let others: [&[f32]; 4] = [&[3.0, 4.1], &[3.0, 5.0], &[3.0, f32::NAN], &[3.0]];
        assert_eq!(others.map(|other| compare(&results(&[3.0, 4.0]), &results(other)).1), [true, false, false, false]);
    }
}
