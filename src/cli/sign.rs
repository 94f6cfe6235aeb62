//! `crossexam sign`: a person's verdict on a saved session.

use anyhow::Result;

use super::BadUsage;
use super::output::say;
use crate::config::Settings;
use crate::desk::archive::Source;
use crate::report::wording;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A path, or an id from `crossexam sessions`
    session: String,
    /// true, mixed, unproven or false, unless config.yaml sets a scale of your own
    rating: String,
    /// Your reason, in up to 2000 characters; a blank line parts its paragraphs
    #[arg(long)]
    note: Option<String>,
    /// Your name; by default, `name` in config.yaml
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

pub fn run(Arguments { session, rating, note, by }: &Arguments, settings: &Settings) -> Result<()> {
    let signer = settings.signer();
    let signature = signer.signature(rating, note.as_deref(), by.as_deref()).map_err(BadUsage)?;
    let path = Source::find(session, &settings.paths.sessions())?.writable().map_err(BadUsage)?;
    signer.sign(&path, signature.clone())?;
    say(&wording::signature(&signature))
}
