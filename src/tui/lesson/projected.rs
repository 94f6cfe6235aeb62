//! A slide on a projector, and a stage's question under the text that it asks about. Each is in big type if it fits.

use ratatui::style::Style;

use super::lettering;
use super::slides::SlideText;
use crate::base::text::{capitalise, one_line};
use crate::report::lesson::{self, Cue, Slide};
use crate::report::{debate, remarks, wording};
use crate::session::{SecondOpinion, Speech, Step};
use crate::tui::watch::words;
use crate::tui::wrap::{Lines, Rich, bold, indented, rich, spaced};

/// Short lines of ordinary type can be read from the back of a room.
pub const PROJECTED_WIDTH: usize = 76;
/// Between a text and its question.
const GAP: usize = 1;

struct Subject {
    heading: Lines,
    words: String,
    /// What big type cannot show, such as the marks on a turn's sentences. It goes under the words.
    footing: Lines,
    /// In place of the words and the footing, where those do not fit.
    ordinary: Lines,
}

impl Subject {
    /// `None` unless all of it fits in `height`.
    fn enlarged(&self, width: usize, height: usize) -> Option<Lines> {
        let room = height.saturating_sub(self.heading.len() + self.footing.len());
        let words = lettering::narrow(&self.words, Style::new(), width, room)?;
        Some([self.heading.clone(), words, self.footing.clone()].concat())
    }
}

impl SlideText<'_> {
    fn remarks_on(&self, speech: &Speech) -> Lines {
        let numbered = (1..).zip(&speech.sentences);
        let marks =
            numbered.filter_map(|(number, sentence)| Some(format!("Sentence {number}: {}.", debate::mark(sentence)?)));
        let flags = remarks::inventions(speech).into_iter().map(|flag| format!("⚑ It {flag}."));
        let absences = lesson::absences_in(self.painter.check, &speech.text);
        self.painter.muted(&one_line(&marks.chain(flags).chain([absences]).collect::<Vec<_>>().join(" ")))
    }

    /// Each method's label, and as much of its reason as leaves room for the question.
    fn opinions_in_brief(&self) -> Lines {
        let most = (self.height / 4).max(1);
        let line = |method: SecondOpinion| bold(format!("{method}: ")).join(self.painter.opinion(method.step()));
        SecondOpinion::BOTH.into_iter().flat_map(|method| line(method).clip(self.painter.width, most)).collect()
    }

    fn subject(&self, slide: Slide) -> Option<Subject> {
        let check = self.painter.check;
        let theme = self.painter.theme;
        let width = self.painter.width;
        let of = |heading: Rich, words: &str| Subject {
            heading: heading.wrap(width),
            words: words.into(),
            footing: Vec::new(),
            ordinary: bold(words).wrap(width),
        };
        let muted = |heading: &str| rich(heading, theme.muted);

        Some(match slide {
            Slide::Passage(id) | Slide::Find(_, id) => {
                let entry = check.ledger.get(id)?;
                // Its question is about the source, so that stands out.
                let source = rich(format!("[{id}] "), theme.accent.bold()).join(bold(lesson::source(&entry.passage)));
                let subject = of(source, &entry.passage.source.text);
                Subject { heading: [self.search(entry), subject.heading].concat(), ..subject }
            }
            Slide::Turn(stage, side) => {
                let step = Step::Turn(stage, side);
                let speech = check.speech(step)?;
                let heading = muted(&format!("{} · ", stage.title())).and(wording::team(side), theme.side(side).bold());
                Subject {
                    footing: self.remarks_on(speech),
                    ordinary: self.speech(step, width),
                    ..of(heading, &speech.text)
                }
            }
            Slide::Reveal => {
                let verdict = check.verdict()?;
                let words = format!("{}. {}", capitalise(&verdict.wording()), lesson::reason(verdict));
                of(muted("The machine's suggestion"), words.trim_end())
            }
            Slide::Highlights => match self.shown_highlights().next() {
                Some(first) => of(muted(&format!("Where the machine looked: in {}", words::place(first))), &first.text),
                None => of(muted("Where the machine looked"), &self.without_highlights()),
            },
            Slide::Opinions => {
                let said = |method: SecondOpinion| {
                    let opinion = check.opinion(method.step())?;
                    Some(format!("{method}: {}. {}", opinion.label.name(), opinion.text))
                };
                let opinions: Vec<String> = SecondOpinion::BOTH.into_iter().filter_map(said).collect();
                Subject { ordinary: self.opinions_in_brief(), ..of(muted("Second opinions"), &opinions.join(" ")) }
            }
            _ => of(muted("The claim"), &check.claim.text),
        })
    }

    pub fn projected(&self, slide: Slide) -> Lines {
        if !matches!(slide, Slide::Passage(_) | Slide::Find(..) | Slide::Turn(..) | Slide::Highlights) {
            return self.lines(slide);
        }
        let width = self.painter.width;
        self.subject(slide).and_then(|subject| subject.enlarged(width, self.height)).unwrap_or_else(|| {
            let column = width.min(PROJECTED_WIDTH);
            let narrowed = SlideText { painter: self.painter.with_width(column), ..*self };
            indented(narrowed.lines(slide), (width - column) / 2)
        })
    }

    pub fn question(&self, slide: Slide, cue: &Cue) -> Lines {
        let width = self.painter.width;
        let style = self.painter.theme.accent;
        let Some(subject) = self.subject(slide) else {
            return lettering::large(&cue.question, style, width, self.height);
        };

        // The whole of the text matters more than the size of either.
        let ordinary = [subject.heading.clone(), subject.ordinary.clone()].concat();
        let room = self.height.saturating_sub(GAP);
        let big_question = lettering::narrow(&cue.question, style, width, room.saturating_sub(ordinary.len()));
        let question = big_question.unwrap_or_else(|| rich(&cue.question, style.bold()).wrap(width));
        let text = subject.enlarged(width, room.saturating_sub(question.len())).unwrap_or(ordinary);

        let mut lines = spaced([text, question]);
        let note = self.painter.muted(&cue.note);
        if lines.len() + note.len() < self.height {
            lines = spaced([lines, note]);
        }
        lines
    }
}
