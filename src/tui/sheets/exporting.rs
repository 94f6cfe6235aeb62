//! The export dialog: what it offers, and the file that a typed name stands for.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::dialog::Dialog;
use super::intent::Intent;
use crate::base::storage::extension;
use crate::check::typed;
use crate::evidence::typed::expanded;
use crate::report::Format;
use crate::session::Check;
use crate::tui::field::Field;

/// As in `.markdown`.
const LONGEST_EXTENSION: usize = 8;

/// With how its name ends, where the format has several types of file.
const OFFERS: [(Format, Option<&str>, &str); 10] = [
    (Format::Brief, Some("-brief.docx"), "The editor's copy, for Word: verdict, quotations and sources"),
    (Format::Brief, Some("-brief.pdf"), "The editor's copy, as a PDF"),
    (Format::Brief, Some("-brief.html"), "The editor's copy, as a web page"),
    (Format::Brief, Some("-brief.md"), "The editor's copy, in Markdown"),
    (Format::Html, None, "The whole record, as a web page with step buttons"),
    (Format::Md, None, "The whole record, in Markdown"),
    (Format::Json, None, "The whole record, as JSON"),
    (Format::Claimreview, None, "A ClaimReview draft, rated only by your signed verdict"),
    (Format::Worksheet, None, "A worksheet to print"),
    (Format::AnswerKey, None, "The worksheet's answer key"),
];

pub fn export(check: Check, session: Option<PathBuf>, name: &str) -> Dialog {
    let mut advice =
        String::from("A name with no ending gets one. No file is overwritten, and none holds a private note.");
    if check.signatures.is_empty() {
        advice += " No one has signed yet, so it will give the verdict as the machine's suggestion.";
    }
    Dialog::new(Intent::Export { check: Box::new(check), session }, "Export", "save", advice)
        .with_options(OFFERS.map(|(.., title)| title), Some(0))
        .with_field("Save as", 2, Field::new("", false), name)
}

/// A name that has an ending of its own keeps it, unless the format cannot be written as that type.
pub fn target(offer: usize, name: &str) -> Result<(Format, PathBuf)> {
    let (format, ending, _) = OFFERS[offer];
    let name = typed("file's name", name)?;
    let kind = extension(Path::new(&name));
    let has_ending = (1..=LONGEST_EXTENSION).contains(&kind.len()) && kind.chars().all(char::is_alphabetic);

    let target = expanded(&if has_ending { name } else { name + ending.unwrap_or(format.suffix()) });
    format.file_type(&target)?;
    Ok((format, target))
}
