//! A person's act on a check or on the bank: setting it going, and showing what it came to.

use std::path::Path;

use anyhow::{Result, anyhow};

use super::activity::Activity;
use super::app::App;
use super::messages::{Done, Effect, Save};
use super::sheets::dialog::Dialog;
use super::sheets::{Sheet, acts};
use super::watch::words;
use crate::base::text::explain;
use crate::check::Amendment;
use crate::session::{Event, Happening};

impl App {
    /// Sets a dialog's act going.
    pub fn act(&mut self, effect: Effect, dialog: Box<Dialog>) {
        match effect {
            Effect::Save(save) => self.save(save, Some(dialog)),
            _ if self.activity.is_busy() => {
                self.fail(&anyhow!("the model is busy. Wait for it, and try again"), Some(dialog));
            }
            _ => {
                if let Effect::Amend(_, Amendment::Revise { brought, .. }) = &effect {
                    self.brought.extend(brought.places.iter().cloned());
                }
                self.activity = Activity::acting(dialog);
                self.effects.push(effect);
            }
        }
    }

    /// `dialog` comes back if the save fails.
    pub fn save(&mut self, save: Save, dialog: Option<Box<Dialog>>) {
        if let Save::Sign(_, signature) = &save {
            self.settings.file.name.clone_from(&signature.by);
        }
        self.saving.push_back(dialog);
        self.effects.push(Effect::Save(save));
    }

    /// Saves end in the order that they were asked for, so this is the oldest.
    pub fn end_save(&mut self, result: Result<Done>) {
        let dialog = self.saving.pop_front().flatten();
        match result {
            Ok(done) => self.show_done(done),
            Err(error) => {
                self.fail(&error, dialog);
                // It may have failed because a session is no longer where the list has it.
                self.effects.push(Effect::ListSessions);
            }
        }
    }

    /// `None` if the work was cancelled.
    pub fn end_work(&mut self, result: Option<Result<Done>>) {
        let dialog = self.activity.end();
        match result {
            Some(Ok(done)) => self.show_done(done),
            Some(Err(error)) => self.fail(&error, dialog),
            None if self.sheet.is_none() => self.sheet = dialog.map(Sheet::Dialog),
            None => {}
        }
    }

    fn fail(&mut self, error: &anyhow::Error, dialog: Option<Box<Dialog>>) {
        match dialog {
            Some(mut dialog) if self.sheet.is_none() => {
                dialog.problem = Some(explain(error));
                self.sheet = Some(Sheet::Dialog(dialog));
            }
            _ => self.complain(error),
        }
    }

    fn show_done(&mut self, done: Done) {
        match done {
            Done::Quietly => {}
            Done::Appended(session, event) => self.show_appended(&session, &event),
            Done::Exported(path, advice) => {
                self.notice = Some(format!("Saved {}\n{}", path.display(), advice.join(" ")).trim_end().into());
            }
            Done::Proposed(entry, fate) => self.show_dialog(acts::on_experience(None, entry, Some(fate))),
            Done::BankChanged(entries, written) => {
                self.bank.set_entries(entries, written.as_ref());
                if let Some(entry) = written {
                    self.notice = Some(format!("“{}” is in the bank.", entry.keyword));
                }
            }
            Done::Deleted(session) => {
                self.browser.deleted.push(session);
                self.notice = Some("Deleted. u brings it back, until you quit.".into());
                self.effects.push(Effect::ListSessions);
            }
            Done::DownloadDeleted => self.notice = Some("The download is deleted.".into()),
            Done::Calibrated(trust) if trust.hears_reader() => {
                self.notice = Some("Calibrated. Its reading now counts toward the verdict.".into());
            }
            Done::Calibrated(_) => {
                self.notice = Some("Calibrated. Its reading added nothing, so verdicts will go without it.".into());
            }
            Done::Restored => self.effects.push(Effect::ListSessions),
        }
    }

    fn show_appended(&mut self, session: &Path, event: &Event) {
        self.notice = match &event.what {
            Happening::EvidenceRevised { revision } => {
                Some(format!("Scored again: {}.", words::verdict(&revision.verdict)))
            }
            Happening::NoteAdded { .. } => Some("The note is saved, and exports of the record will show it.".into()),
            Happening::PrivateNoteAdded { .. } => Some("The note is saved. No export will hold it.".into()),
            Happening::QuotationsChosen { .. } => Some("The key quotations are saved.".into()),
            _ => None,
        };
        for watch in self.live.iter_mut().chain(&mut self.replay) {
            // A session that was opened while the save was under way may have the event already.
            let lacks_it = watch.playback.events.iter().all(|known| known.what != event.what);
            if watch.path.as_deref() == Some(session) && lacks_it {
                watch.append(event.clone());
            }
        }
        self.effects.push(Effect::ListSessions);
    }
}
