//! A stage's question on a projector, under the text that it asks about. Each is in big type where there is room.

use ratatui::style::Style;

use super::lettering;
use super::slides::SlideText;
use crate::report::lesson::{self, Cue, Slide};
use crate::report::wording;
use crate::session::{SecondOpinion, Step};
use crate::tui::wrap::{Lines, Rich, bold, rich, spaced};

/// The text's heading, and the gap before the question.
const OTHER_LINES: usize = 2;

struct Subject {
    heading: Rich,
    words: String,
    /// For where it does not fit in big type. A turn then keeps the marks on its sentences.
    ordinary: Lines,
}

impl SlideText<'_> {
    fn subject(&self, slide: Slide) -> Option<Subject> {
        let check = self.painter.check;
        let theme = self.painter.theme;
        let of = |heading: Rich, words: &str| Subject {
            heading,
            words: words.into(),
            ordinary: bold(words).wrap(self.painter.width),
        };
        let muted = |heading: &str| rich(heading, theme.muted);

        Some(match slide {
            Slide::Passage(id) => {
                let passage = &check.ledger.get(id)?.passage;
                // Its question is about the source, so that stands out.
                let heading =
                    rich(format!("[{id}] "), theme.accent.bold()).and(lesson::source(passage), Style::new().bold());
                of(heading, &passage.source.text)
            }
            Slide::Turn(stage, side) => {
                let step = Step::Turn(stage, side);
                let heading = rich(wording::team(side), theme.side(side).bold());
                Subject { ordinary: self.painter.speech(step), ..of(heading, &check.speech(step)?.text) }
            }
            Slide::Reveal => of(muted("The machine's suggestion"), &check.verdict()?.wording()),
            Slide::Highlights => of(muted("Where the machine looked"), &self.shown_highlights().next()?.text),
            Slide::Opinions => {
                let said =
                    |method: SecondOpinion| Some(format!("{method}: {}.", check.opinion(method.step())?.label.name()));
                let opinions: Vec<String> = SecondOpinion::BOTH.into_iter().filter_map(said).collect();
                of(muted("Second opinions"), &opinions.join(" "))
            }
            _ => of(muted("The claim"), &check.claim.text),
        })
    }

    pub fn question(&self, slide: Slide, cue: &Cue) -> Lines {
        let width = self.painter.width;
        let style = self.painter.theme.accent;
        let small_question = rich(&cue.question, style.bold()).wrap(width);
        let Some(Subject { heading, words, ordinary }) = self.subject(slide) else {
            return lettering::large(&cue.question, style, width, self.height);
        };

        let heading = heading.wrap(width);
        let room = self.height.saturating_sub(OTHER_LINES + heading.len() - 1);
        // The whole of the text matters more than the size of either.
        let big_question = lettering::narrow(&cue.question, style, width, room.saturating_sub(ordinary.len()));
        let question = big_question.unwrap_or(small_question);
        let text = lettering::narrow(&words, Style::new(), width, room.saturating_sub(question.len()));

        let mut lines = spaced([[heading, text.unwrap_or(ordinary)].concat(), question]);
        let note = self.painter.muted(&cue.note);
        if lines.len() + note.len() < self.height {
            lines = spaced([lines, note]);
        }
        lines
    }
}
