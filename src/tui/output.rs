//! What is written to the terminal, a whole frame at a time.
//!
//! Crossterm writes even the first sixteen colours in the form for 256, which a terminal that has only those ignores or
//! takes for blinking. For such a terminal they are put into the older form here.

use std::io::{self, Write};
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

/// Text that is drawn holds no escape, so each of these is a style.
static STYLE: LazyLock<Regex> = LazyLock::new(|| bytes_pattern(r"\x1b\[[0-9;]*m"));
static COLOUR: LazyLock<Regex> = LazyLock::new(|| bytes_pattern(r"\b([34])8;5;([0-9]+)"));

fn bytes_pattern(source: &str) -> Regex {
    Regex::new(source).expect("patterns are written in the source, and tested")
}

pub struct Output<Terminal> {
    terminal: Terminal,
    frame: Vec<u8>,
    has_sixteen_colours: bool,
}

impl<Terminal> Output<Terminal> {
    pub fn new(terminal: Terminal, has_sixteen_colours: bool) -> Self {
        Self { terminal, frame: Vec::new(), has_sixteen_colours }
    }
}

/// `38;5;9` becomes `91`.
fn in_older_form(colour: &Captures<'_>) -> Vec<u8> {
    let first = if &colour[1] == b"3" { 30 } else { 40 };
    match String::from_utf8_lossy(&colour[2]).parse::<u8>() {
        Ok(index @ ..8) => (first + index).to_string().into(),
        Ok(index @ 8..16) => (first + 60 + index - 8).to_string().into(),
        _ => colour[0].into(),
    }
}

impl<Terminal: Write> Write for Output<Terminal> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.frame.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut frame = std::mem::take(&mut self.frame);
        if self.has_sixteen_colours {
            let restyled = |style: &Captures<'_>| COLOUR.replace_all(&style[0], in_older_form).into_owned();
            frame = STYLE.replace_all(&frame, restyled).into_owned();
        }
        self.terminal.write_all(&frame)?;
        self.terminal.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_are_put_into_the_older_form_and_text_is_left_alone() {
        let mut output = Output::new(Vec::new(), true);
        write!(output, "\x1b[38;5;9;48;5;0m38;5;9\x1b[38;5;").unwrap();
        write!(output, "3;48;5;15m河").unwrap();
        output.flush().unwrap();
        assert_eq!(String::from_utf8(output.terminal).unwrap(), "\x1b[91;40m38;5;9\x1b[33;107m河");
    }
}
