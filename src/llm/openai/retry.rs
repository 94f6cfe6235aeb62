//! Decides whether a call that failed is tried again, and after how long.

use super::failure::Remedy;

pub const TRIES: u32 = 4;
/// For a server that has answered before, and so is unsteady rather than down.
pub const PATIENT_TRIES: u32 = 9;
/// A server that asks for a longer wait than this, in seconds, is given up on. A minute's limit ends within it.
pub const LONGEST_WAIT: f32 = 65.0;
/// In seconds. It doubles with each failure, up to the longest.
const FIRST_BACKOFF: f32 = 0.5;
const LONGEST_BACKOFF: f32 = 3.0;
/// For a rate limit that names no wait. Together they outlast a minute.
const LIMIT_BACKOFFS: [f32; 6] = [1.0, 2.0, 5.0, 10.0, 20.0, 27.0];
/// A try that timed out is repeated only once.
const SLOW_TRIES: u32 = 2;

/// The failed tries of one call. Each kind is counted apart, so that an unsteady server does not use up the model's.
#[derive(Default)]
pub struct Tries {
    pub faults: u32,
    pub bad_answers: u32,
    limits: u32,
    slow: u32,
}

impl Tries {
    /// Counts a failure, and gives the seconds to wait before the next try, if there is to be one.
    pub fn wait_after(&mut self, remedy: Remedy, was_slow: bool, has_answered: bool) -> Option<f32> {
        let backoff = LONGEST_BACKOFF.min(FIRST_BACKOFF * 2f32.powi(self.faults as i32));
        let (count, seconds, most_tries) = match remedy {
            Remedy::Wait(asked) if has_answered => (&mut self.faults, asked.unwrap_or(backoff), PATIENT_TRIES),
            Remedy::Wait(asked) => (&mut self.faults, asked.unwrap_or(backoff), TRIES),
            Remedy::Reconnect if has_answered => (&mut self.faults, backoff, PATIENT_TRIES),
            Remedy::Pause(asked) => {
                let seconds = asked.or(LIMIT_BACKOFFS.get(self.limits as usize).copied())?;
                (&mut self.limits, seconds, PATIENT_TRIES)
            }
            Remedy::AskAgain => (&mut self.bad_answers, 0.0, TRIES),
            Remedy::Reconnect | Remedy::Reword | Remedy::MakeRoom | Remedy::Shorten | Remedy::Skip | Remedy::Stop => {
                return None;
            }
        };
        *count += 1;
        self.slow += u32::from(was_slow);
        (*count < most_tries && self.slow < SLOW_TRIES && seconds <= LONGEST_WAIT).then_some(seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_limit_that_names_no_wait_is_tried_for_over_a_minute() {
        let mut tries = Tries::default();
        let waited: f32 = std::iter::from_fn(|| tries.wait_after(Remedy::Pause(None), false, false)).sum();
        assert!((61.0..=LONGEST_WAIT).contains(&waited), "{waited}");
    }
}
