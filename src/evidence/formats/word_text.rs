//! The words of a paragraph in Word: with its equations, boxes and footnotes, and without what is struck or hidden.

use std::cell::Cell;
use std::collections::HashMap;
use std::iter::successors;

use roxmltree::Node;

use super::boxes::{TICKED, UNTICKED};
use super::markup::{Piece, joined, with_notes};
use super::package::{attribute, child, name, setting, switch};

/// Deleted and moved text, a shape's second copy for older programs, and a field's code.
pub const UNREAD: [&str; 6] = ["del", "moveFrom", "Fallback", "instrText", "pPr", "sdtPr"];
/// With any of these on, words are no text.
const SWITCHES: [&str; 3] = ["vanish", "strike", "dstrike"];
/// How many styles may be based on each other.
const STYLE_DEPTH: usize = 10;
/// Those that change what a figure or a line means, by their codes in their fonts.
const SYMBOLS: [(&str, u32, char); 15] = [
    ("Symbol", 0x2D, '−'),
    ("Symbol", 0x3C, '<'),
    ("Symbol", 0x3E, '>'),
    ("Symbol", 0x6D, 'µ'),
    ("Symbol", 0xA3, '≤'),
    ("Symbol", 0xB0, '°'),
    ("Symbol", 0xB1, '±'),
    ("Symbol", 0xB3, '≥'),
    ("Symbol", 0xB4, '×'),
    ("Symbol", 0xBB, '≈'),
    ("Wingdings", 0x6F, UNTICKED),
    ("Wingdings", 0xA8, UNTICKED),
    ("Wingdings", 0x78, TICKED),
    ("Wingdings", 0xFD, TICKED),
    ("Wingdings", 0xFE, TICKED),
];

struct Style {
    /// In lower case. Ids are in the author's language, and names in English.
    name: String,
    parent: String,
    switches: [Option<bool>; SWITCHES.len()],
}

struct Note {
    text: String,
    /// Word cites a note once, but a boxed paragraph is read twice. A damaged file could cite it without end.
    citations_left: Cell<u8>,
}

impl Note {
    fn new(text: String) -> Self {
        Self { text, citations_left: Cell::new(4) }
    }

    fn cite(&self) -> Option<String> {
        self.citations_left.set(self.citations_left.get().checked_sub(1)?);
        Some(self.text.clone())
    }
}

/// What a paragraph refers to in the file's other parts.
#[derive(Default)]
pub struct References {
    styles: HashMap<String, Style>,
    /// By kind and id, as in `footnote 2`.
    notes: HashMap<String, Note>,
}

/// A paragraph so far.
#[derive(Default)]
struct Line<'a> {
    style: &'a str,
    pieces: Vec<Piece>,
    notes: Vec<String>,
}

/// The nearest descendants of this name, through any wrappers.
pub fn own<'a, 'input>(parent: Node<'a, 'input>, wanted: &str) -> Vec<Node<'a, 'input>> {
    let children = parent.children().filter(|node| !UNREAD.contains(&name(*node)));
    children.flat_map(|node| if name(node) == wanted { vec![node] } else { own(node, wanted) }).collect()
}

fn style_of<'a>(paragraph: Node<'a, '_>) -> &'a str {
    child(paragraph, "pPr").and_then(|properties| setting(properties, "pStyle")).unwrap_or_default()
}

fn note_key(node: Node<'_, '_>) -> String {
    format!("{} {}", name(node).trim_end_matches("Reference"), attribute(node, "id").unwrap_or_default())
}

impl References {
    pub fn add_styles(&mut self, styles: Node<'_, '_>) {
        for node in styles.children() {
            let Some(id) = attribute(node, "styleId") else { continue };
            let style = Style {
                name: setting(node, "name").unwrap_or(id).to_lowercase(),
                parent: setting(node, "basedOn").unwrap_or_default().into(),
                switches: SWITCHES.map(|wanted| switch(child(node, "rPr")?, wanted)),
            };
            self.styles.insert(id.into(), style);
        }
    }

    pub fn add_notes(&mut self, notes: Node<'_, '_>) {
        // All at once, so that notes which cite each other cannot double in length with each.
        let texts: Vec<_> = notes.children().map(|note| (note_key(note), Note::new(self.text_in(note)))).collect();
        self.notes.extend(texts);
    }

    /// In lower case.
    pub fn style_name(&self, paragraph: Node<'_, '_>) -> String {
        let id = style_of(paragraph);
        self.styles.get(id).map_or_else(|| id.to_lowercase(), |style| style.name.clone())
    }

