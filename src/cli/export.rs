//! `crossexam export`: a session as a file to share.

use std::path::PathBuf;

use anyhow::Result;

use super::output::{deliver, keep_safe, remark};
use crate::config::Settings;
use crate::desk::archive::Source;
use crate::report::Format;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A path, an id from `crossexam sessions`, or a sample's name
    session: String,
    /// By default, what the file's name ends in, or else md
    #[arg(long, short, ignore_case = true)]
    format: Option<Format>,
    /// Where to write it, in place of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let (source, output) = (Source::find(&arguments.session, &settings.paths.sessions())?, arguments.output.as_deref());
    source.path().iter().try_for_each(|session| keep_safe(session, output))?;
    let is_named = |format: &Format| output.is_some_and(|path| path.to_string_lossy().ends_with(format.suffix()));
    let format = arguments
        .format
        .or([Format::Html, Format::Json, Format::Claimreview].into_iter().find(is_named))
        .unwrap_or(Format::Md);
    let check = source.open()?.check();
    deliver(&format.render(&check, Some(&source.location()), settings)?, output)?;
    match format {
        Format::Claimreview if check.signatures.is_empty() => {
            remark("This draft has no rating, as no one has signed a verdict. `crossexam sign` does that.")
        }
        Format::Claimreview => remark("Before you publish this draft, put the address of your review in `url`."),
        Format::Worksheet => remark("The answers are a page of their own: --format answer-key."),
        _ => {}
    }
    Ok(())
}
