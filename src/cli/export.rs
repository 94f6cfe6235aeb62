//! `crossexam export`: a session as a file to share.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use super::BadUsage;
use super::output::{deliver, is_dash, keep_safe, remark, save};
use crate::config::Settings;
use crate::desk::archive::Source;
use crate::desk::overwriting::is_evidence;
use crate::report::{FileType, Format};
use crate::session::Recording;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A path, an id from `crossexam sessions`, or a sample's name
    session: String,
    /// By default, what the file's name ends in, or else md
    #[arg(long, short, ignore_case = true)]
    format: Option<Format>,
    /// Where to write it, in place of standard output; FILE.jsonl is a copy to replay, with no private notes
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn format_named_by(path: &Path) -> Result<Format> {
    use FileType::*;
    Ok(match FileType::choose(path, &[Markdown, Html, Docx, Pdf, Json, JsonLd, JsonLines], "a check")? {
        Html => Format::Html,
        Docx | Pdf => Format::Brief,
        Json => Format::Json,
        JsonLd => Format::Claimreview,
        _ => Format::Md,
    })
}

fn spare_evidence(path: &Path, recording: &Recording) -> Result<()> {
    ensure!(
        !is_evidence(path, recording),
        BadUsage(anyhow!(
            "that would overwrite {}, and this check has evidence of that name. Name another file",
            path.display()
        ))
    );
    Ok(())
}

fn write(content: &[u8], path: &Path) -> Result<()> {
    let was_there = path.is_file();
    save(content, path)?;
    if was_there {
        remark(&format!("Replaced {}, which was there already.", path.display()));
    }
    Ok(())
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let source = Source::find(&arguments.session, &settings.paths.sessions())?;
    let output = arguments.output.as_deref().filter(|path| !is_dash(path));
    keep_safe(source.path(), output)?;
    let recording = source.open()?;
    output.map(|path| spare_evidence(path, &recording)).transpose()?;
    let check = recording.check();
    let format = match (arguments.format, output) {
        (Some(format), _) => format,
        (None, None) => Format::Md,
        (None, Some(path)) if FileType::JsonLines.is_named_by(path) => {
            return write(&source.public_copy()?, path);
        }
        (None, Some(path)) => format_named_by(path).map_err(BadUsage)?,
    };

    let session = source.location();
    let options = settings.export_options();
    match output {
        Some(path) => {
            format.file_type(path).map_err(BadUsage)?;
            write(&format.export(&check, Some(&session), &options, path)?, path)?;
        }
        None => deliver(&format.render(&check, Some(&session), &options)?, None)?,
    }
    if format == Format::Brief && arguments.format.is_none() {
        remark("This is the editor's copy. The whole record comes as .md or .html.");
    }
    format.advice(&check).iter().for_each(|advice| remark(advice));
    Ok(())
}
