//! What each slide says. Before the reveal, nothing here reads a stance, a highlight or a verdict.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;
use tui_big_text::{BigText, PixelSize};

use super::Lesson;
use crate::methods::analysis::LABELS;
use crate::report::lesson::{Slide, is_for_class};
use crate::report::wording;
use crate::session::citations::cited;
use crate::session::{Label, Node, Passage, Side, Stage, Step, Verdict};
use crate::tui::watch::paint::Painter;
use crate::tui::wrap::{Lines, Rich, bold, rich};

/// In the order of `LABELS`.
const ANSWERS: [&str; 4] = ["True", "False", "Partly true", "Cannot tell"];
/// The cells that one large letter takes, each way.
const LETTER: usize = 4;

pub struct SlideText<'a> {
    pub lesson: &'a Lesson,
    pub painter: Painter<'a>,
    /// Whether to show the slide's own thing and nothing beside it.
    pub alone: bool,
    pub height: usize,
}

fn spaced(parts: impl IntoIterator<Item = Lines>) -> Lines {
    parts.into_iter().filter(|lines| !lines.is_empty()).collect::<Vec<_>>().join(&Line::default())
}

fn side_by_side([left, right]: [Lines; 2], column: usize) -> Lines {
    let row = |index: usize| {
        let mut line = left.get(index).cloned().unwrap_or_default();
        line.push_span(" ".repeat(column.saturating_sub(line.width())));
        line.spans.extend(right.get(index).cloned().unwrap_or_default().spans);
        line
    };
    (0..left.len().max(right.len())).map(row).collect()
}

