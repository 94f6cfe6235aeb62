//! The panes of a check's screen, the things that can be opened from them, and which belongs in which.

use crate::session::{Check, PassageId, Side, Step};
use crate::tui::list::around;

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
pub enum Pane {
    #[strum(to_string = "Debate")]
    Team(Side),
    Evidence,
    FactAgent,
    #[strum(to_string = "RoE")]
    Roe,
    Verdict,
}

impl Pane {
    pub const FIRST: Self = Self::Team(Side::Proponent);
    /// Those that stand beside the debate, from the top down.
    pub const ASIDE: [Self; 3] = [Self::Evidence, Self::FactAgent, Self::Roe];
    const FOCUS_ORDER: [Self; 6] =
        [Self::FIRST, Self::Team(Side::Opponent), Self::Evidence, Self::FactAgent, Self::Roe, Self::Verdict];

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

    /// The pane that has the focus after it moves by `by`.
    pub fn moved(self, by: isize) -> Self {
        let order = Self::FOCUS_ORDER;
        let at = order.iter().position(|pane| *pane == self).unwrap_or(0);
        order[around(at, by, order.len())]
    }
}

/// Something that can be opened in full. All but a passage are known by their index in the check.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Exchange(usize),
    Step(Step),
    Passage(PassageId),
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
            Self::About => None,
        }
    }
}
