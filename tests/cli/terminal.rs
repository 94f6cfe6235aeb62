//! The screen, in a pseudo-terminal.

use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::desk::server::Answer;
use crate::desk::{BINARY, Desk, chat};

/// Only so that a broken test ends.
const PATIENCE: Duration = Duration::from_secs(60);

fn cells(count: u16) -> std::num::NonZeroU16 {
    count.try_into().unwrap()
}

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    /// The terminal's modes before the program ran.
    modes: String,
}

impl Terminal {
    fn open(desk: &Desk, arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        Self::running(BINARY, desk, arguments, variables)
    }

    fn running(program: &str, desk: &Desk, arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        let pair = native_pty_system().openpty(PtySize { rows: 24, cols: 80, ..PtySize::default() }).unwrap();
        let modes = format!("{:?}", pair.master.get_termios());
        let mut command = CommandBuilder::new(program);
        command.env_clear();
        command.args(arguments.iter().chain(&["--theme", "dark"]));
        desk.variables()
            .iter()
            .map(|(name, value)| (*name, value.as_str()))
            .chain(variables.iter().copied())
            .for_each(|(name, value)| command.env(name, value));
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                sender.send(buffer[..length].to_vec()).ok();
            }
        });
        Self {
            keys: pair.master.take_writer().unwrap(),
            master: pair.master,
            child,
            output,
            parser: vt100::Parser::new(cells(24), cells(80), 0),
            modes,
        }
    }

    fn send(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        while !self.parser.screen().contents().contains(text) {
            let Ok(bytes) = self.output.recv_timeout(PATIENCE) else {
                panic!("no {text:?} in\n{}", self.parser.screen().contents())
            };
            self.parser.process(&bytes);
        }
        self
    }

    fn resize(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.parser.screen_mut().set_size(cells(rows), cells(cols));
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        self
    }

    fn signal(&mut self, name: &str) -> &mut Self {
        let kill = format!("kill -s {name} {}", self.child.process_id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self
    }

    /// Waits for the exit status.
    fn ends(&mut self) -> u32 {
        while let Ok(bytes) = self.output.recv_timeout(PATIENCE) {
            self.parser.process(&bytes);
        }
        self.is_as_it_was_found().child.wait().unwrap().exit_code()
    }

    fn is_as_it_was_found(&mut self) -> &mut Self {
        let screen = self.parser.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(
            (screen.mouse_protocol_mode(), &format!("{:?}", self.master.get_termios())),
            (vt100::MouseProtocolMode::None, &self.modes)
        );
        self
    }
}

#[test]
fn a_new_user_pastes_a_headline_chooses_a_server_and_replays_the_verdict() {
    let desk = Desk::new(chat::agreeable);
    desk.configure("");
    let mut terminal = Terminal::open(&desk, &[], &[]);
    terminal.shows("sample").send("\x1b[200~Buses are free\nin 河镇 🚌\n\x1b[201~").shows("Buses are free in 河镇 🚌");
    terminal
        .send("\r")
        .shows("GB download")
        .send("\x1b[B\x1b[B\t")
        .shows("Address  ")
        .send(&desk.server.url())
        .shows(&desk.server.url());
    terminal.send("\r").shows("There is no evidence");
    assert!(desk.server.requests().is_empty());
    terminal
        .send("e")
        .shows("ctrl+s check")
        .send(&desk.evidence())
        .send("\x13")
        .shows("ended after")
        .shows("Analysis Agent on cpu");
    terminal.resize(140, 40).shows("RoE · second opinion").shows("notes.txt");
    terminal
        .send("\x1b")
        .shows("Sessions")
        .shows("  Buses are free in")
        .send("\x1b[Z")
        .shows("step through")
        .send("s")
        .shows("The claim · step 0");
    assert_eq!(terminal.send("\x1b[C").shows("Evidence · step 1").send("q").ends(), 0);
    assert!(std::fs::read_to_string(desk.path("config.yaml")).unwrap().contains(&desk.server.url()));
    terminal.shows("crossexam replay");
}

