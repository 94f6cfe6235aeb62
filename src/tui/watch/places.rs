//! The views and panes of a check's screen, the things that can be opened from them, and which belongs in which.

use crate::session::{Check, PassageId, Side, Step};

/// Which of a check's two faces leads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    /// The teams, with the evidence and the second opinions' work beside them.
    Debate,
    /// The verdict, and the evidence that it rests on.
    Verdict,
}

impl View {
    /// In the order that tab takes. The first has the focus when the view opens.
    pub fn panes(self) -> &'static [Pane] {
        match self {
            Self::Debate => {
                &[Pane::FIRST, Pane::Team(Side::Opponent), Pane::Evidence, Pane::FactAgent, Pane::Roe, Pane::Verdict]
            }
            Self::Verdict => &[Pane::Evidence, Pane::Opinions, Pane::Tally, Pane::Verdict],
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Debate => Self::Verdict,
            Self::Verdict => Self::Debate,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
pub enum Pane {
    #[strum(to_string = "Debate")]
    Team(Side),
    Evidence,
    FactAgent,
    #[strum(to_string = "RoE")]
    Roe,
    Verdict,
    #[strum(to_string = "Second opinions")]
    Opinions,
    /// The debate in brief.
    #[strum(to_string = "Debate")]
    Tally,
}

impl Pane {
    pub const FIRST: Self = Self::Team(Side::Proponent);
    /// Those that stand beside the debate, from the top down.
    pub const ASIDE: [Self; 3] = [Self::Evidence, Self::FactAgent, Self::Roe];

    pub fn of(step: Step) -> Self {
        match step {
            Step::Evidence => Self::Evidence,
            Step::Search(_, side) | Step::Turn(_, side) => Self::Team(side),
            Step::Plan | Step::Political | Step::Tool(_) | Step::Checklist => Self::FactAgent,
            Step::Intuitive(_) | Step::Informed | Step::Advisor | Step::Judger | Step::Reflection => Self::Roe,
            Step::Intake | Step::Synthesis | Step::Verdict | Step::Amendment => Self::Verdict,
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_aside(self) -> bool {
        Self::ASIDE.contains(&self)
    }
}

/// Something that can be opened in full. All but a passage are known by their index in the check.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Exchange(usize),
    Step(Step),
    Passage(PassageId),
    /// The document that a passage was cut from.
    Source(PassageId),
    Earlier(usize),
    Experience(usize),
    About,
}

impl Target {
    /// The pane that lists it, if one does.
    pub fn pane(self, check: &Check) -> Option<Pane> {
        match self {
            Self::Step(step) => Some(Pane::of(step)),
            Self::Passage(_) | Self::Earlier(_) => Some(Pane::Evidence),
            Self::Experience(_) => Some(Pane::Roe),
            Self::Exchange(index) => check.exchanges.get(index).map(|exchange| Pane::Team(exchange.side)),
            Self::Source(_) | Self::About => None,
        }
    }
}
