//! What a file's name asks for. A file holds what its name says, or is not written.

use std::path::Path;

use anyhow::{Result, anyhow};

use super::wording::series;
use crate::base::storage::extension;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileType {
    Markdown,
    Html,
    Json,
    JsonLd,
    JsonLines,
    Docx,
    Pdf,
    Csv,
    Tsv,
    Xlsx,
}

impl FileType {
    /// The usual one first.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Markdown => &["md", "markdown"],
            Self::Html => &["html", "htm"],
            Self::Json => &["json"],
            Self::JsonLd => &["jsonld"],
            Self::JsonLines => &["jsonl", "ndjson"],
            Self::Docx => &["docx"],
            Self::Pdf => &["pdf"],
            Self::Csv => &["csv"],
            Self::Tsv => &["tsv"],
            Self::Xlsx => &["xlsx"],
        }
    }

    pub fn is_named_by(self, path: &Path) -> bool {
        self.extensions().contains(&extension(path).as_str())
    }

    /// The one of `offered` that `path` names. A name that promises nothing gets the first, which must be text.
    /// `what` is to be written, as a refusal words it.
    pub fn choose(path: &Path, offered: &[Self], what: &str) -> Result<Self> {
        let ending = extension(path);
        // As in "fares-2.50".
        let is_no_extension = !ending.starts_with(|first: char| first.is_ascii_alphabetic()) || ending.contains(' ');
        let promises_nothing = is_no_extension || ["txt", "out", "tmp"].contains(&ending.as_str());
        let chosen = offered.iter().find(|offer| promises_nothing || offer.is_named_by(path));
        chosen.copied().ok_or_else(|| {
            let endings: Vec<String> = offered.iter().map(|offer| format!(".{}", offer.extensions()[0])).collect();
            anyhow!("{what} cannot be written as a .{ending} file. End the name in {}", series(&endings, "or"))
        })
    }
}
