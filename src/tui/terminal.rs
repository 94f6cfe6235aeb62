//! Takes over the terminal, and gives it back as it was on every way out.

use std::io::{self, BufWriter, Stdout};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

static TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Screen(pub Terminal<CrosstermBackend<BufWriter<Stdout>>>);

impl Screen {
    pub fn take(mouse: bool) -> Result<Self> {
        let screen = Self(Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())))?);
        terminal::enable_raw_mode().context("could not read keys from this terminal. Use --plain")?;
        TAKEN.store(true, Ordering::SeqCst);
        execute!(io::stdout(), EnterAlternateScreen, EnableBracketedPaste)?;
        if mouse {
            execute!(io::stdout(), EnableMouseCapture)?;
        }
        Ok(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Otherwise ratatui tries again as it is dropped, and panics if the terminal has hung up.
        self.0.show_cursor().ok();
        restore_terminal();
    }
}

pub fn restore_terminal() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        // After a hang-up these fail, and there is nothing left to restore.
        execute!(io::stdout(), DisableMouseCapture, DisableBracketedPaste, LeaveAlternateScreen, cursor::Show).ok();
        terminal::disable_raw_mode().ok();
    }
}
