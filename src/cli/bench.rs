//! `crossexam bench`: the model's rates, and the cost of one whole check of a fixed claim.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value, json};

use super::output::{Meter, say, say_json};
use crate::base::paths::Paths;
use crate::check::{self, Case, Job, Toolkits};
use crate::config::Settings;
use crate::desk::archive::Source;
use crate::llm::ModelChoice;
use crate::llm::builtin;
use crate::models::Readers;
use crate::models::compute::instruction_set;
use crate::models::hub::Hub;
use crate::report::wording;
use crate::session::{Event, Happening, Step};

/// The sample whose claim and four passages are checked.
const SAMPLE: &str = "free-buses";
const CONTEXT_TOKENS: usize = 1000;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// A JSON field, its name for people, and its value.
type Figure = (&'static str, &'static str, Value);

fn rounded(value: f64) -> Value {
    json!((value * 1000.0).round() / 1000.0)
}

pub async fn run(arguments: Arguments, settings: Settings) -> Result<()> {
    let figures = measure(settings).await?;
    if arguments.json {
        return say_json(
            &figures.into_iter().map(|(field, _, value)| (field.to_owned(), value)).collect::<Map<_, _>>(),
        );
    }
    let shown = figures.iter().filter(|(.., value)| !value.is_null());
    shown.into_iter().try_for_each(|(_, name, value)| {
        say(&format!("{name:52}{}", value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
    })
}

async fn measure(settings: Settings) -> Result<Vec<Figure>> {
    let scratch = tempfile::tempdir()?;
    let settings = Settings {
        search: Default::default(),
        paths: Paths { data: scratch.path().into(), ..settings.paths },
        ..settings
    };
    let meter = Meter::new();
    let progress = meter.reporter();
    let mut rates = None;
    if let ModelChoice::Builtin(name) = &settings.model {
        let file =
            builtin::model_file(name, &Hub::from_env(settings.offline), &settings.paths.cache, &progress).await?;
        progress.working("Timing the language model");
        rates = Some(builtin::measure_rates(&file, &settings.device.open()?, CONTEXT_TOKENS)?);
    }
    let loading = Instant::now();
    let toolkit = Toolkits::default().for_claim("", &settings, &progress).await?;
    let loading = loading.elapsed().as_secs_f64();

    progress.working("Timing a whole check");
    let case = Case::from_recording(
        &Source::samples().find(|sample| sample.id() == SAMPLE).context("the sample is missing")?.open()?.events,
    );
    let events = Arc::new(Mutex::new(Vec::new()));
    let kept = Arc::clone(&events);
    let sink = Box::new(move |event: &Event| kept.lock().into_iter().for_each(|mut events| events.push(event.clone())));
    let check =
        check::run(&toolkit, &settings, Job::New(case), sink, crate::base::signals::stop_requested()).await?.check;
    if let Some(reason) = wording::ending(&check) {
        bail!(reason);
    }
    let events = events.lock().map(|events| events.clone()).unwrap_or_default();

    let rate = |pick: fn(&builtin::Rates) -> f64| rates.as_ref().map_or(Value::Null, |rates| rounded(pick(rates)));
    let mut figures = vec![
        ("model", "Model", json!(toolkit.setup().model)),
        ("device", "Device", json!(toolkit.setup().device)),
        ("instructions", "Vector instructions", json!(instruction_set())),
        ("threads", "Threads", json!(rayon::current_num_threads())),
        ("prompt_tokens_per_second", "Reading 1,000 tokens, tokens a second", rate(|rates| rates.reading)),
        ("generated_tokens_per_second", "Writing after them, tokens a second", rate(|rates| rates.writing)),
        (
            "batched_tokens_per_second",
            "Writing four answers at once, tokens a second",
            rate(|rates| rates.writing_four),
        ),
        ("load_seconds", "Loading the models, seconds", rounded(loading)),
        ("check_seconds", "A check with four passages, seconds", rounded(check.elapsed as f64 / 1000.0)),
        ("tokens_read", "  tokens read", json!(check.tokens_read)),
        ("tokens_written", "  tokens written", json!(check.tokens_written)),
    ];
    figures.extend(from_events(&events));
    figures.push((
        "encoder_seconds",
        "Encoding 10 texts of 128 tokens, seconds",
        rounded(time_encoder(&toolkit.readers)?),
    ));
    figures.push(("peak_memory_bytes", "Peak memory, bytes", json!(peak_memory())));
    Ok(figures)
}

fn from_events(events: &[Event]) -> [Figure; 6] {
    let calls = || {
        events.iter().filter_map(|event| {
            if let Happening::CallFinished { step, read, written, .. } = event.what {
                Some((step, read, written))
            } else {
                None
            }
        })
    };
    let debate_written: usize =
        calls().filter(|(step, ..)| matches!(step, Step::Turn(..))).map(|(.., written)| written).sum();
    let openings_read: usize = calls()
        .filter(|(step, ..)| matches!(step, Step::Turn(crate::session::Stage::Opening, _)))
        .map(|(_, read, _)| read)
        .sum();
    let seconds = |event: Option<&Event>| event.map_or(0.0, |event| event.t as f64 / 1000.0);
    let first_word =
        seconds(events.iter().find(|event| matches!(event.what, Happening::TextAdded { step: Step::Turn(..), .. })));
    let scoring = || events.iter().filter(|event| event.step() == Some(Step::Verdict));
    let (scoring_start, verdict) = (seconds(scoring().next()), seconds(scoring().next_back()));
    [
        ("debate_tokens_written", "  tokens written in the debate", json!(debate_written)),
        ("opening_tokens_read", "  tokens read for both openings", json!(openings_read)),
        ("calls", "  model calls", json!(calls().count())),
        ("first_word_seconds", "  first word of the debate, seconds", rounded(first_word)),
        ("verdict_seconds", "  verdict, seconds", rounded(verdict)),
        ("scoring_seconds", "  of which scoring and highlights", rounded(verdict - scoring_start)),
    ]
}

/// The best of five runs.
fn time_encoder(readers: &Readers) -> Result<f64> {
    // With its two marker tokens, this is 128 long.
    let text = "bus ".repeat(126);
    let time = |_| {
        let start = Instant::now();
        readers.encoder.embed(&[text.as_str(); 10]).map(|_| start.elapsed().as_secs_f64())
    };
    Ok((0..5).map(time).collect::<Result<Vec<f64>>>()?.into_iter().fold(f64::MAX, f64::min))
}

/// Known on Linux only.
fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes: u64 =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?.parse().ok()?;
    Some(kilobytes * 1024)
}
