//! Requests from outside to stop, or to stand still for a while.

use std::future::pending;

#[cfg(unix)]
use futures_util::future::select_all;
#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};

#[cfg(unix)]
use super::log::Logged;

/// Completes on Ctrl-C, a termination signal or a hang-up. From this call on, they no longer end the process.
#[cfg(unix)]
pub fn stop_requested() -> impl Future<Output = ()> {
    let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup(), SignalKind::quit()];
    let mut signals: Vec<_> = kinds.into_iter().filter_map(|kind| signal(kind).or_log("watch for a signal")).collect();
    async move {
        if signals.is_empty() {
            return pending().await;
        }
        select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    }
}

#[cfg(not(unix))]
pub async fn stop_requested() {
    if tokio::signal::ctrl_c().await.is_err() {
        pending().await
    }
}

/// Requests from outside to suspend. While this exists, they no longer do so by themselves.
pub struct Suspensions(#[cfg(unix)] Option<Signal>);

#[cfg(unix)]
impl Suspensions {
    pub fn watch() -> Self {
        Self(signal(libc::SIGTSTP.into()).or_log("watch for Ctrl-Z"))
    }

    pub async fn next(&mut self) {
        match &mut self.0 {
            Some(signal) => _ = signal.recv().await,
            None => pending().await,
        }
    }
}

#[cfg(not(unix))]
impl Suspensions {
    pub fn watch() -> Self {
        Self()
    }

    pub async fn next(&mut self) {
        pending().await
    }
}

/// Stops as the terminal's own Ctrl-Z would, with any script that started us, and returns once continued.
/// With no shell to continue us, the system ignores it.
pub fn suspend(whole_job: bool) {
    #[cfg(unix)]
    // SAFETY: a zeroed `sigaction` is the default action, and the handler that it displaces is put back unchanged.
    unsafe {
        let default: libc::sigaction = std::mem::zeroed();
        let mut ours: libc::sigaction = std::mem::zeroed();
        // Zero stands for every process of our group.
        let target = if whole_job { 0 } else { libc::getpid() };
        libc::sigaction(libc::SIGTSTP, &default, &mut ours);
        libc::kill(target, libc::SIGTSTP);
        libc::sigaction(libc::SIGTSTP, &ours, std::ptr::null_mut());
    }
    #[cfg(not(unix))]
    let _ = whole_job;
}
