//! `crossexam passages`: how files and links are read, before any check is run on them.

use std::path::PathBuf;

use anyhow::Result;

use super::output::{remark, say_all, say_json};
use crate::base::text::one_line;
use crate::check::Brought;
use crate::config::Settings;
use crate::evidence::passages::cut;
use crate::report::{remarks, wording};
use crate::session::Document;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A file, a folder or a link, as --evidence takes it
    #[arg(required = true, value_name = "PATH")]
    places: Vec<PathBuf>,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

pub async fn run(Arguments { places, json }: Arguments, settings: &Settings) -> Result<()> {
    let brought = Brought::named(places).read(None, &settings.search_options()).await?;
    for warning in &brought.warnings {
        remark(&remarks::warning(warning));
    }
    let passages: Vec<Document> = brought.documents.iter().flat_map(cut).collect();
    if json {
        return say_json(&passages);
    }
    say_all(passages.iter().map(|passage| format!("{}\n    {}", one_line(&wording::source(passage)), passage.text)))
}
