//! Breaks paragraphs into lines, and lines into pages. Lengths are in points, and `y` runs down the page.

use unicode_linebreak::linebreaks;
use unicode_segmentation::UnicodeSegmentation;

use super::fonts::Fonts;
use crate::report::brief::{Paragraph, Style};

/// A4.
pub const PAGE: (f32, f32) = (595.3, 841.9);
pub const MARGIN: f32 = 65.0;
const INDENT: f32 = 28.0;
/// A line's height, as a multiple of its type's size.
const LEADING: f32 = 1.4;
pub const INK: &str = "23262F";
const GREY: &str = "5A6070";

#[derive(Clone, Copy)]
pub struct Look {
    pub size: f32,
    pub is_bold: bool,
    pub colour: &'static str,
    pub indent: f32,
    /// What it leaves clear on its right.
    inset: f32,
    space_before: f32,
    space_after: f32,
    /// Whether it would be stranded at the foot of a page without the paragraph after it.
    leads_on: bool,
}

impl Look {
    pub fn of(style: Style) -> Self {
        let body = Self {
            size: 10.5,
            is_bold: false,
            colour: INK,
            indent: 0.0,
            inset: 0.0,
            space_before: 4.0,
            space_after: 0.0,
            leads_on: false,
        };
        match style {
            Style::Masthead => Self { size: 9.5, is_bold: true, ..body },
            Style::Title => Self { size: 19.0, is_bold: true, space_before: 16.0, ..body },
            Style::Heading => Self { size: 12.0, is_bold: true, space_before: 20.0, leads_on: true, ..body },
            Style::Ruling => Self { size: 20.0, is_bold: true, space_before: 2.0, leads_on: true, ..body },
            Style::Notice => Self { indent: 10.0, inset: 8.0, space_before: 7.0, space_after: 8.0, ..body },
            Style::Body => body,
            Style::Detail => Self { size: 9.0, colour: GREY, space_before: 3.0, ..body },
            Style::Quote => Self { indent: INDENT, space_before: 9.0, leads_on: true, ..body },
            Style::Source => Self { indent: INDENT, space_before: 7.0, leads_on: true, ..body },
            Style::SourceDetail => Self { size: 9.0, colour: GREY, indent: INDENT, space_before: 1.0, ..body },
        }
    }

    pub fn line_height(self) -> f32 {
        self.size * LEADING
    }
}

pub struct Line<'a> {
    pub paragraph: &'a Paragraph,
    pub text: &'a str,
    pub is_first: bool,
    pub top: f32,
}

/// A word that is wider than a line, as an address may be, is broken between its letters.
fn wrapped<'a>(text: &'a str, look: Look, fonts: &Fonts) -> Vec<&'a str> {
    let room = (PAGE.0 - 2.0 * MARGIN - look.indent - look.inset) / look.size;
    let fits = |piece: &str| fonts.width(piece.trim_end(), look.is_bold) <= room;

    let mut breaks = vec![0];
    for (end, _) in linebreaks(text) {
        let start = breaks[breaks.len() - 1];
        if !fits(&text[start..end]) {
            breaks.extend(text[start..end].grapheme_indices(true).skip(1).map(|(offset, _)| start + offset));
        }
        breaks.push(end);
    }

    let mut lines = Vec::new();
    let mut start = 0;
    for &[last, next] in breaks.array_windows() {
        if last > start && !fits(&text[start..next]) {
            lines.push(text[start..last].trim_end());
            start = last;
        }
    }
    lines.push(text[start..].trim_end());
    lines
}

pub fn pages<'a>(paragraphs: &'a [Paragraph], fonts: &Fonts) -> Vec<Vec<Line<'a>>> {
    let foot = PAGE.1 - MARGIN;
    let lines_of = |paragraph: &'a Paragraph| wrapped(&paragraph.text, Look::of(paragraph.style), fonts);
    let height = |paragraph: &'a Paragraph| {
        let look = Look::of(paragraph.style);
        look.space_before + look.line_height() * lines_of(paragraph).len() as f32 + look.space_after
    };
    let belongs_with =
        |one: &Paragraph, next: &Paragraph| Look::of(one.style).leads_on || next.style == Style::SourceDetail;

    let mut pages = Vec::new();
    let mut page = Vec::new();
    let mut y = MARGIN;
    for group in paragraphs.chunk_by(belongs_with) {
        let needed: f32 = group.iter().map(height).sum();
        // A long group is broken where it falls, so as not to leave much of a page empty.
        let mut must_turn = y + needed > foot && foot - y < (foot - MARGIN) / 4.0;
        for paragraph in group {
            let look = Look::of(paragraph.style);
            y += look.space_before;
            for (number, text) in lines_of(paragraph).into_iter().enumerate() {
                if must_turn || y + look.line_height() > foot {
                    pages.push(std::mem::take(&mut page));
                    y = MARGIN;
                    must_turn = false;
                }
                page.push(Line { paragraph, text, is_first: number == 0, top: y });
                y += look.line_height();
            }
            y += look.space_after;
        }
    }
    pages.push(page);
    pages
}
