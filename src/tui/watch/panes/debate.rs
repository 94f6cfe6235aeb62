//! The two teams' turns, stage beside stage.

use ratatui::text::Line;

use super::Item;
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

/// Each team's items. Those that stand side by side are padded to one height, as the teams scroll together.
pub fn items(painter: Painter<'_>) -> [Vec<Item>; 2] {
    let has_begun = |&stage: &Stage| {
        let turns = Side::BOTH.map(|side| Step::Turn(stage, side));
        turns.into_iter().any(|step| painter.check.status(step).is_some())
    };
    let stages: Vec<Stage> = Stage::all().filter(has_begun).collect();
    let mut teams: [Vec<Item>; 2] = Default::default();

    for &stage in &stages {
        let turns = Side::BOTH.map(|side| turn(painter, stage, side));
        let gap_below = usize::from(stages.last() != Some(&stage));
        let height = turns[0].len().max(turns[1].len()) + gap_below;
        for (side, mut lines) in Side::BOTH.into_iter().zip(turns) {
            lines.resize(height, Line::default());
            teams[side as usize].push(Item::of_step(Step::Turn(stage, side), lines));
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
