//! Bringing evidence: files that are dropped, picked or typed, the preview of their passages, and earlier checks.

use std::path::PathBuf;

use anyhow::Result;

use super::activity::Activity;
use super::app::{App, Screen};
use super::folder::Folder;
use super::keys::Command;
use super::messages::Effect;
use super::sheets::Sheet;
use super::sheets::dialog::Dialog;
use super::sheets::passages::Passages;
use super::sheets::picker::Picker;
use crate::base::storage::file_name;
use crate::base::text::count;

impl App {
    /// Asks for what is being typed to be looked up. It is called once a frame, however many keys came.
    pub fn look_ahead(&mut self) {
        let folder = match &mut self.sheet {
            Some(Sheet::Picker(picker)) => picker.wanted_folder(),
            _ => self.field().and_then(|field| field.wanted_folder()),
        };
        self.effects.extend(folder.map(Effect::ListFolder));

        if self.screen == Screen::Home {
            let headline = self.home.headline();
            self.effects.extend(self.home.earlier.wanted(&headline).map(Effect::FindEarlier));
        }
    }

    pub fn take_folder(&mut self, folder: Folder) {
        if let Some(Sheet::Picker(picker)) = &mut self.sheet {
            picker.set_folder(folder);
        } else if let Some(field) = self.field() {
            field.set_folder(folder);
        }
    }

    /// They join the evidence, whichever field has the cursor. False if there is no place for evidence on the screen.
    pub fn add_files(&mut self, paths: &[PathBuf]) -> bool {
        let field = match &mut self.sheet {
            Some(Sheet::Dialog(dialog)) => dialog.evidence(),
            None if self.screen == Screen::Home => Some(self.home.evidence()),
            _ => None,
        };
        let Some(field) = field else { return false };

        self.notice = Some(match (field.add_files(paths), paths) {
            (0, _) => "That is in the evidence already.".into(),
            (_, [only]) => format!("Added {} to the evidence.", file_name(only)),
            (added, _) => format!("Added {} to the evidence.", count(added, "file")),
        });
        true
    }

    /// It opens where it was last closed.
    pub fn pick_files(&mut self, dialog: Option<Box<Dialog>>) {
        self.sheet = Some(Sheet::Picker(Box::new(Picker::new(self.last_folder.clone(), dialog))));
    }

    pub fn obey_in_picker(&mut self, mut picker: Box<Picker>, command: Command) {
        let picked = if command == Command::Back { Some(Vec::new()) } else { picker.obey(command) };
        let Some(paths) = picked else { return self.sheet = Some(Sheet::Picker(picker)) };

        self.last_folder = picker.path().to_owned();
        self.sheet = picker.dialog.map(Sheet::Dialog);
        if !paths.is_empty() {
            self.add_files(&paths);
        }
    }

    pub fn preview_evidence(&mut self) {
        match self.home.to_preview() {
            Ok(effect) if self.is_free() => {
                self.activity = Activity::preparing("Reading");
                self.effects.push(effect);
            }
            Ok(_) => {}
            Err(error) => self.complain(&error),
        }
    }

    /// `None` if the reading was cancelled.
    pub fn show_passages(&mut self, result: Option<Result<Box<Passages>>>) {
        self.activity.end();
        match result {
            Some(Ok(passages)) if self.screen == Screen::Home && self.sheet.is_none() => {
                self.sheet = Some(Sheet::Passages(passages));
            }
            Some(Ok(_)) => self.notice = Some("Your evidence can be read. ctrl+r in the form shows it.".into()),
            Some(Err(error)) => self.complain(&error),
            None => {}
        }
    }
}
