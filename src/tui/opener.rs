//! Opens a passage's source in the program that the desktop has for it. Nothing here goes through a shell.
//!
//! A session may be someone else's, so what it names is not trusted: a link must be to the web, and a file must be a
//! document that holds the passage.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use url::Url;
use walkdir::WalkDir;

use crate::base::environment::environment;
use crate::base::network::is_web;
use crate::base::storage::file_name;
use crate::evidence::library::Library;
use crate::evidence::{files, passages};
use crate::session::{Document, Origin};

const PROGRAM: &str = if cfg!(target_os = "macos") {
    "open"
} else if cfg!(windows) {
    "explorer"
} else {
    "xdg-open"
};
/// How far a folder is searched for a file, so that a home folder does not take minutes.
const DEEPEST: usize = 4;
const MOST_ENTRIES: usize = 20_000;
const PATIENCE: Duration = Duration::from_millis(700);

fn link(passage: &Document) -> Option<Url> {
    let mut url = Url::parse(passage.url.as_deref()?).ok().filter(is_web)?;
    if let Some(page) = passage.locator.page.filter(|_| url.fragment().is_none()) {
        url.set_fragment(Some(&format!("page={page}")));
    }
    Some(url)
}

pub fn can_open(passage: &Document) -> bool {
    link(passage).is_some() || matches!(passage.origin, Origin::File(_))
}

/// Gives what was opened. `brought` are the files and folders that were given as evidence since the screen opened.
pub fn open(passage: &Document, brought: &[PathBuf], library: &Path) -> Result<String> {
    if let Some(url) = link(passage) {
        launch(url.as_str().as_ref()).with_context(|| format!("could not open {url}"))?;
        return Ok(url.into());
    }
    let Origin::File(name) = &passage.origin else {
        bail!("this passage names no page or file, so none can be opened")
    };

    let mut places = brought.to_vec();
    if let Some(library) = Library::existing(library)? {
        places.extend(library.holdings()?.into_iter().map(|holding| PathBuf::from(holding.path)));
    }
    places.push(".".into());
    let file = find(name, passage, &places).with_context(|| {
        format!("no {name} under this folder or in your library holds that passage. Start crossexam in its folder")
    })?;

    // A whole path cannot be taken for an option.
    let file = std::path::absolute(file)?;
    launch(file.as_os_str()).with_context(|| format!("could not open {}", file.display()))?;
    Ok(file.display().to_string())
}

/// A session holds a file's name and not its path, as it may be handed on.
fn find(name: &str, passage: &Document, places: &[PathBuf]) -> Option<PathBuf> {
    let name = file_name(Path::new(name));
    let under = |place| {
        let entries = WalkDir::new(place).max_depth(DEEPEST).into_iter();
        let shown = entries.filter_entry(|entry| entry.depth() == 0 || !file_name(entry.path()).starts_with('.'));
        shown.flatten().take(MOST_ENTRIES).map(walkdir::DirEntry::into_path)
    };
    let mut named = places.iter().flat_map(under).filter(|path| file_name(path) == name);
    named.find(|path| path.is_file() && files::is_known_kind(path) && holds(path, passage))
}

fn holds(file: &Path, passage: &Document) -> bool {
    let Ok(contents) = files::read(file) else { return false };
    contents.documents.iter().flat_map(passages::cut).any(|found| found.text == passage.text)
}

fn launch(target: &OsStr) -> Result<()> {
    ensure!(environment("SSH_CONNECTION").is_none(), "over SSH it would open on the wrong machine. y copies it");
    let mut command = Command::new(PROGRAM);
    command.arg(target).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().ok().with_context(|| format!("{PROGRAM} is not installed. y copies it"))?;

    // It may stay for as long as its window does, so only a prompt failure is waited for.
    let (sender, ended) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait()));
    let has_failed = matches!(ended.recv_timeout(PATIENCE), Ok(Ok(status)) if !status.success());
    // Explorer reports a failure whatever happens.
    ensure!(!has_failed || cfg!(windows), "{PROGRAM} has no program for it. y copies it");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Locator;

    #[test]
    fn only_a_link_to_the_web_is_opened_and_at_the_passages_page() {
        let at = |url: &str| Document { url: Some(url.into()), locator: Locator::on_page(4), ..Document::default() };
        assert_eq!(link(&at("https://a.example/x.pdf")).unwrap().as_str(), "https://a.example/x.pdf#page=4");
        for address in ["file:///etc/passwd", "javascript:alert(1)", "--help", "smb://host/share"] {
            assert!(!can_open(&at(address)), "{address}");
        }
    }

    #[test]
    fn a_file_is_found_by_its_name_only_if_it_is_a_document_that_holds_the_passage() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("a/notes.txt", "Trams run."), ("b/notes.txt", "Fares stay."), ("run.sh", "Fares stay.")] {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let places = [folder.path().to_owned()];
        assert_eq!(find("notes.txt", &Document::new("Fares stay."), &places), Some(folder.path().join("b/notes.txt")));
        assert_eq!(find("notes.txt", &Document::new("Fares rise."), &places), None);
        assert_eq!(find("run.sh", &Document::new("Fares stay."), &places), None);
    }
}
