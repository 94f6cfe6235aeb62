//! What commands do in a lesson, where they reach beyond it.

use super::app::{App, Screen};
use super::keys::Command;
use super::lesson::Lesson;
use super::lesson::choices::{Answer, Choice};
use super::sheets::Sheet;
use crate::base::text::count;

impl App {
    pub fn show_lesson(&mut self, mut lesson: Box<Lesson>) {
        if let Some(trouble) = lesson.trouble.take() {
            self.complain(&trouble);
        }
        self.sheet = lesson.whether_to_carry_on().map(Sheet::Choice);
        self.lesson = Some(lesson);
        self.open_from_list(Screen::Lesson);
    }

    pub(super) fn obey_in_lesson(&mut self, command: Command) {
        let Some(lesson) = &mut self.lesson else { return };
        match command {
            Command::Back | Command::AskToQuit => {
                let closed_something = command == Command::Back && lesson.close();
                if !closed_something {
                    self.sheet = Some(Sheet::Choice(Lesson::whether_to_end(command == Command::AskToQuit)));
                }
            }
            Command::Stages => self.sheet = Some(Sheet::Choice(lesson.which_stage())),
            Command::NewClass => match lesson.whether_to_carry_on() {
                Some(choice) => self.sheet = Some(Sheet::Choice(choice)),
                None => lesson.take(Answer::NewClass),
            },
            Command::Hide => match lesson.hide() {
                Some(turn) => self.notice = Some(format!("{turn} is hidden from now on. u shows every turn again.")),
                None => self.problem = Some("Only a team's turn can be hidden.".into()),
            },
            Command::Undo => match lesson.show_all() {
                0 => self.notice = Some("No turn is hidden.".into()),
                turns => self.notice = Some(format!("Brought back {}.", count(turns, "turn"))),
            },
            Command::Projector => {
                self.projector = !self.projector;
                lesson.obey(command, self.projector);
            }
            _ => lesson.obey(command, self.projector),
        }
    }

    pub(super) fn obey_in_choice(&mut self, mut choice: Choice, command: Command) {
        match (command, choice.answer()) {
            (Command::Accept, Answer::Leave) => self.go_back(self.origin),
            (Command::Accept, Answer::Quit) => self.quitting = true,
            (Command::Accept, answer) => {
                if let Some(lesson) = &mut self.lesson {
                    lesson.take(answer);
                }
            }
            _ => {
                if let Command::Move(by) = command {
                    choice.choose(by);
                }
                self.sheet = Some(Sheet::Choice(choice));
            }
        }
    }
}
