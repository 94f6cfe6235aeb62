//! A check in forms that other programs and people read: text, JSON, Markdown, web pages and slides.
//!
//! All of it is made from a folded `Check`, so none of it needs a model, a key or the network.

mod claim_review;
pub mod debate;
pub mod grounds;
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

use std::path::PathBuf;

use anyhow::Result;

pub use self::object::{Report, RowReport};
use crate::base::network::is_web;
use crate::session::{Check, Grade};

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
            Self::Json => ".json",
            Self::Claimreview => ".jsonld",
            Self::Worksheet => "-worksheet.html",
            Self::AnswerKey => "-answers.html",
        }
    }

    /// `session` is where the check is saved.
    pub fn render(self, check: &Check, session: Option<&str>, options: &ExportOptions) -> Result<String> {
        match self {
            Self::Md => Ok(markdown::report(check)),
            Self::Html => page::report(check),
            Self::Json => json::pretty(&Report::of(check, session)),
            Self::Claimreview => {
                let markup = json::pretty(&claim_review::draft(check, options))?;
                // It is pasted into a script element, which `</script>` in a claim would end.
                Ok(markup.replace('<', "\\u003c"))
            }
            Self::Worksheet => page::worksheet(check, &options.config_folder),
            Self::AnswerKey => page::answer_key(check, &options.config_folder),
        }
    }
}

/// The address, if it is safe to make a link of.
fn link(address: Option<&str>) -> Option<String> {
    let url = url::Url::parse(address?).ok().filter(is_web)?;
    Some(url.into())
}
