//! The two teams' searches and turns, stage beside stage.

use ratatui::text::Line;

use super::Item;
use crate::report::debate;
use crate::session::{Node, Side, Stage, Step};
use crate::tui::watch::Target;
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, rich};

fn turn(painter: Painter<'_>, stage: Stage, side: Side) -> Lines {
    let step = Step::Turn(stage, side);
    if painter.check.status(step).is_none() {
        return Vec::new();
    }
    let title = rich(stage.title(), painter.theme.side(side).bold());
    let attention = painter.attention(Node::Turn(stage, side));

    let mut lines = vec![title.against(&attention, painter.width)];
    lines.extend(painter.speech(step));
    lines
}

/// The query as it is written, and then what it found.
fn search(painter: Painter<'_>, stage: Stage, side: Side) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    let step = Step::Search(stage, side);
    if check.status(step).is_none() {
        return Vec::new();
    }
    let text = match check.research(stage, side) {
        Some(research) => {
            let result = debate::result(research, &debate::finds(check, stage, side));
            rich(&research.query, theme.muted.italic()).and(" → ", theme.muted).join(painter.prose(&result, None))
        }
        None => painter.unfinished(step),
    };
    rich("Search ", theme.side(side)).join(text).wrap(width)
}

/// Each team's items. Those that stand side by side are padded to one height, as the teams scroll together.
pub fn items(painter: Painter<'_>) -> [Vec<Item>; 2] {
    let mut rows = Vec::new();
    for stage in Stage::all() {
        rows.push(Side::BOTH.map(|side| Item::of_step(Step::Search(stage, side), search(painter, stage, side))));
        rows.push(Side::BOTH.map(|side| Item::of_step(Step::Turn(stage, side), turn(painter, stage, side))));
    }
    rows.retain(|row| row.iter().any(|item| !item.lines.is_empty()));

    let mut teams: [Vec<Item>; 2] = Default::default();
    let count = rows.len();
    for (number, row) in (1..).zip(rows) {
        let gap_below = number < count && matches!(row[0].target, Target::Step(Step::Turn(..)));
        let height = row[0].lines.len().max(row[1].lines.len()) + usize::from(gap_below);
        for (team, mut item) in teams.iter_mut().zip(row) {
            item.lines.resize(height, Line::default());
            team.push(item);
        }
    }

    for (index, exchange) in painter.check.exchanges.iter().enumerate() {
        let heading = rich("Your question", painter.theme.side(exchange.side).bold());
        let mut lines = vec![Line::default(), heading.line(painter.width)];
        lines.extend(painter.exchange(exchange));

        let target = Target::Exchange(index);
        let padding = vec![Line::default(); lines.len()];
        teams[exchange.side as usize].push(Item { target, lines });
        teams[exchange.side.other() as usize].push(Item { target, lines: padding });
    }
    teams
}
