//! The debate as a graph: an edge from the claim to each node, as long as its attention, and a line for each citation.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::Target;
use super::paint::Painter;
use crate::report::wording;
use crate::session::citations::cited;
use crate::session::{Check, Highlight, Node, Step};
use crate::tui::chrome::{framed, put};
use crate::tui::list::List;
use crate::tui::wrap::{Rich, bold, rich};

/// A node, or one of its highlights.
pub struct Row<'a> {
    pub node: Node,
    pub highlight: Option<&'a Highlight>,
    text: &'a str,
}

impl Row<'_> {
    pub fn target(&self) -> Target {
        match self.node {
            Node::Passage(id) => Target::Passage(id),
            Node::Turn(stage, side) => Target::Step(Step::Turn(stage, side)),
            Node::Claim | Node::Report => Target::Step(Step::Synthesis),
        }
    }

    fn cites(&self, id: usize) -> bool {
        self.highlight.is_none() && !matches!(self.node, Node::Passage(_)) && cited(self.text).contains(&id)
    }
}

pub fn rows(check: &Check) -> Vec<Row<'_>> {
    let passages = check.passages().iter().map(|passage| (Node::Passage(passage.id), passage.source.text.as_str()));
    let turns = check.turns().map(|(stage, side, speech)| (Node::Turn(stage, side), speech.text.as_str()));
    let nodes =
        passages.chain(turns).chain(check.speech(Step::Synthesis).map(|report| (Node::Report, report.text.as_str())));
    let with_highlights = |(node, text)| {
        let highlights = check
            .verdict()
            .into_iter()
            .flat_map(|verdict| &verdict.highlights)
            .filter(move |highlight| highlight.node == node);
        [None].into_iter().chain(highlights.map(Some)).map(move |highlight| Row { node, highlight, text })
    };
    nodes.flat_map(with_highlights).collect()
}

/// A cited passage, and the first and last rows of the line that runs down from it.
type Lane = (usize, usize, usize);

fn lanes(check: &Check, rows: &[Row<'_>]) -> Vec<Lane> {
    let lane = |id: usize| {
        Some((
            id,
            rows.iter().position(|row| row.node == Node::Passage(id))?,
            rows.iter().rposition(|row| row.cites(id))?,
        ))
    };
    check.passages().iter().rev().filter_map(|passage| lane(passage.id)).collect()
}

/// The lines that pass `index`. Those that touch the selected node are lit.
fn wiring(painter: Painter<'_>, rows: &[Row<'_>], lanes: &[Lane], index: usize, selected: Node) -> Rich {
    let (theme, row) = (painter.theme, &rows[index]);
    let is_lit = |id: usize| {
        selected == Node::Passage(id)
            || row.node == selected && row.cites(id)
            || rows[index..].iter().any(|later| later.node == selected && later.cites(id))
    };
    let reach = lanes.iter().rposition(|&(id, first, _)| index == first || row.cites(id));
    lanes.iter().enumerate().fold(Rich::default(), |wiring, (lane, &(id, first, last))| {
        let is_reached = reach.is_some_and(|reach| lane <= reach);
        let joint = match index {
            _ if index == first => "╮",
            _ if row.cites(id) => "●",
            _ if (first..last).contains(&index) => "│",
            _ if is_reached => "─",
            _ => " ",
        };
        let style = |lit: bool| if lit { theme.accent } else { theme.border };
        let across =
            style(row.node == selected || reach.is_some_and(|reach| selected == Node::Passage(lanes[reach].0)));
        wiring
            .and(if is_reached { "─" } else { " " }, across)
            .and(joint, if joint == "─" { across } else { style(is_lit(id)) })
    })
}

fn edge(painter: Painter<'_>, row: &Row<'_>, is_last: bool, length: usize) -> Rich {
    let Painter { check, theme, .. } = painter;
    if row.highlight.is_some() {
        return rich(format!("{:wide$}", if is_last { " " } else { "│" }, wide = length + 15), theme.border);
    }
    let attention = check.attention(row.node);
    let toward = attention.and_then(|attention| wording::direction(attention.effect));
    let (thick, style) = (
        attention.map_or(0, |attention| (attention.weight * length as f32).round() as usize).min(length),
        toward.map_or(theme.muted, |label| theme.label(label)),
    );
    let words = format!(
        " {:>4} {:8}",
        attention.map_or(String::new(), |attention| wording::percent(attention.weight)),
        toward.map_or(String::new(), |label| format!("→ {}", label.name()))
    );
    rich(if is_last { "╰" } else { "├" }, theme.border)
        .and("━".repeat(thick), style.bold())
        .and("─".repeat(length - thick), theme.border)
        .and(words, style)
}

fn name(painter: Painter<'_>, row: &Row<'_>) -> Rich {
    let Painter { check, theme, .. } = painter;
    match (row.highlight, row.node) {
        (Some(highlight), _) => Rich::default()
            .plain("  ")
            .and(format!("“{}”", highlight.text), theme.highlight(wording::direction(highlight.effect))),
        (_, Node::Turn(stage, side)) => rich(format!("{} · {}", side.title(), stage.title()), theme.side(side)),
        (_, Node::Passage(id)) => check.passage(id).map_or_else(Rich::default, |passage| {
            painter.stance(passage).and(format!("  {}", wording::source(&passage.source)), theme.muted)
        }),
        _ => Rich::default().plain("Report"),
    }
}

pub fn draw(frame: &mut Frame<'_>, area: Rect, painter: Painter<'_>, list: &mut List) {
    let (theme, rows) = (painter.theme, rows(painter.check));
    list.fit(rows.len());
    let Some(selected) = rows.get(list.selected) else { return };
    let height = (rows.len() as u16 + 3).min(area.height.saturating_sub(5));
    let [top, bottom] = Layout::vertical([Length(height), Fill(1)]).areas(area);
    let inner = framed(frame, top, bold("Graph"), true, theme);
    let [header, body] = Layout::vertical([Length(1), Fill(1)]).areas(inner);
    let (width, lanes) = (usize::from(inner.width).min(180), lanes(painter.check, &rows));
    put(
        frame,
        header,
        [bold("The claim")
            .and(" and its attention", theme.muted)
            .against(&rich(if lanes.is_empty() { "" } else { "● cites" }, theme.muted), width)],
    );
    list.draw_rows(frame, body, rows.len(), theme, |index, is_selected| {
        let (row, wiring) = (&rows[index], wiring(painter, &rows, &lanes, index, selected.node));
        let start = edge(painter, row, rows.last().is_some_and(|last| last.node == row.node), width / 6);
        let left = start.and(if is_selected { "▸ " } else { "  " }, theme.accent.bold()).join(name(painter, row));
        let mut line = left.line(width.saturating_sub(wiring.width() + 1));
        let mut wires = wiring.line(width).spans;
        let lead = wires.first().filter(|wire| wire.content == "─").map(|wire| wire.style);
        let gap = width.saturating_sub(line.width() + wiring.width() + 1);
        line.push_span(ratatui::text::Span::styled(
            format!(" {}", if lead.is_some() { "─" } else { " " }.repeat(gap)),
            lead.unwrap_or_default(),
        ));
        line.spans.append(&mut wires);
        line
    });
    let inner = framed(frame, bottom, super::detail::title(painter, selected.target()), false, theme);
    let text = painter.prose(selected.text, Some(selected.node));
    let start = selected
        .highlight
        .filter(|_| text.wrap(inner.width.into()).len() > inner.height.into())
        .map_or(0, |highlight| highlight.start);
    put(frame, inner, text.starting_at(start).clip(inner.width.into(), inner.height.into()));
}
