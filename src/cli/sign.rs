//! `crossexam sign`: a person's verdict on a saved session.

use anyhow::Result;

use super::BadUsage;
use super::output::say;
use crate::config::Settings;
use crate::desk::archive::Source;
use crate::desk::signing;
use crate::report::wording;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A path, or an id from `crossexam sessions`
    session: String,
    /// true, mixed, unproven or false, unless config.yaml sets a scale of your own
    rating: String,
    /// Your reason
    #[arg(long)]
    note: Option<String>,
    /// Your name; by default, `name` in config.yaml
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let signature = signing::signature(&arguments.rating, arguments.note.as_deref(), arguments.by.as_deref(), settings)
        .map_err(BadUsage)?;
    let path = Source::find(&arguments.session, &settings.paths.sessions())?.writable().map_err(BadUsage)?;
    signing::sign(&path, signature.clone(), settings)?;
    say(&wording::signature(&signature))
}
