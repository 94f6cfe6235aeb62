//! The editor's copy as a PDF. It holds its own fonts, and is refused whole if one character cannot be drawn.

mod embed;
mod fonts;
mod layout;

use std::collections::BTreeSet;

use anyhow::Result;
use pdf_writer::types::{ActionType, AnnotationType};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};

use self::embed::Subset;
use self::fonts::{Fonts, Letter};
use self::layout::{INK, Line, Look, MARGIN, PAGE};
use super::{Brief, Style};

const LINK: &str = "0A6A96";
/// Those of sources' and pages' numbers.
const NUMBERING: &str = "0123456789[]/ ";
/// How far down its line a text's baseline is.
const BASELINE: f32 = 0.76;
const COMPRESSION: u8 = 6;

#[derive(Default)]
struct References(i32);

impl References {
    fn fresh(&mut self) -> Ref {
        self.0 += 1;
        Ref::new(self.0)
    }
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, COMPRESSION)
}

fn font_name(face: usize) -> String {
    format!("F{face}")
}

/// Draws one page. Its methods measure `y` from the top, as the layout does.
struct Pen<'a> {
    fonts: &'a Fonts,
    subsets: &'a mut [Subset],
    content: Content,
    links: Vec<(Rect, &'a str)>,
}

impl<'a> Pen<'a> {
    fn dip(&mut self, colour: &str) {
        let [_, red, green, blue] = u32::from_str_radix(colour, 16).unwrap_or(0).to_be_bytes();
        let [red, green, blue] = [red, green, blue].map(|part| f32::from(part) / 255.0);
        self.content.set_fill_rgb(red, green, blue);
    }

    fn bar(&mut self, colour: &str, (x, top): (f32, f32), (width, height): (f32, f32)) {
        self.dip(colour);
        self.content.rect(x, PAGE.1 - top - height, width, height).fill_nonzero();
    }

    fn text(&mut self, text: &str, look: Look, (x, top): (f32, f32)) {
        self.dip(look.colour);
        self.content.begin_text().next_line(x, PAGE.1 - top - look.line_height() * BASELINE);
        let drawn = |character| Some((character, self.fonts.glyph((character, look.is_bold))?));
        let glyphs: Vec<_> = text.chars().filter_map(drawn).collect();
        for run in glyphs.chunk_by(|(_, one), (_, next)| one.face == next.face) {
            let face = run[0].1.face;
            let subset = &mut self.subsets[face];
            let codes: Vec<u8> = run.iter().flat_map(|&(character, glyph)| subset.code(character, glyph)).collect();
            self.content.set_font(Name(font_name(face).as_bytes()), look.size).show(Str(&codes));
        }
        self.content.end_text();
    }

    fn line(&mut self, &Line { paragraph, text, is_first, top }: &Line<'a>) {
        let mut look = Look::of(paragraph.style);
        let left = MARGIN + look.indent;
        let height = look.line_height();
        let whole_width = PAGE.0 - 2.0 * MARGIN;
        match paragraph.style {
            Style::Masthead if is_first => self.bar(INK, (MARGIN, top - 5.0), (whole_width, 1.5)),
            Style::Quote => self.bar("C5C8D1", (left - 10.0, top), (2.0, height + 0.5)),
            Style::Notice => {
                self.bar("FDF5E2", (MARGIN, top - 1.0), (whole_width, height + 3.0));
                self.bar("8A5A00", (MARGIN, top - 1.0), (2.0, height + 3.0));
            }
            _ => {}
        }
        if let Some(number) = paragraph.number.filter(|_| is_first) {
            let mut bold = look;
            bold.is_bold = true;
            self.text(&format!("[{number}]"), bold, (MARGIN, top));
        }
        look.colour = paragraph.colour.unwrap_or(look.colour);
        if let Some(link) = &paragraph.link {
            look.colour = LINK;
            let right = left + self.fonts.width(text, look.is_bold) * look.size;
            self.links.push((Rect::new(left, PAGE.1 - top - height, right, PAGE.1 - top), link));
        }
        self.text(text, look, (left, top));
    }

    fn folio(&mut self, number: usize, pages: usize) {
        let look = Look::of(Style::Detail);
        let text = format!("{number} / {pages}");
        let x = PAGE.0 - MARGIN - self.fonts.width(&text, false) * look.size;
        self.text(&text, look, (x, PAGE.1 - MARGIN * 0.75));
    }

    /// Gives the page's object.
    fn finish(self, parent: Ref, pdf: &mut Pdf, references: &mut References) -> Ref {
        let mut links = Vec::new();
        for (area, address) in self.links {
            let reference = references.fresh();
            let mut link = pdf.annotation(reference);
            link.subtype(AnnotationType::Link).rect(area).border(0.0, 0.0, 0.0, None);
            link.action().action_type(ActionType::Uri).uri(Str(address.as_bytes()));
            links.push(reference);
        }
        let [page, content] = [(); 2].map(|()| references.fresh());
        pdf.stream(content, &deflated(&self.content.finish())).filter(Filter::FlateDecode);
        pdf.page(page).parent(parent).contents(content).annotations(links);
        page
    }
}

fn letters(brief: &Brief) -> BTreeSet<Letter> {
    let mut letters: BTreeSet<Letter> = NUMBERING.chars().flat_map(|sign| [(sign, false), (sign, true)]).collect();
    for paragraph in &brief.paragraphs {
        let is_bold = Look::of(paragraph.style).is_bold;
        letters.extend(paragraph.text.chars().map(|character| (character, is_bold)));
    }
    letters
}

pub fn installed_fonts() -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    fonts.load_system_fonts();
    fonts
}

/// `installed` gives the fonts to try for what the built-in ones lack.
pub fn write(brief: &Brief, installed: impl FnOnce() -> fontdb::Database) -> Result<Vec<u8>> {
    let fonts = Fonts::covering(letters(brief), installed)?;
    let mut subsets: Vec<Subset> = fonts.faces.iter().map(|_| Subset::new()).collect();
    let mut pdf = Pdf::new();
    let mut references = References::default();
    let [catalog, tree, about] = [(); 3].map(|()| references.fresh());

    let laid_out = layout::pages(&brief.paragraphs, &fonts);
    let mut pages = Vec::new();
    for (number, lines) in (1..).zip(&laid_out) {
        let mut pen = Pen { fonts: &fonts, subsets: &mut subsets, content: Content::new(), links: Vec::new() };
        lines.iter().for_each(|line| pen.line(line));
        if laid_out.len() > 1 {
            pen.folio(number, laid_out.len());
        }
        pages.push(pen.finish(tree, &mut pdf, &mut references));
    }

    let mut embedded = Vec::new();
    for (number, (subset, face)) in subsets.iter().zip(&fonts.faces).enumerate() {
        embedded.push((font_name(number), subset.embed(face, number, &mut pdf, &mut references)?));
    }
    let mut root = pdf.pages(tree);
    root.count(pages.len().try_into()?).kids(pages).media_box(Rect::new(0.0, 0.0, PAGE.0, PAGE.1));
    root.resources().fonts().pairs(embedded.iter().map(|(name, font)| (Name(name.as_bytes()), *font)));
    root.finish();
    pdf.catalog(catalog).pages(tree);
    pdf.document_info(about).title(TextStr(&brief.title)).producer(TextStr("crossexam"));
    Ok(pdf.finish())
}
