//! Takes over the terminal, and gives it back as it was on every way out.

use std::io::{self, Stdout};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::output::Output;
use super::theme::Depth;
use crate::base::log::Logged;
use crate::base::signals;

static TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Screen {
    pub terminal: Terminal<CrosstermBackend<Output<Stdout>>>,
    mouse: bool,
}

impl Screen {
    pub fn take(mouse: bool, depth: Depth) -> Result<Self> {
        let output = Output::new(io::stdout(), depth == Depth::Sixteen);
        let terminal = Terminal::new(CrosstermBackend::new(output))?;
        let screen = Self { terminal, mouse };
        screen.enter()?;
        Ok(screen)
    }

    fn enter(&self) -> Result<()> {
        terminal::enable_raw_mode().context("could not read keys from this terminal. Use --plain")?;
        TAKEN.store(true, Ordering::SeqCst);
        execute!(io::stdout(), EnterAlternateScreen, EnableBracketedPaste)?;
        if self.mouse {
            execute!(io::stdout(), EnableMouseCapture)?;
        }
        Ok(())
    }

    /// False once a panic on another thread has given the terminal back.
    pub fn is_ours(&self) -> bool {
        TAKEN.load(Ordering::SeqCst)
    }

    /// Hands the terminal to the shell until `fg`.
    pub fn suspend(&mut self, whole_job: bool) -> Result<()> {
        restore_terminal();
        signals::suspend(whole_job);
        self.enter()?;
        // Unlike `clear`, this asks the terminal nothing, so the input thread cannot take its answer.
        let size = self.terminal.size()?;
        Ok(self.terminal.resize(size.into())?)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Otherwise ratatui tries again as it is dropped, and panics if the terminal has hung up.
        self.terminal.show_cursor().or_log("show the cursor");
        restore_terminal();
    }
}

pub fn restore_terminal() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        // After a hang-up these fail, and there is nothing left to restore.
        execute!(io::stdout(), DisableMouseCapture, DisableBracketedPaste, LeaveAlternateScreen, cursor::Show)
            .or_log("leave the screen");
        terminal::disable_raw_mode().or_log("leave raw mode");
    }
}

#[cfg(all(test, unix))]
mod tests {
    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    #[test]
    fn a_panic_on_any_thread_gives_the_terminal_back_before_it_is_reported() {
        if std::env::var_os("AS_CHILD").is_some() {
            crate::base::panics::before_report(restore_terminal);
            let screen = Screen::take(true, Depth::True).unwrap();
            std::thread::spawn(|| panic!("a deliberate fault")).join().ok();
            std::process::exit(i32::from(screen.is_ours()));
        }

        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes = || format!("{:?}", pair.master.get_termios());
        let modes_before = modes();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["a_panic_on_any_thread", "--nocapture"]);
        command.env("AS_CHILD", "1");
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);

        let mut output = Vec::new();
        // On Linux the reading ends with an error, once the child has gone.
        pair.master.try_clone_reader().unwrap().read_to_end(&mut output).ok();
        let output = String::from_utf8_lossy(&output);
        let entered = output.find("\x1b[?1049h").unwrap();
        let left = output.find("\x1b[?1049l").unwrap();
        let reported = output.find("a deliberate fault").unwrap();

        assert!(entered < left);
        assert!(left < reported);
        assert!(child.wait().unwrap().success());
        assert_eq!(modes(), modes_before);
    }
}
