//! RoE: its first thought, the opposite case, and which of them each experience favours.

use std::cmp::Ordering;

use super::{Item, fitted, promise};
use crate::report::wording;
use crate::session::{Experience, Judgement, Rating, Retrieval, Step};
use crate::tui::watch::Target;
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, Rich, bold, indented, plain, rich};

const MOST_LINES: usize = 5;
const SCORE_WIDTH: usize = 6;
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
        let tally = if painter.numbers { format!(" {votes} of {}", Step::INTUITIVE.len()) } else { String::new() };
        let label = painter.label(opinion.label).and(tally, theme.muted);
        let text = label.plain(" · ").join(painter.reasoning(opinion));
        items.push(item(Step::Intuitive(0), "First thought ", text));
    } else {
        for step in Step::INTUITIVE {
            if has_begun(step) {
                items.push(item(step, "First thought ", painter.opinion(step)));
            }
        }
    }
    if has_begun(Step::Informed) {
        items.push(item(Step::Informed, "Opposite case ", painter.opinion(Step::Informed)));
    }

    if let Some(retrieval) = check.retrieval() {
        items.extend(scorecard(painter, retrieval, room));
    } else if has_begun(Step::Advisor) {
        items.push(item(Step::Advisor, "Recalling ", painter.unfinished(Step::Advisor)));
    }

    if let Some(judgement) = check.judgement() {
        items.push(Item::of_step(Step::Judger, opinion(painter, judgement)));
    } else if has_begun(Step::Judger) {
        items.push(item(Step::Judger, "Judging ", painter.unfinished(Step::Judger)));
    }
    if items.is_empty() {
        items.push(promise(painter, Step::Judger, "It will test its first thought against its past mistakes."));
    }
    items
}

/// One column of numbers for each analysis, once they have been judged.
fn columns(painter: Painter<'_>, cell: impl Fn(&Rating) -> Rich) -> Rich {
    let Some(judgement) = painter.check.judgement().filter(|_| painter.numbers) else { return Rich::default() };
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
    let name = if painter.numbers { format!("{:.2} ", experience.similarity) } else { "· ".into() };
    let indent = name.chars().count();
    let name = rich(name, theme.muted).plain(&experience.keyword);
    let score = |rating: &Rating| plain(rating.scores.get(index).map_or(String::new(), u8::to_string));
    let outcome = if painter.numbers { columns(painter, score) } else { favoured(painter, index) };
    let mut lines = vec![name.against(&outcome, width)];

    if width >= EXPLAINED_WIDTH {
        // It stays clear of both columns, and gets its lines after the analyses have theirs.
        let narrower = width - indent - 2 * SCORE_WIDTH - 1;
        let explanation = rich(&experience.explanation, theme.muted).clip(narrower, room.saturating_sub(2));
        lines.extend(indented(explanation, indent));
    }
    Item { target: Target::Experience(index), lines }
}

/// Which analysis did better against the experience at `index`.
fn favoured(painter: Painter<'_>, index: usize) -> Rich {
    let Some(Judgement { intuitive, informed, .. }) = painter.check.judgement() else { return Rich::default() };
    let name = match intuitive.scores.get(index).cmp(&informed.scores.get(index)) {
        Ordering::Greater => intuitive.label.name(),
        Ordering::Less => informed.label.name(),
        Ordering::Equal => "neither",
    };
    rich(format!("favours {name}"), painter.theme.muted)
}

/// An analysis that contradicts itself loses whatever it scores, so that is said.
fn opinion(painter: Painter<'_>, judgement: &Judgement) -> Lines {
    let Painter { theme, width, .. } = painter;
    let why = match (judgement.intuitive.consistent, judgement.informed.consistent) {
        (true, false) => ", as the opposite case contradicts itself",
        (false, true) => ", as the first thought contradicts itself",
        _ => wording::near_miss(judgement),
    };
    let opinion = bold("Opinion ").join(painter.label(judgement.opinion.label)).and(why, theme.muted);
    if !painter.numbers {
        return opinion.wrap(width);
    }
    vec![opinion.against(&columns(painter, |rating| bold(rating.total().to_string())), width)]
}
