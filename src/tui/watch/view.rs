//! Lays out a check: three columns in a wide window, tabs in a narrow one.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};

use super::paint::Painter;
use super::panes::{self, Item};
use super::scroll::Scroll;
use super::{Drawn, Pane, Target, Watch, detail, graph, header, texts};
use crate::report::wording;
use crate::session::{Side, Step};
use crate::tui::chrome::{Look, framed, put, scroll_marks, sheet};
use crate::tui::wrap::{Rich, bold, rich};

/// From this size on, the side panes stand beside the debate.
const WIDE: (u16, u16) = (108, 28);
/// Under this width, one team shows at a time.
const TWO_TEAMS: u16 = 56;
const SIDE_PANES: [Pane; 3] = [Pane::Evidence, Pane::FactAgent, Pane::Roe];

/// Draws panes, and notes where they went.
struct Canvas<'a, 'f> {
    frame: &'a mut Frame<'f>,
    painter: Painter<'a>,
    focus: Pane,
    scrolls: &'a mut [Scroll; 5],
    drawn: Vec<Drawn>,
}

impl Watch {
    /// Gives the playback's state, if there was no room for it here.
    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, look: Look<'_>) -> Rich {
        let width = usize::from(area.width.saturating_sub(2));
        let painter = Painter {
            check: &self.playback.check,
            theme: look.theme,
            look,
            highlights: self.highlights,
            position: self.playback.position(),
            width,
        };
        let wide = area.width >= WIDE.0 && area.height >= WIDE.1;
        let heading = [header::claim(painter), vec![header::stages(painter)]].concat();
        let verdict = panes::verdict::lines(Painter { width: width.saturating_sub(2), ..painter });
        let verdict_room = usize::from(area.height) / if self.focus == Pane::Verdict { 2 } else { 6 } + 1;
        let debated = painter.check.uncheckable().is_none();
        let heights = [
            Length(heading.len() as u16),
            Length(u16::from(!wide && debated)),
            if debated { Fill(1) } else { Length(0) },
            Length(verdict.len().min(verdict_room) as u16 + 2),
        ];
        let [top, tabs, body, bottom] = Layout::vertical(heights).areas(area);
        put(frame, top.inner(Margin::new(1, 0)), heading);

        let mut transport = header::transport(painter, &self.playback);
        let below = Rect { y: top.bottom(), height: area.bottom().saturating_sub(top.bottom()), ..area };
        if let Some(list) = &mut self.graph {
            graph::draw(frame, below, painter, list);
            self.draw_over(frame, below, look);
            return transport;
        }
        self.tabs = if wide {
            Vec::new()
        } else {
            draw_tabs(frame, tabs.inner(Margin::new(1, 0)), painter, self.focus, std::mem::take(&mut transport))
        };
        let mut canvas = Canvas { frame, painter, focus: self.focus, scrolls: &mut self.scrolls, drawn: Vec::new() };
        if wide {
            let team_width = body.width * 8 / 25;
            let [teams, side] = Layout::horizontal([Length(team_width * 2), Fill(1)]).areas(body);
            canvas.teams(teams);
            canvas.side_column(side);
        } else if SIDE_PANES.contains(&self.focus) {
            canvas.side_pane(self.focus, body);
        } else {
            canvas.teams(body);
        }
        canvas.pane(Pane::Verdict, bottom, vec![Item { target: Target::Step(Step::Verdict), lines: verdict }]);
        self.drawn = canvas.drawn;

        let status = Rect { y: bottom.bottom().saturating_sub(1), height: bottom.height.min(1), ..bottom }
            .inner(Margin::new(1, 0));
        put(frame, status, [header::status(painter, status.width.into()).right_aligned()]);
        self.draw_over(frame, below, look);
        transport
    }

    /// An open item, or the search.
    fn draw_over(&mut self, frame: &mut Frame<'_>, area: Rect, look: Look<'_>) {
        let (check, theme) = (&self.playback.check, look.theme);
        let painter =
            Painter { check, theme, look, highlights: self.highlights, position: self.playback.position(), width: 0 };
        if self.search.typing {
            return texts::draw_search(frame, area, check, &mut self.search, theme);
        }
        let mut shown = area;
        if let Some(open) = &mut self.detail {
            let text = |width: usize| {
                detail::lines(Painter { width, ..painter }, open.target, open.prompts.then_some(&self.playback.events))
            };
            shown = sheet(frame, area, detail::title(painter, open.target), &mut open.offset, theme, text);
        }
        texts::mark(frame, shown, &self.search.query.text(), theme);
    }
}

