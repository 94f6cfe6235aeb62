//! Finds a font for every character, or names those that cannot be drawn.
//!
//! Latin, Greek and Cyrillic are built in. Anything else, such as Chinese, needs a font on this machine.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};
use skrifa::instance::{LocationRef, Size};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, MetadataProvider, Tag};

use crate::report::brief::runs_right_to_left;

/// assets/fonts/LICENSE.txt has their credit.
const REGULAR: &[u8] = include_bytes!("../../../../assets/fonts/NotoSans-Regular.ttf");
const BOLD: &[u8] = include_bytes!("../../../../assets/fonts/NotoSans-Bold.ttf");
const SIGNS: &[u8] = include_bytes!("../../../../assets/fonts/NotoSansMath-Regular.ttf");
/// The most characters that a refusal lists.
const NAMED: usize = 12;
/// The bits of a font's `fsType` that forbid embedding it, a part of it, or its outlines.
const NO_EMBEDDING: u16 = 0x0302;

/// A character, and whether it is bold.
pub type Letter = (char, bool);

pub struct Face {
    pub data: Cow<'static, [u8]>,
    /// Its place in a collection of fonts.
    pub index: u32,
}

#[derive(Clone, Copy)]
pub struct Glyph {
    /// An index into the faces.
    pub face: usize,
    pub id: u16,
    /// As a share of the type's size.
    pub width: f32,
}

#[derive(Default)]
pub struct Fonts {
    pub faces: Vec<Face>,
    glyphs: HashMap<Letter, Glyph>,
}

/// Hints to a typesetter, which have no shape of their own.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{AD}' | '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FE00}'..='\u{FE0F}')
}

/// Whether its script joins or reorders its letters. Set one after another, they would look right and read wrong.
fn needs_shaping(character: char) -> bool {
    let is_south_asian =
        matches!(character, '\u{900}'..='\u{109F}' | '\u{1700}'..='\u{1C7F}' | '\u{A800}'..='\u{ABFF}');
    let is_rare = matches!(character, '\u{1100}'..='\u{11FF}' | '\u{10800}'..='\u{11FFF}' | '\u{1E800}'..='\u{1EFFF}');
    runs_right_to_left(character) || is_south_asian || is_rare
}

/// Those of `wanted` that the font has, each with its glyph as a part of `face`.
fn glyphs_in(data: &[u8], index: u32, face: usize, wanted: &BTreeSet<Letter>) -> Vec<(Letter, Glyph)> {
    let Ok(font) = FontRef::from_index(data, index) else { return Vec::new() };
    let characters = font.charmap();
    let widths = font.glyph_metrics(Size::new(1000.0), LocationRef::default());
    let glyph = |letter: &Letter| {
        let id = characters.map(letter.0).filter(|id| id.to_u32() != 0)?;
        let width = widths.advance_width(id)? / 1000.0;
        Some((*letter, Glyph { face, id: id.to_u32().try_into().ok()?, width }))
    };
    wanted.iter().filter_map(glyph).collect()
}

/// Whether it has plain outlines, and its licence lets a document hold them.
fn can_embed(data: &[u8], index: u32) -> bool {
    let Ok(font) = FontRef::from_index(data, index) else { return false };
    let has = |table: &[u8; 4]| font.table_data(Tag::new(table)).is_some();
    let is_in_colour = [b"COLR", b"CBDT", b"sbix", b"SVG "].into_iter().any(has);
    let is_forbidden = font.os2().is_ok_and(|table| table.fs_type() & NO_EMBEDDING != 0);
    (has(b"glyf") || has(b"CFF ")) && !is_in_colour && !is_forbidden
}