impl SlideText<'_> {
    pub fn lines(&self) -> Lines {
        let Painter { check, theme, width, .. } = self.painter;
        let Some(verdict) = check.verdict() else { return Vec::new() };
        match self.lesson.slide() {
            Slide::Claim => spaced([
                [self.painter.muted("The claim"), self.large(&check.claim.text, Style::new(), 3)].concat(),
                self.painter.muted(&wording::provenance(&check.claim)),
            ]),
            Slide::FirstVote | Slide::SecondVote => {
                spaced([bold(if self.alone { &check.claim.text } else { "" }).wrap(width), self.ballot()])
            }
            Slide::NoEvidence => bold("The teams had no evidence that can be shown here.").wrap(width),
            Slide::Passage(id) => self.evidence(id),
            Slide::Turn(stage, side) => self.turn(stage, side),
            Slide::Reveal => {
                let score = Rich::default().plain(format!(
                    "{}. {}",
                    crate::base::text::capitalise(&wording::score(verdict)),
                    verdict.caveat.as_deref().unwrap_or_default()
                ));
                let word = self.large(
                    &verdict.label.name().to_uppercase(),
                    theme.label(verdict.label),
                    7 + score.wrap(width).len(),
                );
                spaced([
                    [self.painter.muted("The machine's suggestion"), word, score.wrap(width)].concat(),
                    self.tally(None, verdict.label),
                ])
            }
            Slide::Highlights => self.highlights(verdict),
            Slide::Opinions => {
                let opinion = |(method, step): (&str, Step)| {
                    bold(format!("{method}: ")).join(self.painter.opinion(step)).wrap(width)
                };
                let report =
                    [bold("The report on the debate").wrap(width), self.painter.speech(Step::Synthesis)].concat();
                spaced(
                    [self.painter.muted("Second opinions")]
                        .into_iter()
                        .chain(wording::SECOND_OPINIONS.map(opinion))
                        .chain((!self.alone).then_some(report)),
                )
            }
            Slide::Answer => self.answer(verdict),
        }
    }

    /// In large letters if the font has them, and they leave `other_lines` of the slide free.
    fn large(&self, text: &str, style: Style, other_lines: usize) -> Lines {
        let width = self.painter.width;
        let rows = Rich::default().plain(text).wrap(width / LETTER);
        if !text.is_ascii()
            || rows.len() * LETTER + other_lines > self.height
            || text.split(' ').any(|word| word.len() > width / LETTER)
        {
            return rich(text, style.bold()).wrap(width);
        }
        let mut buffer = Buffer::empty(Rect::new(0, 0, width as u16, (rows.len() * LETTER) as u16));
        BigText::builder().pixel_size(PixelSize::Quadrant).lines(rows).build().render(buffer.area, &mut buffer);
        let letters = buffer
            .content
            .chunks(width)
            .map(|cells| rich(cells.iter().map(|cell| cell.symbol()).collect::<String>(), style).line(width));
        // The font's capitals touch the line above.
        let gap = (letters.len() + other_lines < self.height).then(Line::default);
        gap.into_iter().chain(letters).collect()
    }

    fn bar(&self, hands: u16, room: usize) -> Rich {
        let most = self.lesson.votes.as_flattened().iter().copied().fold(10, u16::max);
        let length = (usize::from(hands) * room).div_ceil(most.into());
        bold(format!("{hands:3} ")).and("■".repeat(length), self.painter.theme.accent).plain(" ".repeat(room - length))
    }

    fn ballot(&self) -> Lines {
        let (Painter { theme, width, .. }, lesson) = (self.painter, self.lesson);
        let row = |(index, hands): (usize, u16)| {
            let name = format!("{} {:12}", if index == lesson.row { "▸" } else { " " }, ANSWERS[index]);
            vec![
                rich(name, if index == lesson.row { theme.accent.bold() } else { Style::new() })
                    .join(self.bar(hands, width.saturating_sub(19)))
                    .line(width),
            ]
        };
        spaced(lesson.votes[lesson.ballot().unwrap_or(0)].into_iter().enumerate().map(row))
    }

    /// Both votes, and which answers the machine and the teacher gave.
    fn tally(&self, teacher: Option<Label>, machine: Label) -> Lines {
        let Painter { theme, width, .. } = self.painter;
        if self.lesson.votes.as_flattened().iter().all(|hands| *hands == 0) {
            return Vec::new();
        }
        let room = (width.saturating_sub(40) / 2).min(24);
        let header =
            rich(format!("{:13}{:column$}After", "The class", "Before", column = room + 4), theme.muted).line(width);
        let row = |(index, label): (usize, Label)| {
            let givers: Vec<&str> = [(teacher, "answer"), (Some(machine), "machine")]
                .iter()
                .filter(|(given, _)| *given == Some(label))
                .map(|(_, who)| *who)
                .collect();
            let mark = if givers.is_empty() { String::new() } else { format!(" ◀ {}", givers.join(", ")) };
            let [before, after] = self.lesson.votes.map(|votes| self.bar(votes[index], room));
            Rich::default()
                .plain(format!("{:12}", ANSWERS[index]))
                .join(before)
                .join(after)
                .and(mark, theme.label(label).bold())
                .line(width)
        };
        [header].into_iter().chain(LABELS.into_iter().enumerate().map(row)).collect()
    }

    fn quoted(&self, passage: &Passage, style: Style) -> Rich {
        let theme = self.painter.theme;
        rich(format!("[{}] ", passage.id), theme.accent.bold())
            .and(crate::report::lesson::source(passage), theme.muted)
            .plain("\n")
            .and(&passage.source.text, style)
    }

    fn for_class(&self) -> impl Iterator<Item = &Passage> {
        self.painter.check.passages().iter().filter(|passage| is_for_class(self.painter.check, passage))
    }

    /// The passage, under as many earlier ones as fit.
    fn evidence(&self, id: usize) -> Lines {
        let Painter { theme, width, .. } = self.painter;
        let shown = self.for_class().filter(|passage| passage.id == id || passage.id < id && !self.alone);
        let mut parts: Vec<Lines> = shown
            .map(|passage| {
                self.quoted(passage, if passage.id == id { Style::new().bold() } else { theme.muted }).wrap(width)
            })
            .collect();
        while parts.len() > 1 && spaced(parts.clone()).len() > self.height {
            parts.remove(0);
        }
        spaced(parts)
    }

    fn turn(&self, stage: Stage, side: Side) -> Lines {
        let Painter { check, theme, width, .. } = self.painter;
        let card = |side: Side, width: usize| {
            let painter = Painter { width, highlights: false, ..self.painter };
            [rich(wording::team(side), theme.side(side).bold()).wrap(width), painter.speech(Step::Turn(stage, side))]
                .concat()
        };
        let title = self.painter.muted(stage.title());
        if self.alone || width < 60 {
            return spaced([title, card(side, width)]);
        }
        let column = width / 2 + 2;
        let cards = Side::BOTH.map(|speaker| if speaker <= side { card(speaker, column - 4) } else { Vec::new() });
        let mut lines = [title, side_by_side(cards, column)].concat();
        let ids = cited(check.speech(Step::Turn(stage, side)).map_or("", |speech| &speech.text));
        for passage in self.for_class().filter(|passage| ids.contains(&passage.id)) {
            let room = self.height.saturating_sub(lines.len() + 1);
            lines = spaced([lines, self.quoted(passage, theme.muted).clip(width, if room < 2 { 0 } else { room })]);
        }
        lines
    }

    fn highlights(&self, verdict: &Verdict) -> Lines {
        let Painter { check, theme, width, .. } = self.painter;
        let in_evidence = verdict
            .highlights
            .iter()
            .filter(|highlight| matches!(highlight.node, Node::Passage(_)) || check.passages().is_empty());
        let sentences = in_evidence.take(if self.alone { 1 } else { 3 }).map(|highlight| {
            rich(format!("{}\n", wording::highlight(highlight)), theme.muted)
                .and(&highlight.text, theme.highlight(wording::direction(highlight.effect)))
                .wrap(width)
        });
        let earlier = check
            .earlier_checks()
            .iter()
            .filter(|_| !self.alone)
            .map(|earlier| self.painter.earlier(earlier).wrap(width));
        spaced([self.painter.muted("Where the machine looked")].into_iter().chain(sentences).chain(earlier))
    }

    fn answer(&self, verdict: &Verdict) -> Lines {
        let Painter { check, theme, width, .. } = self.painter;
        let title = self.painter.muted("The teacher's answer");
        let Some(signature) = check.signatures.last() else {
            let advice =
                "To end on it next time, sign this session with your reason: s in its replay, or `crossexam sign`.";
            return spaced([
                title,
                bold("No answer is signed, so give yours aloud.").wrap(width),
                self.painter.muted(advice),
                self.tally(None, verdict.label),
            ]);
        };
        let mut reason =
            Rich::default().plain(signature.note.as_deref().unwrap_or("No reason was signed with it.")).wrap(width);
        if signature.label != verdict.label {
            reason.extend(rich(format!("The machine suggested {}.", verdict.wording()), theme.warning).wrap(width));
        }
        let tally = if self.alone { Vec::new() } else { self.tally(Some(signature.label), verdict.label) };
        let word =
            self.large(&signature.rating.to_uppercase(), theme.label(signature.label), reason.len() + tally.len() + 2);
        spaced([[title, word, reason].concat(), tally])
    }
}
