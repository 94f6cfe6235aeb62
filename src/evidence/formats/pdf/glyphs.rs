//! What a PDF's page draws: each letter with its place, and how much of the page is pictures.

use std::collections::HashSet;

use hayro::hayro_interpret::font::{self, GlyphRun};
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_interpret::util::TransformExt;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath, Point, Rect};

/// A font's own units to its size.
const EM: f64 = 1000.0;
/// Directions of writing are told apart to this many degrees, so that a skewed scan still has one.
const DIRECTION_STEP: f64 = 15.0;
/// A page with no words and this many shapes has had its letters turned into outlines.
const MANY_SHAPES: usize = 300;
/// In glyphs: a stamp, or a note above a scan.
const FEW_LINES: usize = 400;

/// In points, on the page as it would be turned for this glyph to be read. Down is positive.
#[derive(Clone, Debug)]
pub struct Glyph {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    pub direction: i32,
}

#[derive(Default)]
pub struct Drawn {
    pub glyphs: Vec<Glyph>,
    /// Glyphs whose font does not say which letters they are.
    pub unknown: usize,
    bounds: Rect,
    picture_area: f64,
    shapes: usize,
    /// Bold is often faked by drawing a letter twice.
    seen: HashSet<(String, i64, i64)>,
}

impl Drawn {
    pub fn of<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Self {
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let transform = page.initial_transform(true).to_kurbo();
        let mut context = Context::new(transform, bounds, cache, page.xref(), InterpreterSettings::default());
        let mut drawn = Self { bounds, ..Self::default() };
        interpret_page(page, &mut context, &mut drawn);
        drawn
    }

    /// Whether its words, if it has any, can only be read from a picture of it. A stamp may be all its text.
    pub fn is_scan(&self) -> bool {
        let is_pictured = self.picture_area > self.bounds.area() / 2.0 && self.glyphs.len() < 40;
        let is_outlined = self.glyphs.is_empty() && (self.picture_area > 0.0 || self.shapes > MANY_SHAPES);
        is_pictured || is_outlined || self.unknown > self.glyphs.len()
    }

    /// Whether a picture on it is large enough to be a scan, and has no text laid over it, as one that was read has.
    pub fn may_hold_a_scan(&self) -> bool {
        self.picture_area > self.bounds.area() / 3.0 && self.glyphs.len() < FEW_LINES
    }

    pub fn is_blank(&self) -> bool {
        self.glyphs.is_empty() && self.unknown == 0 && self.shapes == 0 && self.picture_area == 0.0
    }

    fn add(&mut self, glyph: &font::Glyph<'_>, transform: Affine) {
        let text = match glyph.as_unicode() {
            Some(BfString::Char(letter)) => letter.to_string(),
            Some(BfString::String(letters)) => letters,
            None => String::new(),
        };
        let is_private = |letter: char| matches!(letter, '\u{E000}'..='\u{F8FF}' | '\u{F0000}'.. | '\u{FFFD}');
        if text.is_empty()
            || text.contains(|letter: char| is_private(letter) || (letter.is_control() && !letter.is_whitespace()))
        {
            self.unknown += 1;
            return;
        }
        let origin = transform * Point::ZERO;
        let along = transform * Point::new(EM, 0.0) - origin;
        let advance = match glyph {
            font::Glyph::Outline(outline) => outline.advance_width(),
            font::Glyph::Type3(drawing) => drawing.advance_width(),
        };
        let width = along.length() * advance.map_or(0.5, |advance| f64::from(advance) / EM);
        let stated_size = (transform * Point::new(0.0, EM) - origin).length();
        // A font of bitmaps states any size that it likes.
        let size = if width > 3.0 * stated_size { 2.0 * width } else { stated_size };
        if !self.bounds.inflate(size, size).contains(origin) || !size.is_normal() {
            return;
        }

        let direction = (along.atan2().to_degrees() / DIRECTION_STEP).round() as i32;
        let turned = Affine::rotate(-(f64::from(direction) * DIRECTION_STEP).to_radians()) * origin;
        let coarsely = |place: f64| (10.0 * place / size).round() as i64;
        if self.seen.insert((text.clone(), coarsely(turned.x), coarsely(turned.y))) {
            let direction = direction.rem_euclid((360.0 / DIRECTION_STEP) as i32);
            self.glyphs.push(Glyph {
                text,
                left: turned.x,
                right: turned.x + width,
                baseline: turned.y,
                size,
                direction,
            });
        }
    }
}

impl<'a> Device<'a> for Drawn {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, properties: DrawProps<'a>, _: &DrawMode) {
        for glyph in run.glyphs() {
            self.add(glyph, properties.transform * glyph.transform());
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, properties: ImageDrawProps<'a>) {
        self.picture_area +=
            f64::from(image.width()) * f64::from(image.height()) * properties.transform.determinant().abs();
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {
        self.shapes += 1;
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}

    fn pop_clip(&mut self) {}

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}

    fn pop_transparency_group(&mut self) {}
}
