//! Word's documents, as they would read with every tracked change accepted. Headers, footers and comments are no text.

use std::collections::HashMap;

use anyhow::Result;
use roxmltree::Node;

use super::Contents;
use super::grid::Grid;
use super::layout::{Layout, guess_role};
use super::markup::push_raised;
use super::package::{Package, attribute, child, damaged, name, parse};
use crate::base::text::one_line;
use crate::session::{Document, Locator, Role, Warning};

/// Deleted and moved text, a shape's second copy for older programs, and a field's code.
const UNREAD: [&str; 6] = ["del", "moveFrom", "Fallback", "instrText", "pPr", "sdtPr"];
/// Word allows 63 columns.
const WIDEST_CELL: usize = 63;
const UNITS_AN_INCH: f64 = 914_400.0;
/// In square inches: a third of a page's text.
const LARGE_PICTURE: f64 = 20.0;
/// Those that change what a figure means.
const SYMBOLS: [(u32, char); 10] = [
    (0x2D, '−'),
    (0x3C, '<'),
    (0x3E, '>'),
    (0x6D, 'µ'),
    (0xA3, '≤'),
    (0xB0, '°'),
    (0xB1, '±'),
    (0xB3, '≥'),
    (0xB4, '×'),
    (0xBB, '≈'),
];

#[derive(Default)]
struct Reader {
    /// Each style's name by its id. Ids are in the author's language, and names in English.
    styles: HashMap<String, String>,
    layout: Layout,
    title: Option<String>,
}

pub fn read(file: &str, bytes: &[u8]) -> Result<Contents> {
    let mut package = Package::open(bytes)?;
    let mut reader = Reader::default();
    if let Some(styles) = package.part("word/styles.xml")? {
        for style in parse(&styles)?.root_element().children() {
            let named = attribute(style, "styleId").zip(setting(style, "name"));
            reader.styles.extend(named.map(|(id, name)| (id.to_owned(), name.to_lowercase())));
        }
    }
    let main = package.main_part("word/document").ok_or_else(damaged)?;
    let mut has_page_as_picture = false;
    for part in [&main, "word/footnotes.xml", "word/endnotes.xml"] {
        if let Some(xml) = package.part(part)? {
            let tree = parse(&xml)?;
            has_page_as_picture |= tree.descendants().any(is_a_large_picture);
            reader.read_blocks(tree.root_element());
        }
    }
    let mut contents = Contents::from(Document { title: reader.title, ..reader.layout.finish() });
    if has_page_as_picture {
        let reason = "It has a large picture, which was not read. If that is a scan, save the file as a PDF.";
        contents.warnings.push(Warning::ReadInPart { file: file.into(), reason: reason.into() });
    }
    Ok(contents)
}

fn is_a_large_picture(node: Node<'_, '_>) -> bool {
    let inches =
        |side| attribute(node, side).and_then(|units| units.parse::<f64>().ok()).unwrap_or(0.0) / UNITS_AN_INCH;
    name(node) == "extent" && inches("cx") * inches("cy") >= LARGE_PICTURE
}

/// Word keeps a sign from its Symbol font as a code in that font.
fn symbol(node: Node<'_, '_>) -> Option<char> {
    let code = u32::from_str_radix(attribute(node, "char")?, 16).ok()? & 0xFF;
    SYMBOLS.iter().find(|(known, _)| *known == code && attribute(node, "font") == Some("Symbol")).map(|(_, sign)| *sign)
}

fn setting<'a>(properties: Node<'a, '_>, wanted: &str) -> Option<&'a str> {
    attribute(child(properties, wanted)?, "val")
}

fn is_on(properties: Node<'_, '_>, wanted: &str) -> bool {
    child(properties, wanted).is_some_and(|switch| !matches!(attribute(switch, "val"), Some("0" | "false" | "off")))
}

impl Reader {
    fn read_blocks(&mut self, parent: Node<'_, '_>) {
        for node in parent.children().filter(|node| !UNREAD.contains(&name(*node))) {
            match name(node) {
                "p" => {
                    self.read_paragraph(node);
                    // It may hold text boxes, which have paragraphs of their own.
                    self.read_blocks(node);
                }
                "tbl" => self.read_table(node),
                _ => self.read_blocks(node),
            }
        }
    }

