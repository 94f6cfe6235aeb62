//! OpenDocument's texts and spreadsheets, as they would read with every tracked change accepted.

use std::collections::HashMap;
use std::iter::repeat_n;

use anyhow::Result;
use roxmltree::Node;

use super::grid::Grid;
use super::layout::{Layout, guess_role};
use super::markup::push_raised;
use super::package::{Package, attribute, child, damaged, name, parse};
use super::sheets::{Budget, Sheet, with_its_sign};
use crate::base::table::Row;
use crate::base::text::one_line;
use crate::session::{Document, Locator, Role};

/// Deleted text is kept among the tracked changes. An annotation is a comment.
const UNREAD: [&str; 6] = ["tracked-changes", "annotation", "table-of-content", "note-citation", "desc", "title"];
/// Within a paragraph, these hold paragraphs of their own.
const INSETS: [&str; 3] = ["note", "frame", "custom-shape"];

#[derive(Clone, Default)]
struct Style {
    parent: String,
    is_raised: bool,
    /// Struck through, or hidden.
    is_unread: bool,
}

struct Reader {
    styles: HashMap<String, Style>,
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

pub fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>> {
    with_body(bytes, |mut reader, body| {
        let tables = body.children().flat_map(|book| book.children()).filter(|node| name(*node) == "table");
        tables
            .map(|table| Ok(Sheet { name: attribute(table, "name").map(String::from), rows: reader.rows(table)? }))
            .collect()
    })
}

fn with_body<T>(bytes: &[u8], read: impl FnOnce(Reader, Node<'_, '_>) -> Result<T>) -> Result<T> {
    let xml = Package::open(bytes)?.part("content.xml")?.ok_or_else(damaged)?;
    let content = parse(&xml)?;
    let root = content.root_element();
    let styles = child(root, "automatic-styles").into_iter().flat_map(|styles| styles.children()).filter_map(style);
    let reader = Reader { styles: styles.collect(), layout: Layout::default(), title: None, budget: Budget::default() };
    read(reader, child(root, "body").ok_or_else(damaged)?)
}

fn style(node: Node<'_, '_>) -> Option<(String, Style)> {
    let property = |wanted| attribute(child(node, "text-properties")?, wanted);
    let is_raised =
        |position: &str| position.starts_with("super") || position.starts_with(|it| ('1'..='9').contains(&it));
    let style = Style {
        parent: attribute(node, "parent-style-name").unwrap_or_default().into(),
        is_raised: property("text-position").is_some_and(is_raised),
        is_unread: property("text-line-through-style").is_some_and(|line| line != "none")
            || property("display") == Some("none"),
    };
    Some((attribute(node, "name")?.into(), style))
}

fn count(node: Node<'_, '_>, wanted: &str) -> usize {
    attribute(node, wanted).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}

impl Reader {
    /// `listed` is set within a list.
    fn read_blocks(&mut self, parent: Node<'_, '_>, listed: Option<Role>) -> Result<()> {
        for node in parent.children().filter(|node| !UNREAD.contains(&name(*node))) {
            match name(node) {
                "p" | "h" => {
                    self.read_paragraph(node, listed);
                    self.read_blocks(node, None)?;
                }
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
        let mut text = String::new();
        self.push_text(paragraph, &mut text);
        let own = attribute(paragraph, "style-name").unwrap_or_default();
        let role = match self.styles.get(own).map_or(own, |style| &style.parent) {
            "Title" if self.title.is_none() && !text.trim().is_empty() => return self.title = Some(one_line(&text)),
            "Quotations" | "Quote" => Role::Quotation,
            style if name(paragraph) == "h" || ["Subtitle", "Caption", "Table"].contains(&style) => Role::Heading,
            _ => listed.unwrap_or_else(|| guess_role(text.trim())),
        };
        for part in text.split("\n\n") {
            self.layout.add(role, part);
        }
    }

    fn push_text(&self, parent: Node<'_, '_>, line: &mut String) {
        for node in parent.children().filter(|node| !UNREAD.contains(&name(*node)) && !INSETS.contains(&name(*node))) {
            let style =
                attribute(node, "style-name").and_then(|name| self.styles.get(name)).cloned().unwrap_or_default();
            match name(node) {
                _ if node.is_text() => line.push_str(&node.text().unwrap_or_default().replace('\n', " ")),
                _ if style.is_unread => {}
                "s" | "tab" => line.push(' '),
                "line-break" => line.push('\n'),
                "p" | "h" => {
                    self.push_text(node, line);
                    line.push('\n');
                }
                _ if style.is_raised => {
                    let mut raised = String::new();
                    self.push_text(node, &mut raised);
                    push_raised(line, &raised);
                }
                _ => self.push_text(node, line),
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
        let mut text = String::new();
        self.push_text(cell, &mut text);
        let value = attribute(cell, "value").unwrap_or_default();
        if text.trim().is_empty() { value.into() } else { with_its_sign(value.parse().unwrap_or(0.0), text.trim()) }
    }
}
