//! The stages of a lesson: the few that its strip names, and the finer ones that a teacher can jump to.

use strum::{Display, EnumIter};

use crate::report::lesson::Slide;
use crate::session::Stage;

#[derive(Clone, Copy, PartialEq, Display, EnumIter)]
pub enum Phase {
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
    pub fn of(slide: Slide) -> Self {
        match slide {
            Slide::Claim => Self::Claim,
            Slide::FirstVote => Self::FirstVote,
            Slide::NoEvidence | Slide::Passage(_) => Self::Evidence,
            Slide::Find(..) | Slide::Turn(..) => Self::Debate,
            Slide::SecondVote => Self::SecondVote,
            Slide::Reveal | Slide::Highlights | Slide::Opinions => Self::Reveal,
            Slide::Answer => Self::Answer,
        }
    }
}

/// Slides of one stage have one title, and share a question.
pub fn title(slide: Slide) -> &'static str {
    match slide {
        Slide::Claim => "The claim",
        Slide::FirstVote => "First vote",
        Slide::NoEvidence | Slide::Passage(_) => "Evidence",
        Slide::Find(Stage::Opening, _) => "What the teams found",
        Slide::Find(..) => "What they found later",
        Slide::Turn(stage, _) => stage.title(),
        Slide::SecondVote => "Second vote",
        Slide::Reveal => "The reveal",
        Slide::Highlights => "Where the machine looked",
        Slide::Opinions => "Second opinions",
        Slide::Answer => "The answer",
    }
}
