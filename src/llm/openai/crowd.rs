//! Gives a slow server one call at a time.
//!
//! A laptop that is sent ten calls at once may say nothing on any of them until all have timed out. Sent again
//! together, they would time out again.

use parking_lot::Mutex;
use tokio::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

#[derive(Clone, Copy, Default, PartialEq)]
enum Pace {
    #[default]
    Together,
    OneAtATime,
    /// It was silent on a lone call too. In a queue, each of the rest would wait out its own timeout.
    Hung,
}

#[derive(Default)]
pub struct Crowd {
    pace: Mutex<Pace>,
    door: RwLock<()>,
}

/// Held for the length of one try.
pub enum Turn<'a> {
    Shared { _held: RwLockReadGuard<'a, ()> },
    Alone { _held: RwLockWriteGuard<'a, ()> },
}

impl Crowd {
    pub async fn turn(&self) -> Turn<'_> {
        let must_queue = || *self.pace.lock() == Pace::OneAtATime;
        if must_queue() {
            let held = self.door.write().await;
            if must_queue() {
                return Turn::Alone { _held: held };
            }
        }
        Turn::Shared { _held: self.door.read().await }
    }

    pub fn timed_out(&self, turn: &Turn<'_>) {
        let mut pace = self.pace.lock();
        *pace = match (turn, *pace) {
            (Turn::Alone { .. }, _) | (_, Pace::Hung) => Pace::Hung,
            (Turn::Shared { .. }, _) => Pace::OneAtATime,
        };
    }

    pub fn answered(&self) {
        let mut pace = self.pace.lock();
        if *pace == Pace::Hung {
            *pace = Pace::Together;
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn after_a_timeout_calls_go_one_at_a_time_unless_a_lone_one_times_out_too() {
        let crowd = Crowd::default();
        let must_wait = || crowd.turn().now_or_never().is_none();
        let first = crowd.turn().await;
        assert!(!must_wait());

        crowd.timed_out(&first);
        assert!(must_wait());
        drop(first);
        let lone = crowd.turn().await;
        assert!(must_wait());

        crowd.timed_out(&lone);
        drop(lone);
        let _next = crowd.turn().await;
        assert!(!must_wait());
    }
}
