//! OpenDocument's texts and spreadsheets, as they would read with every tracked change accepted.

use std::collections::HashMap;
use std::iter::repeat_n;

use anyhow::Result;
use roxmltree::Node;

use super::grid::{Grid, with_marks_swapped};
use super::layout::{Layout, guess_role};
use super::markup::{push_raised_before, with_notes};
use super::package::{Package, attribute, child, damaged, name, parse};
use super::sheets::{Book, Budget, Sheet, with_its_sign};
use crate::base::table::Row;
use crate::base::text::one_line;
use crate::session::{Document, Locator, Role};

/// Deleted text is kept among the tracked changes. An annotation is a comment.
const UNREAD: [&str; 6] = ["tracked-changes", "annotation", "table-of-content", "note-citation", "desc", "title"];
/// How many styles may be based on each other.
const STYLE_DEPTH: usize = 10;
/// Within a paragraph, these hold paragraphs of their own.
const INSETS: [&str; 2] = ["frame", "custom-shape"];

#[derive(Clone, Default)]
struct Style {
    parent: String,
    is_raised: bool,
    /// Struck through, or hidden. `None` if it leaves that to its parent.
    is_unread: Option<bool>,
}

struct Reader {
    styles: HashMap<String, Style>,
    /// Those that a person picks by name, which the others are based on.
    named_styles: HashMap<String, Style>,
    layout: Layout,
    title: Option<String>,
    budget: Budget,
}

pub fn text(bytes: &[u8]) -> Result<Document> {
    with_body(bytes, |mut reader, body| {
        reader.read_blocks(body, None)?;
        Ok(Document { title: reader.title, ..reader.layout.finish() })
    })
}

pub fn book(bytes: &[u8]) -> Result<Book> {
    with_body(bytes, |mut reader, body| {
        let mut book = Book { sheets: Vec::new(), commented: Vec::new() };
        for table in body.children().flat_map(|book| book.children()).filter(|node| name(*node) == "table") {
            let title = attribute(table, "name");
            if table.descendants().any(|node| name(node) == "annotation") {
                book.commented.push(format!("sheet {}", title.unwrap_or_default()));
            }
            let rows = reader.rows(table)?;
            book.sheets.push(Sheet { name: title.map(String::from), rows, indents: HashMap::new() });
        }
        Ok(book)
    })
}

fn with_body<T>(bytes: &[u8], read: impl FnOnce(Reader, Node<'_, '_>) -> Result<T>) -> Result<T> {
    let mut package = Package::open(bytes)?;
    let named_styles = match package.part("styles.xml")? {
        Some(xml) => styles_in(parse(&xml)?.root_element(), "styles"),
        None => HashMap::new(),
    };
    let xml = package.part("content.xml")?.ok_or_else(damaged)?;
    let content = parse(&xml)?;
    let root = content.root_element();
    let styles = styles_in(root, "automatic-styles");
    let reader = Reader { styles, named_styles, layout: Layout::default(), title: None, budget: Budget::default() };
    read(reader, child(root, "body").ok_or_else(damaged)?)
}

fn styles_in(root: Node<'_, '_>, list: &str) -> HashMap<String, Style> {
    child(root, list).into_iter().flat_map(|styles| styles.children()).filter_map(style).collect()
}

fn style(node: Node<'_, '_>) -> Option<(String, Style)> {
    let property = |wanted| attribute(child(node, "text-properties")?, wanted);
    let is_raised =
        |position: &str| position.starts_with("super") || position.starts_with(|it| ('1'..='9').contains(&it));
    let is_struck = property("text-line-through-style").map(|line| line != "none");
    let is_hidden = property("display").map(|display| display == "none");
    let style = Style {
        parent: attribute(node, "parent-style-name").unwrap_or_default().into(),
        is_raised: property("text-position").is_some_and(is_raised),
        is_unread: is_struck.max(is_hidden),
    };
    Some((attribute(node, "name")?.into(), style))
}

fn count(node: Node<'_, '_>, wanted: &str) -> usize {
    attribute(node, wanted).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}

/// A cell is saved as its author's country writes it, and its stored value tells which way that is.
fn in_english(value: f64, shown: &str) -> String {
    let is_digit = |mark: char| mark.is_ascii_digit();
    let Some((start, end)) = shown.find(is_digit).zip(shown.rfind(is_digit)) else { return shown.into() };
    let figure = &shown[start..=end];
    let swapped = with_marks_swapped(figure);
    let meant = value.abs() * if shown.contains('%') { 100.0 } else { 1.0 };
    let error = |figure: &str| {
        let read = figure.replace(|mark: char| mark == ',' || mark.is_whitespace(), "").parse::<f64>();
        read.map_or(f64::INFINITY, |read| (read - meant).abs())
    };
    if error(&swapped) < error(figure).min(1.0) { shown.replacen(figure, &swapped, 1) } else { shown.into() }
}

impl Reader {
    /// `None` if its style does not say.
    fn is_unread(&self, node: Node<'_, '_>) -> Option<bool> {
        let style = |name: &str| self.styles.get(name).or_else(|| self.named_styles.get(name));
        let own = style(attribute(node, "style-name")?);
        std::iter::successors(own, |own| style(&own.parent)).take(STYLE_DEPTH).find_map(|style| style.is_unread)
    }

