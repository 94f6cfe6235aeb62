//! A sheet of options, switches and text fields. `acts` makes each one, and `intent` reads it once it is filled in.

mod view;

use super::intent::Intent;
use crate::tui::field::Field;
use crate::tui::keys::{self, Binding, Command};
use crate::tui::list::around;

enum Control {
    Text(Box<Field>),
    /// One of a few words, side by side.
    Switch {
        words: Vec<&'static str>,
        chosen: usize,
    },
}

struct Labelled {
    label: &'static str,
    height: u16,
    control: Control,
}

impl Labelled {
    fn field(&self) -> Option<&Field> {
        if let Control::Text(field) = &self.control { Some(field) } else { None }
    }
}

/// The words of a list in which any number of options can be ticked.
#[derive(Clone, Copy)]
pub struct Marks {
    /// What space does.
    pub verb: &'static str,
    pub ticked: &'static str,
    pub unticked: &'static str,
}

pub struct Dialog {
    pub intent: Intent,
    title: String,
    /// What enter does.
    verb: &'static str,
    /// The text that it is about, if that must be in view.
    subject: String,
    advice: String,
    options: Vec<String>,
    /// Set where any number of options can be ticked. The cursor then goes from them to the field.
    ticks: Option<(Vec<bool>, Marks)>,
    pub chosen: Option<usize>,
    controls: Vec<Labelled>,
    pub focus: usize,
    pub problem: Option<String>,
}

impl Dialog {
    pub fn new(intent: Intent, title: impl Into<String>, verb: &'static str, advice: impl Into<String>) -> Self {
        Self {
            intent,
            title: title.into(),
            verb,
            subject: String::new(),
            advice: advice.into(),
            options: Vec::new(),
            ticks: None,
            chosen: None,
            controls: Vec::new(),
            focus: 0,
            problem: None,
        }
    }

    pub fn about(self, subject: String) -> Self {
        Self { subject, ..self }
    }

    pub fn with_options(self, options: impl IntoIterator<Item = impl Into<String>>, chosen: Option<usize>) -> Self {
        Self { options: options.into_iter().map(Into::into).collect(), chosen, ..self }
    }

    /// One for each option.
    pub fn with_ticks(self, ticks: Vec<bool>, marks: Marks) -> Self {
        Self { ticks: Some((ticks, marks)), ..self }
    }

    pub fn with_field(mut self, label: &'static str, height: u16, mut field: Field, text: &str) -> Self {
        field.set(text);
        self.controls.push(Labelled { label, height, control: Control::Text(Box::new(field)) });
        self
    }

    pub fn with_switch(mut self, label: &'static str, words: impl Into<Vec<&'static str>>, chosen: usize) -> Self {
        self.controls.push(Labelled { label, height: 1, control: Control::Switch { words: words.into(), chosen } });
        self
    }

    /// The places of the options that are ticked.
    pub fn ticked(&self) -> impl Iterator<Item = usize> {
        let ticks = self.ticks.as_ref().map_or(&[][..], |(ticks, _)| ticks);
        (0..ticks.len()).filter(move |&index| ticks[index])
    }

    fn is_ticking(&self) -> bool {
        self.ticks.is_some() && self.chosen.is_some()
    }

    fn focused_control(&self) -> Option<usize> {
        if self.is_ticking() { None } else { Some(self.focus) }
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        let index = self.focused_control()?;
        match &mut self.controls.get_mut(index)?.control {
            Control::Text(field) => Some(field),
            Control::Switch { .. } => None,
        }
    }

    fn place_for_files(&self) -> Option<usize> {
        self.controls.iter().position(|labelled| labelled.field().is_some_and(Field::takes_files))
    }

    pub fn takes_files(&self) -> bool {
        self.place_for_files().is_some()
    }

    /// Its field for evidence, which gets the cursor.
    pub fn evidence(&mut self) -> Option<&mut Field> {
        self.focus = self.place_for_files()?;
        if self.ticks.is_some() {
            self.chosen = None;
        }
        self.field()
    }

    pub fn text(&self, index: usize) -> String {
        self.controls.get(index).and_then(Labelled::field).map(Field::text).unwrap_or_default()
    }

    /// The place of the word that the switch at `index` is set to.
    pub fn setting(&self, index: usize) -> Option<usize> {
        if let Control::Switch { chosen, .. } = self.controls.get(index)?.control { Some(chosen) } else { None }
    }

    pub fn bindings(&self) -> &'static [Binding] {
        if self.is_ticking() {
            keys::DIALOG
        } else if self.setting(self.focus).is_some() {
            keys::SWITCH
        } else {
            // The first is space, which ticks an option, and is only a space in a field.
            &keys::DIALOG[1..]
        }
    }

    pub fn hint(&self, binding: &Binding) -> &'static str {
        let stops = self.controls.len() + usize::from(self.ticks.is_some());
        match binding.command() {
            Command::Accept => self.verb,
            Command::Toggle => self.ticks.as_ref().map_or("", |(_, marks)| marks.verb),
            Command::PickFiles if !self.takes_files() => "",
            Command::Move(_) if self.options.is_empty() => "",
            Command::Focus(_) if stops < 2 => "",
            _ => binding.hint,
        }
    }

    pub fn obey(&mut self, command: Command) {
        self.problem = None;
        if self.ticks.is_some() {
            self.obey_with_ticks(command);
        } else {
            self.obey_with_one_choice(command);
        }
    }

    fn obey_with_ticks(&mut self, command: Command) {
        let count = self.options.len();
        match command {
            Command::Toggle => {
                if let (Some((ticks, _)), Some(index)) = (&mut self.ticks, self.chosen) {
                    ticks[index] = !ticks[index];
                }
            }
            Command::Focus(_) if self.chosen.is_none() && count > 0 => self.chosen = Some(0),
            Command::Focus(_) if !self.controls.is_empty() => self.chosen = None,
            Command::Move(by) => {
                // A field is one more stop, after the last option.
                let stop = around(self.chosen.unwrap_or(count), by, count + self.controls.len());
                self.chosen = (stop < count).then_some(stop);
            }
            _ => {}
        }
    }

    fn obey_with_one_choice(&mut self, command: Command) {
        let count = self.options.len();
        match command {
            Command::Move(by) if count > 0 => {
                // With nothing chosen, down goes to the first and up to the last.
                let edge = if by > 0 { count - 1 } else { 0 };
                self.chosen = Some(around(self.chosen.unwrap_or(edge), by, count));
            }
            Command::Move(by) | Command::Focus(by) => self.focus = around(self.focus, by, self.controls.len()),
            Command::Step(by) => {
                let control = self.controls.get_mut(self.focus).map(|labelled| &mut labelled.control);
                if let Some(Control::Switch { words, chosen }) = control {
                    *chosen = around(*chosen, by, words.len());
                }
            }
            _ => {}
        }
    }
}
