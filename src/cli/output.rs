//! Writing to a shell: results on standard output, progress and hints on standard error.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use crate::base::progress::{Progress, Reporter};
use crate::base::text::harmless;

/// Unlike `println!`, a closed pipe is an error and not a panic.
pub fn say(text: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", harmless(text))?)
}

pub fn say_json(value: &impl serde::Serialize) -> Result<()> {
    say(&crate::report::json::text(value, true)?)
}

/// Writes `text` to `path`, or else to standard output.
pub fn deliver(text: &str, path: Option<&Path>) -> Result<()> {
    let Some(path) = path.filter(|path| path.as_os_str() != "-") else { return say(text.trim_end()) };
    save(format!("{}\n", text.trim_end()).as_bytes(), path)
}

pub fn check_writable(path: &Path) -> Result<()> {
    ensure!(
        !path.is_dir() && std::path::absolute(path)?.parent().is_some_and(Path::is_dir),
        "{} cannot be written. Name a file in a folder that exists",
        path.display()
    );
    Ok(())
}

/// A device or a pipe is written to, and must not be replaced.
fn is_stream(path: &Path) -> bool {
    path.exists() && !path.is_file()
}

/// An empty private file, for results that are written as they come.
pub fn create(path: &Path) -> Result<File> {
    check_writable(path)?;
    let open = || -> Result<File> {
        if !is_stream(path) {
            crate::base::storage::replace(path, |_| Ok(()))?;
        }
        Ok(File::create(path)?)
    };
    open().with_context(|| format!("could not write {}", path.display()))
}

pub fn save(mut content: impl io::Read, path: &Path) -> Result<()> {
    check_writable(path)?;
    let write = || {
        if is_stream(path) {
            return Ok(io::copy(&mut content, &mut File::create(path)?).map(drop)?);
        }
        crate::base::storage::replace(path, move |file| Ok(io::copy(&mut content, file).map(drop)?))
    };
    write().with_context(|| format!("could not write {}", path.display()))
}

/// Fails if writing `output` would destroy `input`.
pub fn keep_safe(input: &Path, output: Option<&Path>) -> Result<()> {
    let is_same = output
        .and_then(|path| path.canonicalize().ok())
        .is_some_and(|path| input.canonicalize().is_ok_and(|input| input == path));
    ensure!(!is_same, super::BadUsage(anyhow::anyhow!("that would overwrite {}. Name another file", input.display())));
    Ok(())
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

    /// Prints without tearing the bar.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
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
