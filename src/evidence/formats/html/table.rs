//! An HTML table's cells, if it holds data. Older pages and most e-mails also use tables to lay themselves out.

use dom_query::NodeRef;

use super::blocks;
use crate::evidence::formats::grid::{Grid, Heads};

/// A longer cell, in a table with no headers, is a column of the page.
const LONGEST_DATUM: usize = 500;
const MAX_COLUMNS: usize = 200;

/// A cell that reaches down into later rows.
#[derive(Clone, Default)]
struct Span {
    text: String,
    rows_left: usize,
}

fn cells_of(row: NodeRef<'_>) -> impl Iterator<Item = NodeRef<'_>> {
    row.children_it(false).filter(|cell| cell.has_name("td") || cell.has_name("th"))
}

fn rows_of(table: NodeRef<'_>) -> Vec<NodeRef<'_>> {
    let sections = table.children_it(false).flat_map(|section| section.children_it(false));
    sections.filter(|row| row.has_name("tr")).collect()
}

/// `attribute` is `colspan` or `rowspan`.
fn reach(cell: NodeRef<'_>, attribute: &str) -> usize {
    cell.attr(attribute).and_then(|count| count.trim().parse().ok()).unwrap_or(1).max(1)
}

/// About how much memory the copies of its merged cells would take. A small page can ask for gigabytes.
pub fn copied_bytes(table: NodeRef<'_>) -> usize {
    let rows = rows_of(table);
    let mut bytes = 0_usize;
    for (place, row) in rows.iter().enumerate() {
        for cell in cells_of(*row) {
            let copies = reach(cell, "colspan").min(MAX_COLUMNS) * reach(cell, "rowspan").min(rows.len() - place) - 1;
            if copies > 0 {
                bytes = bytes.saturating_add(copies.saturating_mul(size_of::<String>() + cell.text().len()));
            }
        }
    }
    bytes
}

pub fn data_in(table: NodeRef<'_>) -> Option<Grid> {
    let rows = rows_of(table);
    let cells = || rows.iter().flat_map(|row| cells_of(*row));
    let has_headers = cells().any(|cell| cell.has_name("th"));
    let holds_a_page = |cell: NodeRef<'_>| {
        let is_structure = |inner: NodeRef<'_>| ["table", "h1", "h2", "h3"].iter().any(|name| inner.has_name(name));
        cell.descendants_it().any(is_structure) || cell.normalized_char_count() > LONGEST_DATUM
    };
    let is_for_layout =
        table.attr("role").as_deref() == Some("presentation") || (!has_headers && cells().any(holds_a_page));
    if rows.len() < 2 || is_for_layout {
        return None;
    }

    let mut spans = Vec::new();
    let grid = Grid {
        caption: table.children_it(false).filter(|child| child.has_name("caption")).map(blocks::text).collect(),
        heads: heads(&rows),
        ..Grid::of(rows.iter().map(|row| texts(*row, &mut spans)))
    };
    grid.has_columns().then_some(grid)
}

fn heads(rows: &[NodeRef<'_>]) -> Heads {
    let kinds = |row: &NodeRef<'_>| cells_of(*row).map(|cell| cell.has_name("th")).collect::<Vec<bool>>();
    match rows.iter().map(kinds).find(|kinds| kinds.len() > 1).unwrap_or_default().as_slice() {
        [true, false] => Heads::Side,
        [_, rest @ ..] if rest.iter().all(|is_header| *is_header) => Heads::Top,
        _ => Heads::Untold,
    }
}

/// A tick or a cross is often a picture.
fn shown(cell: NodeRef<'_>) -> String {
    let described = |node: NodeRef<'_>| node.attr("alt").or_else(|| node.attr("aria-label"));
    let text = blocks::text(cell);
    if text.is_empty() { cell.descendants_it().find_map(described).unwrap_or_default().into() } else { text }
}

/// `spans` has an entry for each column.
fn texts(row: NodeRef<'_>, spans: &mut Vec<Span>) -> Vec<String> {
    let mut column = 0;
    for cell in cells_of(row) {
        column += spans.iter().skip(column).take_while(|span| span.rows_left > 0).count();
        let end = column + reach(cell, "colspan").min(MAX_COLUMNS.saturating_sub(column).max(1));
        spans.resize(spans.len().max(end), Span::default());
        spans[column..end].fill(Span { text: shown(cell), rows_left: reach(cell, "rowspan") });
        column = end;
    }
    // One very wide row does not widen all that follow it.
    let in_use = spans.iter().rposition(|span| span.rows_left > 0).map_or(0, |last| last + 1);
    spans.truncate(in_use.max(MAX_COLUMNS));
    let take = |span: &mut Span| {
        let text = if span.rows_left > 0 { span.text.clone() } else { String::new() };
        span.rows_left = span.rows_left.saturating_sub(1);
        text
    };
    spans.iter_mut().map(take).collect()
}