impl Fonts {
    /// `installed` is called only if the built-in fonts fall short.
    pub fn covering(mut wanted: BTreeSet<Letter>, installed: impl FnOnce() -> fontdb::Database) -> Result<Self> {
        wanted.retain(|(character, _)| !is_invisible(*character));
        let shaped: BTreeSet<Letter> = wanted.iter().copied().filter(|letter| needs_shaping(letter.0)).collect();
        if !shaped.is_empty() {
            let characters = listed(&shaped);
            bail!("the script of {characters} cannot be set in a PDF. Export to .docx or .html, which can");
        }

        let mut fonts = Self::default();
        let (mut bold, mut regular): (BTreeSet<Letter>, BTreeSet<Letter>) = wanted.iter().partition(|letter| letter.1);
        fonts.add(Face { data: REGULAR.into(), index: 0 }, &mut regular);
        fonts.add(Face { data: BOLD.into(), index: 0 }, &mut bold);
        fonts.add(Face { data: SIGNS.into(), index: 0 }, &mut regular);
        fonts.add(Face { data: SIGNS.into(), index: 0 }, &mut bold);
        if !(regular.is_empty() && bold.is_empty()) {
            let installed = installed();
            fonts.add_installed(&installed, fontdb::Weight::NORMAL, &mut regular);
            fonts.add_installed(&installed, fontdb::Weight::BOLD, &mut bold);
        }

        regular.append(&mut bold);
        if !regular.is_empty() {
            let characters = listed(&regular);
            bail!("no font on this machine can draw {characters} in a PDF. Export to .docx or .html, which keep them");
        }
        Ok(fonts)
    }

    /// Takes what `face` has out of `wanted`.
    fn add(&mut self, face: Face, wanted: &mut BTreeSet<Letter>) {
        let found = glyphs_in(&face.data, face.index, self.faces.len(), wanted);
        if !found.is_empty() {
            self.glyphs.extend(found);
            self.faces.push(face);
            wanted.retain(|letter| !self.glyphs.contains_key(letter));
        }
    }

    /// The font that has most of `wanted` comes first, so that one text is not a patchwork.
    fn add_installed(&mut self, installed: &fontdb::Database, weight: fontdb::Weight, wanted: &mut BTreeSet<Letter>) {
        let mut candidates = Vec::new();
        // Apple's LastResort has a placeholder for every character.
        for face in installed.faces().filter(|face| !face.post_script_name.contains("LastResort")) {
            let has =
                |data: &[u8], index| if can_embed(data, index) { glyphs_in(data, index, 0, wanted).len() } else { 0 };
            let found = installed.with_face_data(face.id, has).unwrap_or(0);
            let name = face.post_script_name.as_str();
            let is_slanted = face.style != fontdb::Style::Normal;
            // One font for several countries has a face for each, and Chinese is a language that we check.
            let is_foreign = !name.contains("sc-");
            let mismatch = (is_slanted, face.monospaced, face.weight.0.abs_diff(weight.0), !name.contains("Sans"));
            if found > 0 {
                candidates.push((wanted.len() - found, mismatch, is_foreign, name, face.id));
            }
        }
        candidates.sort_by_key(|&(lacking, mismatch, is_foreign, name, _)| (lacking, mismatch, is_foreign, name));
        for (.., id) in candidates {
            let load = |data: &[u8], index| {
                let is_of_use = !glyphs_in(data, index, 0, wanted).is_empty();
                is_of_use.then(|| Face { data: data.to_vec().into(), index })
            };
            if let Some(face) = installed.with_face_data(id, load).flatten() {
                self.add(face, wanted);
            }
        }
    }

    /// `None` only for a character that is invisible.
    pub fn glyph(&self, letter: Letter) -> Option<Glyph> {
        self.glyphs.get(&letter).copied()
    }

    pub fn width(&self, text: &str, is_bold: bool) -> f32 {
        text.chars().filter_map(|character| self.glyph((character, is_bold))).map(|glyph| glyph.width).sum()
    }
}

fn listed(letters: &BTreeSet<Letter>) -> String {
    let characters: BTreeSet<char> = letters.iter().map(|letter| letter.0).collect();
    let named: Vec<String> = characters.iter().take(NAMED).map(char::to_string).collect();
    let more = characters.len() - named.len();
    if more == 0 { format!("“{}”", named.join(" ")) } else { format!("“{}” and {more} more", named.join(" ")) }
}
