//! Styled text for the things that panes and sheets both show.

use ratatui::style::Style;

use crate::report::pieces::pieces;
use crate::report::wording;
use crate::session::{Check, EarlierCheck, Label, Node, Passage, Relation, Signal, Speech, Stance, Status, Step};
use crate::tui::chrome::Look;
use crate::tui::theme::Theme;
use crate::tui::wrap::{Lines, Rich, rich};

/// A check as it is on show.
#[derive(Clone, Copy)]
pub struct Painter<'a> {
    pub check: &'a Check,
    pub theme: &'a Theme,
    pub look: Look<'a>,
    pub highlights: bool,
    /// Milliseconds into the check.
    pub position: u64,
    /// Columns for text.
    pub width: usize,
}

impl Painter<'_> {
    /// `text` with its citations marked and, if it is a node's, its highlights painted in.
    pub fn prose(self, text: &str, node: Option<Node>) -> Rich {
        let highlights =
            self.check.verdict().filter(|_| self.highlights).map_or(&[][..], |verdict| &verdict.highlights);
        pieces(text, node, highlights).into_iter().fold(Rich::default(), |prose, piece| {
            let tint = piece
                .highlight
                .map_or(Style::new(), |highlight| self.theme.highlight(wording::direction(highlight.effect)));
            let is_struck = matches!(node, Some(Node::Passage(id)) if self.check.is_struck(id));
            prose.and(
                piece.text,
                if is_struck {
                    self.theme.muted.crossed_out()
                } else if piece.is_citation {
                    tint.patch(self.theme.accent)
                } else {
                    tint
                },
            )
        })
    }

    /// `▆ 24% → false`, once there is a verdict.
    pub fn attention(self, node: Node) -> Rich {
        const BARS: [&str; 8] = ["▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];
        let Some(attention) = self.check.attention(node).filter(|_| self.highlights) else {
            return Rich::default();
        };
        let share = format!(
            "{} {}",
            BARS[((attention.weight * 20.0) as usize).min(BARS.len() - 1)],
            wording::percent(attention.weight)
        );
        match wording::direction(attention.effect) {
            Some(label) => rich(format!("{share} → {}", label.name()), self.theme.label(label)),
            None => rich(share, self.theme.muted),
        }
    }

    /// A step that has no outcome: its text so far, and why there is no more.
    pub fn unfinished(self, step: Step) -> Rich {
        let Some(state) = self.check.steps.get(&step) else { return Rich::default() };
        let (theme, draft) = (self.theme, self.prose(&state.draft, None));
        let gap = if state.draft.is_empty() { "" } else { " " };
        match &state.status {
            Status::Running if state.draft.is_empty() => rich(self.look.spinner(), theme.muted),
            Status::Running => draft.and("▌", theme.accent),
            Status::Waiting { reason, until } => rich(
                format!("{reason}. Trying again in {} s.", until.saturating_sub(self.position).div_ceil(1000)),
                theme.warning,
            ),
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
        [self.prose(&speech.text, Some(node)).wrap(self.width), self.flags(speech)].concat()
    }

    fn flags(self, speech: &Speech) -> Lines {
        speech
            .flags
            .iter()
            .flat_map(|flag| rich(format!("⚑ It {flag}."), self.theme.warning).wrap(self.width))
            .collect()
    }

    /// A person's question, and the team's answer with its flags.
    pub fn exchange(self, exchange: &crate::session::Exchange) -> Lines {
        rich(format!("{}\n", exchange.question), Style::new().italic())
            .join(self.prose(&exchange.answer.text, None))
            .wrap(self.width)
            .into_iter()
            .chain(self.flags(&exchange.answer))
            .collect()
    }

    /// `[2] ✗ refutes`
    pub fn stance(self, passage: &Passage) -> Rich {
        if self.check.is_struck(passage.id) {
            return rich(format!("[{}] struck", passage.id), self.theme.muted);
        }
        let stance = passage.odds.likeliest();
        let (mark, style) = match stance {
            Stance::Supports => ("✓", self.theme.good),
            Stance::Refutes => ("✗", self.theme.bad),
            Stance::Neutral => ("–", self.theme.muted),
        };
        rich(format!("[{}] ", passage.id), self.theme.accent)
            .and(format!("{mark} {}", if passage.predates { "too early" } else { stance.name() }), style)
    }

    /// Only a rating that holds for this claim is in colour.
    pub fn earlier(self, earlier: &EarlierCheck) -> Rich {
        let label = earlier.check.label.filter(|_| earlier.relation == Relation::Same);
        let style = label.map_or(Style::new(), |label| self.theme.label(label));
        rich(format!("{}: ", wording::relation(earlier.relation)), style.bold()).plain(wording::earlier_check(earlier))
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
        self.check.opinion(step).map_or_else(
            || self.unfinished(step),
            |opinion| self.label(opinion.label).plain(" · ").join(self.prose(&opinion.text, None)),
        )
    }

    pub fn muted(self, text: &str) -> Lines {
        rich(text, self.theme.muted).wrap(self.width)
    }
}
