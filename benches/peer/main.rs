//! crossexam beside llama.cpp, on the same model file and as many threads:
//!
//! `cargo bench --bench peer -- FOLDER [crossexam's options]`
//!
//! FOLDER holds `llama-bench` and `llama-server`. Build them natively, since a packaged build is slower.

mod calls;
mod llama;

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use self::calls::Recording;
use self::llama::Llama;

const SAMPLE: &str = "free-buses";
/// Each figure is the median of these.
const RUNS: usize = 3;

/// A figure of ours, and the one that it is held against.
struct Row {
    name: &'static str,
    ours: f64,
    other: f64,
}

fn json_of(command: &mut Command) -> Result<Value> {
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("could not run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn number(object: &Value, field: &str) -> Result<f64> {
    object[field].as_f64().with_context(|| format!("there is no {field}"))
}

struct Crossexam<'a> {
    /// So that the user's own settings and library play no part.
    home: &'a Path,
    options: &'a [String],
}

impl Crossexam<'_> {
    fn run(&self, arguments: &[&str]) -> Result<Value> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_crossexam"));
        json_of(command.env("CROSSEXAM_HOME", self.home).args(arguments).args(self.options).arg("--json"))
    }

    fn check_the_sample(&self, flags: &[&str]) -> Result<Recording> {
        let sample = self.run(&["replay", SAMPLE])?;
        let passages = sample["evidence"].as_array().context("the sample has no evidence")?;
        let lines: Vec<String> = passages.iter().map(|passage| json!({"text": passage["text"]}).to_string()).collect();
        let evidence = self.home.join("evidence.jsonl");
        std::fs::write(&evidence, lines.join("\n"))?;

        let claim = sample["claim"].as_str().context("the sample has no claim")?;
        let result = self.run(&[&["check", claim, "--evidence", &evidence.to_string_lossy()], flags].concat())?;
        Recording::read(Path::new(result["session"].as_str().context("the check was not saved")?))
    }
}

async fn one_run(crossexam: &Crossexam<'_>, folder: &Path) -> Result<Vec<Row>> {
    let bench = crossexam.run(&["bench"])?;
    let model = bench["model_file"].as_str().context("choose a built-in model")?;
    let llama = Llama { folder, model, threads: number(&bench, "threads")? as usize };
    let check = crossexam.check_the_sample(&[])?;
    let quick = crossexam.check_the_sample(&["--quick"])?;
    let replay = llama.replay(&check.calls).await?;

    let reading = number(&bench, "prompt_tokens_per_second")?;
    let writing = number(&bench, "generated_tokens_per_second")?;
    let rows = [
        ("reading 1,000 tokens, tokens a second", reading, llama.reading_rate()?),
        ("writing after them", writing, llama.writing_rate()?),
        ("writing in the debate", calls::debate_rate(&check.calls), calls::debate_rate(&replay)),
        ("a whole check, seconds", check.seconds, calls::seconds(&replay)),
        ("tokens read in it", calls::tokens_read(&check.calls), calls::tokens_read(&replay)),
        ("first reading, against our whole check", check.first_reading, check.seconds),
        ("verdict, against our whole check", check.verdict, check.seconds),
        ("--quick, against our whole check", quick.seconds, check.seconds),
    ];
    Ok(rows.map(|(name, ours, other)| Row { name, ours, other }).into())
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

#[tokio::main]
async fn main() -> Result<()> {
    // Cargo adds `--bench`.
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let Some((folder, options)) = arguments.split_first() else {
        println!("Skipped. To run it: cargo bench --bench peer -- FOLDER, which holds llama-bench and llama-server");
        return Ok(());
    };

    let home = tempfile::tempdir()?;
    let crossexam = Crossexam { home: home.path(), options };
    let mut runs = Vec::new();
    for run in 1..=RUNS {
        runs.push(one_run(&crossexam, Path::new(folder)).await?);
        // One run takes minutes on two cores, so each is shown as it ends.
        print_table(&format!("run {run} of {RUNS}"), &runs[run - 1..]);
    }
    print_table(&format!("median of {RUNS} runs"), &runs);
    Ok(())
}

fn print_table(title: &str, runs: &[Vec<Row>]) {
    println!("{title:42}{:>10}{:>10}{:>8}", "ours", "other", "ratio");
    for (index, Row { name, .. }) in runs[0].iter().enumerate() {
        let ours = median(runs.iter().map(|rows| rows[index].ours));
        let other = median(runs.iter().map(|rows| rows[index].other));
        println!("{name:42}{ours:10.1}{other:10.1}{:8.2}", ours / other);
    }
}
