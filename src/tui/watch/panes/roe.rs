//! RoE: the two analyses, the retrieved experiences, and the Judger's scorecard beside them.

use super::{Item, fitted};
use crate::session::{Experience, Judgement, Rating, Retrieval, Step};
use crate::tui::watch::Target;
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Rich, bold, indented, rich};

pub fn items(painter: Painter<'_>, height: usize) -> Vec<Item> {
    let Painter { check, width, .. } = painter;
    fitted(height, 1, 5, |room| {
        let item = |step: Step, text: Rich| Item { target: Target::Step(step), lines: text.clip(width, room) };
        let begun = |step: &Step| check.status(*step).is_some();
        let mut items = Vec::new();
        match check.intuition().filter(|_| begun(&Step::Informed)) {
            Some((opinion, votes)) => {
                let label = painter.label(opinion.label).and(format!(" {votes}/3"), painter.theme.muted);
                items.push(item(
                    Step::Intuitive(0),
                    bold("Intuitive ").join(label).plain(" · ").join(painter.prose(&opinion.text, None)),
                ));
            }
            None => items.extend(
                Step::INTUITIVE
                    .into_iter()
                    .filter(begun)
                    .map(|step| item(step, bold("Intuitive ").join(painter.opinion(step)))),
            ),
        }
        items.extend(
            Some(Step::Informed).filter(begun).map(|step| item(step, bold("Informed ").join(painter.opinion(step)))),
        );
        match check.retrieval() {
            Some(retrieval) => items.extend(scorecard(painter, retrieval, room)),
            None => items.extend(
                Some(Step::Advisor)
                    .filter(begun)
                    .map(|step| item(step, bold("Advisor ").join(painter.unfinished(step)))),
            ),
        }
        items.extend(Some(Step::Judger).filter(begun).map(|step| match check.judgement() {
            Some(judgement) => Item { target: Target::Step(step), lines: vec![opinion(painter, judgement)] },
            None => item(step, bold("Judger ").join(painter.unfinished(step))),
        }));
        items
    })
}

/// One column for each analysis, once they have been judged.
fn columns(painter: Painter<'_>, cell: impl Fn(&Rating) -> Rich) -> Rich {
    let padded = |rating: &Rating| {
        let cell = cell(rating);
        Rich::default().plain(" ".repeat(6usize.saturating_sub(cell.width()))).join(cell)
    };
    painter
        .check
        .judgement()
        .map_or_else(Rich::default, |judgement| padded(&judgement.intuitive).join(padded(&judgement.informed)))
}

fn scorecard(painter: Painter<'_>, retrieval: &Retrieval, room: usize) -> Vec<Item> {
    let Painter { theme, width, .. } = painter;
    let title = rich(if retrieval.close { "Experiences" } else { "Experiences, none close" }, theme.muted.italic());
    let heading =
        title.against(&columns(painter, |rating| rich(rating.label.name(), theme.label(rating.label))), width);
    let row = |(index, experience): (usize, &Experience)| {
        let scores = columns(painter, |rating| {
            Rich::default().plain(rating.scores.get(index).map_or(String::new(), u8::to_string))
        });
        let mut lines = vec![
            rich(format!("{:.2} ", experience.similarity), theme.muted)
                .plain(&experience.keyword)
                .against(&scores, width),
        ];
        lines.extend(indented(
            rich(&experience.explanation, theme.muted)
                .clip(width.saturating_sub(18), room.saturating_sub(2) * usize::from(width >= 60)),
            5,
        ));
        Item { target: Target::Experience(index), lines }
    };
    [Item { target: Target::Step(Step::Advisor), lines: vec![heading] }]
        .into_iter()
        .chain(retrieval.experiences.iter().enumerate().map(row))
        .collect()
}

/// The total of an analysis that contradicts itself is marked, since it loses whatever it scores.
fn opinion(painter: Painter<'_>, judgement: &Judgement) -> ratatui::text::Line<'static> {
    let total = |rating: &Rating| {
        if rating.consistent {
            bold(rating.total().to_string())
        } else {
            rich(format!("✗ {}", rating.total()), painter.theme.muted)
        }
    };
    bold("Opinion ")
        .join(painter.label(judgement.opinion.label))
        .and(crate::report::wording::near_miss(judgement), painter.theme.muted)
        .against(&columns(painter, total), painter.width)
}
