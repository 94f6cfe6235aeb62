//! Puts text on the clipboard.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use crossterm::clipboard::CopyToClipboard;

use crate::base::environment::environment;

/// For terminals that ignore the escape sequence. The first that works is used.
const PROGRAMS: [&[&str]; 4] = [&["pbcopy"], &["wl-copy"], &["xclip", "-selection", "clipboard"], &["xsel", "-ib"]];

fn pipe(command: &[&str], text: &str) -> io::Result<bool> {
    let mut child = Command::new(command[0])
        .args(&command[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    child.stdin.take().into_iter().try_for_each(|mut input| input.write_all(text.as_bytes()))?;
    Ok(child.wait()?.success())
}

/// The terminal is asked to do it (OSC 52), which also works over SSH.
pub fn copy(text: &str) -> io::Result<()> {
    let text = crate::base::text::harmless(text);
    crossterm::execute!(io::stdout(), CopyToClipboard::to_clipboard_from(&text))?;
    std::thread::spawn(move || {
        // By default tmux drops that sequence, but sends one itself when asked.
        if environment("TMUX").is_some() {
            pipe(&["tmux", "load-buffer", "-w", "-"], &text).ok();
        }
        environment("SSH_CONNECTION").is_none() && PROGRAMS.iter().any(|command| pipe(command, &text).unwrap_or(false))
    });
    Ok(())
}
