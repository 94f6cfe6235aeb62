//! The lines at the graph's right, which run down from each passage to the speeches that cite it.

use super::Row;
use crate::session::{Node, PassageId};
use crate::tui::theme::Theme;
use crate::tui::wrap::Rich;

/// A cited passage, and the first and last rows of the line that runs down from it.
struct Lane {
    id: PassageId,
    first: usize,
    last: usize,
}

pub struct Wiring<'a> {
    rows: &'a [Row<'a>],
    /// From left to right. The first passage has the outermost, so that no lane starts across another.
    lanes: Vec<Lane>,
    /// The lines that touch it are lit.
    selected: Node,
}

impl<'a> Wiring<'a> {
    pub fn new(rows: &'a [Row<'a>], selected: Node) -> Self {
        let mut lanes = Vec::new();
        for (first, row) in rows.iter().enumerate().rev() {
            if let Row { node: Node::Passage(id), highlight: None, .. } = *row
                && let Some(last) = rows.iter().rposition(|row| row.cites(id))
            {
                lanes.push(Lane { id, first, last });
            }
        }
        Self { rows, lanes, selected }
    }

    pub fn is_empty(&self) -> bool {
        self.lanes.is_empty()
    }

    /// Whether `lane`, at the row of `index`, leads from or to the selected node.
    fn is_lit(&self, lane: &Lane, index: usize) -> bool {
        let leads_to_selected = |row: &Row<'_>| row.node == self.selected && row.cites(lane.id);
        self.selected == Node::Passage(lane.id) || self.rows[index..].iter().any(leads_to_selected)
    }

    /// The lines that pass the row of `index`.
    pub fn at(&self, index: usize, theme: &Theme) -> Rich {
        let row = &self.rows[index];
        let style = |is_lit: bool| if is_lit { theme.accent } else { theme.border };

        // The row's own line runs across to the furthest lane that it joins.
        let furthest = self.lanes.iter().rposition(|lane| index == lane.first || row.cites(lane.id));
        let ends_at_selected = furthest.is_some_and(|place| self.selected == Node::Passage(self.lanes[place].id));
        let across = style(row.node == self.selected || ends_at_selected);

        let mut wires = Rich::default();
        for (place, lane) in self.lanes.iter().enumerate() {
            let is_crossed = furthest.is_some_and(|furthest| place <= furthest);
            wires = wires.and(if is_crossed { "─" } else { " " }, across);

            let down = style(self.is_lit(lane, index));
            wires = if index == lane.first {
                wires.and("╮", down)
            } else if row.cites(lane.id) {
                wires.and("●", down)
            } else if (lane.first..lane.last).contains(&index) {
                wires.and("│", down)
            } else if is_crossed {
                wires.and("─", across)
            } else {
                wires.and(" ", down)
            };
        }
        wires
    }
}
