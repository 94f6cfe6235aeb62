//! PDFs. `hayro` says where each letter is drawn, and words, paragraphs and tables are worked out from that.

mod columns;
mod fields;
mod glyphs;
mod lines;
mod margins;
mod pages;
mod paragraphs;
mod scan;
mod tables;

use std::sync::LazyLock;

use anyhow::{Result, anyhow, ensure};
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use regex::Regex;

use self::lines::{Line, median};
use self::paragraphs::{Piece, Vocabulary};
use super::Contents;
use super::furniture::dateline;
use super::layout::{Layout, guess_role};
use super::plain::item;
use crate::base::day::Dated;
use crate::base::text::{decode, ends_sentence, one_line, pattern, shorten, words};
use crate::session::{Document, Locator, Role, Warning};

const MAX_PAGES: usize = 3000;
const MAX_TITLE_CHARACTERS: usize = 300;
/// A line this many times the usual size is a heading.
const HEADING_SIZE: f64 = 1.15;
/// Readers allow this many bytes before a PDF's header.
const LEADING_BYTES: usize = 1024;

/// What programs write when no one has given a title.
static NO_TITLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^\W*(?:microsoft \w+ - |untitled|unknown|anonymous|(?:document|slide|presentation|layout) ?[0-9]*$|powerpoint )|\.[a-z]{2,4}$|^\S*_\S*$",
    )
});
static ISSUED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(?:first )?(?:published|issued|released|dated?)\b[^.]*"));

/// `is_named_so` tells a PDF with a converter's message before it from a text about PDFs.
pub fn is_pdf(bytes: &[u8], is_named_so: bool) -> bool {
    let start = &bytes[..bytes.len().min(LEADING_BYTES)];
    let is_led_up_to = start.windows(5).any(|word| word == b"%PDF-");
    bytes.starts_with(b"%PDF-") || (is_led_up_to && (is_named_so || bytes.trim_ascii_end().ends_with(b"%%EOF")))
}

pub fn read(name: &str, bytes: &[u8]) -> Result<Contents> {
    let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => anyhow!("the PDF is locked with a password. Open it, and save a copy with none"),
        LoadPdfError::Invalid => anyhow!("the PDF is damaged. Download it again, or save its text as a .txt file"),
    })?;
    ensure!(pdf.pages().len() <= MAX_PAGES, "it is over the limit of {MAX_PAGES} pages. Save those that matter");

    let (mut pages, mut warnings) = pages::read(name, &pdf)?;
    let is_whole = bytes[bytes.len().saturating_sub(4 * LEADING_BYTES)..].windows(5).any(|word| word == b"%%EOF");
    if !is_whole {
        ensure!(
            pages.iter().any(|lines| !lines.is_empty()),
            "the PDF is damaged, as its end is missing. Download it again"
        );
        warnings
            .push(Warning::ReadInPart { file: name.into(), reason: "Its end is missing. Download it again.".into() });
    }
    let issued =
        pages.first().into_iter().flatten().find_map(|line| dateline(ISSUED.find(&line.text())?.as_str(), None));
    margins::remove(&mut pages);

    let metadata = pdf.metadata();
    let title = metadata.title.as_deref().map(|title| one_line(&decode(title)));
    let title = title.filter(|title| title.contains(char::is_alphabetic) && !NO_TITLE.is_match(title));
    let document = lay_out(pages, title);
    // The day of its making may be only that on which an older text was printed.
    let made =
        metadata.creation_date.and_then(|made| Dated::read(&format!("{}-{}-{}", made.year, made.month, made.day)));
    let date = issued.or(document.date.clone()).filter(|date| date.day().is_some()).or(made).or(document.date.clone());
    Ok(Contents { documents: vec![Document { date, ..document }], warnings })
}

/// With no `title` of its own, a first line in the largest type serves.
fn lay_out(pages: Vec<Vec<Line>>, mut title: Option<String>) -> Document {
    let vocabulary = Vocabulary::of(&pages);
    let usual_size = median(pages.iter().flatten().flat_map(|line| line.words.iter().map(|_| line.size)));
    let largest = pages.first().into_iter().flatten().map(|line| line.size).fold(0.0, f64::max);

    let mut layout = Layout::default();
    for (place, (page, piece)) in paragraphs::pieces(pages).into_iter().enumerate() {
        let locator = Locator::on_page(page);
        let paragraph = match piece {
            Piece::Text(paragraph) => paragraph,
            Piece::Table(grid) => {
                layout.add_table(grid, locator);
                continue;
            }
        };
        let text = paragraph.text(&vocabulary);
        let is_heading =
            paragraph.size() > HEADING_SIZE * usual_size && paragraph.line_count() <= 3 && !ends_sentence(&text);
        if title.is_none() && place < 3 && is_heading && paragraph.size() >= largest && words(&text).len() > 1 {
            title = Some(text.clone());
        }
        match item(&text) {
            // The scale of a chart says nothing without the chart.
            _ if !text.contains(char::is_alphabetic) && !is_heading => {}
            _ if is_heading => layout.add_at(Role::Heading, &text, locator),
            Some(item) => layout.add_at(Role::Item, item, locator),
            None => layout.add_at(guess_role(&text), &text, locator),
        }
    }
    Document { title: title.map(|title| shorten(&title, MAX_TITLE_CHARACTERS)), ..layout.finish() }
}