    /// Of all its paragraphs.
    pub fn text_in(&self, parent: Node<'_, '_>) -> String {
        own(parent, "p").into_iter().map(|paragraph| self.text_of(paragraph)).collect::<Vec<_>>().join(" ")
    }

    pub fn text_of(&self, paragraph: Node<'_, '_>) -> String {
        let mut line = Line { style: style_of(paragraph), ..Line::default() };
        self.push_children(paragraph, &mut line);
        with_notes(&joined(&line.pieces), &line.notes)
    }

    fn push_children(&self, parent: Node<'_, '_>, line: &mut Line<'_>) {
        for node in parent.children().filter(|node| !UNREAD.contains(&name(*node))) {
            if name(node) == "r" {
                self.push_run(node, line);
            } else if let Some(text) = self.formula(node) {
                // Or two and a quarter would be 21/4.
                let is_mixed = name(node) == "f" && line.pieces.last().is_some_and(ends_in_a_digit);
                line.pieces.push(Piece { text: if is_mixed { format!(" {text}") } else { text }, is_raised: false });
            } else {
                self.push_children(node, line);
            }
        }
    }

    fn push_run(&self, run: Node<'_, '_>, line: &mut Line<'_>) {
        let properties = child(run, "rPr");
        let style = properties.and_then(|properties| setting(properties, "rStyle")).unwrap_or_default();
        let is_on = |(place, wanted): (usize, &&str)| {
            let by_style = |id: &str| {
                let styles = successors(self.styles.get(id), |style| self.styles.get(&style.parent));
                styles.take(STYLE_DEPTH).find_map(|style| style.switches[place])
            };
            let by_hand = properties.and_then(|properties| switch(properties, wanted));
            by_hand.or_else(|| by_style(style)).or_else(|| by_style(line.style)) == Some(true)
        };
        if SWITCHES.iter().enumerate().any(is_on) {
            return;
        }
        let references = run.children().filter(|node| name(*node).ends_with("noteReference"));
        line.notes.extend(references.filter_map(|reference| self.notes.get(&note_key(reference))?.cite()));
        let is_raised = properties.and_then(|properties| setting(properties, "vertAlign")) == Some("superscript");
        line.pieces.push(Piece { text: run.children().filter_map(shown).collect(), is_raised });
    }

    /// A part of an equation, as it would be typed. `None` for anything else.
    fn formula(&self, node: Node<'_, '_>) -> Option<String> {
        let plainly = |part: Node<'_, '_>| {
            let mut line = Line::default();
            self.push_children(part, &mut line);
            joined(&line.pieces)
        };
        let part = |wanted: &str| {
            let text = child(node, wanted).map(plainly).unwrap_or_default();
            if text.contains([' ', '+', '-', '−', '×', '/']) { format!("({text})") } else { text }
        };
        Some(match name(node) {
            "f" => format!("{}/{}", part("num"), part("den")),
            "sSup" => format!("{}^{}", part("e"), part("sup")),
            "sSub" => format!("{}_{}", part("e"), part("sub")),
            "sSubSup" => format!("{}_{}^{}", part("e"), part("sub"), part("sup")),
            "rad" => format!("{}√{}", part("deg"), part("e")),
            "d" => format!("({})", own(node, "e").into_iter().map(plainly).collect::<Vec<_>>().join(", ")),
            _ => return None,
        })
    }
}

fn ends_in_a_digit(piece: &Piece) -> bool {
    piece.text.ends_with(char::is_numeric)
}

/// For a part of a run.
fn shown(node: Node<'_, '_>) -> Option<String> {
    match name(node) {
        "t" => node.text().map(String::from),
        "tab" | "ptab" => Some(" ".into()),
        "br" | "cr" => Some("\n".into()),
        "noBreakHyphen" => Some("-".into()),
        "sym" => symbol(node).map(String::from),
        "fldChar" => check_box(node).map(String::from),
        _ => None,
    }
}

fn symbol(node: Node<'_, '_>) -> Option<char> {
    let wanted = (attribute(node, "font")?, u32::from_str_radix(attribute(node, "char")?, 16).ok()? & 0xFF);
    SYMBOLS.iter().find(|(font, code, _)| (*font, *code) == wanted).map(|(.., sign)| *sign)
}

fn check_box(field: Node<'_, '_>) -> Option<char> {
    let state = child(child(field, "ffData")?, "checkBox")?;
    let is_ticked = switch(state, "checked").or_else(|| switch(state, "default")) == Some(true);
    Some(if is_ticked { TICKED } else { UNTICKED })
}
