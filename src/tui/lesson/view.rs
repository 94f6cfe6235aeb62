//! Lays out a lesson: the claim, the strip of stages, the slide, and the teacher's cue.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use strum::IntoEnumIterator;

use super::projected::PROJECTED_WIDTH;
use super::slides::SlideText;
use super::stages::Phase;
use super::{Lesson, lettering};
use crate::base::text::count;
use crate::report::lesson::Slide;
use crate::tui::chrome::{FRAME_HEIGHT, FRAME_WIDTH, Look, framed, put, scroll_marks, text_width};
use crate::tui::theme::Theme;
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, Rich, bold, rich, spaced};

const MAX_WIDTH: u16 = 124;
/// So that the cue stays near the slide.
const MAX_HEIGHT: u16 = 34;
/// Over this height, a slide has a blank line above and below it.
const ROOMY_HEIGHT: u16 = 20;
const CLAIM_LINES: usize = 3;

impl Lesson {
    /// Gives the place in the lesson, for the hint line.
    pub fn draw(&mut self, frame: &mut Frame<'_>, whole: Rect, projector: bool, look: Look<'_>) -> Rich {
        let theme = look.theme;
        let area = self.centred(whole, projector);
        let width = text_width(area);

        self.strip.clear();
        let body =
            if projector { self.draw_claim(frame, area, theme) } else { self.draw_surroundings(frame, area, theme) };
        let inner = body.inner(Margin::new(FRAME_WIDTH / 2, u16::from(!projector && body.height > ROOMY_HEIGHT)));
        let height = usize::from(inner.height);
        let lines = self.slide_lines(width, height, projector, look);

        self.offset = self.offset.min(lines.len().saturating_sub(height));
        self.has_more_below = self.offset + height < lines.len();
        scroll_marks(frame, inner, self.offset, lines.len(), theme);

        // A little above the middle is where the eye takes the middle to be.
        let spare = height.saturating_sub(lines.len()) as u16;
        let place = Rect { y: inner.y + spare * 2 / 5, height: inner.height - spare, ..inner };
        put(frame, place, &lines[self.offset..]);

        rich(self.place(projector), theme.muted)
    }

    /// A projector has no strip, so the stage is named here.
    fn place(&self, projector: bool) -> String {
        let shown = self.shown();
        let number = shown.iter().filter(|&&place| place <= self.at).count();
        let mut parts = Vec::from_iter(projector.then(|| Phase::of(self.reached()).to_string()));
        if !self.hidden.is_empty() {
            parts.push(format!("{} hidden", count(self.hidden.len(), "turn")));
        }
        parts.push(format!("{number} of {}", shown.len()));
        parts.join(" · ")
    }

    /// Over every slide but its own.
    fn claim_lines(&self, width: usize) -> Lines {
        let shown = self.asked_about.map_or(self.slide(), |place| self.slides[place]);
        let is_on_the_slide = shown == Slide::Claim || (shown == Slide::Answer && self.asked_about.is_some());
        if is_on_the_slide { Vec::new() } else { bold(&self.check.claim.text).clip(width, CLAIM_LINES) }
    }

    /// Gives the area under it.
    fn draw_claim(&self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) -> Rect {
        let width = text_width(area);
        let mut lines = self.claim_lines(width);
        if !lines.is_empty() {
            lines.push(rich("─".repeat(width), theme.border).line(width));
        }
        let [top, body] = Layout::vertical([Length(lines.len() as u16), Fill(1)]).areas(area);
        put(frame, top.inner(Margin::new(FRAME_WIDTH / 2, 0)), lines);
        body
    }

    /// Large letters need the full width, even on a projector.
    fn centred(&self, whole: Rect, projector: bool) -> Rect {
        let may_be_large = matches!(
            self.slide(),
            Slide::Claim | Slide::Passage(_) | Slide::Find(..) | Slide::Turn(..) | Slide::Highlights
        );
        let is_narrowed = projector && !may_be_large && self.asked_about.is_none();
        let widest = if is_narrowed { PROJECTED_WIDTH as u16 + FRAME_WIDTH } else { MAX_WIDTH };
        let beside = whole.width.saturating_sub(widest) / 2;
        let above = whole.height.saturating_sub(MAX_HEIGHT) / 2;
        whole.inner(Margin::new(beside, above))
    }

    /// Draws the heading and the teacher's cue, and gives the area between them.
    fn draw_surroundings(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) -> Rect {
        // With no frame around it, the heading has one more column on each side.
        let heading = self.claim_lines(text_width(area) + 2);
        let cue = [self.note(text_width(area), theme), self.question(text_width(area), theme)].concat();

        let heights = [Length(heading.len() as u16), Length(1), Fill(1), Length(cue.len() as u16 + FRAME_HEIGHT)];
        let [top, strip, body, bottom] = Layout::vertical(heights).areas(area);
        put(frame, top.inner(Margin::new(1, 0)), heading);
        self.draw_strip(frame, strip.inner(Margin::new(1, 0)), theme);

        let inner = framed(frame, bottom, bold("For the class"), false, theme);
        put(frame, inner, cue);
        body
    }

    fn draw_strip(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        let current = Phase::of(self.reached());
        let mut strip = Rich::default();
        for phase in Phase::iter().filter(|&phase| self.slides.iter().any(|&slide| Phase::of(slide) == phase)) {
            let style = if phase == current { theme.accent.bold().reversed() } else { theme.muted };
            let name = rich(format!(" {phase} "), style);
            self.strip.push((phase, Rect { x: area.x + strip.width() as u16, width: name.width() as u16, ..area }));
            strip = strip.join(name);
        }
        put(frame, area, [strip.line(area.width.into())]);
    }

    fn note(&self, width: usize, theme: &Theme) -> Lines {
        rich(&self.guide.cue(self.reached()).note, theme.muted).wrap(width)
    }

    fn question(&self, width: usize, theme: &Theme) -> Lines {
        rich(&self.guide.cue(self.reached()).question, theme.accent.bold()).wrap(width)
    }

    fn slide_lines(&self, width: usize, height: usize, projector: bool, look: Look<'_>) -> Lines {
        let is_peeking = self.peek.is_some();
        let is_revealed = self.reached() >= Slide::Reveal;
        let painter = Painter { highlights: is_revealed, ..Painter::new(&self.check, look, width) };
        let alone = projector || is_peeking;
        let text = SlideText { painter, votes: &self.votes, hidden: &self.hidden, alone, height };
        let cue = self.guide.cue(self.reached());

        if let Some(place) = self.asked_about.filter(|_| !is_peeking) {
            return text.question(self.slides[place], cue);
        }
        let lines = if projector { text.projected(self.slide()) } else { text.lines(self.slide()) };
        if !projector || self.ballot().is_none() {
            return lines;
        }
        let room = height.saturating_sub(lines.len() + 1);
        let question = lettering::narrow(&cue.question, look.theme.accent, width, room);
        spaced([question.unwrap_or_else(|| self.question(width, look.theme)), lines])
    }
}
