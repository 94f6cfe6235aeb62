//! The chat model's rates, and the cost of one whole check of a fixed claim.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use crate::base::language::Language;
use crate::base::progress::Reporter;
use crate::base::signals::stop_requested;
use crate::check::{Case, Checker, Job, Need, Options};
use crate::desk::archive::Source;
use crate::llm::ModelChoice;
use crate::llm::builtin::{self, Rates};
use crate::models::compute::instruction_set;
use crate::models::{Entailment, Readers};
use crate::report::wording;
use crate::session::{Check, Event, Happening, Stage, Step};

/// The sample whose claim and four passages are checked.
const SAMPLE: &str = "free-buses";
const CONTEXT_TOKENS: usize = 1000;
const READER_RUNS: usize = 5;

pub struct Figure {
    /// Its name in JSON.
    pub field: &'static str,
    /// Its name for people.
    pub name: &'static str,
    /// Null if it does not apply.
    pub value: Value,
}

fn figure(field: &'static str, name: &'static str, value: impl Into<Value>) -> Figure {
    Figure { field, name, value: value.into() }
}

fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

fn seconds(milliseconds: u64) -> f64 {
    milliseconds as f64 / 1000.0
}

/// The check searches nothing, and its session is not kept.
pub async fn measure(mut options: Options, progress: &Reporter) -> Result<Vec<Figure>> {
    let scratch = tempfile::tempdir()?;
    options.paths.data = scratch.path().into();
    options.search = Default::default();
    let model_file = model_file(&options, progress).await?;
    progress.working("Timing the language model");
    let rates_of = |file: &PathBuf| builtin::measure_rates(file, &options.device.open()?, CONTEXT_TOKENS);
    let rates = model_file.as_ref().map(rates_of).transpose()?;

    let checker = Checker::new(options);
    let loading = Instant::now();
    let toolkit = checker.prepare(Language::English, Need::Everything, progress).await?;
    let load_seconds = loading.elapsed().as_secs_f64();

    progress.working("Timing a whole check");
    let events = check_the_sample(&checker, progress).await?;
    let check = Check::fold(&events);
    let rate = |pick: fn(&Rates) -> f64| rates.as_ref().map(pick).map(rounded);
    let mut figures = vec![
        figure("model", "Model", check.setup.model),
        figure("model_file", "  its file", model_file.map(|file| file.display().to_string())),
        figure("device", "Device", check.setup.device),
        figure("instructions", "Vector instructions", json!(instruction_set())),
        figure("threads", "Threads", rayon::current_num_threads()),
        figure("prompt_tokens_per_second", "Reading 1,000 tokens, tokens a second", rate(|rates| rates.reading)),
        figure("generated_tokens_per_second", "Writing after them, tokens a second", rate(|rates| rates.writing)),
        figure(
            "batched_tokens_per_second",
            "Writing four answers at once, tokens a second",
            rate(|rates| rates.writing_four),
        ),
        figure("load_seconds", "Loading the models, seconds", rounded(load_seconds)),
        figure("check_seconds", "A check with four passages, seconds", seconds(check.elapsed)),
        figure("tokens_read", "  tokens read", check.tokens_read),
        figure("tokens_written", "  tokens written", check.tokens_written),
    ];
    figures.extend(calls(&events));
    figures.extend(moments(&events));
    let encoder_seconds = rounded(time_encoder(&toolkit.readers)?);
    figures.push(figure("encoder_seconds", "Encoding 10 texts of 128 tokens, seconds", encoder_seconds));
    let entailment_seconds = time_entailment(&toolkit.readers)?.map(rounded);
    figures.push(figure("entailment_seconds", "Reading them against a claim, seconds", entailment_seconds));
    figures.push(figure("peak_memory_bytes", "Peak memory, bytes", peak_memory()));
    Ok(figures)
}

/// `None` for a server's model.
async fn model_file(options: &Options, progress: &Reporter) -> Result<Option<PathBuf>> {
    let ModelChoice::Builtin(name) = &options.model else { return Ok(None) };
    builtin::model_file(name, &options.hub(), &options.paths.cache, progress).await.map(Some)
}

async fn check_the_sample(checker: &Checker, progress: &Reporter) -> Result<Vec<Event>> {
    let sample = Source::samples().find(|sample| sample.id() == SAMPLE).context("the sample is missing")?;
    let case = Case::from_recording(&sample.open()?.events);
    let stop = stop_requested();
    let running = checker.start(Job::New(case), progress).await?;

    let mut events = Vec::new();
    let keep = |event| {
        events.push(event);
        Ok(())
    };
    let record = running.finish(stop, keep).await?;
    if let Some(reason) = wording::ending(&record.check) {
        bail!(reason);
    }
    Ok(events)
}

fn calls(events: &[Event]) -> [Figure; 3] {
    let mut calls = 0;
    let mut debate_written = 0;
    let mut openings_read = 0;
    for event in events {
        let Happening::CallFinished { step, read, written, .. } = event.what else { continue };
        calls += 1;
        if let Step::Turn(stage, _) = step {
            debate_written += written;
            openings_read += if stage == Stage::Opening { read } else { 0 };
        }
    }
    [
        figure("debate_tokens_written", "  tokens written in the debate", debate_written),
        figure("opening_tokens_read", "  tokens read for both openings", openings_read),
        figure("calls", "  model calls", calls),
    ]
}

fn moments(events: &[Event]) -> [Figure; 4] {
    let time = |event: Option<&Event>| event.map_or(0, |event| event.t);
    let is_spoken = |event: &&Event| matches!(event.what, Happening::TextAdded { step: Step::Turn(..), .. });
    let is_scoring = |event: &&Event| event.step() == Some(Step::Verdict);
    let starts_scoring = |event: &&Event| is_scoring(event) && matches!(event.what, Happening::StepStarted { .. });
    let first_word = time(events.iter().find(is_spoken));
    let scoring_start = time(events.iter().find(starts_scoring));
    let verdict = time(events.iter().rfind(is_scoring));
    let first_reading = time(events.iter().find(|event| matches!(event.what, Happening::FirstReading { .. })));
    [
        figure("first_reading_seconds", "  first reading, seconds", seconds(first_reading)),
        figure("first_word_seconds", "  first word of the debate, seconds", seconds(first_word)),
        figure("verdict_seconds", "  verdict, seconds", seconds(verdict)),
        figure("scoring_seconds", "  of which scoring and highlights", seconds(verdict - scoring_start)),
    ]
}

fn time_encoder(readers: &Readers) -> Result<f64> {
    // With its two marker tokens, this is 128 long.
    let text = "bus ".repeat(126);
    median_seconds(|| readers.encoder.embed(&[text.as_str(); 10]))
}

/// `None` for weights that use no entailment model.
fn time_entailment(readers: &Readers) -> Result<Option<f64>> {
    // With the claim and three marker tokens, this is 128 long.
    let text = "bus ".repeat(122);
    let time = |entailment: &Entailment| median_seconds(|| entailment.read(&[text.trim(); 10], "Buses are free"));
    readers.entailment.as_ref().map(time).transpose()
}

fn median_seconds<T>(work: impl Fn() -> Result<T>) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..READER_RUNS {
        let start = Instant::now();
        work()?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[READER_RUNS / 2].as_secs_f64())
}

/// Known on Linux only.
fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kilobytes: u64 = peak.trim().strip_suffix(" kB")?.parse().ok()?;
    Some(kilobytes * 1024)
}
