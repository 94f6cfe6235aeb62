//! Writing to a shell: results on standard output, progress and hints on standard error.

use std::io::{self, Write};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::progress::{Progress, Reporter};
use crate::text::harmless;

/// Unlike `println!`, a closed pipe is an error and not a panic.
pub fn say(text: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", harmless(text))?)
}

pub fn say_json(value: &impl serde::Serialize) -> Result<()> {
    // JSON may leave these raw, but a terminal would obey them.
    let escape = |c: char| {
        if c == '\n' || harmless(c.encode_utf8(&mut [0; 4])).starts_with(c) {
            c.to_string()
        } else {
            format!("\\u{:04x}", u32::from(c))
        }
    };
    say(&serde_json::to_string_pretty(value)?.chars().map(escape).collect::<String>())
}

pub fn remark(text: &str) {
    // With standard error closed there is nowhere left to complain.
    writeln!(io::stderr(), "{}", harmless(text)).ok();
}

/// A progress bar on a terminal. Elsewhere, one line for each long task.
pub struct Meter(ProgressBar);

impl Meter {
    pub fn new() -> Self {
        Self(ProgressBar::no_length().with_style(ProgressStyle::default_spinner()))
    }

    pub fn reporter(&self) -> Reporter {
        let (bar, current) = (self.0.clone(), Mutex::new(String::new()));
        Reporter::new(move |progress: Progress| {
            if let Ok(mut current) = current.lock()
                && *current != progress.task
            {
                current.clone_from(&progress.task);
                if bar.is_hidden() && progress.total > 0 {
                    remark(&format!("{}…", progress.task));
                }
                let template = if progress.total == 0 {
                    "{spinner} {prefix}"
                } else {
                    "{spinner} {prefix} {bar:24} {msg}, {eta} left"
                };
                bar.set_style(
                    ProgressStyle::with_template(template)
                        .unwrap_or_else(|_| ProgressStyle::default_bar())
                        .progress_chars("━╸ "),
                );
                bar.set_prefix(harmless(&progress.task));
                bar.reset();
                bar.enable_steady_tick(Duration::from_millis(120));
            }
            bar.set_length(progress.total);
            bar.set_position(progress.done);
            bar.set_message(progress.amount());
        })
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