    /// `listed` is set within a list.
    fn read_blocks(&mut self, parent: Node<'_, '_>, listed: Option<Role>) -> Result<()> {
        for node in parent.children().filter(|node| !UNREAD.contains(&name(*node))) {
            match name(node) {
                "p" | "h" => {
                    self.read_paragraph(node, listed);
                    self.read_blocks(node, None)?;
                }
                // A footnote is read with its paragraph.
                "note" => {}
                "section" if attribute(node, "display") == Some("none") => {}
                "list" => self.read_blocks(node, Some(Role::Item))?,
                "table" => {
                    let grid = Grid { rows: self.rows(node)?, ..Grid::default() };
                    if grid.has_columns() {
                        self.layout.add_table(grid, Locator::default());
                    } else {
                        self.read_blocks(node, None)?;
                    }
                }
                _ => self.read_blocks(node, listed)?,
            }
        }
        Ok(())
    }

    fn read_paragraph(&mut self, paragraph: Node<'_, '_>, listed: Option<Role>) {
        let text = self.text_of(paragraph);
        let own = attribute(paragraph, "style-name").unwrap_or_default();
        let role = match self.styles.get(own).map_or(own, |style| &style.parent) {
            "Title" if self.title.is_none() && !text.trim().is_empty() => return self.title = Some(one_line(&text)),
            "Quotations" | "Quote" => Role::Quotation,
            _ if name(paragraph) == "h" => {
                return self.layout.add_heading(count(paragraph, "outline-level").try_into().unwrap_or(1), &text);
            }
            "Subtitle" | "Caption" | "Table" => Role::Heading,
            _ => listed.unwrap_or_else(|| guess_role(text.trim())),
        };
        for part in text.split("\n\n") {
            self.layout.add(role, part);
        }
    }

    /// With its footnotes.
    fn text_of(&self, parent: Node<'_, '_>) -> String {
        let mut text = String::new();
        let mut notes = Vec::new();
        self.push_text(parent, false, &mut text, &mut notes);
        with_notes(&text, &notes)
    }

    /// `is_unread` holds for the text round `parent`.
    fn push_text(&self, parent: Node<'_, '_>, is_unread: bool, line: &mut String, notes: &mut Vec<String>) {
        let is_unread = self.is_unread(parent).unwrap_or(is_unread);
        for node in parent.children().filter(|node| !UNREAD.contains(&name(*node))) {
            let style = attribute(node, "style-name").and_then(|name| self.styles.get(name));
            match name(node) {
                _ if is_unread && (node.is_text() || name(node) == "note") => {}
                _ if node.is_text() => line.push_str(&node.text().unwrap_or_default().replace('\n', " ")),
                "note" => notes.push(one_line(&self.text_of(node))),
                inset if INSETS.contains(&inset) => {}
                "s" | "tab" => line.push(' '),
                "line-break" => line.push('\n'),
                "p" | "h" => {
                    self.push_text(node, is_unread, line, notes);
                    line.push('\n');
                }
                _ if style.is_some_and(|style| style.is_raised) => {
                    let mut raised = String::new();
                    self.push_text(node, is_unread, &mut raised, notes);
                    push_raised_before(line, &raised, node.next_sibling().and_then(|next| next.text()).unwrap_or(""));
                }
                _ => self.push_text(node, is_unread, line, notes),
            }
        }
    }

    /// Those that are not blank. A sheet's million empty rows are stored as one that repeats.
    fn rows(&mut self, table: Node<'_, '_>) -> Result<Vec<Row>> {
        let is_own = |row: &Node<'_, '_>| row.ancestors().find(|above| name(*above) == "table") == Some(table);
        let mut rows = Vec::new();
        let mut line = 1_u64;
        let mut spans = HashMap::new();
        for row in table.descendants().filter(|node| name(*node) == "table-row").filter(is_own) {
            let repeats = count(row, "number-rows-repeated");
            let cells = self.cells(row, &mut spans)?;
            if !cells.is_empty() {
                self.budget.spend(repeats, (repeats - 1).saturating_mul(cells.len()))?;
                rows.extend((line..).zip(repeat_n(cells, repeats)).map(|(line, cells)| Row { line, cells }));
            }
            line = line.saturating_add(repeats as u64).min(u64::from(u32::MAX));
        }
        Ok(rows)
    }

    /// `spans` has the text of the last merged cell over each column.
    fn cells(&mut self, row: Node<'_, '_>, spans: &mut HashMap<usize, String>) -> Result<Vec<String>> {
        let mut cells = Vec::new();
        let mut column = 0_usize;
        for cell in row.children().filter(|node| name(*node).ends_with("table-cell")) {
            let repeats = count(cell, "number-columns-repeated");
            let is_covered = name(cell) == "covered-table-cell";
            let text = if is_covered { spans.get(&column).cloned().unwrap_or_default() } else { self.shown(cell) };
            let width = count(cell, "number-columns-spanned");
            if width > 1 || count(cell, "number-rows-spanned") > 1 {
                self.budget.spend(0, width)?;
                spans.extend((column..column.saturating_add(width)).map(|column| (column, text.clone())));
            }
            if !text.is_empty() {
                self.budget.spend(0, (column - cells.len()).saturating_add(repeats))?;
                cells.resize(column, String::new());
                cells.extend(repeat_n(text, repeats));
            }
            column = column.saturating_add(repeats);
        }
        Ok(cells)
    }

    /// A date is written 2026-05-04, as 04/05/26 would be unclear.
    fn shown(&self, cell: Node<'_, '_>) -> String {
        if let Some(date) = attribute(cell, "date-value").and_then(|date| date.split('T').next()) {
            return date.into();
        }
        let text = self.text_of(cell);
        let value = attribute(cell, "value").unwrap_or_default();
        match (text.trim(), value.parse()) {
            ("", _) if self.is_unread(cell) == Some(true) => String::new(),
            ("", _) => value.into(),
            (text, Ok(value)) => with_its_sign(value, &in_english(value, text)),
            (text, Err(_)) => text.into(),
        }
    }
}
