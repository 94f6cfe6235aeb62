//! Decides whether a call that failed is tried again, and after how long.

use super::failure::Remedy;

pub const TRIES: u32 = 4;
/// For a server that has answered before, and so is unsteady rather than down.
pub const PATIENT_TRIES: u32 = 9;
/// A server that asks for a longer wait than this, in seconds, is given up on.
const LONGEST_WAIT: f32 = 60.0;
/// In seconds. It doubles with each failure, up to the longest.
const FIRST_BACKOFF: f32 = 0.5;
const LONGEST_BACKOFF: f32 = 3.0;
/// A try that timed out is repeated only once.
const SLOW_TRIES: u32 = 2;

/// The failed tries of one call.
#[derive(Default)]
pub struct Tries {
    pub failed: u32,
    slow: u32,
}

impl Tries {
    /// Counts a failure, and gives the seconds to wait before the next try, if there is to be one.
    pub fn wait_after(&mut self, remedy: Remedy, was_slow: bool, has_answered: bool) -> Option<f32> {
        let backoff = LONGEST_BACKOFF.min(FIRST_BACKOFF * 2f32.powi(self.failed as i32));
        self.failed += 1;
        self.slow += u32::from(was_slow);

        let (seconds, most_tries) = match remedy {
            Remedy::Wait(asked) if has_answered => (asked.unwrap_or(backoff), PATIENT_TRIES),
            Remedy::Wait(asked) => (asked.unwrap_or(backoff), TRIES),
            Remedy::Reconnect if has_answered => (backoff, PATIENT_TRIES),
            Remedy::AskAgain => (0.0, TRIES),
            Remedy::Reconnect | Remedy::Reword | Remedy::Shorten | Remedy::Stop => return None,
        };
        let is_worth_it = self.failed < most_tries && self.slow < SLOW_TRIES && seconds <= LONGEST_WAIT;
        is_worth_it.then_some(seconds)
    }
}
