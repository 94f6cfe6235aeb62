//! Tells a check's own evidence files from other files, so that an export never takes the place of one.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::base::storage::file_name;
use crate::session::{Document, Happening, Origin, Recording};

/// An export says what it is within this many bytes.
const OPENING_BYTES: u64 = 64_000;
/// How each export that is text starts, and words that it goes on to hold.
const EXPORTS: [(&str, &str); 6] = [
    ("# Claim: ", "\n## Finding\n"),
    ("Fact check\n\n# ", "\n## Sources\n"),
    ("<!doctype html>", "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"),
    ("{", "\n  \"p_true\": "),
    ("{", "\n  \"creativeWorkStatus\": \"Draft\""),
    ("{\"format\":\"crossexam-session\"", ""),
];

/// A session knows its files by name alone. So a namesake in another folder counts too, unless it is an export.
pub fn is_evidence(path: &Path, recording: &Recording) -> bool {
    let Some(target) = path.canonicalize().ok().filter(|target| target.is_file()) else { return false };
    let names = [file_name(path), file_name(&target)].map(|name| name.to_lowercase());
    let is_from_it = |document: &Document| match &document.origin {
        Origin::File(origin) => {
            origin.to_lowercase().split(['/', '\\']).any(|part| names.iter().any(|name| name == part))
        }
        _ => false,
    };
    let was_brought = recording.events.iter().any(|event| match &event.what {
        Happening::EvidenceBrought { documents } => documents.iter().any(is_from_it),
        _ => false,
    });
    let gave_a_passage = recording.check().ledger.entries().iter().any(|entry| is_from_it(&entry.passage.source));
    (was_brought || gave_a_passage) && !is_export(&target)
}

fn is_export(path: &Path) -> bool {
    let mut opening = Vec::new();
    let is_read = File::open(path).and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut opening)).is_ok();
    let text = String::from_utf8_lossy(&opening);
    is_read && EXPORTS.iter().any(|(start, words)| text.trim_start().starts_with(start) && text.contains(words))
}
