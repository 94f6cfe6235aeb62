//! A check in forms that other programs and people read.

mod claim_review;
pub mod json;
pub mod lesson;
mod markdown;
mod page;
pub mod pieces;
pub mod plain;
pub mod table;
#[cfg(test)]
mod tests;
pub mod wording;

use anyhow::Result;

use crate::config::Settings;
use crate::session::Check;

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
    pub fn render(self, check: &Check, session: Option<&str>, settings: &Settings) -> Result<String> {
        match self {
            Self::Md => Ok(markdown::report(check)),
            Self::Html => page::report(check),
            Self::Json => json::text(&json::object(check, session), true),
            // It is pasted into a script element, which `</script>` in a claim would end.
            Self::Claimreview => Ok(json::text(&claim_review::draft(check, settings), true)?.replace('<', "\\u003c")),
            Self::Worksheet | Self::AnswerKey => page::worksheet(check, self == Self::AnswerKey, settings),
        }
    }
}

/// The address, if it is safe to make a link of.
fn link(address: Option<&str>) -> Option<String> {
    let url = url::Url::parse(address?).ok().filter(crate::base::network::is_web)?;
    Some(url.into())
}
