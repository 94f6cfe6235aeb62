//! A check in forms that other programs and people read: text, JSON, web pages, documents, tables and slides.
//!
//! All of it is made from a folded `Check`, so none of it needs a model, a key or the network.

mod brief;
mod claim_review;
pub mod debate;
mod file_type;
pub mod grounds;
mod handout;
pub mod json;
pub mod lesson;
mod markdown;
mod object;
mod page;
pub mod pieces;
pub mod plain;
pub mod remarks;
pub mod table;
#[cfg(test)]
mod tests;
pub mod wording;

use std::path::{Path, PathBuf};

use anyhow::Result;

use self::brief::Brief;
pub use self::file_type::FileType;
pub use self::object::{Report, RowReport};
#[cfg(test)]
pub use self::tests::cases;
use crate::base::network::is_web;
use crate::base::text::count;
use crate::session::{Check, Grade, Signature};

/// What an export says of the desk that made it.
#[derive(Clone, Debug)]
pub struct ExportOptions {
    /// A teacher's own lesson guide here takes the place of ours.
    pub config_folder: PathBuf,
    /// The desk's ratings, best first.
    pub scale: Vec<Grade>,
    pub organisation: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Markdown: the finding and its sources, then the record
    #[value(alias = "markdown")]
    Md,
    /// One web page, with step buttons
    Html,
    /// The editor's copy: the signed verdict, key quotations and sources, as .docx, .pdf, .html or .md
    Brief,
    /// What `check --json` prints
    Json,
    /// A draft of schema.org ClaimReview markup
    Claimreview,
    /// A page to print for a class, with no answers
    Worksheet,
    /// The worksheet's answers
    AnswerKey,
}

impl Format {
    /// How its file's name ends.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Md => ".md",
            Self::Html => ".html",
            Self::Brief => "-brief.docx",
            Self::Json => ".json",
            Self::Claimreview => ".jsonld",
            Self::Worksheet => "-worksheet.html",
            Self::AnswerKey => "-answers.html",
        }
    }

    /// The type of file that `path` names, unless this format cannot be written as that.
    pub fn file_type(self, path: &Path) -> Result<FileType> {
        use FileType::*;
        let (what, offered): (&str, &[FileType]) = match self {
            Self::Md => ("the record in Markdown", &[Markdown]),
            Self::Html => ("the web page", &[Html]),
            Self::Brief => ("the editor's copy", &[Markdown, Docx, Pdf, Html]),
            Self::Json => ("JSON", &[Json]),
            Self::Claimreview => ("ClaimReview markup", &[JsonLd, Json]),
            Self::Worksheet => ("a worksheet", &[Html]),
            Self::AnswerKey => ("an answer key", &[Html]),
        };
        FileType::choose(path, offered, what)
    }

    /// The whole content of a file at `path`. Nothing is written.
    pub fn export(self, check: &Check, session: Option<&str>, options: &ExportOptions, path: &Path) -> Result<Vec<u8>> {
        let brief = || Brief::of(check, options.organisation.as_deref());
        let text = match (self, self.file_type(path)?) {
            (Self::Brief, FileType::Docx) => return brief::word::write(&brief()),
            (Self::Brief, FileType::Pdf) => return brief::pdf::write(&brief(), brief::pdf::installed_fonts),
            (Self::Brief, FileType::Html) => brief::text::html(&brief())?,
            _ => self.render(check, session, options)?,
        };
        Ok(format!("{}\n", text.trim_end()).into_bytes())
    }

    /// What to tell the person who has just exported `check`.
    pub fn advice(self, check: &Check) -> Vec<String> {
        let mut advice = match self {
            Self::Brief => return brief::advice(check),
            Self::Claimreview if check.signatures.is_empty() => {
                vec!["This draft has no rating, as no one has signed a verdict. `crossexam sign` does that.".into()]
            }
            Self::Claimreview if check.signatures.last().is_some_and(Signature::is_by_a_model) => {
                vec!["A language model wrote this rating, so the draft is not for publishing.".into()]
            }
            Self::Claimreview => vec!["Before you publish this draft, put the address of your review in `url`.".into()],
            Self::Worksheet => handout::advice(check),
            Self::Md | Self::Html | Self::Json | Self::AnswerKey => Vec::new(),
        };
        if matches!(self, Self::Md | Self::Html | Self::Json) && !check.private_notes.is_empty() {
            advice.push(format!("Left out: {}.", count(check.private_notes.len(), "private note")));
        }
        advice
    }

    /// As text. `session` is where the check is saved.
    pub fn render(self, check: &Check, session: Option<&str>, options: &ExportOptions) -> Result<String> {
        match self {
            Self::Md => Ok(markdown::report(check)),
            Self::Html => page::report(check),
            Self::Brief => Ok(brief::text::markdown(&Brief::of(check, options.organisation.as_deref()))),
            Self::Json => json::pretty(&Report::of(check, session)),
            Self::Claimreview => {
                let markup = json::pretty(&claim_review::draft(check, options))?;
                // It is pasted into a script element, which `</script>` in a claim would end.
                Ok(markup.replace('<', "\\u003c"))
            }
            Self::Worksheet => handout::worksheet(check, &options.config_folder),
            Self::AnswerKey => handout::answer_key(check, &options.config_folder),
        }
    }
}

/// The address, if it is safe to make a link of.
fn link(address: Option<&str>) -> Option<String> {
    let url = url::Url::parse(address?).ok().filter(is_web)?;
    Some(url.into())
}
