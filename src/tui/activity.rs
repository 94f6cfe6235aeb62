//! What the models are doing for the app. They do one thing at a time.

use super::sheets::dialog::Dialog;
use crate::base::progress::Progress;

#[derive(Default)]
pub enum Activity {
    #[default]
    Idle,
    /// Reading a form, or getting a check ready, until its first event.
    Preparing(Progress),
    Checking,
    /// Working on a dialog's act. The dialog comes back if that fails, so nothing typed is lost.
    Acting(Progress, Box<Dialog>),
}

/// A task whose size is not known yet.
fn begun(task: &str) -> Progress {
    Progress { task: task.into(), done: 0, total: 0, in_bytes: false }
}

impl Activity {
    pub fn preparing(task: &str) -> Self {
        Self::Preparing(begun(task))
    }

    pub fn acting(dialog: Box<Dialog>) -> Self {
        Self::Acting(begun("Thinking"), dialog)
    }

    pub fn is_busy(&self) -> bool {
        !matches!(self, Self::Idle)
    }

    /// A running check has none, as it shows its own steps.
    pub fn progress(&self) -> Option<&Progress> {
        match self {
            Self::Preparing(progress) | Self::Acting(progress, _) => Some(progress),
            Self::Idle | Self::Checking => None,
        }
    }

    /// A report from a load that was cancelled may still arrive, and starts nothing.
    pub fn report(&mut self, latest: Progress) {
        match self {
            Self::Preparing(progress) | Self::Acting(progress, _) => *progress = latest,
            Self::Idle | Self::Checking => {}
        }
    }

    /// Gives the dialog that it was for, if any.
    pub fn end(&mut self) -> Option<Box<Dialog>> {
        match std::mem::take(self) {
            Self::Acting(_, dialog) => Some(dialog),
            Self::Idle | Self::Preparing(_) | Self::Checking => None,
        }
    }
}
