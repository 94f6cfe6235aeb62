//! The two teams' turns, stage beside stage.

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
    let heading = rich(stage.title(), painter.theme.side(side).bold())
        .against(&painter.attention(Node::Turn(stage, side)), painter.width);
    [vec![heading], painter.speech(step)].concat()
}

/// Each team's items. Both turns of a stage are padded to one height.
pub fn items(painter: Painter<'_>) -> [Vec<Item>; 2] {
    let stages: Vec<(Stage, [Lines; 2])> = Stage::ALL
        .into_iter()
        .map(|stage| (stage, Side::BOTH.map(|side| turn(painter, stage, side))))
        .filter(|(_, turns)| turns.iter().any(|lines| !lines.is_empty()))
        .collect();
    let (mut teams, count): ([Vec<Item>; 2], usize) = (Default::default(), stages.len());
    for (index, (stage, turns)) in stages.into_iter().enumerate() {
        let height = turns[0].len().max(turns[1].len()) + usize::from(index + 1 < count);
        for (side, mut lines) in Side::BOTH.into_iter().zip(turns) {
            lines.resize(height, Default::default());
            teams[side as usize].push(Item { target: Target::Step(Step::Turn(stage, side)), lines });
        }
    }
    for (index, exchange) in painter.check.exchanges.iter().enumerate() {
        let heading = rich("Your question", painter.theme.side(exchange.side).bold()).line(painter.width);
        let lines = [vec![Default::default(), heading], painter.exchange(exchange)].concat();
        teams[exchange.side.other() as usize]
            .push(Item { target: Target::Exchange(index), lines: vec![Default::default(); lines.len()] });
        teams[exchange.side as usize].push(Item { target: Target::Exchange(index), lines });
    }
    teams
}
