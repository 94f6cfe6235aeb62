//! Reports from slow work, such as a download, to whichever view is showing it.

use std::sync::Arc;

use crate::base::text::byte_size;

#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub task: String,
    pub done: u64,
    /// Zero when the size of the work is not known.
    pub total: u64,
    pub in_bytes: bool,
}

impl Progress {
    pub fn share(&self) -> f64 {
        (self.done as f64 / self.total.max(1) as f64).min(1.0)
    }

    pub fn amount(&self) -> String {
        if self.total == 0 {
            String::new()
        } else if self.in_bytes {
            format!("{} of {}", byte_size(self.done), byte_size(self.total))
        } else {
            format!("{:.0}%", self.share() * 100.0)
        }
    }
}

#[derive(Clone)]
pub struct Reporter(Arc<dyn Fn(Progress) + Send + Sync>);

impl Reporter {
    pub fn new(report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self(Arc::new(report))
    }

    pub fn working(&self, task: &str) {
        self.steps(task, 0, 0);
    }

    pub fn steps(&self, task: &str, done: usize, total: usize) {
        self.0(Progress { task: task.to_owned(), done: done as u64, total: total as u64, in_bytes: false });
    }

    pub fn bytes(&self, task: &str, done: u64, total: u64) {
        self.0(Progress { task: task.to_owned(), done, total, in_bytes: true });
    }
}
