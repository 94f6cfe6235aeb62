//! `crossexam library add`. A file that cannot be read costs only itself.

use std::path::{Path, PathBuf};
use std::slice;

use anyhow::{Context, Result, bail};

use super::{MAX_BYTES, NamedEncoder, lasting};
use crate::base::language::Language;
use crate::base::progress::Reporter;
use crate::base::text::{count, explain};
use crate::cli::meter::Meter;
use crate::cli::output::{remark, say};
use crate::config::Settings;
use crate::evidence::files;
use crate::evidence::formats::Contents;
use crate::evidence::library::Library;
use crate::models::Embedder;
use crate::report::remarks;
use crate::session::Warning;

/// So that the bar moves within one large file.
const STEPS_A_FILE: usize = 1000;

#[derive(Default)]
struct Indexed {
    files: usize,
    passages: usize,
    unchanged: usize,
    /// Why each file that was left out was.
    problems: Vec<String>,
    /// On files that were added all the same.
    notes: Vec<String>,
    attachments_left_out: usize,
}

/// How many files these warnings name as not read.
fn left_out(warnings: &[Warning]) -> usize {
    let named = |warning: &Warning| match warning {
        Warning::FileLeftOut { .. } => 1,
        Warning::FilesSkipped { files, .. } => files.len(),
        _ => 0,
    };
    warnings.iter().map(named).sum()
}

pub async fn run(library: &mut Library, roots: &[PathBuf], settings: &Settings) -> Result<()> {
    let mut paths = Vec::new();
    let mut skipped = 0;
    for root in roots {
        // A folder that has been emptied still has to be caught up with.
        let listing = if root.is_dir() && !indexed_under(library, slice::from_ref(root))?.is_empty() {
            files::under(root, files::is_known_kind)
        } else {
            files::list(root)?
        };
        listing.warnings.iter().for_each(|warning| remark(&remarks::warning(warning)));
        skipped += left_out(&listing.warnings);
        paths.extend(listing.files);
    }
    let encoder = NamedEncoder::load(Language::English, settings).await?;
    let mut indexed = index(library, &paths, encoder.embedder(), &Meter::new().reporter())?;
    let gone = forget_gone(library, roots)?;

    let has_failed = indexed.problems.len() == paths.len();
    let last_problem = if has_failed { indexed.problems.pop() } else { None };
    for problem in indexed.notes.iter().chain(&indexed.problems) {
        remark(problem);
    }
    if let Some(problem) = last_problem {
        bail!("{problem} Nothing was added");
    }

    let mut summary = format!("Indexed {} from {}", count(indexed.passages, "passage"), count(indexed.files, "file"));
    let unread = skipped + indexed.problems.len() + indexed.attachments_left_out;
    let others = [(indexed.unchanged, "unchanged"), (gone, "gone and forgotten"), (unread, "left out")];
    for (files, state) in others.into_iter().filter(|(files, _)| *files > 0) {
        summary += &format!("; {files} {state}");
    }
    say(&format!("{summary}."))
}

fn index(library: &mut Library, paths: &[PathBuf], embedder: Embedder<'_>, progress: &Reporter) -> Result<Indexed> {
    let mut indexed = Indexed::default();
    for (done, path) in paths.iter().enumerate() {
        let documents = match files::read_file(path, MAX_BYTES).with_context(|| format!("left out {}", path.display()))
        {
            Ok(Contents { documents, warnings }) => {
                indexed.notes.extend(warnings.iter().map(remarks::warning));
                indexed.attachments_left_out += left_out(&warnings);
                documents
            }
            Err(error) => {
                let was_indexed = !indexed_under(library, slice::from_ref(path))?.is_empty();
                let kept = if was_indexed { " The library keeps what it read from it before." } else { "" };
                indexed.problems.push(format!("{}{kept}", explain(&error)));
                continue;
            }
        };
        let report = |share: f32| {
            let steps = (done as f32 + share) * STEPS_A_FILE as f32;
            progress.steps("Indexing", steps as usize, paths.len() * STEPS_A_FILE);
        };
        match library.add(&lasting(path)?.to_string_lossy(), &documents, embedder, report)? {
            Some(passages) => {
                indexed.files += 1;
                indexed.passages += passages;
            }
            None => indexed.unchanged += 1,
        }
    }
    Ok(indexed)
}

/// Forgets the files under `roots` that were indexed once, and are no longer there. Gives how many.
fn forget_gone(library: &mut Library, roots: &[PathBuf]) -> Result<usize> {
    let mut gone = indexed_under(library, roots)?;
    gone.retain(|path| !Path::new(path).exists());
    gone.iter().try_for_each(|path| library.forget_passages(path))?;
    Ok(gone.len())
}

/// The paths of the files there that have passages in the library.
fn indexed_under(library: &Library, roots: &[PathBuf]) -> Result<Vec<String>> {
    let roots: Vec<PathBuf> = roots.iter().map(|root| lasting(root)).collect::<Result<_>>()?;
    let paths = library.holdings()?.into_iter().filter(|holding| holding.passages > 0).map(|holding| holding.path);
    Ok(paths.filter(|path| roots.iter().any(|root| Path::new(path).starts_with(root))).collect())
}
