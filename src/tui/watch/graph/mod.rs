//! The debate as a graph: an edge from the claim to each node, as long as its attention, and a line for each citation.

mod rows;
mod wiring;

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};

pub use self::rows::{Row, rows};
use self::wiring::Wiring;
use super::detail;
use super::paint::Painter;
use crate::report::wording;
use crate::session::Node;
use crate::tui::chrome::{FRAME_HEIGHT, framed, put};
use crate::tui::list::List;
use crate::tui::wrap::{Rich, bold, plain, rich};

const MAX_WIDTH: usize = 180;
/// What the selected node's text is left with, frame included, however many rows there are.
const LEAST_TEXT_HEIGHT: u16 = 5;
/// `100%`
const SHARE_WIDTH: usize = 4;
/// `→ false`, and a space.
const DIRECTION_WIDTH: usize = 8;
/// What an edge takes besides its bar: its joint, and the share and the direction with a space before each.
const EDGE_FITTINGS: usize = 3 + SHARE_WIDTH + DIRECTION_WIDTH;

/// `├━━━──────  24% → false`. A highlight's row only carries the trunk on.
fn edge(painter: Painter<'_>, row: &Row<'_>, is_last_node: bool, length: usize) -> Rich {
    let Painter { check, theme, .. } = painter;
    if row.highlight.is_some() {
        let trunk = if is_last_node { " " } else { "│" };
        let width = length + EDGE_FITTINGS;
        return rich(format!("{trunk:width$}"), theme.border);
    }

    let attention = check.attention(row.node);
    let weight = attention.map_or(0.0, |attention| attention.weight);
    let filled = ((weight * length as f32).round() as usize).min(length);
    let share = attention.map_or(String::new(), |attention| wording::percent(attention.weight));

    let toward = attention.and_then(|attention| wording::direction(attention.effect));
    let direction = toward.map_or(String::new(), |label| format!("→ {}", label.name()));
    let style = toward.map_or(theme.muted, |label| theme.label(label));

    rich(if is_last_node { "╰" } else { "├" }, theme.border)
        .and("━".repeat(filled), style.bold())
        .and("─".repeat(length - filled), theme.border)
        .and(format!(" {share:>SHARE_WIDTH$} {direction:DIRECTION_WIDTH$}"), style)
}

fn name(painter: Painter<'_>, row: &Row<'_>) -> Rich {
    if let Some(highlight) = row.highlight {
        return plain("  ").and(format!("“{}”", highlight.text), painter.tint(highlight));
    }
    match row.node {
        Node::Turn(stage, side) => rich(format!("{} · {}", side.title(), stage.title()), painter.theme.side(side)),
        Node::Passage(id) => match painter.check.ledger.get(id) {
            Some(entry) => painter.passage_heading(entry),
            None => Rich::default(),
        },
        Node::Claim | Node::Report => plain("Report"),
    }
}

/// `text` with `wires` at the far end. If they begin with a line across, that is drawn back to the text.
fn wired(text: &Rich, wires: &Rich, width: usize) -> Line<'static> {
    let room = width.saturating_sub(wires.width() + 1);
    let mut line = text.line(room);
    let gap = room.saturating_sub(line.width());

    let wires = wires.line(width).spans;
    line.push_span(match wires.first() {
        Some(first) if first.content == "─" => Span::styled(format!(" {}", "─".repeat(gap)), first.style),
        _ => Span::raw(" ".repeat(gap + 1)),
    });
    line.spans.extend(wires);
    line
}

pub fn draw(frame: &mut Frame<'_>, area: Rect, painter: Painter<'_>, list: &mut List) {
    let theme = painter.theme;
    let rows = rows(painter.check);
    list.fit(rows.len());
    let Some(selected) = rows.get(list.selected) else { return };
    let wiring = Wiring::new(&rows, selected.node);

    let whole_height = rows.len() as u16 + 1 + FRAME_HEIGHT;
    let height = whole_height.min(area.height.saturating_sub(LEAST_TEXT_HEIGHT));
    let [top, bottom] = Layout::vertical([Length(height), Fill(1)]).areas(area);

    let inner = framed(frame, top, bold("Graph"), true, theme);
    let [header, body] = Layout::vertical([Length(1), Fill(1)]).areas(inner);
    let width = usize::from(inner.width).min(MAX_WIDTH);

    let root = bold("The claim").and(" and its attention", theme.muted);
    let legend = rich(if wiring.is_empty() { "" } else { "● cites" }, theme.muted);
    put(frame, header, [root.against(&legend, width)]);

    let edge_length = width / 6;
    list.draw_rows(frame, body, rows.len(), theme, |index, is_selected| {
        let row = &rows[index];
        let is_last_node = rows.last().is_some_and(|last| last.node == row.node);
        let pointer = rich(if is_selected { "▸ " } else { "  " }, theme.accent.bold());
        let text = edge(painter, row, is_last_node, edge_length).join(pointer).join(name(painter, row));
        wired(&text, &wiring.at(index, theme), width)
    });
    draw_text(frame, bottom, painter, selected);
}

/// A text that does not fit begins at the row's highlight.
fn draw_text(frame: &mut Frame<'_>, area: Rect, painter: Painter<'_>, row: &Row<'_>) {
    let inner = framed(frame, area, detail::title(painter, row.target()), false, painter.theme);
    let text = painter.prose(row.text, Some(row.node));
    let start = row.highlight.map_or(0, |highlight| highlight.start);
    put(frame, inner, text.clip_from(start, inner.width.into(), inner.height.into()));
}
