//! The debate in brief: how each team's sentences stood up, what it found, and the report on it all.

use ratatui::text::Line;

use super::{Item, verdict};
use crate::base::text::count;
use crate::session::{Side, Stage, Step, Support};
use crate::tui::watch::paint::Painter;
use crate::tui::watch::words;
use crate::tui::wrap::{Lines, Rich, indented, plain, rich};

const NAME_WIDTH: usize = 11;

pub fn items(painter: Painter<'_>) -> Vec<Item> {
    let mut items = Vec::new();
    for side in Side::BOTH {
        items.push(Item::of_step(Step::Turn(Stage::Closing, side), team(painter, side)));
    }
    let report = verdict::report(painter);
    if !report.is_empty() {
        items.push(Item::of_step(Step::Synthesis, [vec![Line::default()], report].concat()));
    }
    items
}

fn team(painter: Painter<'_>, side: Side) -> Lines {
    let Painter { theme, width, .. } = painter;
    let mut facts = facts(painter, side).into_iter();
    let name = rich(format!("{:NAME_WIDTH$}", side.title()), theme.side(side).bold());

    let mut lines = vec![name.join(facts.next().unwrap_or_default()).line(width)];
    lines.extend(indented(facts.map(|fact| fact.line(width.saturating_sub(NAME_WIDTH))).collect(), NAME_WIDTH));
    lines
}

/// A recording whose sentences were not checked has only its turns and flags to count.
fn facts(painter: Painter<'_>, side: Side) -> Vec<Rich> {
    let Painter { check, theme, .. } = painter;
    let outcomes = [
        (Support::BorneOut, rich("✓", theme.good), "borne out"),
        (Support::NotInPassage, rich("⚑", theme.warning), "not borne out"),
        (Support::Contradicted, rich("✗", theme.bad), "contradicted"),
    ];
    let mut facts = Vec::new();
    for (outcome, mark, name) in outcomes {
        let number = words::sentences(check, side, outcome);
        if number > 0 {
            facts.push(mark.plain(format!(" {} {name}", count(number, "point"))));
        }
    }

    let turns = || check.turns().filter(|(_, speaker, _)| *speaker == side);
    if facts.is_empty() {
        facts.push(plain(count(turns().count(), "turn")));
    }
    let flagged = turns().filter(|(.., speech)| !speech.flags.is_empty()).count();
    if flagged > 0 {
        facts.push(rich("⚑", theme.warning).plain(format!(" {} flagged", count(flagged, "turn"))));
    }

    let finds = check.ledger.entries().iter().filter(|entry| entry.found_by() == Some(side));
    let ids: Vec<usize> = finds.map(|entry| entry.id).collect();
    if !ids.is_empty() {
        facts.push(painter.prose(&format!("found {ids:?}"), None));
    }
    facts
}
