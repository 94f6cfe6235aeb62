//! Styled text for the things that panes and sheets both show.

use std::ops::Range;

use ratatui::style::Style;

use super::words;
use crate::report::pieces::pieces;
use crate::report::{debate, remarks, wording};
use crate::session::{
    Bearing, Check, EarlierCheck, Entry, Exchange, Highlight, Label, Node, Opinion, Relation, Sentence, Signal, Speech,
    Stance, Standing, Status, Step, Support,
};
use crate::tui::chrome::Look;
use crate::tui::theme::Theme;
use crate::tui::wrap::{Lines, Rich, rich};

const BARS: [&str; 8] = ["▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];
/// A bar grows with each twelfth of the attention.
const BARS_IN_WHOLE: f32 = 12.0;

/// A check as it is on show.
#[derive(Clone, Copy)]
pub struct Painter<'a> {
    pub check: &'a Check,
    pub theme: &'a Theme,
    pub look: Look<'a>,
    pub highlights: bool,
    /// Whether measurements are given as figures, and not in words.
    pub numbers: bool,
    /// Milliseconds into the check.
    pub position: u64,
    /// Columns for text.
    pub width: usize,
}

impl<'a> Painter<'a> {
    /// For a check that is not being played. It paints no highlights.
    pub fn new(check: &'a Check, look: Look<'a>, width: usize) -> Self {
        Self { check, theme: look.theme, look, highlights: false, numbers: false, position: 0, width }
    }

