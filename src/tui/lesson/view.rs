//! Lays out a lesson: the claim, the strip of stages, the slide, and the teacher's cue.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::text::Line;
use strum::{Display, EnumIter, IntoEnumIterator};

use super::Lesson;
use super::slides::SlideText;
use crate::report::lesson::Slide;
use crate::tui::chrome::{FRAME_HEIGHT, FRAME_WIDTH, Look, framed, put, scroll_marks, text_width};
use crate::tui::theme::Theme;
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, Rich, bold, rich};

const MAX_WIDTH: u16 = 124;
/// So that the cue stays near the slide.
const MAX_HEIGHT: u16 = 34;
/// Short lines can be read from the back of a room.
const PROJECTED_WIDTH: u16 = 76;
/// Over this height, a slide has a blank line above and below it.
const ROOMY_HEIGHT: u16 = 20;
const CLAIM_LINES: usize = 2;

/// A stage of the lesson, as the strip names it.
#[derive(Clone, Copy, PartialEq, Display, EnumIter)]
enum Phase {
    Claim,
    #[strum(to_string = "Vote")]
    FirstVote,
    Evidence,
    Debate,
    #[strum(to_string = "Vote")]
    SecondVote,
    Reveal,
    Answer,
}

impl Phase {
    fn of(slide: Slide) -> Self {
        match slide {
            Slide::Claim => Self::Claim,
            Slide::FirstVote => Self::FirstVote,
            Slide::NoEvidence | Slide::Passage(_) => Self::Evidence,
            Slide::Turn(..) => Self::Debate,
            Slide::SecondVote => Self::SecondVote,
            Slide::Reveal | Slide::Highlights | Slide::Opinions => Self::Reveal,
            Slide::Answer => Self::Answer,
        }
    }
}

impl Lesson {
    /// Gives the place in the lesson, for the hint line.
    pub fn draw(&mut self, frame: &mut Frame<'_>, whole: Rect, projector: bool, look: Look<'_>) -> Rich {
        let theme = look.theme;
        let area = self.centred(whole, projector);
        let width = text_width(area);

        let body = if projector { area } else { self.draw_surroundings(frame, area, theme) };
        let inner = body.inner(Margin::new(FRAME_WIDTH / 2, u16::from(body.height > ROOMY_HEIGHT)));
        let height = usize::from(inner.height);
        let lines = self.slide_lines(width, height, projector, look);

        self.offset = self.offset.min(lines.len().saturating_sub(height));
        scroll_marks(frame, inner, self.offset, lines.len(), theme);

        // A little above the middle is where the eye takes the middle to be.
        let spare = height.saturating_sub(lines.len()) as u16;
        let place = Rect { y: inner.y + spare * 2 / 5, height: inner.height - spare, ..inner };
        put(frame, place, &lines[self.offset..]);

        rich(format!("{} of {}", self.at + 1, self.slides.len()), theme.muted)
    }

    /// The claim's large letters need the full width, even on a projector.
    fn centred(&self, whole: Rect, projector: bool) -> Rect {
        let is_narrowed = projector && self.slide() != Slide::Claim;
        let widest = if is_narrowed { PROJECTED_WIDTH + FRAME_WIDTH } else { MAX_WIDTH };
        let beside = whole.width.saturating_sub(widest) / 2;
        let above = whole.height.saturating_sub(MAX_HEIGHT) / 2;
        whole.inner(Margin::new(beside, above))
    }

    /// Draws the heading and the teacher's cue, and gives the area between them.
    fn draw_surroundings(&self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) -> Rect {
        // With no frame around it, the heading has one more column on each side.
        let heading = self.heading(text_width(area) + 2, theme);
        let cue = [self.note(text_width(area), theme), self.question(text_width(area), theme)].concat();

        let heights = [Length(heading.len() as u16), Fill(1), Length(cue.len() as u16 + FRAME_HEIGHT)];
        let [top, body, bottom] = Layout::vertical(heights).areas(area);
        put(frame, top.inner(Margin::new(1, 0)), heading);

        let inner = framed(frame, bottom, bold("For the class"), false, theme);
        put(frame, inner, cue);
        body
    }

    fn heading(&self, width: usize, theme: &Theme) -> Lines {
        let current = Phase::of(self.reached());
        let mut strip = Rich::default();
        for phase in Phase::iter() {
            let style = if phase == current { theme.accent.bold().reversed() } else { theme.muted };
            strip = strip.and(format!(" {phase} "), style);
        }

        let mut lines = Vec::new();
        if current != Phase::Claim {
            lines.extend(bold(&self.check.claim.text).clip(width, CLAIM_LINES));
        }
        lines.push(strip.line(width));
        lines
    }

    fn note(&self, width: usize, theme: &Theme) -> Lines {
        rich(&self.guide.cue(self.reached()).note, theme.muted).wrap(width)
    }

    fn question(&self, width: usize, theme: &Theme) -> Lines {
        rich(&self.guide.cue(self.reached()).question, theme.accent.bold()).wrap(width)
    }

    fn slide_lines(&self, width: usize, height: usize, projector: bool, look: Look<'_>) -> Lines {
        let theme = look.theme;
        let gap = || vec![Line::default()];
        let is_peeking = self.peek.is_some();

        let lines = if projector && self.on_cue && !is_peeking {
            [self.note(width, theme), gap(), self.question(width, theme)].concat()
        } else {
            let is_revealed = self.reached() >= Slide::Reveal;
            let painter = Painter { highlights: is_revealed, ..Painter::new(&self.check, look, width) };
            let text = SlideText { painter, votes: &self.votes, alone: projector || is_peeking, height };
            text.lines(self.slide())
        };

        let needs_question = projector && self.ballot().is_some();
        if needs_question { [self.question(width, theme), gap(), lines].concat() } else { lines }
    }
}
