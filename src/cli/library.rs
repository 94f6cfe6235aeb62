//! `crossexam library`: an archive to search, earlier fact-checks, and ratings of sites.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::output::{Meter, remark, say, say_json};
use crate::base::language::Language;
use crate::base::progress::Reporter;
use crate::base::text::{count, decode, explain, one_line};
use crate::config::Settings;
use crate::evidence::files;
use crate::evidence::library::{Import, Library};
use crate::lab::eval::Record;
use crate::methods::analysis::Weights;
use crate::models::hub::Hub;
use crate::models::{Embedder, Encoder};
use crate::report::wording;

/// An archive's dump or a feed of fact-checks is far larger than the evidence for one claim.
const MAX_BYTES: u64 = 500_000_000;
const TOP: usize = 5;
const EMPTY: &str = "The library is empty. Start with: crossexam library add FOLDER";

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Index text, Markdown, HTML, PDF or JSON Lines files, or folders of them; run it again to catch up with changes
    Add {
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Import ClaimReview files, or CSV ratings of sites
    Import {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Show the passages that a claim finds
    Search {
        query: String,
        #[arg(long, value_name = "N", default_value_t = TOP)]
        limit: usize,
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// List what the library holds
    List {
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Forget a file, or all that were under a folder; the files themselves stay
    Remove { path: PathBuf },
    /// Measure how often a labelled claim finds one of its own passages in the top five
    Recall {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
}

/// The name that a file keeps in the library, even after it is gone.
fn lasting(path: &Path) -> Result<PathBuf> {
    Ok(path.canonicalize().or_else(|_| std::path::absolute(path))?)
}

pub async fn run(command: Command, settings: &Settings) -> Result<()> {
    let mut library = Library::open(&settings.paths.library())?;
    let meter = Meter::new();
    let progress = meter.reporter();
    let language = if let Command::Search { query, .. } = &command { Language::of(query) } else { Language::English };
    let name = Weights::open(settings.weights.as_deref(), language, &settings.paths.config)?.card.readers.encoder;
    let encoder = async || {
        Encoder::load(&Hub::from_env(settings.offline).folder(&name, &progress).await?, &settings.device.open()?)
    };
    let lines = match command {
        Command::Add { paths } => {
            let files = paths.iter().map(|path| files::list(path)).collect::<Result<Vec<_>>>()?.concat();
            let (summary, mut problems) =
                add(&mut library, &paths, &files, Embedder { name: &name, encoder: &encoder().await? }, &progress)?;
            drop(meter);
            let fatal = (problems.len() == files.len()).then(|| problems.pop()).flatten();
            problems.iter().for_each(|problem| remark(problem));
            if let Some(problem) = fatal {
                bail!("{problem} Nothing was added");
            }
            vec![summary]
        }
        Command::Import { files } => return import(&mut library, &files),
        Command::Search { query, limit, json } => {
            let hits = library.search(&query, None, limit, Embedder { name: &name, encoder: &encoder().await? })?;
            drop(meter);
            if json {
                return say_json(&hits);
            }
            if hits.is_empty() {
                remark(if library.holdings()?.is_empty() { EMPTY } else { "No passage shares a word with that." });
            }
            hits.iter()
                .map(|hit| {
                    format!(
                        "{:.2}  {}\n      {}",
                        hit.score,
                        one_line(&wording::source(&hit.passage)),
                        hit.passage.text
                    )
                })
                .collect()
        }
        Command::List { json: true } => return say_json(&json!(library.holdings()?)),
        Command::List { json: false } => list(&library)?,
        Command::Remove { path } => match library.remove(&lasting(&path)?)? {
            0 => {
                bail!("the library holds nothing from {}. `crossexam library list` shows what it holds", path.display())
            }
            removed => vec![format!("Removed {} from the library.", count(removed, "file"))],
        },
        Command::Recall { files } => {
            let encoder = encoder().await?;
            drop(meter);
            files
                .iter()
                .map(|file| recall(&library, file, Embedder { name: &name, encoder: &encoder }))
                .collect::<Result<_>>()?
        }
    };
    lines.iter().try_for_each(|line| say(line))
}

/// A file that cannot be read costs only itself. Gives a summary, and why each such file was left out.
fn add(
    library: &mut Library,
    roots: &[PathBuf],
    files: &[PathBuf],
    embedder: Embedder<'_>,
    progress: &Reporter,
) -> Result<(String, Vec<String>)> {
    const STEPS_A_FILE: usize = 1000;
    let (mut added, mut passages, mut unchanged, mut problems) = (0, 0, 0, Vec::new());
    for (index, file) in files.iter().enumerate() {
        let report = |share: f32| {
            progress.steps(
                "Indexing",
                ((index as f32 + share) * STEPS_A_FILE as f32) as usize,
                files.len() * STEPS_A_FILE,
            )
        };
        match files::read_file(file, MAX_BYTES).with_context(|| format!("left out {}", file.display())) {
            Err(error) => problems.push(explain(&error)),
            Ok(documents) => match library.add(&lasting(file)?.to_string_lossy(), &documents, embedder, report)? {
                Some(new) => (added, passages) = (added + 1, passages + new),
                None => unchanged += 1,
            },
        }
    }
    let roots = roots.iter().map(|root| lasting(root)).collect::<Result<Vec<_>>>()?;
    let gone = library.remove_if(|holding| {
        let path = Path::new(&holding.path);
        holding.passages > 0 && roots.iter().any(|root| path.starts_with(root)) && !path.exists()
    })?;
    let others = [(unchanged, "unchanged"), (gone, "gone and forgotten"), (problems.len(), "left out")];
    let others: String =
        others.iter().filter(|(files, _)| *files > 0).map(|(files, state)| format!("; {files} {state}")).collect();
    Ok((format!("Indexed {} from {}{others}.", count(passages, "passage"), count(added, "file")), problems))
}

fn import(library: &mut Library, paths: &[PathBuf]) -> Result<()> {
    let mut failures = 0;
    let expand = |path: &PathBuf| {
        if path.is_dir() {
            files::under(path, &["json", "jsonld", "jsonl", "csv", "tsv"])
        } else {
            Ok(vec![path.clone()])
        }
    };
    let paths = paths.iter().map(expand).collect::<Result<Vec<_>>>()?.concat();
    ensure!(!paths.is_empty(), "that folder holds no JSON or CSV file. Name another");
    for path in &paths {
        let read = crate::base::storage::read_bytes(path, MAX_BYTES).and_then(|bytes| Import::parse(&decode(&bytes)));
        match read.with_context(|| format!("could not import {}", path.display())) {
            Ok(import) => {
                library.import(&lasting(path)?.to_string_lossy(), &import)?;
                say(&format!(
                    "{}: imported {}.",
                    path.display(),
                    held([0, import.fact_checks.len(), import.ratings.len()])
                ))?;
                if let Some(first) = import.problems.first() {
                    remark(&format!("  Left out {}, the first at {first}.", count(import.problems.len(), "row")));
                }
            }
            Err(error) if paths.len() == 1 => return Err(error),
            Err(error) => {
                remark(&explain(&error));
                failures += 1;
            }
        }
    }
    ensure!(failures == 0, "{} could not be imported", count(failures, "file"));
    Ok(())
}

fn held(numbers: [usize; 3]) -> String {
    let kinds = numbers.into_iter().zip(["passage", "fact-check", "site rating"]).filter(|(number, _)| *number > 0);
    kinds.map(|(number, noun)| count(number, noun)).collect::<Vec<_>>().join(", ")
}

fn list(library: &Library) -> Result<Vec<String>> {
    let holdings = library.holdings()?;
    if holdings.is_empty() {
        remark(EMPTY);
    }
    let line = |holding: &crate::evidence::library::Holding| {
        format!(
            "{:20}  {}",
            held([holding.passages, holding.fact_checks, holding.domains].map(|number| number as usize)),
            one_line(&holding.path)
        )
    };
    Ok(holdings.iter().map(line).collect())
}

fn recall(library: &Library, file: &Path, embedder: Embedder<'_>) -> Result<String> {
    let records: Vec<Record> =
        Record::read_all(file)?.into_iter().filter(|record| !record.evidence.is_empty()).collect();
    ensure!(!records.is_empty(), "{} holds no claim with evidence to look for", file.display());
    let mut found = 0;
    for record in &records {
        let own: Vec<String> =
            record.evidence.iter().flat_map(crate::evidence::passages::cut).map(|passage| passage.text).collect();
        found += usize::from(
            library.search(&record.claim, None, TOP, embedder)?.iter().any(|hit| own.contains(&hit.passage.text)),
        );
    }
    let share = found as f32 / records.len() as f32;
    Ok(format!(
        "{}: {found} of {} find a passage of their own in the top {TOP} ({share:.2}).",
        file.display(),
        count(records.len(), "claim")
    ))
}