    pub fn with_width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    /// The verdict's highlights, unless they are hidden.
    pub fn shown_highlights(self) -> &'a [Highlight] {
        match self.check.verdict() {
            Some(verdict) if self.highlights => &verdict.highlights,
            _ => &[],
        }
    }

    pub fn tint(self, highlight: &Highlight) -> Style {
        self.theme.highlight(wording::direction(highlight.effect))
    }

    /// `text` with its citations marked and, if it is a node's, its highlights painted in.
    pub fn prose(self, text: &str, node: Option<Node>) -> Rich {
        self.checked(text, node, &[])
    }

    /// The same, with a mark after each of `sentences`.
    pub fn checked(self, text: &str, node: Option<Node>, sentences: &[Sentence]) -> Rich {
        self.within(0..text.len(), text, node, sentences)
    }

    /// Only the bytes of `text` in `range`, which must begin and end between characters.
    pub fn within(self, range: Range<usize>, text: &str, node: Option<Node>, sentences: &[Sentence]) -> Rich {
        let is_struck = match node {
            Some(Node::Passage(id)) => self.check.ledger.get(id).is_some_and(Entry::is_struck),
            _ => false,
        };

        let mut prose = Rich::default();
        let mut end = 0;
        for piece in pieces(text, node, self.shown_highlights(), sentences) {
            let start = end;
            end += piece.text.len();
            let Some(shown) = text.get(start.max(range.start)..end.min(range.end)) else { continue };
            let ends = piece.ends.filter(|_| end > range.start && end <= range.end);

            let tint = piece.highlight.map_or(Style::new(), |highlight| self.tint(highlight));
            let style = if is_struck {
                self.theme.muted.crossed_out()
            } else if piece.is_citation {
                tint.patch(self.theme.accent)
            } else {
                tint
            };
            prose = prose.and(shown, style).join(ends.map(|last| self.mark(last)).unwrap_or_default());
        }
        prose
    }

    fn mark(self, sentence: &Sentence) -> Rich {
        let style = match sentence.check {
            Support::NoClaim | Support::BorneOut => self.theme.good,
            Support::NotInPassage => self.theme.warning.bold(),
            Support::Contradicted => self.theme.bad.bold(),
        };
        // With no colour, its words would run into the next sentence.
        let set_apart = |mark| if sentence.check.fails() { format!(" ({mark})") } else { format!(" {mark}") };
        debate::mark(sentence).map(|mark| rich(set_apart(mark), style)).unwrap_or_default()
    }

    pub fn reasoning(self, opinion: &Opinion) -> Rich {
        self.checked(&opinion.text, None, &opinion.sentences)
    }

    pub fn passage(self, entry: &Entry) -> Rich {
        self.prose(&entry.passage.source.text, Some(Node::Passage(entry.id)))
    }

    /// `most weight ●●●`, or in numbers `▆ 54% → false`, once there is a verdict.
    pub fn attention(self, node: Node) -> Rich {
        let Some(attention) = self.check.attention(node).filter(|_| self.highlights) else {
            return Rich::default();
        };
        if !self.numbers {
            return rich(words::weight(self.check, node).unwrap_or_default(), self.theme.muted);
        }
        let level = (attention.weight * BARS_IN_WHOLE) as usize;
        let bar = BARS[level.min(BARS.len() - 1)];
        let share = format!("{bar} {}", wording::percent(attention.weight));
        match wording::direction(attention.effect) {
            Some(label) => rich(format!("{share} → {}", label.name()), self.theme.label(label)),
            None => rich(share, self.theme.muted),
        }
    }

    /// A step that has no outcome: its text so far, and why there is no more.
    pub fn unfinished(self, step: Step) -> Rich {
        let Some(state) = self.check.steps.get(&step) else { return Rich::default() };
        let theme = self.theme;
        let draft = self.checked(&state.draft, None, &state.sentences);
        let gap = if state.draft.is_empty() { "" } else { " " };
        match &state.status {
            Status::Running if state.draft.is_empty() => rich(self.look.spinner(), theme.muted),
            Status::Running => draft.and("▌", theme.accent),
            Status::Waiting { reason, until } => {
                let seconds = until.saturating_sub(self.position).div_ceil(1000);
                rich(format!("{reason}. Trying again in {seconds} s."), theme.warning)
            }
            Status::Skipped(reason) => rich(format!("skipped: {reason}"), theme.muted),
            Status::Failed(reason) => draft.plain(gap).and(format!("Failed. {reason}"), theme.bad),
            Status::Stopped => draft.plain(gap).and("(stopped)", theme.muted),
            Status::Done(_) => draft,
        }
    }

    /// A turn or the report, with its flags.
    pub fn speech(self, step: Step) -> Lines {
        let Some(speech) = self.check.speech(step) else { return self.unfinished(step).wrap(self.width) };
        let node = if let Step::Turn(stage, side) = step { Node::Turn(stage, side) } else { Node::Report };
        let mut lines = self.checked(&speech.text, Some(node), &speech.sentences).wrap(self.width);
        lines.extend(self.flags(speech));
        lines
    }

    fn flags(self, speech: &Speech) -> Lines {
        let flags = remarks::inventions(speech);
        flags.iter().flat_map(|flag| self.warning(&format!("⚑ It {flag}."))).collect()
    }

    /// A person's question, and the team's answer with its flags.
    pub fn exchange(self, exchange: &Exchange) -> Lines {
        let question = rich(format!("{}\n", exchange.question), Style::new().italic());
        let answer = self.checked(&exchange.answer.text, None, &exchange.answer.sentences);
        let mut lines = question.join(answer).wrap(self.width);
        lines.extend(self.flags(&exchange.answer));
        lines
    }

    /// `[2] ✗ refutes`
    pub fn stance(self, entry: &Entry) -> Rich {
        let theme = self.theme;
        let name = match entry.standing {
            Standing::Struck => return rich(format!("[{}] struck", entry.id), theme.muted),
            Standing::TooEarly => "too early",
            Standing::SetAside(_) | Standing::Counts => wording::stance(self.check, entry),
        };
        let bearing = self.check.bearing(entry);
        let marked = match bearing.side() {
            Some(Stance::Supports) => rich(format!("✓ {name}"), theme.good),
            Some(_) => rich(format!("✗ {name}"), theme.bad),
            None if matches!(bearing, Bearing::Guessed(_)) => rich(format!("? {name}"), theme.muted),
            None => rich(format!("– {name}"), theme.muted),
        };
        rich(format!("[{}] ", entry.id), theme.accent).join(marked)
    }

    /// A passage's number and stance, and where it is from.
    pub fn passage_heading(self, entry: &Entry) -> Rich {
        let source = debate::source(entry);
        self.stance(entry).and(format!("  {source}"), self.theme.muted)
    }

    /// The same without what a person set, for where `correction` follows.
    pub fn bare_heading(self, entry: &Entry) -> Rich {
        self.stance(entry).and(format!("  {}", debate::found_where(entry)), self.theme.muted)
    }

    /// What a person set on a passage, and whether it plays no part even so. Empty if they set nothing.
    pub fn correction(self, entry: &Entry) -> Rich {
        let Some(corrected) = wording::corrected(entry) else { return Rich::default() };
        let remedy = wording::remedy(entry).map(|remedy| format!(" It still does not count. {remedy}"));
        rich(format!("{corrected}{}", remedy.unwrap_or_default().trim_end()), self.theme.accent)
    }

    /// Only a rating that holds for this claim is in colour.
    pub fn earlier(self, earlier: &EarlierCheck) -> Rich {
        let style = match earlier.check.label {
            Some(label) if earlier.relation == Relation::Same => self.theme.label(label),
            _ => Style::new(),
        };
        let relation = rich(format!("{}: ", wording::relation(earlier.relation)), style.bold());
        relation.plain(wording::earlier_check(earlier))
    }

    pub fn signal(self, signal: Signal) -> Rich {
        match signal {
            Signal::Clear => rich("✓", self.theme.good),
            Signal::Warning => rich("!", self.theme.warning.bold()),
            Signal::Unsure => rich("?", self.theme.muted),
        }
    }

    pub fn label(self, label: Label) -> Rich {
        rich(label.name(), self.theme.label(label).bold())
    }

    /// A step's label and reason, or how far it has got.
    pub fn opinion(self, step: Step) -> Rich {
        match self.check.opinion(step) {
            Some(opinion) => self.label(opinion.label).plain(" · ").join(self.reasoning(opinion)),
            None => self.unfinished(step),
        }
    }

    pub fn muted(self, text: &str) -> Lines {
        rich(text, self.theme.muted).wrap(self.width)
    }

    pub fn warning(self, text: &str) -> Lines {
        rich(text, self.theme.warning).wrap(self.width)
    }
}
