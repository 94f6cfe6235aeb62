//! The command line: one file a command. Each reads its arguments, calls the layers below, and prints.

mod amend;
mod batch;
mod bench;
mod calibrate;
mod check;
mod doctor;
mod eval;
mod experiences;
mod export;
mod learn;
mod library;
mod live;
mod manual;
mod meter;
mod output;
mod passages;
mod replay;
mod resume;
mod sessions;
mod sign;
mod teach;
mod train;
mod worth;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow, bail};
use clap::{Parser, Subcommand};

use crate::base::environment::environment;
use crate::base::log::{self, Cause};
use crate::base::panics;
use crate::base::paths::Paths;
use crate::base::text::{byte_size, explain};
use crate::config::{Flags, Settings};
use crate::models::catalog;
use crate::tui;

/// Paste a headline, watch two teams debate it over the evidence, and get a verdict that shows what it rests on.
///
/// With no command, crossexam opens its home screen.
#[derive(Debug, Parser)]
#[command(
    name = "crossexam",
    version,
    after_help = "Exit status: 0 for any verdict, 1 for a failure, 2 for bad usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: Flags,
    /// Add a log of what happens to this file; it holds no keys and no claims
    #[arg(long, global = true, value_name = "FILE", help_heading = "Options for every command")]
    log: Option<PathBuf>,
}

#[derive(Debug, Subcommand, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Command {
    /// Check a headline
    Check(check::Arguments),
    /// Play a saved or sample session; needs no model, key or network
    Replay(replay::Arguments),
    /// Finish a check that was cut short, without repeating its finished steps
    Resume(resume::Arguments),
    /// Take a class through a session, one step at a time
    Teach(teach::Arguments),
    /// List saved and sample sessions
    Sessions(sessions::Arguments),
    /// Strike or add evidence and score again, question a team, or add a note
    Amend(amend::Arguments),
    /// Sign your own verdict on a session
    Sign(sign::Arguments),
    /// Write a session as the editor's copy, Markdown, a web page, JSON, ClaimReview or a worksheet
    Export(export::Arguments),
    /// Check a file of headlines; an interrupted run resumes
    Batch(batch::Arguments),
    /// Show the passages that files or links give as evidence; needs no model
    Passages(passages::Arguments),
    /// Keep an archive, earlier fact-checks and ratings of sites, for every check to search
    #[command(subcommand)]
    Library(library::Command),
    /// Score a method on labelled claims; an interrupted run resumes
    Eval(eval::Arguments),
    /// Measure how well the chosen model reads evidence, so that verdicts can weigh its reading; about 60 short calls
    Calibrate(calibrate::Arguments),
    /// Try the settings, models, server, search, device and terminal, and say how to mend each; downloads nothing
    Doctor {
        /// Time and compare the networks at their real sizes, which takes minutes on a small CPU; a GPU always does
        #[arg(long)]
        full: bool,
    },
    /// Train the Analysis Agent on labelled claims; an interrupted run resumes
    Train(train::Arguments),
    /// Score or train the model that puts an article's claims in order
    #[command(hide = true)]
    Worth(worth::Arguments),
    /// Build RoE's experiences from its mistakes on labelled claims; an interrupted run resumes
    Learn(learn::Arguments),
    /// List, import and export RoE's experiences
    #[command(subcommand)]
    Experiences(experiences::Command),
    /// Measure speed and memory on this machine
    Bench(bench::Arguments),
    /// Print a shell's completions
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, as roff
    Man,
}

#[derive(Debug, clap::Args)]
struct Format {
    /// Print text, even on a terminal
    #[arg(long, conflicts_with = "json")]
    plain: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Format {
    fn is_screen(&self) -> bool {
        !self.plain && !self.json && has_screen()
    }
}

#[derive(Debug, clap::Args)]
struct Jobs {
    /// Claims at a time; 2 on the built-in model and 4 on a server by default
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=64))]
    jobs: Option<u8>,
}

impl Jobs {
    fn count(&self, settings: &Settings) -> usize {
        self.jobs.map_or(if settings.model.is_builtin() { 2 } else { 4 }, usize::from)
    }
}

fn has_screen() -> bool {
    io::stdout().is_terminal() && environment("TERM").as_deref() != Some("dumb")
}

/// A mistake in what was asked for, as opposed to a failure in doing it.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
struct BadUsage(anyhow::Error);

