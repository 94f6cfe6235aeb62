//! Stops a long run at the first failure of its model that will not pass, such as a refused key.

use std::sync::OnceLock;

use tokio_util::sync::CancellationToken;

/// Every later call would fail in the same way.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Lasting(pub String);

#[derive(Debug, Default)]
pub struct Halt {
    pub stop: CancellationToken,
    reason: OnceLock<String>,
}

impl Halt {
    /// The first reason is kept.
    pub fn raise(&self, reason: String) {
        self.reason.get_or_init(|| reason);
        self.stop.cancel();
    }

    pub fn reason(&self) -> Option<&str> {
        self.reason.get().map(String::as_str)
    }
}
