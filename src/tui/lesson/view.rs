//! Lays out a lesson: the claim, the strip of stages, the slide, and the teacher's cue.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};

use super::Lesson;
use super::slides::SlideText;
use crate::report::lesson::Slide;
use crate::session::{Side, Stage};
use crate::tui::chrome::{Look, framed, put, scroll_marks};
use crate::tui::theme::Theme;
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, Rich, bold, rich};

const MAX_WIDTH: u16 = 124;
/// So that the cue stays near the slide.
const MAX_HEIGHT: u16 = 34;
/// Short lines can be read from the back of a room.
const PROJECTED_WIDTH: u16 = 76;

/// Each stage's name, and its first slide.
const STAGES: [(&str, Slide); 7] = [
    ("Claim", Slide::Claim),
    ("Vote", Slide::FirstVote),
    ("Evidence", Slide::NoEvidence),
    ("Debate", Slide::Turn(Stage::Opening, Side::Proponent)),
    ("Vote", Slide::SecondVote),
    ("Reveal", Slide::Reveal),
    ("Answer", Slide::Answer),
];

impl Lesson {
    fn strip(&self, theme: &Theme) -> Rich {
        let current = STAGES.iter().rposition(|(_, first)| *first <= self.slides[self.at]);
        STAGES.iter().enumerate().fold(Rich::default(), |strip, (index, (name, _))| {
            strip.and(
                format!(" {name} "),
                if Some(index) == current { theme.accent.bold().reversed() } else { theme.muted },
            )
        })
    }

    fn cue(&self, width: usize, gap: bool, theme: &Theme) -> Lines {
        let cue = self.guide.cue(self.slides[self.at]);
        let gap = if gap { vec![Default::default()] } else { Vec::new() };
        [rich(&cue.note, theme.muted).wrap(width), gap, rich(&cue.question, theme.accent.bold()).wrap(width)].concat()
    }

    /// Gives the place in the lesson, for the hint line.
    pub fn draw(&mut self, frame: &mut Frame<'_>, whole: Rect, projector: bool, look: Look<'_>) -> Rich {
        let theme = look.theme;
        let widest = if projector && self.slide() != Slide::Claim { PROJECTED_WIDTH + 4 } else { MAX_WIDTH };
        let area = whole
            .inner(Margin::new(whole.width.saturating_sub(widest) / 2, whole.height.saturating_sub(MAX_HEIGHT) / 2));
        let width = usize::from(area.width - 4);
        let cue = if projector { Vec::new() } else { self.cue(width, false, theme) };
        let heading = match projector {
            true => Vec::new(),
            false => [
                bold(&self.check.claim.text).clip(width + 2, if self.at == 0 { 0 } else { 2 }),
                vec![self.strip(theme).line(width + 2)],
            ]
            .concat(),
        };
        let cue_height = if projector { 0 } else { cue.len() as u16 + 2 };
        let [top, body, bottom] =
            Layout::vertical([Length(heading.len() as u16), Fill(1), Length(cue_height)]).areas(area);
        put(frame, top.inner(Margin::new(1, 0)), heading);
        if !projector {
            let inner = framed(frame, bottom, bold("For the class"), false, theme);
            put(frame, inner, cue);
        }

        let inner = body.inner(Margin::new(2, u16::from(body.height > 20)));
        let painter = Painter {
            check: &self.check,
            theme,
            look,
            highlights: self.slides[self.at] >= Slide::Reveal,
            position: 0,
            width,
        };
        let mut lines = match self.on_cue && projector && self.peek.is_none() {
            true => self.cue(width, true, theme),
            false => SlideText {
                lesson: self,
                painter,
                alone: projector || self.peek.is_some(),
                height: inner.height.into(),
            }
            .lines(),
        };
        if projector && self.ballot().is_some() {
            lines = [
                rich(&self.guide.cue(self.slide()).question, theme.accent.bold()).wrap(width),
                vec![Default::default()],
                lines,
            ]
            .concat();
        }
        let spare = usize::from(inner.height).saturating_sub(lines.len()) as u16;
        self.offset = self.offset.min(lines.len().saturating_sub(inner.height.into()));
        scroll_marks(frame, inner, self.offset, lines.len(), theme);
        put(frame, Rect { y: inner.y + spare * 2 / 5, height: inner.height - spare, ..inner }, &lines[self.offset..]);
        rich(format!("{} of {}", self.at + 1, self.slides.len()), theme.muted)
    }
}
