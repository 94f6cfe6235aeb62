//! RoE: the two analyses, the retrieved experiences, and the Judger's scorecard beside them.

use ratatui::text::Line;

use super::{Item, fitted};
use crate::report::wording;
use crate::session::{Experience, Judgement, Rating, Retrieval, Step};
use crate::tui::watch::Target;
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Rich, bold, indented, plain, rich};

const MOST_LINES: usize = 5;
const SCORE_WIDTH: usize = 6;
/// `0.83 `
const SIMILARITY_WIDTH: usize = 5;
/// Under this width, an experience is only named.
const EXPLAINED_WIDTH: usize = 60;

pub fn items(painter: Painter<'_>, height: usize) -> Vec<Item> {
    fitted(height, MOST_LINES, |room| listed(painter, room))
}

/// `room` is the lines for each text.
fn listed(painter: Painter<'_>, room: usize) -> Vec<Item> {
    let Painter { check, theme, width, .. } = painter;
    let has_begun = |step: Step| check.status(step).is_some();
    let item = |step: Step, name: &str, text: Rich| Item::of_step(step, bold(name).join(text).clip(width, room));
    let mut items = Vec::new();

    // Once the informed analyst has begun, the three intuitive analyses are shown as their majority.
    if has_begun(Step::Informed)
        && let Some((opinion, votes)) = check.intuition()
    {
        let tally = format!(" {votes}/{}", Step::INTUITIVE.len());
        let label = painter.label(opinion.label).and(tally, theme.muted);
        let text = label.plain(" · ").join(painter.reasoning(opinion));
        items.push(item(Step::Intuitive(0), "Intuitive ", text));
    } else {
        for step in Step::INTUITIVE {
            if has_begun(step) {
                items.push(item(step, "Intuitive ", painter.opinion(step)));
            }
        }
    }
    if has_begun(Step::Informed) {
        items.push(item(Step::Informed, "Informed ", painter.opinion(Step::Informed)));
    }

    if let Some(retrieval) = check.retrieval() {
        items.extend(scorecard(painter, retrieval, room));
    } else if has_begun(Step::Advisor) {
        items.push(item(Step::Advisor, "Advisor ", painter.unfinished(Step::Advisor)));
    }

    if let Some(judgement) = check.judgement() {
        items.push(Item::of_step(Step::Judger, vec![opinion(painter, judgement)]));
    } else if has_begun(Step::Judger) {
        items.push(item(Step::Judger, "Judger ", painter.unfinished(Step::Judger)));
    }
    items
}

/// One column for each analysis, once they have been judged.
fn columns(painter: Painter<'_>, cell: impl Fn(&Rating) -> Rich) -> Rich {
    let Some(judgement) = painter.check.judgement() else { return Rich::default() };
    let right_aligned = |rating: &Rating| {
        let cell = cell(rating);
        let padding = " ".repeat(SCORE_WIDTH.saturating_sub(cell.width()));
        plain(padding).join(cell)
    };
    right_aligned(&judgement.intuitive).join(right_aligned(&judgement.informed))
}

fn scorecard(painter: Painter<'_>, retrieval: &Retrieval, room: usize) -> Vec<Item> {
    let Painter { theme, width, .. } = painter;
    let title = if retrieval.close { "Experiences" } else { "Experiences, none close" };
    let labels = columns(painter, |rating| rich(rating.label.name(), theme.label(rating.label)));
    let heading = rich(title, theme.muted.italic()).against(&labels, width);

    let mut items = vec![Item::of_step(Step::Advisor, vec![heading])];
    for (index, experience) in retrieval.experiences.iter().enumerate() {
        items.push(scored(painter, index, experience, room));
    }
    items
}

fn scored(painter: Painter<'_>, index: usize, experience: &Experience, room: usize) -> Item {
    let Painter { theme, width, .. } = painter;
    let name = rich(format!("{:.2} ", experience.similarity), theme.muted).plain(&experience.keyword);
    let scores = columns(painter, |rating| plain(rating.scores.get(index).map_or(String::new(), u8::to_string)));
    let mut lines = vec![name.against(&scores, width)];

    if width >= EXPLAINED_WIDTH {
        // It stays clear of both columns, and gets its lines after the analyses have theirs.
        let narrower = width - SIMILARITY_WIDTH - 2 * SCORE_WIDTH - 1;
        let explanation = rich(&experience.explanation, theme.muted).clip(narrower, room.saturating_sub(2));
        lines.extend(indented(explanation, SIMILARITY_WIDTH));
    }
    Item { target: Target::Experience(index), lines }
}

/// The total of an analysis that contradicts itself is marked, since it loses whatever it scores.
fn opinion(painter: Painter<'_>, judgement: &Judgement) -> Line<'static> {
    let Painter { theme, width, .. } = painter;
    let totals = columns(painter, |rating| {
        let total = rating.total();
        if rating.consistent { bold(total.to_string()) } else { rich(format!("✗ {total}"), theme.muted) }
    });
    let label = painter.label(judgement.opinion.label);
    let opinion = bold("Opinion ").join(label).and(wording::near_miss(judgement), theme.muted);
    opinion.against(&totals, width)
}