fn draw_tabs(
    frame: &mut Frame<'_>,
    area: Rect,
    painter: Painter<'_>,
    focus: Pane,
    transport: Rich,
) -> Vec<(Pane, Rect)> {
    let (mut line, mut places) = (Rich::default(), Vec::new());
    let evidence =
        painter.check.evidence().map_or("Evidence".into(), |evidence| format!("Evidence {}", evidence.passages.len()));
    for (pane, title) in [
        (Pane::Team(Side::Proponent), "Debate"),
        (Pane::Evidence, &evidence),
        (Pane::FactAgent, "FactAgent"),
        (Pane::Roe, "RoE"),
    ] {
        let shown = if SIDE_PANES.contains(&focus) { pane == focus } else { !SIDE_PANES.contains(&pane) };
        let tab = rich(
            format!(" {title} "),
            if shown { painter.theme.accent.bold().reversed() } else { painter.theme.muted },
        );
        places.push((pane, Rect::new(area.x + line.width() as u16, area.y, tab.width() as u16, area.height)));
        line = line.join(tab);
    }
    let room = painter.width.saturating_sub(line.width() + 1);
    put(frame, area, [line.line(painter.width)]);
    put(
        frame,
        Rect { x: area.right().saturating_sub(room as u16), width: room as u16, ..area },
        [transport.line(room).right_aligned()],
    );
    places
}

impl<'a> Canvas<'a, '_> {
    fn painter_for(&self, area: Rect) -> Painter<'a> {
        Painter { width: usize::from(area.width.saturating_sub(4)), ..self.painter }
    }

    fn teams(&mut self, area: Rect) {
        let both = area.width >= TWO_TEAMS;
        let places: [Rect; 2] =
            if both { Layout::horizontal([Length(area.width / 2), Fill(1)]).areas(area) } else { [area; 2] };
        let alone = if let Pane::Team(side) = self.focus { side } else { Side::Proponent };
        let mut teams: Vec<(Side, Vec<Item>)> = Side::BOTH
            .into_iter()
            .zip(panes::debate::items(self.painter_for(places[0])))
            .filter(|(side, _)| both || *side == alone)
            .collect();
        // The team in focus settles the shared scroll first.
        teams.sort_by_key(|(side, _)| *side != alone);
        teams.into_iter().for_each(|(side, items)| self.pane(Pane::Team(side), places[side as usize], items));
    }

    /// FactAgent and RoE get the lines that they need at their briefest, and the pane in focus gets the rest.
    fn side_column(&mut self, area: Rect) {
        let needs = [
            (self.painter.check.passages().len() + self.painter.check.earlier_checks().len()) as u16 * 2,
            self.painter.check.setup.tools.len() as u16 + 2,
            7,
        ]
        .map(|lines| lines.max(2) + 2);
        let favoured = if SIDE_PANES.contains(&self.focus) { self.focus } else { Pane::Evidence };
        let total: u16 = needs.iter().sum();
        let height = |(pane, need): (Pane, u16)| match pane == favoured {
            true => Fill(1),
            false if total <= area.height => Length(need + (area.height - total).saturating_sub(8) / 4),
            false => Length(need * area.height / (total + if favoured == self.focus { total / 3 } else { 0 })),
        };
        let places: [Rect; 3] = Layout::vertical(SIDE_PANES.into_iter().zip(needs).map(height)).areas(area);
        SIDE_PANES.into_iter().zip(places).for_each(|(pane, place)| self.side_pane(pane, place));
    }

    fn side_pane(&mut self, pane: Pane, area: Rect) {
        let items = match pane {
            Pane::Evidence => panes::evidence::items,
            Pane::FactAgent => panes::fact_agent::items,
            _ => panes::roe::items,
        };
        self.pane(pane, area, items(self.painter_for(area), usize::from(area.height.saturating_sub(2))));
    }

    fn pane(&mut self, pane: Pane, area: Rect, items: Vec<Item>) {
        let (theme, focused) = (self.painter.theme, self.focus == pane);
        let title = match pane {
            Pane::Team(side) => rich(wording::team(side), theme.side(side).bold()),
            Pane::Evidence => bold("Evidence"),
            Pane::FactAgent => bold("FactAgent").and(" · second opinion", theme.muted),
            Pane::Roe => bold("RoE").and(" · second opinion", theme.muted),
            Pane::Verdict => bold("Verdict"),
        };
        let inner = framed(self.frame, area, title, focused, theme);
        let ends = items.iter().scan(0, |end, item| {
            *end += item.lines.len();
            Some((item.target, *end))
        });
        let ends: Vec<(Target, usize)> = ends.collect();
        let scroll = &mut self.scrolls[pane.scroll_index()];
        scroll.settle(&ends, inner.height.into(), matches!(pane, Pane::Team(_)));
        scroll_marks(self.frame, inner, scroll.offset, ends.last().map_or(0, |(_, end)| *end), theme);
        let lines = || {
            items
                .iter()
                .enumerate()
                .flat_map(|(index, item)| item.lines.iter().map(move |line| (index, line)))
                .skip(scroll.offset)
        };
        put(self.frame, inner, lines().map(|(_, line)| line));
        if focused && pane != Pane::Verdict && !inner.is_empty() {
            let mark = |(index, line): (usize, &ratatui::text::Line<'_>)| {
                rich(if index == scroll.current() && line.width() > 0 { "▎" } else { "" }, theme.accent).line(1)
            };
            put(self.frame, Rect { x: inner.x - 1, width: 1, ..inner }, lines().map(mark));
        }
        self.drawn.push(Drawn { pane, area, items: ends });
    }
}
