//! `crossexam library import`. A file that cannot be read costs only itself.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{MAX_BYTES, contents, lasting};
use crate::base::storage::{extension, read_bytes};
use crate::base::text::{count, decode, explain};
use crate::cli::output::{remark, say};
use crate::evidence::files;
use crate::evidence::library::{Import, Library};
use crate::report::remarks;

/// Of the files in a folder, those that are read.
const EXTENSIONS: [&str; 7] = ["json", "jsonld", "jsonl", "csv", "tsv", "html", "htm"];

pub fn run(library: &mut Library, named: &[PathBuf]) -> Result<()> {
    let mut paths = Vec::new();
    for path in named {
        if path.is_dir() {
            let listing = files::under(path, |file| EXTENSIONS.contains(&extension(file).as_str()));
            listing.warnings.iter().for_each(|warning| remark(&remarks::warning(warning)));
            paths.extend(listing.files);
        } else {
            paths.push(path.clone());
        }
    }
    ensure!(!paths.is_empty(), "that folder holds no JSON, HTML or CSV file. Name another");

    let mut failures = 0;
    for path in &paths {
        match read(path).with_context(|| format!("could not import {}", path.display())) {
            Ok(import) => store(library, path, &import)?,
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

fn read(path: &Path) -> Result<Import> {
    Import::parse(&decode(&read_bytes(path, MAX_BYTES)?))
}

fn store(library: &mut Library, path: &Path, import: &Import) -> Result<()> {
    library.import(&lasting(path)?.to_string_lossy(), import)?;
    say(&format!("{}: imported {}.", path.display(), contents(0, import.fact_checks.len(), import.ratings.len())))?;
    if let Some(first) = import.problems.first() {
        remark(&format!("  Left out {}, the first at {first}.", count(import.problems.len(), "row")));
    }
    Ok(())
}
