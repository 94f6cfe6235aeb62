//! Each page's lines, from its text or else from a picture of it. A page that is a scan, or is damaged, is named.

use anyhow::{Result, bail, ensure};
use hayro::hayro_interpret::InterpreterCache;
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::Stream;
use hayro::hayro_syntax::page::Page;

use super::glyphs::{Drawn, Glyph};
use super::lines::{self, Line};
use super::{fields, scan};
use crate::base::text::explain;
use crate::session::Warning;

/// Each takes several seconds.
const MAX_SCANNED_PAGES: usize = 40;
/// A page that was left blank on purpose takes no more bytes than this to draw.
const BLANK_BYTES: usize = 150;

struct Scan<'a> {
    number: u32,
    page: &'a Page<'a>,
    /// What was typed or stamped on it.
    typed: Vec<Glyph>,
}

/// For a page that draws nothing.
fn is_damaged(page: &Page<'_>) -> bool {
    let Some(drawing) = page.raw().get::<Stream<'_>>(b"Contents") else { return false };
    page.page_stream().is_none() || drawing.raw_data().len() > BLANK_BYTES
}

pub fn read(name: &str, pdf: &Pdf) -> Result<(Vec<Vec<Line>>, Vec<Warning>)> {
    let cache = InterpreterCache::new();
    let mut pages = Vec::new();
    let mut scans = Vec::new();
    let mut damaged = Vec::new();
    let mut is_all_scans = true;
    for (number, page) in (1_u32..).zip(pdf.pages().iter()) {
        let drawn = Drawn::of(page, &cache);
        is_all_scans &= drawn.is_scan();
        let holds_a_scan = drawn.is_scan() || (drawn.may_hold_a_scan() && scan::looks_like_paper(page));
        damaged.extend((drawn.is_blank() && is_damaged(page)).then(|| number.to_string()));
        let typed = if drawn.unknown > drawn.glyphs.len() { Vec::new() } else { drawn.glyphs };
        let mut lines = lines::of(&typed);
        fields::join_to_labels(page, &mut lines);
        pages.push(lines);
        scans.extend(holds_a_scan.then_some(Scan { number, page, typed }));
    }

    let mut warnings = Vec::new();
    if !damaged.is_empty() {
        let reason = format!("Nothing could be read on page {}, which may be damaged.", damaged.join(", "));
        warnings.push(Warning::ReadInPart { file: name.into(), reason });
    }
    if !scans.is_empty() {
        let failure = recognise(&scans, &mut pages).err().map(|error| explain(&error));
        if is_all_scans && (failure.is_some() || pages.iter().all(Vec::is_empty)) {
            let why = failure.as_deref().unwrap_or("Tesseract found no words in it either");
            bail!("it is a scan, with no text. {why}");
        }
        let numbers = scans.iter().map(|scan| scan.number).collect();
        warnings.push(Warning::Scanned { file: name.into(), pages: numbers, failure });
    }
    Ok((pages, warnings))
}

fn recognise(scans: &[Scan<'_>], pages: &mut [Vec<Line>]) -> Result<()> {
    ensure!(
        scans.len() <= MAX_SCANNED_PAGES,
        "That is over the limit of {MAX_SCANNED_PAGES} scanned pages. Run it through ocrmypdf first"
    );
    for Scan { number, page, typed } in scans {
        // What was typed is exact, so tesseract's reading of it is not kept.
        let is_typed = |word: &Glyph| {
            let is_under = |glyph: &Glyph| glyph.left < word.right && word.left < glyph.right;
            typed.iter().any(|glyph| is_under(glyph) && (glyph.baseline - word.baseline).abs() < glyph.size)
        };
        let mut words = scan::read(page)?;
        words.retain(|word| !is_typed(word));
        pages[*number as usize - 1].extend(lines::of(&words));
    }
    Ok(())
}
