//! `crossexam bench`: the model's rates, and the cost of one whole check of a fixed claim.

use anyhow::Result;
use serde_json::Value;

use super::meter::Meter;
use super::output::{say_all, say_json};
use crate::config::Settings;
use crate::lab::bench::{self, Figure};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// `None` for a figure that does not apply.
fn line(Figure { name, value, .. }: &Figure) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(format!("{name:52}{text}")),
        number => Some(format!("{name:52}{number}")),
    }
}

pub async fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let figures = bench::measure(settings.options(), &Meter::new().reporter()).await?;
    if arguments.json {
        return say_json(&figures.into_iter().map(|figure| (figure.field, figure.value)).collect::<Value>());
    }
    say_all(figures.iter().filter_map(line))
}
