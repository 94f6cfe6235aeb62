//! Reads the files and folders that a user brings. What is not read is named.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::formats::{self, Contents, Format, KINDS};
use crate::base::storage::{extension, file_name, read_bytes};
use crate::base::text::explain;
use crate::session::Warning;

const MAX_BYTES: u64 = 20_000_000;

#[derive(Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    pub warnings: Vec<Warning>,
}

pub fn is_known_kind(path: &Path) -> bool {
    Format::of_extension(&extension(path)).is_some()
}

/// `path` itself, or each file of a known kind under it.
pub fn list(path: &Path) -> Result<Listing> {
    ensure!(path.exists(), "there is no evidence file {}. Check the path", path.display());
    if !path.is_dir() {
        return Ok(Listing { files: vec![path.into()], warnings: Vec::new() });
    }
    let listing = under(path, is_known_kind);
    ensure!(!listing.files.is_empty(), "the folder {} holds no {KINDS} file. Name another", path.display());
    Ok(listing)
}

/// Systems and editors keep these for themselves, and do not show them.
fn is_hidden(path: &Path) -> bool {
    let name = file_name(path);
    name.starts_with('.') || name.starts_with("~$") || ["Thumbs.db", "desktop.ini", "__MACOSX"].contains(&name.as_str())
}

/// A browser saves a page's pictures and advertisements in a folder beside it.
fn is_part_of_a_page(folder: &Path) -> bool {
    let name = file_name(folder);
    let is_beside =
        |page: &str| ["html", "htm"].iter().any(|kind| folder.with_file_name(format!("{page}.{kind}")).is_file());
    folder.is_dir() && name.strip_suffix("_files").is_some_and(is_beside)
}

pub fn under(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Listing {
    let mut listing = Listing::default();
    let mut skipped = Vec::new();
    let mut entries = WalkDir::new(folder).follow_links(true).min_depth(1).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        let path = match entry {
            Ok(entry) => entry.into_path(),
            Err(error) => {
                let file = error.path().unwrap_or(folder).display().to_string();
                let reason = "It could not be opened. Check its permissions, or where it links to.".into();
                listing.warnings.push(Warning::FileLeftOut { file, reason });
                continue;
            }
        };
        if is_hidden(&path) || is_part_of_a_page(&path) {
            if path.is_dir() {
                entries.skip_current_dir();
            }
        } else if path.is_file() && is_wanted(&path) {
            listing.files.push(path);
        } else if !path.is_dir() {
            skipped.push(path.strip_prefix(folder).unwrap_or(&path).display().to_string());
        }
    }
    if !skipped.is_empty() {
        listing.warnings.push(Warning::FilesSkipped { folder: folder.display().to_string(), files: skipped });
    }
    listing
}

/// In a folder, a file that cannot be read costs only itself.
pub fn read(path: &Path) -> Result<Contents> {
    let Listing { files, warnings } = list(path)?;
    let mut contents = Contents { documents: Vec::new(), warnings };
    let mut first_failure = None;
    for file in files {
        match read_file(&file, MAX_BYTES) {
            Ok(read) => contents.add(read),
            Err(error) => {
                contents
                    .warnings
                    .push(Warning::FileLeftOut { file: file.display().to_string(), reason: explain(&error) });
                first_failure
                    .get_or_insert(error.context(format!("could not read the evidence in {}", file.display())));
            }
        }
    }
    match first_failure {
        Some(error) if contents.documents.is_empty() => Err(error),
        _ => Ok(contents),
    }
}

pub fn read_file(path: &Path, limit: u64) -> Result<Contents> {
    formats::read(&file_name(path), &read_bytes(path, limit)?, Format::of_extension(&extension(path)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::remarks;

    #[test]
    fn a_folders_unread_files_are_named_and_the_rest_are_used() {
        let folder = tempfile::tempdir().unwrap();
        let files = [
            ("notes.txt", "Fares stay."),
            ("torn.pdf", "%PDF-1.7 and no more"),
            ("old/photo.heic", ""),
            ("~$notes.docx", ""),
            ("story.html", "<p>Trams run."),
            ("story_files/advert.html", "<p>Buy now."),
        ];
        for (name, text) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let Contents { documents, warnings } = read(folder.path()).unwrap();
        assert_eq!(documents.iter().map(|document| &document.text).collect::<Vec<_>>(), ["Fares stay.", "Trams run."]);
        let [skipped, torn] = &warnings.iter().map(remarks::warning).collect::<Vec<_>>()[..] else {
            panic!("{warnings:?}")
        };
        assert!(skipped.ends_with("photo.heic.") && torn.contains("torn.pdf. The PDF is damaged"), "{skipped} {torn}");
        assert!(
            format!("{:#}", read(&folder.path().join("torn.pdf")).unwrap_err())
                .contains("torn.pdf: the PDF is damaged")
        );
    }
}
