//! The editor's copy: the claim, the signed verdict and its reason, the key quotations and the sources.
//!
//! It is made once as a list of paragraphs, which each type of file only sets. So all of them say the same, and none
//! can reach a note, a struck passage or the debate.

mod content;
pub mod pdf;
mod picked;
#[cfg(test)]
mod tests;
pub mod text;
pub mod word;

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

pub use self::content::advice;
use crate::base::text::one_line;
use crate::session::{Label, PassageId};

pub struct Brief {
    title: String,
    paragraphs: Vec<Paragraph>,
}

/// The names are those of Word's styles and the page's classes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
enum Style {
    Masthead,
    Title,
    #[serde(rename = "Heading1")]
    Heading,
    Ruling,
    /// What must not be missed, such as that no one has signed.
    Notice,
    #[serde(rename = "BodyText")]
    Body,
    Detail,
    Quote,
    /// The first line of a source, and a line under that or under a quotation.
    Source,
    SourceDetail,
}

#[derive(Clone, Debug, Serialize)]
struct Paragraph {
    style: Style,
    text: String,
    /// A source's, as the check cites it.
    number: Option<PassageId>,
    link: Option<String>,
    /// In hexadecimal, where it is not the style's own.
    colour: Option<&'static str>,
    is_right_to_left: bool,
}

impl Paragraph {
    fn new(style: Style, text: &str) -> Self {
        let text = fit_for_xml(&one_line(text).nfc().collect::<String>());
        let is_right_to_left = text.chars().find(|first| first.is_alphabetic()).is_some_and(runs_right_to_left);
        Self { style, text, number: None, link: None, colour: None, is_right_to_left }
    }

    fn ruling(text: &str, label: Label) -> Self {
        let colour = match label {
            Label::True => "137240",
            Label::False => "BB2A26",
            Label::Mixed | Label::Unproven | Label::NotCheckable => "8A5A00",
        };
        Self { colour: Some(colour), ..Self::new(Style::Ruling, text) }
    }

    /// The address is spelled out, since paper cannot be clicked. `None` unless it is safe to follow.
    fn address(style: Style, address: Option<&str>) -> Option<Self> {
        let link = super::link(address)?;
        Some(Self { link: Some(link.clone()), ..Self::new(style, &link) })
    }
}

/// Hebrew, Arabic and their neighbours.
fn runs_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFE}')
}

/// Office files are XML, in which these two codes make the whole file unreadable. They stand for no character.
pub(super) fn fit_for_xml(text: &str) -> String {
    text.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
