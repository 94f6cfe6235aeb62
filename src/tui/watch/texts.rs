//! A check's texts, to search and to copy.

use ratatui::Frame;
use ratatui::layout::Rect;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::Target;
use crate::base::text::one_line;
use crate::report::{plain, wording};
use crate::session::{Check, Step};
use crate::tui::chrome::{put, sheet};
use crate::tui::list::List;
use crate::tui::theme::Theme;
use crate::tui::wrap::{Rich, bold, rich};

const HITS_SHOWN: usize = 10;
const TITLE_WIDTH: usize = 24;

pub struct Text {
    pub target: Target,
    title: String,
    body: String,
}

fn all(check: &Check) -> Vec<Text> {
    let text = |target: Target, title: String, body: &str| Text { target, title, body: one_line(body) };
    let mut texts = vec![text(Target::About, "The claim".into(), &check.claim.text)];
    texts.extend(check.earlier_checks().iter().enumerate().map(|(index, earlier)| {
        text(Target::Earlier(index), "Earlier fact-check".into(), &wording::earlier_check(earlier))
    }));
    texts.extend(check.passages().iter().map(|passage| {
        let source = &passage.source;
        text(
            Target::Passage(passage.id),
            format!("Passage {}", passage.id),
            &format!("{} ({}) {}", source.text, wording::source(source), source.url.as_deref().unwrap_or_default()),
        )
    }));
    for &step in check.steps.keys() {
        let body = check
            .speech(step)
            .map(|speech| &speech.text)
            .or(check.observation(step).map(|seen| &seen.text))
            .or(check.opinion(step).map(|opinion| &opinion.text));
        texts.extend(body.map(|body| text(Target::Step(step), check.title(step), body)));
    }
    let experiences = check.retrieval().into_iter().flat_map(|retrieval| retrieval.experiences.iter().enumerate());
    texts.extend(experiences.map(|(index, found)| {
        text(Target::Experience(index), "Experience".into(), &format!("{}. {}", found.keyword, found.explanation))
    }));
    texts.extend(check.exchanges.iter().enumerate().map(|(index, exchange)| {
        text(
            Target::Exchange(index),
            "Your question".into(),
            &format!("{} Answer: {}", wording::question(exchange), exchange.answer.text),
        )
    }));
    let persons = check.signatures.iter().map(wording::signature).chain(check.notes.iter().map(wording::note));
    texts.extend(persons.map(|line| text(Target::Step(Step::Verdict), "A person's words".into(), &line)));
    texts
}

/// What goes on the clipboard. Wherever it is pasted, it says whose words it holds.
pub fn copy(check: &Check, target: Target) -> Option<String> {
    match target {
        Target::Step(Step::Verdict) => plain::finding(check),
        Target::Step(step @ (Step::Turn(..) | Step::Synthesis)) => {
            Some(plain::speech(check, step).join("\n")).filter(|text| !text.is_empty())
        }
        _ => all(check)
            .into_iter()
            .find(|text| text.target == target)
            .map(|text| format!("{}: {}", text.title, text.body)),
    }
}

/// Each text that holds `query`, with the byte at which it does.
pub fn hits(check: &Check, query: &str) -> Vec<(Text, usize)> {
    let query = one_line(query);
    let Some(pattern) = regex::Regex::new(&format!("(?i){}", regex::escape(&query))).ok().filter(|_| !query.is_empty())
    else {
        return Vec::new();
    };
    all(check)
        .into_iter()
        .filter_map(|text| pattern.find(&text.body).map(|found| found.start()).map(|at| (text, at)))
        .collect()
}

pub fn draw_search(frame: &mut Frame<'_>, area: Rect, check: &Check, list: &mut List, theme: &Theme) {
    let hits = hits(check, &list.query.text());
    let inner =
        sheet(frame, area, bold("Search this check"), &mut 0, theme, |_| vec![Default::default(); HITS_SHOWN + 2]);
    let found = rich(if list.query.is_empty() { String::new() } else { format!("{} found", hits.len()) }, theme.muted);
    list.draw_search(
        frame,
        Rect { x: inner.x - 1, width: inner.width + 2, height: inner.height.min(1), ..inner },
        &found,
        theme,
    );
    let (rows, width) = (Rect { y: inner.y + 2, ..inner }.intersection(inner), usize::from(inner.width));
    put(
        frame,
        rows,
        (hits.is_empty() && !list.query.is_empty())
            .then(|| rich("Nothing on show holds that.", theme.muted).line(width)),
    );
    list.draw_rows(frame, rows, hits.len(), theme, |index, selected| {
        let (Text { title, body, .. }, at) = &hits[index];
        let title = format!(
            "{} {:TITLE_WIDTH$} ",
            if selected { "▸" } else { " " },
            crate::base::text::shorten(title, TITLE_WIDTH)
        );
        let start = body[..*at].grapheme_indices(true).nth_back(14).map_or(0, |(start, _)| start);
        rich(title, if selected { theme.accent.bold() } else { theme.muted })
            .join(Rich::default().plain(body).starting_at(start))
            .line(width)
    });
    mark(frame, rows, &list.query.text(), theme);
}

/// Marks `query` wherever it has been drawn on one line of `area`.
pub fn mark(frame: &mut Frame<'_>, area: Rect, query: &str, theme: &Theme) {
    let wanted: Vec<String> = one_line(query).graphemes(true).map(str::to_lowercase).collect();
    for row in area.intersection(frame.area()).rows().filter(|_| !wanted.is_empty()) {
        let (mut cells, mut x) = (Vec::new(), row.x);
        while x < row.right() {
            let symbol = frame.buffer_mut()[(x, row.y)].symbol().to_lowercase();
            let width = symbol.width().max(1) as u16;
            cells.push((Rect { x, width, ..row }, symbol));
            x += width;
        }
        for run in cells.windows(wanted.len()).filter(|run| run.iter().map(|(_, symbol)| symbol).eq(&wanted)) {
            run.iter().for_each(|(cell, _)| frame.buffer_mut().set_style(*cell, theme.warning.bold().reversed()));
        }
    }
}
