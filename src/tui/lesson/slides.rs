//! What each slide says. Before the reveal, nothing here reads a stance, a highlight or a verdict.

use std::collections::BTreeSet;

use ratatui::style::Style;

use super::lettering;
use super::votes::{Ballot, Votes};
use crate::base::text::{capitalise, one_line};
use crate::report::lesson::{self, Slide, is_for_class};
use crate::report::{remarks, wording};
use crate::session::citations::cited;
use crate::session::{Entry, Highlight, Label, Node, PassageId, SecondOpinion, Side, Stage, Step, Verdict};
use crate::tui::watch::paint::Painter;
use crate::tui::watch::words;
use crate::tui::wrap::{Lines, Rich, bold, plain, rich, side_by_side, spaced};

/// Under this width, a turn is shown without the other team's.
const TWO_TEAMS: usize = 60;
/// Between the two teams' turns.
const GUTTER: usize = 4;
/// A passage's heading, and a line of its text.
const SHORTEST_PASSAGE: usize = 2;
const HIGHLIGHTS_SHOWN: usize = 3;
/// The heading above the claim, and the provenance with a gap before it.
const LINES_AROUND_CLAIM: usize = 3;
/// The heading above the verdict, and the tally with a gap before it.
const LINES_AROUND_VERDICT: usize = 7;
/// The heading above the answer, and the gap before the tally.
const LINES_AROUND_ANSWER: usize = 2;

#[derive(Clone, Copy)]
pub struct SlideText<'a> {
    pub painter: Painter<'a>,
    pub votes: &'a Votes,
    pub hidden: &'a BTreeSet<Step>,
    /// Whether to show the slide's own thing and nothing beside it.
    pub alone: bool,
    pub height: usize,
}

