//! FactAgent's observations. Cues are listed apart from what the evidence says.

use super::{Item, fitted, promise};
use crate::session::{Step, ToolInfo};
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, Rich, bold, indented, rich};

const MOST_LINES: usize = 6;
/// A mark, and a space after it.
const INDENT: usize = 2;

pub fn items(painter: Painter<'_>, height: usize) -> Vec<Item> {
    fitted(height, MOST_LINES, |room| listed(painter, room))
}

/// `room` is the lines for each text.
fn listed(painter: Painter<'_>, room: usize) -> Vec<Item> {
    let Painter { check, theme, width, .. } = painter;
    let mut tools: Vec<(Step, &ToolInfo)> = check.tools().filter(|(step, _)| check.status(*step).is_some()).collect();
    tools.sort_by_key(|(_, tool)| tool.cue);
    let first_cue = tools.iter().position(|(_, tool)| tool.cue);

    let mut items = Vec::new();
    for (index, (step, tool)) in tools.into_iter().enumerate() {
        let mut lines = Vec::new();
        if first_cue == Some(index) {
            lines.push(rich("Cues, which are not evidence", theme.muted.italic()).line(width));
        }
        lines.extend(observation(painter, step, tool, room));
        items.push(Item::of_step(step, lines));
    }

    if check.status(Step::Checklist).is_some() {
        let opinion = bold("Opinion ").join(painter.opinion(Step::Checklist));
        items.push(Item::of_step(Step::Checklist, opinion.clip(width, room)));
    }
    if items.is_empty() {
        items.push(promise(
            painter,
            Step::Checklist,
            "It will look at the claim's wording, its site and its evidence.",
        ));
    }
    items
}

fn observation(painter: Painter<'_>, step: Step, tool: &ToolInfo, room: usize) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    let title = bold(&tool.title).and(" · ", theme.muted);
    match check.observation(step) {
        Some(observation) => {
            let text = title.join(painter.checked(&observation.text, None, &observation.sentences));
            hanging(painter.signal(observation.signal), &text, width, room)
        }
        None => hanging(rich("·", theme.muted), &title.join(painter.unfinished(step)), width, room),
    }
}

/// `text` indented, with a one-column `mark` before its first line.
fn hanging(mark: Rich, text: &Rich, width: usize, room: usize) -> Lines {
    let mut lines = indented(text.clip(width.saturating_sub(INDENT), room), INDENT);
    if let Some(first) = lines.first_mut() {
        let marked_indent = mark.plain(" ").line(INDENT);
        first.spans.splice(..1, marked_indent.spans);
    }
    lines
}
