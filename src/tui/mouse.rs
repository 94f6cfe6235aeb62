//! What a click and the wheel do.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::app::{App, Screen};
use super::keys::Command;
use super::sheets::Sheet;

/// How far one notch scrolls text. In a list it moves one row.
const WHEEL_LINES: isize = 3;

impl App {
    pub(super) fn point(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        match mouse.kind {
            MouseEventKind::ScrollDown => self.wheel(at, 1),
            MouseEventKind::ScrollUp => self.wheel(at, -1),
            MouseEventKind::Down(MouseButton::Left) => match &mut self.sheet {
                Some(Sheet::Picker(picker)) => picker.list.click(at),
                Some(_) => {}
                None => self.click(at),
            },
            _ => {}
        }
    }

    fn wheel(&mut self, at: Position, notches: isize) {
        if let Some(sheet) = &self.sheet {
            match sheet {
                Sheet::Help { .. } | Sheet::Passages(_) => self.obey_in_sheet(Command::Move(notches * WHEEL_LINES)),
                Sheet::Picker(_) => self.obey_in_sheet(Command::Move(notches)),
                _ => {}
            }
        } else if let Some(watch) = self.watch() {
            watch.wheel(at, notches * WHEEL_LINES);
        } else if self.screen == Screen::Home {
            self.home.select(Command::Move(notches));
        } else {
            self.obey(Command::Move(notches));
        }
    }

    fn click(&mut self, at: Position) {
        match self.screen {
            Screen::Home => self.home.click(at),
            Screen::Browser => self.browser.list.click(at),
            Screen::Bank => self.bank.list.click(at),
            Screen::Lesson => {
                if let Some(lesson) = &mut self.lesson {
                    lesson.click(at);
                }
            }
            Screen::Live | Screen::Replay => {
                if let Some(watch) = self.watch() {
                    watch.click(at);
                }
            }
        }
    }
}