async fn dispatch(command: Option<Command>, flags: Flags) -> Result<()> {
    let settings = || anyhow::Ok(Settings::load(flags.clone(), Paths::find()?).map_err(BadUsage)?);
    let Some(command) = command else {
        if !has_screen() {
            bail!(BadUsage(anyhow!("the home screen needs a terminal. For text, run: crossexam check \"A headline\"")));
        }
        return show(tui::Start::Home, settings()?).await;
    };
    if matches!(command, Command::Check(_) | Command::Batch(_) | Command::Eval(_) | Command::Calibrate(_)) {
        mention_better_model(&settings()?);
    }
    match command {
        Command::Check(arguments) => check::run(arguments, settings()?).await,
        Command::Replay(arguments) => replay::run(arguments, settings()?).await,
        Command::Resume(arguments) => resume::run(arguments, settings()?).await,
        Command::Teach(arguments) => teach::run(arguments, settings()?).await,
        Command::Sessions(arguments) => sessions::run(arguments, &settings()?),
        Command::Amend(arguments) => amend::run(arguments, &settings()?).await,
        Command::Sign(arguments) => sign::run(&arguments, &settings()?),
        Command::Export(arguments) => export::run(&arguments, &settings()?),
        Command::Batch(arguments) => batch::run(&arguments, &settings()?).await,
        Command::Passages(arguments) => passages::run(arguments, &settings()?).await,
        Command::Worth(arguments) => worth::run(arguments, &settings()?).await,
        Command::Library(command) => library::run(command, &settings()?).await,
        Command::Eval(arguments) => eval::run(&arguments, &settings()?).await,
        Command::Calibrate(arguments) => calibrate::run(&arguments, &settings()?).await,
        Command::Doctor { full } => doctor::run(flags.clone(), Paths::find()?, full).await,
        Command::Train(arguments) => train::run(&arguments, &settings()?).await,
        Command::Learn(arguments) => learn::run(&arguments, &settings()?).await,
        Command::Experiences(command) => experiences::run(command, &settings()?),
        Command::Bench(arguments) => bench::run(&arguments, &settings()?).await,
        Command::Completions { shell } => manual::completions(shell),
        Command::Man => manual::man(),
    }
}

fn mention_better_model(settings: &Settings) {
    if settings.keeps_smaller_model {
        let download = byte_size(catalog::CHAT_3B.bytes);
        output::remark(&format!(
            "Using the 1.7b model, which you have. --model 3b gives better verdicts, and is a {download} download."
        ));
    }
}

/// Runs the screen, then says where the last check was saved.
async fn show(start: tui::Start, settings: Settings) -> Result<()> {
    // Only a command that asked for a check fails with it.
    let is_for_a_check = matches!(start, tui::Start::Check(_) | tui::Start::Choose(_));
    match tui::run(start, settings).await? {
        Some(last) if is_for_a_check => live::conclude(&last?),
        Some(Ok(record)) => {
            live::mention_session(&record);
            Ok(())
        }
        Some(Err(_)) | None => Ok(()),
    }
}

fn run_logged(Cli { command, flags, log }: Cli) -> Result<()> {
    let log_file = log.or_else(|| environment("CROSSEXAM_LOG").map(PathBuf::from));
    let _flush_at_exit = log_file.as_deref().map(log::start).transpose().map_err(BadUsage)?;
    let name = command.as_ref().map_or("home", <&str>::from);
    tracing::info!(version = env!("CARGO_PKG_VERSION"), system = std::env::consts::OS, command = name, "started");

    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(dispatch(command, flags));
    // A model that is still loading must not keep the user waiting.
    runtime.shutdown_background();
    match &result {
        Ok(()) => tracing::info!("finished"),
        Err(error) => tracing::error!(cause = %Cause(error), bad_usage = error.is::<BadUsage>(), "failed"),
    }
    result
}

/// As when the output goes to `head`.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Runs the `crossexam` command with this process's arguments.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    panics::before_report(tui::restore_terminal);
    match run_logged(cli) {
        Err(error) if !is_closed_pipe(&error) => {
            output::remark(&format!("crossexam: {}", explain(&error)));
            ExitCode::from(if error.is::<BadUsage>() { 2 } else { 1 })
        }
        _ => ExitCode::SUCCESS,
    }
}