impl SlideText<'_> {
    pub fn lines(&self, slide: Slide) -> Lines {
        let Painter { check, width, .. } = self.painter;
        let Some(verdict) = check.verdict() else { return Vec::new() };
        match slide {
            Slide::Claim => self.claim(),
            Slide::FirstVote => self.vote(Ballot::Before),
            Slide::NoEvidence => bold("There is no evidence to start with.").wrap(width),
            Slide::Passage(id) => self.evidence(id),
            Slide::Find(_, id) => self.find(id),
            Slide::Turn(stage, side) => self.turn(stage, side),
            Slide::SecondVote => self.vote(Ballot::After),
            Slide::Reveal => self.reveal(verdict),
            Slide::Highlights => self.highlights(),
            Slide::Opinions => self.opinions(),
            Slide::Answer => self.answer(verdict),
        }
    }

    /// As large as leaves `other_lines` of the slide free.
    fn large(&self, text: &str, style: Style, other_lines: usize) -> Lines {
        lettering::large(text, style, self.painter.width, self.height.saturating_sub(other_lines))
    }

    fn tally(&self, signed: Option<Label>, verdict: &Verdict) -> Lines {
        self.votes.tally(signed, verdict.label, self.painter.width, self.painter.theme)
    }

    fn claim(&self) -> Lines {
        let claim = &self.painter.check.claim;
        let title = self.painter.muted("The claim");
        let text = self.large(&claim.text, Style::new(), LINES_AROUND_CLAIM);
        let provenance = self.painter.muted(&wording::provenance(claim));
        spaced([[title, text].concat(), provenance])
    }

    fn vote(&self, ballot: Ballot) -> Lines {
        self.votes.ballot(ballot, self.painter.width, self.painter.theme)
    }

    fn quoted(&self, entry: &Entry, style: Style) -> Rich {
        let theme = self.painter.theme;
        let number = rich(format!("[{}] ", entry.id), theme.accent.bold());
        let heading = number.and(lesson::source(&entry.passage), theme.muted);
        heading.plain("\n").and(&entry.passage.source.text, style)
    }

    fn for_class(&self) -> impl Iterator<Item = &Entry> {
        self.painter.check.ledger.entries().iter().filter(|entry| is_for_class(entry))
    }

    /// The passage, under as many earlier ones as fit.
    fn evidence(&self, id: PassageId) -> Lines {
        let Painter { theme, width, .. } = self.painter;
        let mut passages = Vec::new();
        for entry in self.for_class() {
            if entry.id == id {
                passages.push(self.quoted(entry, Style::new().bold()).wrap(width));
            } else if entry.id < id && entry.found_by().is_none() && !self.alone {
                passages.push(self.quoted(entry, theme.muted).wrap(width));
            }
        }
        while passages.len() > 1 && spaced(passages.clone()).len() > self.height {
            passages.remove(0);
        }
        spaced(passages)
    }

    /// The passage, under the search that found it.
    fn find(&self, id: PassageId) -> Lines {
        let Painter { check, width, .. } = self.painter;
        let Some(entry) = check.ledger.get(id) else { return Vec::new() };
        spaced([self.search(entry), self.quoted(entry, Style::new().bold()).wrap(width)])
    }

    /// Empty unless a team found `entry`.
    pub(super) fn search(&self, entry: &Entry) -> Lines {
        let Painter { check, theme, width, .. } = self.painter;
        let found = lesson::search(check, entry).zip(entry.found_by());
        found.map(|(search, side)| rich(search, theme.side(side)).wrap(width)).unwrap_or_default()
    }

    /// The turn with its marks and flags, and why the class lacks a passage that it cites.
    pub(super) fn speech(&self, step: Step, width: usize) -> Lines {
        let painter = Painter { width, highlights: false, ..self.painter };
        let text = painter.check.speech(step).map_or("", |speech| &speech.text);
        [painter.speech(step), painter.muted(&lesson::absences_in(painter.check, text))].concat()
    }

    fn card(&self, stage: Stage, side: Side, width: usize) -> Lines {
        let team = rich(wording::team(side), self.painter.theme.side(side).bold()).wrap(width);
        [team, self.speech(Step::Turn(stage, side), width)].concat()
    }

    /// The turn, beside the one that it answers, and over as much of what it cites as fits.
    fn turn(&self, stage: Stage, side: Side) -> Lines {
        let Painter { check, theme, width, .. } = self.painter;
        let title = self.painter.muted(stage.title());
        if self.alone || width < TWO_TEAMS {
            return spaced([title, self.card(stage, side, width)]);
        }

        let column = (width + GUTTER) / 2;
        let cards = Side::BOTH.map(|speaker| {
            let is_shown = speaker <= side && !self.hidden.contains(&Step::Turn(stage, speaker));
            if is_shown { self.card(stage, speaker, column - GUTTER) } else { Vec::new() }
        });
        let mut lines = [title, side_by_side(cards, column)].concat();

        let speech = check.speech(Step::Turn(stage, side));
        let ids = speech.map(|speech| cited(&speech.text)).unwrap_or_default();
        // A turn may cite a number that was only given out later.
        let is_known = |entry: &Entry| entry.found_by().is_none() || entry.found_in < Step::Turn(stage, side);
        for entry in self.for_class().filter(|entry| ids.contains(&entry.id) && is_known(entry)) {
            let room = self.height.saturating_sub(lines.len() + 1);
            if room >= SHORTEST_PASSAGE {
                lines = spaced([lines, self.quoted(entry, theme.muted).clip(width, room)]);
            }
        }
        lines
    }

    fn reveal(&self, verdict: &Verdict) -> Lines {
        let Painter { theme, width, .. } = self.painter;
        let score = capitalise(&words::verdict(verdict));
        let caveat = verdict.caveat.as_ref().map(remarks::caveat).unwrap_or_default();
        let reason = lesson::reason(verdict);
        let explanation = self.painter.prose(&one_line(&format!("{score}. {reason} {caveat}")), None).wrap(width);

        let title = self.painter.muted("The machine's suggestion");
        let label = verdict.label.name().to_uppercase();
        let word = self.large(&label, theme.label(verdict.label), LINES_AROUND_VERDICT + explanation.len());
        spaced([[title, word, explanation].concat(), self.tally(None, verdict)])
    }

    /// A sentence of the debate is shown only if there was no evidence to look at.
    pub fn shown_highlights(&self) -> impl Iterator<Item = &Highlight> {
        let check = self.painter.check;
        let is_shown = |highlight: &&Highlight| match highlight.node {
            Node::Passage(_) => true,
            Node::Turn(stage, side) if self.hidden.contains(&Step::Turn(stage, side)) => false,
            _ => check.ledger.is_empty(),
        };
        check.verdict().into_iter().flat_map(|verdict| &verdict.highlights).filter(is_shown)
    }

    /// What the machine went by, when it has no sentence to show.
    pub(super) fn without_highlights(&self) -> String {
        let reason =
            self.painter.check.verdict().filter(|verdict| !verdict.grounds.workings.is_empty()).map(lesson::reason);
        one_line(&format!("No one sentence stood out. {}", reason.unwrap_or_default()))
    }

    fn highlights(&self) -> Lines {
        let Painter { check, theme, width, .. } = self.painter;
        let most = if self.alone { 1 } else { HIGHLIGHTS_SHOWN };

        let mut paragraphs = vec![self.painter.muted("Where the machine looked")];
        for highlight in self.shown_highlights().take(most) {
            let place = rich(format!("In {}\n", words::place(highlight)), theme.muted);
            paragraphs.push(place.and(&highlight.text, self.painter.tint(highlight)).wrap(width));
        }
        if self.shown_highlights().next().is_none() {
            paragraphs.push(self.painter.prose(&self.without_highlights(), None).wrap(width));
        }
        if !self.alone {
            for earlier in check.earlier_checks() {
                paragraphs.push(self.painter.earlier(earlier).wrap(width));
            }
        }
        spaced(paragraphs)
    }

    fn opinions(&self) -> Lines {
        let painter = self.painter;
        let mut paragraphs = vec![painter.muted("Second opinions")];
        for method in SecondOpinion::BOTH {
            let opinion = bold(format!("{method}: ")).join(painter.opinion(method.step()));
            paragraphs.push(opinion.wrap(painter.width));
        }
        if !self.alone {
            let title = bold("The report on the debate").wrap(painter.width);
            paragraphs.push([title, painter.speech(Step::Synthesis)].concat());
        }
        spaced(paragraphs)
    }

    fn answer(&self, verdict: &Verdict) -> Lines {
        let Painter { check, theme, width, .. } = self.painter;
        let title = self.painter.muted(&lesson::answer_title(check));
        let Some(signature) = check.signatures.last() else {
            let request = bold("No answer is signed, so give yours aloud.").wrap(width);
            let advice =
                "To end on it next time, sign this session with your reason: s in its replay, or `crossexam sign`.";
            return spaced([title, request, self.painter.muted(advice), self.tally(None, verdict)]);
        };

        let note = signature.note.as_deref().unwrap_or("No reason was signed with it.");
        let mut reason = plain(note).wrap(width);
        if signature.label != verdict.label {
            reason.extend(self.painter.warning(&format!("The machine suggested {}.", verdict.wording())));
        }
        let tally = if self.alone { Vec::new() } else { self.tally(Some(signature.label), verdict) };

        let other_lines = LINES_AROUND_ANSWER + reason.len() + tally.len();
        let word = self.large(&signature.rating.to_uppercase(), theme.label(signature.label), other_lines);
        spaced([[title, word, reason].concat(), tally])
    }
}
