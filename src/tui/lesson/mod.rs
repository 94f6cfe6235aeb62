//! A lesson's state: the slide on show, the class's votes, and the turns that the teacher has hidden.

mod capitals;
pub mod choices;
mod lettering;
mod projected;
pub mod record;
pub mod shelf;
mod slides;
mod stages;
mod steps;
mod view;
mod votes;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use ratatui::layout::Rect;

use self::record::Kept;
use self::stages::Phase;
use self::votes::{Ballot, Votes};
use super::keys::{self, Binding, Command};
use super::messages::Save;
use crate::base::paths::Paths;
use crate::desk::archive::Source;
use crate::report::lesson::{self, Guide, Slide};
use crate::session::{Check, PassageId, Step};

pub struct Lesson {
    check: Check,
    guide: Guide,
    /// Hidden ones too.
    slides: Vec<Slide>,
    hidden: BTreeSet<Step>,
    /// An index into `slides`.
    at: usize,
    /// On a projector, a stage's question follows its last slide. This is the slide that it is then asked about.
    asked_about: Option<usize>,
    /// A passage that was called up.
    peek: Option<PassageId>,
    /// The slide's first line on show.
    offset: usize,
    /// Whether, as it was last drawn, it goes on below the screen.
    has_more_below: bool,
    votes: Votes,
    /// The slide that the class had come to in an earlier run, until it moves on in this one.
    left_at: Option<usize>,
    /// Its file, and what that holds.
    kept: Option<(PathBuf, Kept)>,
    /// Why what was kept could not be read. The lesson goes on without it.
    pub trouble: Option<anyhow::Error>,
    /// Where the strip's stages were last drawn, for the mouse.
    strip: Vec<(Phase, Rect)>,
}

impl Lesson {
    pub fn new(check: Check, guide: Guide) -> Result<Self> {
        Ok(Self {
            slides: lesson::slides(&check)?,
            check,
            guide,
            hidden: BTreeSet::new(),
            at: 0,
            asked_about: None,
            peek: None,
            offset: 0,
            has_more_below: false,
            votes: Votes::default(),
            left_at: None,
            kept: None,
            trouble: None,
            strip: Vec::new(),
        })
    }

    /// With what was kept of it. It opens at the claim even so, as another class may be watching.
    pub fn open(source: &Source, paths: &Paths) -> Result<Self> {
        let mut lesson = Self::new(source.open()?.check(), Guide::load(&paths.config)?)?;
        let file = record::file(&source.id(), &lesson.check, paths);
        let kept = Kept::read(&file).unwrap_or_else(|error| {
            lesson.trouble = Some(error);
            Kept::default()
        });

        lesson.votes = Votes::of(kept.hands);
        lesson.hidden.clone_from(&kept.hidden);
        lesson.left_at = lesson.votes.are_counted().then(|| kept.slide.min(lesson.slides.len() - 1));
        lesson.kept = Some((file, kept));
        Ok(lesson)
    }

    /// The save that it needs, if it has changed since this was last asked.
    pub fn unsaved(&mut self) -> Option<Save> {
        let slide = if self.votes.are_counted() { self.left_at.unwrap_or(self.at) } else { 0 };
        let now = Kept { hands: self.votes.hands(), slide, hidden: self.hidden.clone() };
        let (file, kept) = self.kept.as_mut().filter(|(_, kept)| *kept != now)?;
        kept.clone_from(&now);
        Some(Save::Lesson(file.clone(), now))
    }

    /// The slide that the lesson has come to.
    fn reached(&self) -> Slide {
        self.slides[self.at]
    }

    /// The slide on show, which may be a passage that was called up.
    fn slide(&self) -> Slide {
        self.peek.map_or(self.reached(), Slide::Passage)
    }

    /// The vote that is being taken, if one is.
    fn ballot(&self) -> Option<Ballot> {
        match self.slide() {
            Slide::FirstVote => Some(Ballot::Before),
            Slide::SecondVote => Some(Ballot::After),
            _ => None,
        }
    }

    pub fn bindings(&self) -> &'static [Binding] {
        if self.ballot().is_some() { keys::VOTE } else { keys::LESSON }
    }

    pub fn hint(&self, binding: &Binding) -> &'static str {
        match binding.command() {
            Command::Hide if self.turn_on_show().is_none() => "",
            Command::Undo if self.hidden.is_empty() => "",
            Command::Digit if self.reached() < Slide::FirstVote => "",
            Command::Move(_) if self.asked_about.is_some() && self.stage().len() > 1 => "other text",
            _ => binding.hint,
        }
    }

    /// Puts away a passage that was called up. False if there was none.
    pub fn close(&mut self) -> bool {
        self.peek.take().is_some()
    }

    pub fn digit(&mut self, digit: u16) {
        match self.ballot() {
            Some(ballot) => self.votes.type_digit(ballot, digit),
            None => self.call_up(digit.into()),
        }
    }

    fn call_up(&mut self, id: PassageId) {
        // The first vote is taken before any evidence is seen.
        let may_see_evidence = self.reached() > Slide::FirstVote;
        let is_found = self.slides[..=self.at].iter().any(|slide| matches!(slide, Slide::Find(_, own) if *own == id));
        if is_found || (may_see_evidence && self.slides.contains(&Slide::Passage(id))) {
            self.peek = Some(id);
            self.offset = 0;
        }
    }

    pub fn obey(&mut self, command: Command, projector: bool) {
        match (command, self.ballot()) {
            (Command::Step(by), _) => {
                self.offset = 0;
                if !self.close() {
                    self.step(by, projector);
                }
            }
            (Command::Focus(by), _) => self.step_a_stage(by),
            (Command::Jump(_), _) => self.go_to(0),
            (Command::Projector, _) => self.asked_about = None,
            (Command::Move(by), Some(_)) => self.votes.choose(by),
            (Command::Move(by), None) => self.move_within(by),
            (Command::Seek(by), Some(ballot)) => self.votes.add(ballot, by as i16),
            (Command::Erase, Some(ballot)) => self.votes.erase_digit(ballot),
            _ => {}
        }
    }
}
