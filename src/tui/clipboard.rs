//! Puts text on the clipboard.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use crossterm::clipboard::CopyToClipboard;

use crate::base::environment::environment;
use crate::base::log::Logged;
use crate::base::text::harmless;

/// For terminals that ignore the escape sequence. The first that works is used.
const PROGRAMS: [&[&str]; 4] = [&["pbcopy"], &["wl-copy"], &["xclip", "-selection", "clipboard"], &["xsel", "-ib"]];

/// Whether the program took the text.
fn pipe(command: &[&str], text: &str) -> io::Result<bool> {
    let mut child = Command::new(command[0])
        .args(&command[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    if let Some(mut input) = child.stdin.take() {
        input.write_all(text.as_bytes())?;
    }
    Ok(child.wait()?.success())
}

fn copy_by_program(text: &str) {
    // By default tmux drops the escape sequence, but sends one itself when asked.
    if environment("TMUX").is_some() {
        pipe(&["tmux", "load-buffer", "-w", "-"], text).or_log("copy through tmux");
    }
    // Over SSH, a program would fill the clipboard of the wrong machine.
    if environment("SSH_CONNECTION").is_some() {
        return;
    }
    for command in PROGRAMS {
        if matches!(pipe(command, text), Ok(true)) {
            return;
        }
    }
}

/// The terminal is asked to do it (OSC 52), which also works over SSH.
pub fn copy(text: &str) -> io::Result<()> {
    let text = harmless(text);
    crossterm::execute!(io::stdout(), CopyToClipboard::to_clipboard_from(&text))?;
    std::thread::spawn(move || copy_by_program(&text));
    Ok(())
}
