//! Puts into the PDF the glyphs that were drawn, with the characters that they stand for, so that text can be copied.

use anyhow::{Context, Result, anyhow};
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Finish, Name, Pdf, Rect, Ref, Str};
use skrifa::instance::{LocationRef, Size};
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider, Tag};
use subsetter::GlyphRemapper;

use super::fonts::{Face, Glyph};
use super::{References, deflated};

const IDENTITY: SystemInfo<'_> = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
/// A PDF measures glyphs in thousandths of their size.
const UNITS: f32 = 1000.0;
/// The thickness of stems. It must be given, and matters only where a font is missing.
const STEM: f32 = 80.0;

/// What is used of one face.
pub struct Subset {
    ids: GlyphRemapper,
    /// By the glyphs' new ids. The first is the glyph for a missing character, which is never drawn.
    used: Vec<(char, f32)>,
}

impl Subset {
    pub fn new() -> Self {
        Self { ids: GlyphRemapper::new(), used: vec![(char::REPLACEMENT_CHARACTER, 0.0)] }
    }

    /// The bytes that draw `glyph`.
    pub fn code(&mut self, character: char, glyph: Glyph) -> [u8; 2] {
        let id = self.ids.remap(glyph.id);
        if usize::from(id) == self.used.len() {
            self.used.push((character, glyph.width * UNITS));
        }
        id.to_be_bytes()
    }

    /// `number` tells it from the document's other fonts. Gives its object.
    pub fn embed(&self, face: &Face, number: usize, pdf: &mut Pdf, references: &mut References) -> Result<Ref> {
        let whole = FontRef::from_index(&face.data, face.index)?;
        let own_name = whole.localized_strings(StringId::POSTSCRIPT_NAME).english_or_first();
        let own_name = own_name.map_or("Font".into(), |name| name.to_string());
        let part = subsetter::subset(&face.data, face.index, &self.ids)
            .map_err(|error| anyhow!("{error}"))
            .with_context(|| format!("the font {own_name} cannot go into a PDF. Export to .docx or .html"))?;
        let compact_outlines = FontRef::new(&part)?.table_data(Tag::new(b"CFF "));

        // Six capitals before a name mark a part of a font.
        let [high, low] = [number / 26 % 26, number % 26].map(|place| char::from(b'A' + place as u8));
        let name = format!("CROS{high}{low}+{own_name}");
        let name = Name(name.as_bytes());
        let [font, glyphs, descriptor, characters, file] = [(); 5].map(|()| references.fresh());
        pdf.type0_font(font)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(characters);
        pdf.stream(characters, &deflated(&self.characters())).filter(Filter::FlateDecode);

        let mut glyphs = pdf.cid_font(glyphs);
        glyphs.base_font(name).system_info(IDENTITY).font_descriptor(descriptor);
        glyphs.widths().consecutive(0, self.used.iter().map(|(_, width)| *width));
        match compact_outlines {
            Some(_) => glyphs.subtype(CidFontType::Type0),
            None => glyphs.subtype(CidFontType::Type2).cid_to_gid_map_predefined(Name(b"Identity")),
        };
        glyphs.finish();

        let metrics = whole.metrics(Size::new(UNITS), LocationRef::default());
        let bounds = metrics.bounds.unwrap_or_default();
        let mut descriptor = pdf.font_descriptor(descriptor);
        descriptor.name(name).flags(FontFlags::SYMBOLIC).italic_angle(0.0).stem_v(STEM);
        descriptor.bbox(Rect::new(bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max));
        descriptor.ascent(metrics.ascent).descent(metrics.descent);
        descriptor.cap_height(metrics.cap_height.unwrap_or(metrics.ascent));
        if let Some(outlines) = compact_outlines {
            descriptor.font_file3(file);
            descriptor.finish();
            let outlines = deflated(outlines.as_bytes());
            pdf.stream(file, &outlines).filter(Filter::FlateDecode).pair(Name(b"Subtype"), Name(b"CIDFontType0C"));
        } else {
            descriptor.font_file2(file);
            descriptor.finish();
            let length = i32::try_from(part.len())?;
            pdf.stream(file, &deflated(&part)).filter(Filter::FlateDecode).pair(Name(b"Length1"), length);
        }
        Ok(font)
    }

    fn characters(&self) -> Vec<u8> {
        let mut map = UnicodeCmap::<u16>::new(Name(b"Custom"), IDENTITY);
        for (id, (character, _)) in (0..=u16::MAX).zip(&self.used).skip(1) {
            map.pair(id, *character);
        }
        map.finish().into_vec()
    }
}
