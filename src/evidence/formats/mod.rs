//! Turns the bytes of a file, an attachment or a page into documents. There is one reader for each format.
//!
//! Each reader tells a `layout` what it finds, so the same words give the same passages whatever they were saved as.

mod aligned;
mod boxes;
mod captions;
mod courtesies;
mod excel;
pub mod furniture;
mod grid;
pub mod html;
mod json;
mod layout;
mod mail;
mod markdown;
mod markup;
mod open_document;
mod package;
mod pasted;
mod pdf;
pub mod plain;
mod rich_text;
mod separated;
pub mod sheets;
#[cfg(test)]
mod tests;
mod thread;
mod transcript;
mod word;
mod word_text;

use anyhow::{Context, Result, bail, ensure};

use crate::base::panics::caught;
use crate::base::text::decode;
use crate::session::{Document, Origin, Warning};

/// As messages name them.
pub const KINDS: &str = "text, Markdown, HTML, PDF, .docx, .odt, .xlsx, .ods, CSV, .eml, .srt, .vtt or JSON Lines";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Plain,
    Markdown,
    Html,
    Pdf,
    Json,
    Word,
    OpenText,
    Excel,
    OpenSheet,
    Separated,
    Mail,
    Transcript,
}

impl Format {
    /// `extension` is in lower case.
    pub fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "txt" | "text" => Self::Plain,
            "md" | "markdown" => Self::Markdown,
            "html" | "htm" | "xhtml" => Self::Html,
            "pdf" => Self::Pdf,
            "jsonl" | "ndjson" | "json" => Self::Json,
            "docx" | "docm" => Self::Word,
            "odt" => Self::OpenText,
            "xlsx" | "xlsm" => Self::Excel,
            "ods" => Self::OpenSheet,
            "csv" | "tsv" => Self::Separated,
            "eml" | "mht" | "mhtml" => Self::Mail,
            "srt" | "vtt" => Self::Transcript,
            _ => return None,
        })
    }

    /// Downloads and attachments are often misnamed, so what the bytes plainly are comes before `named`.
    fn of(bytes: &[u8], named: Option<Self>) -> Result<Self> {
        if pdf::is_pdf(bytes, named == Some(Self::Pdf)) {
            return Ok(Self::Pdf);
        }
        if let Some(format) = package::format(bytes)? {
            return Ok(format);
        }
        ensure!(!bytes.starts_with(br"{\rtf"), "it is Rich Text, which crossexam cannot read. Save it as .docx");
        match named {
            Some(Self::Pdf) => bail!("it is named as a PDF but is not one. Download it again, or rename it"),
            Some(Self::Word | Self::OpenText | Self::Excel | Self::OpenSheet) => {
                bail!("it is named as an office file but is not one. Download it again, or rename it")
            }
            Some(Self::Plain) | None => Ok(Self::of_text(&decode(&bytes[..bytes.len().min(OPENING_BYTES)]))),
            Some(format) => Ok(format),
        }
    }

    fn of_text(opening: &str) -> Self {
        let start = opening.trim_start().to_lowercase();
        if start.starts_with("<!doctype html") || start.starts_with("<html") {
            Self::Html
        } else if transcript::is_transcript(opening) {
            Self::Transcript
        } else if mail::is_mail(opening) {
            Self::Mail
        } else {
            Self::Plain
        }
    }
}

/// How much of a text is looked at to tell its format.
const OPENING_BYTES: usize = 16_000;

/// What was read, and what a user should know of the reading.
#[derive(Debug, Default)]
pub struct Contents {
    pub documents: Vec<Document>,
    pub warnings: Vec<Warning>,
}

impl Contents {
    /// With a warning for each of `doubts`, which are sentences.
    fn doubted(document: Document, file: &str, doubts: impl IntoIterator<Item = String>) -> Self {
        let warnings = doubts.into_iter().map(|reason| Warning::ReadInPart { file: file.into(), reason }).collect();
        Self { documents: vec![document], warnings }
    }

    pub fn add(&mut self, more: Self) {
        self.documents.extend(more.documents);
        self.warnings.extend(more.warnings);
    }
}

impl From<Document> for Contents {
    fn from(document: Document) -> Self {
        Self { documents: vec![document], warnings: Vec::new() }
    }
}

/// Gives at least one document, and each has text. `name` becomes their origin.
pub fn read(name: &str, bytes: &[u8], named: Option<Format>) -> Result<Contents> {
    read_within(name, bytes, named, 0)
}

/// `depth` is how many e-mails it is attached within.
fn read_within(name: &str, bytes: &[u8], named: Option<Format>, depth: usize) -> Result<Contents> {
    let format = Format::of(bytes, named)?;
    // Other crates' parsers panic on some damaged files.
    let read = caught(|| read_as(format, name, bytes, depth));
    let mut contents = read.context("it is damaged. Save it again, or save its text as a .txt file")??;
    contents.documents.retain(|document| document.text.contains(char::is_alphanumeric));
    ensure!(!contents.documents.is_empty(), "it holds no text. Check that it is the file you meant");
    for document in contents.documents.iter_mut().filter(|document| document.origin.is_unknown()) {
        document.origin = Origin::File(name.into());
    }
    Ok(contents)
}

fn read_as(format: Format, name: &str, bytes: &[u8], depth: usize) -> Result<Contents> {
    let text = || {
        let text = decode(bytes);
        if let Some(zero) = text.find('\0') {
            let line = text[..=zero].lines().count();
            bail!("it is not {KINDS}, or is damaged: line {line} has a zero byte. Save it as one of those");
        }
        Ok(text)
    };
    let document = match format {
        Format::Pdf => return pdf::read(name, bytes),
        Format::Word => return word::read(name, bytes),
        Format::Mail => return mail::read(name, bytes, depth),
        Format::Json => return Ok(Contents { documents: json::read(&text()?)?, warnings: Vec::new() }),
        Format::Plain => plain::read(&text()?),
        Format::Markdown => markdown::read(&text()?),
        Format::Html => html::page(&text()?)?,
        Format::OpenText => open_document::text(bytes)?,
        Format::Excel => return Ok(sheets::contents(name, excel::book(bytes)?)),
        Format::OpenSheet => return Ok(sheets::contents(name, open_document::book(bytes)?)),
        Format::Separated => return separated::read(name, &text()?),
        Format::Transcript => transcript::read(&text()?)?,
    };
    Ok(document.into())
}