    fn read_paragraph(&mut self, paragraph: Node<'_, '_>) {
        let text = text_of(paragraph);
        let properties = child(paragraph, "pPr");
        let id = properties.and_then(|properties| setting(properties, "pStyle")).unwrap_or_default();
        let style = self.styles.get(id).cloned().unwrap_or_else(|| id.to_lowercase());
        let is_listed = properties.is_some_and(|properties| child(properties, "numPr").is_some());
        let role = match style.as_str() {
            "title" if self.title.is_none() && !text.trim().is_empty() => return self.title = Some(one_line(&text)),
            style if style.starts_with("toc") => return,
            style if style.starts_with("heading") || style.ends_with("title") || style == "caption" => Role::Heading,
            style if style.ends_with("quote") || style == "block text" => Role::Quotation,
            style if is_listed || style.starts_with("list") => Role::Item,
            _ => guess_role(text.trim()),
        };
        // People also part paragraphs with two line breaks.
        for part in text.split("\n\n") {
            self.layout.add(role, part);
        }
    }

    fn read_table(&mut self, table: Node<'_, '_>) {
        let is_deleted =
            |row: &Node<'_, '_>| child(*row, "trPr").is_some_and(|properties| child(properties, "del").is_some());
        let mut rows: Vec<Vec<String>> = Vec::new();
        for row in own(table, "tr").into_iter().filter(|row| !is_deleted(row)) {
            rows.push(cells_of(row, rows.last()));
        }
        let grid = Grid::of(rows);
        // A table of one column is a box drawn round paragraphs.
        if grid.has_columns() { self.layout.add_table(grid, Locator::default()) } else { self.read_blocks(table) }
    }
}

/// The nearest descendants of this name, through any wrappers.
fn own<'a, 'input>(parent: Node<'a, 'input>, wanted: &str) -> Vec<Node<'a, 'input>> {
    let children = parent.children().filter(|node| !UNREAD.contains(&name(*node)));
    children.flat_map(|node| if name(node) == wanted { vec![node] } else { own(node, wanted) }).collect()
}

fn cells_of(row: Node<'_, '_>, above: Option<&Vec<String>>) -> Vec<String> {
    let count = |properties: Option<Node<'_, '_>>, wanted| setting(properties?, wanted)?.parse::<usize>().ok();
    let mut cells = vec![String::new(); count(child(row, "trPr"), "gridBefore").unwrap_or(0).min(WIDEST_CELL)];
    for cell in own(row, "tc") {
        let properties = child(cell, "tcPr");
        let merge = properties.and_then(|properties| child(properties, "vMerge"));
        let text = if merge.is_some_and(|merge| attribute(merge, "val") != Some("restart")) {
            above.and_then(|above| above.get(cells.len())).cloned().unwrap_or_default()
        } else {
            own(cell, "p").into_iter().map(text_of).collect::<Vec<_>>().join(" ")
        };
        cells.extend(std::iter::repeat_n(text, count(properties, "gridSpan").unwrap_or(1).clamp(1, WIDEST_CELL)));
    }
    cells
}

fn text_of(paragraph: Node<'_, '_>) -> String {
    let mut line = String::new();
    for run in own(paragraph, "r") {
        let properties = child(run, "rPr");
        if properties.is_some_and(|properties| ["vanish", "strike", "dstrike"].iter().any(|off| is_on(properties, off)))
        {
            continue;
        }
        let piece = |node: Node<'_, '_>| match name(node) {
            "t" => node.text().unwrap_or_default().to_owned(),
            "tab" | "ptab" => " ".into(),
            "br" | "cr" => "\n".into(),
            "noBreakHyphen" => "-".into(),
            "sym" => symbol(node).map(String::from).unwrap_or_default(),
            _ => String::new(),
        };
        let text: String = run.children().map(piece).collect();
        if properties.and_then(|properties| setting(properties, "vertAlign")) == Some("superscript") {
            push_raised(&mut line, &text);
        } else {
            line += &text;
        }
    }
    line
}