#[test]
fn a_stalled_check_can_be_cancelled_or_killed_and_keeps_its_turns() {
    let desk = Desk::new(|request| {
        if chat::prompt(request).contains("Cross-examine") {
            Answer::status(429, "").header("retry-after", "55")
        } else {
            chat::agreeable(request)
        }
    });
    for kill in [false, true] {
        let mut terminal = Terminal::open(&desk, &["check", "Buses are free", "--evidence", &desk.evidence()], &[]);
        terminal.shows("Trying");
        if kill {
            terminal.signal("TERM");
        } else {
            terminal.send("c").shows("No verdict. The check was cancelled.").send("\x03");
        }
        assert_eq!(terminal.ends(), 1);
    }
    let sessions = desk.run(&["sessions", "cancelled", "--json"]).json();
    assert_eq!(sessions.as_array().unwrap().len(), 2);
    assert_eq!(
        desk.run(&["replay", sessions[0]["id"].as_str().unwrap(), "--json"]).json()["turns"].as_array().unwrap().len(),
        2
    );
}

#[test]
fn a_sample_plays_to_its_verdict_and_no_color_means_none() {
    let desk = Desk::new(chat::agreeable);
    for (no_color, coloured) in [("", true), ("1", false)] {
        let mut terminal =
            Terminal::open(&desk, &["replay", "free-buses", "--speed", "100"], &[("NO_COLOR", no_color)]);
        terminal.shows("ended after").shows("Rests on");
        let cells = (0..24)
            .flat_map(|row| (0..80).map(move |column| (row, column)))
            .filter_map(|(row, column)| terminal.parser.screen().cell(row, column));
        assert_eq!(
            cells.into_iter().any(|cell| [cell.fgcolor(), cell.bgcolor()] != [vt100::Color::Default; 2]),
            coloured
        );
        assert_eq!(terminal.send("q").ends(), 0);
    }
}

#[test]
fn ctrl_z_gives_the_shell_its_terminal_and_fg_brings_the_draft_back() {
    let desk = Desk::new(chat::agreeable);
    let script = r#""$0" "$@"; echo In the shell; read line; fg"#;
    let mut terminal = Terminal::running("/bin/sh", &desk, &["-m", "-c", script, BINARY], &[]);
    terminal
        .shows("sample")
        .send("Otters vote")
        .shows("Otters vote")
        .send("\x1a")
        .shows("In the shell")
        .is_as_it_was_found();
    assert_eq!(
        terminal.send("\r").shows("Otters vote").send(" twice").shows("Otters vote twice").send("\x03").ends(),
        0
    );
}

#[test]
fn a_long_paste_with_no_markers_is_one_draft() {
    let desk = Desk::new(chat::agreeable);
    let mut terminal = Terminal::open(&desk, &[], &[]);
    terminal.shows("sample").send("\x1b[Z").shows("step through");
    terminal
        .send("quit the council\r\nsays \x03the mayor\tof\rRiverton\r")
        .shows("quit the council says the mayor of Riverton");
    assert!(terminal.send("\x03").ends() == 0 && desk.server.requests().is_empty());
}

#[test]
fn a_draft_outlives_a_window_of_one_cell_and_every_way_of_ending_until_it_is_checked() {
    let desk = Desk::new(chat::agreeable);
    let mut typed = String::from("Otters");
    assert_eq!(Terminal::open(&desk, &[], &[]).shows("sample").send(&typed).shows(&typed).send("\x03").ends(), 0);
    for signal in ["TERM", "HUP", "INT", "QUIT"] {
        let mut terminal = Terminal::open(&desk, &[], &[]);
        terminal.shows(&format!("what you left: {typed}")).send("\x1b[A").shows(&format!("│ {typed}"));
        terminal.master.resize(PtySize { rows: 1, cols: 1, ..PtySize::default() }).unwrap();
        typed += signal;
        assert_eq!(terminal.resize(100, 30).send(signal).shows(&typed).signal(signal).ends(), 0);
    }
    let mut terminal = Terminal::open(&desk, &[], &[]);
    terminal.shows("what you left").send("\x1b[A\r").shows("There is no evidence").send("\r").shows("ended after");
    assert!(terminal.send("q").ends() == 0 && !desk.path("unsent.json").exists());
}
