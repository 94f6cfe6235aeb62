//! Progress on standard error: a bar on a terminal, and elsewhere one line for each long task.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use super::output::remark;
use crate::base::progress::{Progress, Reporter};
use crate::base::text::harmless;

const TICK: Duration = Duration::from_millis(120);

/// Dropping it clears the bar.
pub struct Meter(ProgressBar);

impl Meter {
    pub fn new() -> Self {
        Self(ProgressBar::no_length().with_style(ProgressStyle::default_spinner()))
    }

    /// Prints without tearing the bar.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }

    pub fn reporter(&self) -> Reporter {
        let bar = self.0.clone();
        let current_task = Mutex::new(String::new());
        Reporter::new(move |progress: Progress| {
            let mut current_task = current_task.lock();
            if *current_task != progress.task {
                current_task.clone_from(&progress.task);
                begin(&bar, &progress);
            }
            bar.set_length(progress.total);
            bar.set_position(progress.done);
            bar.set_message(progress.amount());
        })
    }
}

fn begin(bar: &ProgressBar, progress: &Progress) {
    let is_long = progress.total > 0;
    if is_long && bar.is_hidden() {
        remark(&format!("{}…", progress.task));
    }
    let template = if is_long { "{spinner} {prefix} {bar:24} {msg}, {eta} left" } else { "{spinner} {prefix}" };
    let style = ProgressStyle::with_template(template).expect("the templates are written in the source");
    bar.set_style(style.progress_chars("━╸ "));
    bar.set_prefix(harmless(&progress.task));
    bar.reset();
    bar.enable_steady_tick(TICK);
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
