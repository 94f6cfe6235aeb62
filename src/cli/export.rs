//! `crossexam export`: a session as a file to share.

use std::path::{Path, PathBuf};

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

impl Arguments {
    fn format(&self) -> Format {
        let name = self.output.as_deref().map(Path::to_string_lossy).unwrap_or_default();
        let told_by_name = [Format::Html, Format::Json, Format::Claimreview];
        let named = told_by_name.into_iter().find(|format| name.ends_with(format.suffix()));
        self.format.or(named).unwrap_or(Format::Md)
    }
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let source = Source::find(&arguments.session, &settings.paths.sessions())?;
    let output = arguments.output.as_deref();
    keep_safe(source.path(), output)?;
    let format = arguments.format();
    let check = source.open()?.check();
    deliver(&format.render(&check, Some(&source.location()), &settings.export_options())?, output)?;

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
