//! Writing to a shell: results on standard output, hints on standard error.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::BadUsage;
use crate::base::storage;
use crate::base::text::{count, harmless};
use crate::check::Failures;
use crate::report::json;

/// Unlike `println!`, a closed pipe is an error and not a panic.
pub fn say(text: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", harmless(text))?)
}

pub fn say_all(lines: impl IntoIterator<Item = String>) -> Result<()> {
    for line in lines {
        say(&line)?;
    }
    Ok(())
}

pub fn say_json(value: &impl serde::Serialize) -> Result<()> {
    say(&json::pretty(value)?)
}

/// `-` in place of a file stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Writes `text` to `path`, or else to standard output.
pub fn deliver(text: &str, path: Option<&Path>) -> Result<()> {
    let Some(path) = path.filter(|path| !is_dash(path)) else { return say(text.trim_end()) };
    save(format!("{}\n", text.trim_end()).as_bytes(), path)
}

pub fn check_writable(path: &Path) -> Result<()> {
    let is_in_a_folder = std::path::absolute(path)?.parent().is_some_and(Path::is_dir);
    ensure!(
        is_in_a_folder && !path.is_dir(),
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
            storage::replace(path, |_| Ok(()))?;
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
        storage::replace(path, move |file| Ok(io::copy(&mut content, file).map(drop)?))
    };
    write().with_context(|| format!("could not write {}", path.display()))
}

/// Fails if writing `output` would destroy one of `inputs`.
pub fn keep_safe(inputs: impl IntoIterator<Item = impl AsRef<Path>>, output: Option<&Path>) -> Result<()> {
    let Some(output) = output.and_then(|path| path.canonicalize().ok()) else { return Ok(()) };
    for input in inputs {
        let input = input.as_ref();
        let is_same = input.canonicalize().is_ok_and(|input| input == output);
        ensure!(!is_same, BadUsage(anyhow!("that would overwrite {}. Name another file", input.display())));
    }
    Ok(())
}

pub fn remark(text: &str) {
    // With standard error closed there is nowhere left to complain.
    writeln!(io::stderr(), "{}", harmless(text)).ok();
}

/// Names the first of the claims that failed in a run. `lead` says what they were left out of.
pub fn mention_failures(lead: &str, failures: &Failures) {
    if let Some(first) = failures.reasons.first() {
        let claims = count(failures.reasons.len(), "claim");
        remark(&format!("{lead}: {claims} that failed. Run the command again to retry. The first: {first}"));
    }
}
