//! Word's documents, as they would read with every tracked change accepted. Headers, footers and comments are no text.

use anyhow::Result;
use roxmltree::Node;

use super::Contents;
use super::grid::Grid;
use super::layout::{Layout, guess_role};
use super::package::{Package, attribute, child, damaged, name, parse, setting};
use super::word_text::{References, UNREAD, own};
use crate::base::text::one_line;
use crate::session::{Document, Locator, Role};

/// Word allows 63 columns.
const WIDEST_CELL: usize = 63;
const UNITS_AN_INCH: f64 = 914_400.0;
/// In square inches: a third of a page's text.
const LARGE_PICTURE: f64 = 20.0;

#[derive(Default)]
struct Reader {
    references: References,
    layout: Layout,
    title: Option<String>,
}

pub fn read(file: &str, bytes: &[u8]) -> Result<Contents> {
    let mut package = Package::open(bytes)?;
    let mut reader = Reader::default();
    if let Some(styles) = package.part("word/styles.xml")? {
        reader.references.add_styles(parse(&styles)?.root_element());
    }
    for part in ["word/footnotes.xml", "word/endnotes.xml"] {
        if let Some(notes) = package.part(part)? {
            reader.references.add_notes(parse(&notes)?.root_element());
        }
    }
    let main = package.main_part("word/document").ok_or_else(damaged)?;
    let xml = package.part(&main)?.ok_or_else(damaged)?;
    let tree = parse(&xml)?;
    reader.read_blocks(tree.root_element());

    let reason = "It has a large picture, which was not read. If that is a scan, save the file as a PDF.";
    let doubt = tree.descendants().any(is_a_large_picture).then(|| reason.into());
    Ok(Contents::doubted(Document { title: reader.title, ..reader.layout.finish() }, file, doubt))
}

fn is_a_large_picture(node: Node<'_, '_>) -> bool {
    let inches =
        |side| attribute(node, side).and_then(|units| units.parse::<f64>().ok()).unwrap_or(0.0) / UNITS_AN_INCH;
    name(node) == "extent" && inches("cx") * inches("cy") >= LARGE_PICTURE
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
        let text = self.references.text_of(paragraph);
        let style = self.references.style_name(paragraph);
        if let Some(level) = style.strip_prefix("heading").and_then(|level| level.trim().parse().ok()) {
            return self.layout.add_heading(level, &text);
        }
        let properties = child(paragraph, "pPr");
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
            rows.push(cells_of(row, rows.last(), &self.references));
        }
        let grid = Grid::of(rows);
        // A table of one column is a box drawn round paragraphs.
        if grid.has_columns() { self.layout.add_table(grid, Locator::default()) } else { self.read_blocks(table) }
    }
}

fn cells_of(row: Node<'_, '_>, above: Option<&Vec<String>>, references: &References) -> Vec<String> {
    let count = |properties: Option<Node<'_, '_>>, wanted| setting(properties?, wanted)?.parse::<usize>().ok();
    let mut cells = vec![String::new(); count(child(row, "trPr"), "gridBefore").unwrap_or(0).min(WIDEST_CELL)];
    for cell in own(row, "tc") {
        let properties = child(cell, "tcPr");
        let merge = properties.and_then(|properties| child(properties, "vMerge"));
        let text = if merge.is_some_and(|merge| attribute(merge, "val") != Some("restart")) {
            above.and_then(|above| above.get(cells.len())).cloned().unwrap_or_default()
        } else {
            references.text_in(cell)
        };
        cells.extend(std::iter::repeat_n(text, count(properties, "gridSpan").unwrap_or(1).clamp(1, WIDEST_CELL)));
    }
    cells
}
