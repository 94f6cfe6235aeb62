//! FactAgent's observations. Cues are listed apart from what the evidence says.

use super::{Item, fitted};
use crate::session::{Step, ToolInfo};
use crate::tui::watch::Target;
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, Rich, bold, indented, rich};

pub fn items(painter: Painter<'_>, height: usize) -> Vec<Item> {
    let check = painter.check;
    let mut tools: Vec<(Step, &ToolInfo)> = check.tools().filter(|(step, _)| check.status(*step).is_some()).collect();
    tools.sort_by_key(|(_, tool)| tool.cue);
    let first_cue = tools.iter().position(|(_, tool)| tool.cue);
    fitted(height, 1, 6, |room| {
        let item = |(index, (step, tool)): (usize, &(Step, &ToolInfo))| {
            let divider = (first_cue == Some(index))
                .then(|| rich("Cues, which are not evidence", painter.theme.muted.italic()).line(painter.width));
            Item {
                target: Target::Step(*step),
                lines: divider.into_iter().chain(observation(painter, *step, tool, room)).collect(),
            }
        };
        let opinion = check.status(Step::Checklist).map(|_| Item {
            target: Target::Step(Step::Checklist),
            lines: bold("Opinion ").join(painter.opinion(Step::Checklist)).clip(painter.width, room),
        });
        tools.iter().enumerate().map(item).chain(opinion).collect()
    })
}

fn observation(painter: Painter<'_>, step: Step, tool: &ToolInfo, room: usize) -> Lines {
    let (mark, text) = match painter.check.observation(step) {
        Some(observation) => (painter.signal(observation.signal), painter.prose(&observation.text, None)),
        None => (rich("·", painter.theme.muted), painter.unfinished(step)),
    };
    hanging(mark, bold(&tool.title).and(" · ", painter.theme.muted).join(text), painter.width, room)
}

/// `text` indented, with a one-column `mark` before its first line.
fn hanging(mark: Rich, text: Rich, width: usize, room: usize) -> Lines {
    let mut lines = indented(text.clip(width.saturating_sub(2), room), 2);
    if let Some(first) = lines.first_mut() {
        first.spans.splice(..1, mark.plain(" ").line(2).spans);
    }
    lines
}
