//! Requests from outside to stop, or to stand still for a while.

/// Completes on Ctrl-C, a termination signal or a hang-up. From this call on, they no longer end the process.
#[cfg(unix)]
pub fn stop_requested() -> impl Future<Output = ()> {
    use futures_util::future::select_all;
    use tokio::signal::unix::{SignalKind, signal};
    let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup(), SignalKind::quit()];
    let mut signals: Vec<_> = kinds.into_iter().filter_map(|kind| signal(kind).ok()).collect();
    async move {
        if signals.is_empty() {
            return std::future::pending().await;
        }
        select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    }
}

#[cfg(not(unix))]
pub async fn stop_requested() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}

/// Requests from outside to suspend. While this exists, they no longer do so by themselves.
pub struct Suspensions(#[cfg(unix)] Option<tokio::signal::unix::Signal>);

#[cfg(unix)]
impl Suspensions {
    pub fn watch() -> Self {
        Self(tokio::signal::unix::signal(libc::SIGTSTP.into()).ok())
    }

    pub async fn next(&mut self) {
        match &mut self.0 {
            Some(signal) => _ = signal.recv().await,
            None => std::future::pending().await,
        }
    }
}

#[cfg(not(unix))]
impl Suspensions {
    pub fn watch() -> Self {
        Self()
    }

    pub async fn next(&mut self) {
        std::future::pending().await
    }
}

/// Stops as the terminal's own Ctrl-Z would, with any script that started us, and returns once continued.
/// With no shell to continue us, the system ignores it.
pub fn suspend(whole_job: bool) {
    #[cfg(unix)]
    // SAFETY: a zeroed `sigaction` is the default action, and the handler that it displaces is put back unchanged.
    unsafe {
        let (default, mut ours): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
        libc::sigaction(libc::SIGTSTP, &default, &mut ours);
        libc::kill(if whole_job { 0 } else { libc::getpid() }, libc::SIGTSTP);
        libc::sigaction(libc::SIGTSTP, &ours, std::ptr::null_mut());
    }
    #[cfg(not(unix))]
    let _ = whole_job;
}
