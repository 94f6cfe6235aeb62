//! `crossexam replay`: a recording, on the screen, as text or as JSON.

use anyhow::Result;

use super::Format;
use super::output::{say_all, say_json};
use crate::config::Settings;
use crate::desk::archive::Source;
use crate::report::{Report, plain};
use crate::session::Check;
use crate::tui;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A path, an id from `crossexam sessions`, or a sample's name
    session: String,
    /// Start at the claim, and go one step at a time with the arrow keys
    #[arg(long)]
    step: bool,
    /// How many times faster than it ran
    #[arg(long, value_name = "X", default_value = "1", value_parser = speed)]
    speed: f64,
    #[command(flatten)]
    format: Format,
}

fn speed(text: &str) -> Result<f64, &'static str> {
    let speed = text.trim_end_matches(['x', '×']).parse().ok();
    speed.filter(|speed| (0.01..=10_000.0).contains(speed)).ok_or("give a number from 0.01 to 10000, such as 2")
}

pub async fn run(arguments: Arguments, settings: Settings) -> Result<()> {
    let source = Source::find(&arguments.session, &settings.paths.sessions())?;
    let events = source.open()?.events;
    if arguments.format.is_screen() {
        let start =
            tui::Start::Replay { path: source.path(), events, stepping: arguments.step, speed: arguments.speed };
        return super::show(start, settings).await;
    }
    print(&Check::fold(&events), &source, arguments.format.json)
}

pub fn print(check: &Check, source: &Source, as_json: bool) -> Result<()> {
    if as_json {
        return say_json(&Report::of(check, Some(&source.location())));
    }
    say_all(plain::blocks(check).into_iter().map(|block| block + "\n"))
}
