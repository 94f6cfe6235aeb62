//! The binary in a pseudo-terminal, whose screen a test can read.

use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::desk::{BINARY, Desk};

const ROWS: u16 = 24;
const COLUMNS: u16 = 80;
/// Only so that a broken test ends.
const PATIENCE: Duration = Duration::from_secs(60);

fn cells(count: u16) -> std::num::NonZeroU16 {
    count.try_into().unwrap()
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

/// Reads on a thread of its own, so that waiting for output can time out.
fn forward(mut reader: Box<dyn Read + Send>) -> Receiver<Vec<u8>> {
    let (sender, output) = channel();
    std::thread::spawn(move || {
        let mut buffer = [0; 8192];
        while let Ok(length @ 1..) = reader.read(&mut buffer) {
            sender.send(buffer[..length].to_vec()).ok();
        }
    });
    output
}

pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    /// All that `shows` has read.
    received: Vec<u8>,
    /// The terminal's modes before the program ran.
    modes: String,
}

impl Terminal {
    pub fn open(desk: &Desk, arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        Self::running(BINARY, desk, arguments, variables)
    }

    pub fn running(program: &str, desk: &Desk, arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        let pair = native_pty_system().openpty(size(COLUMNS, ROWS)).unwrap();
        let modes = format!("{:?}", pair.master.get_termios());
        let mut command = CommandBuilder::new(program);
        command.env_clear();
        command.args(arguments);
        if !arguments.contains(&"--theme") {
            command.args(["--theme", "dark"]);
        }
        for (name, value) in desk.variables() {
            command.env(name, value);
        }
        for (name, value) in variables {
            command.env(name, value);
        }
        let child = pair.slave.spawn_command(command).unwrap();
        let output = forward(pair.master.try_clone_reader().unwrap());
        Self {
            keys: pair.master.take_writer().unwrap(),
            master: pair.master,
            child,
            output,
            parser: vt100::Parser::new(cells(ROWS), cells(COLUMNS), 0),
            received: Vec::new(),
            modes,
        }
    }

    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        while !self.parser.screen().contents().contains(text) {
            let Ok(bytes) = self.output.recv_timeout(PATIENCE) else {
                panic!("no {text:?} in\n{}", self.parser.screen().contents())
            };
            self.parser.process(&bytes);
            self.received.extend(bytes);
        }
        self
    }

    pub fn was_sent(&self, bytes: &str) -> bool {
        String::from_utf8_lossy(&self.received).contains(bytes)
    }

    pub fn resize(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.parser.screen_mut().set_size(cells(rows), cells(cols));
        self.master.resize(size(cols, rows)).unwrap();
        self
    }

    /// The emulator cannot be as small, so only the program is told.
    pub fn shrink_to_one_cell(&mut self) -> &mut Self {
        self.master.resize(size(1, 1)).unwrap();
        self
    }

    pub fn has_colour(&self) -> bool {
        let screen = self.parser.screen();
        let mut cells = (0..ROWS).flat_map(|row| (0..COLUMNS).filter_map(move |column| screen.cell(row, column)));
        cells.any(|cell| cell.fgcolor() != vt100::Color::Default || cell.bgcolor() != vt100::Color::Default)
    }

    pub fn signal(&mut self, name: &str) -> &mut Self {
        let kill = format!("kill -s {name} {}", self.child.process_id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self
    }

    /// Waits for the exit status.
    pub fn ends(&mut self) -> u32 {
        while let Ok(bytes) = self.output.recv_timeout(PATIENCE) {
            self.parser.process(&bytes);
        }
        self.is_as_it_was_found().child.wait().unwrap().exit_code()
    }

    pub fn is_as_it_was_found(&mut self) -> &mut Self {
        let screen = self.parser.screen();
        assert!(!screen.alternate_screen());
        assert!(!screen.hide_cursor());
        assert!(!screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(format!("{:?}", self.master.get_termios()), self.modes);
        self
    }
}
