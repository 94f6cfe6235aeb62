//! What a person can do to a check or to the bank: the dialog for each act, and the effect that it asks for.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::dialog::Dialog;
use crate::base::text::one_line;
use crate::check::amend::{Amendment, typed};
use crate::config::Settings;
use crate::desk::signing;
use crate::methods::bank::Entry;
use crate::methods::bank::journal::Fate;
use crate::report::{Format, wording};
use crate::session::{Check, Label, Side};
use crate::tui::field::Field;
use crate::tui::home::{brought, expanded};
use crate::tui::keys::Command;
use crate::tui::messages::Effect;

const FORMATS: [(Format, &str); 6] = [
    (Format::Md, "Markdown: the finding and its sources, then the record"),
    (Format::Html, "A web page with step buttons, for a reader with no terminal"),
    (Format::Json, "JSON"),
    (Format::Claimreview, "A ClaimReview draft, rated only by your signed verdict"),
    (Format::Worksheet, "A worksheet to print"),
    (Format::AnswerKey, "The worksheet's answer key"),
];

pub enum Intent {
    Sign(PathBuf),
    Revise(PathBuf),
    Ask(PathBuf),
    Note(PathBuf),
    /// With where the check is saved.
    Export(Box<Check>, Option<PathBuf>),
    /// With the origin that the experience will have.
    MarkWrong(Box<Check>, String),
    /// `entry` is written in place of `old`, if there is one.
    Experience {
        old: Option<Entry>,
        entry: Box<Entry>,
    },
}

fn line(placeholder: &str) -> Field {
    Field::new(placeholder, false)
}

/// The dialog that `command` opens on a check that has ended.
pub fn on_check(command: Command, check: Check, path: Option<PathBuf>, settings: &Settings) -> Result<Dialog> {
    let name = path
        .as_ref()
        .and_then(|path| path.file_stem())
        .map_or("check".into(), |stem| stem.to_string_lossy().into_owned());
    let session = || {
        path.clone().context("a sample, or a check that was not saved, cannot be changed. r checks its claim afresh")
    };
    let needs_verdict = matches!(command, Command::Revise | Command::Ask | Command::MarkWrong);
    ensure!(!needs_verdict || check.verdict().is_some(), "that needs a verdict, and this check has none");
    Ok(match command {
        Command::Sign => {
            let advice = "It is added to the session beside the machine's suggestion, and later checks of this claim will find it. Sign again to correct it.";
            // Nothing is chosen beforehand, so the machine's verdict is never signed by default.
            let mut dialog = Dialog::new(Intent::Sign(session()?), "Sign your verdict", "sign", advice)
                .with_options(signing::scale(settings).into_iter().map(|grade| grade.name), None)
                .with_field("Name", 1, line("optional"), settings.file.name.as_deref().unwrap_or_default())
                .with_field("Reason", 2, line("optional: why, in a sentence or two"), "");
            dialog.focus = 1;
            dialog
        }
        Command::Revise => {
            let advice =
                "The Analysis Agent scores again; the debate stays as it was. The earlier verdict stays on record.";
            let mut dialog = Dialog::new(Intent::Revise(session()?), "Change the evidence", "score again", advice)
                .with_options(
                    check.passages().iter().map(|passage| format!("[{}] {}", passage.id, passage.source.text)),
                    check.passages().first().map(|_| 0),
                )
                .with_field("Add", 3, Field::new("Paste a passage, a link or the path of a file", true), "");
            dialog.ticks = Some(check.passages().iter().map(|passage| check.is_struck(passage.id)).collect());
            dialog
        }
        Command::Ask => {
            let advice =
                format!("{} answers for the team. The answer plays no part in the verdict.", settings.model.describe());
            Dialog::new(Intent::Ask(session()?), "Ask a team", "ask", advice)
                .with_options(Side::BOTH.map(wording::team), Some(0))
                .with_field("Question", 2, line(""), "")
        }
        Command::Note => Dialog::new(
            Intent::Note(session()?),
            "Add a note",
            "add",
            "It is kept in the session, and shown in exports.",
        )
        .with_field("Note", 3, line(""), ""),
        Command::MarkWrong => {
            let opposite = check.verdict().map(|verdict| usize::from(verdict.p_true >= 0.5));
            let advice = "RoE compares its right and wrong analyses, and proposes an experience. Nothing is kept until you accept it.";
            // The start of an id finds the session, and holds no word of its claim.
            let origin = format!("a correction of session {}", name.split('-').take(2).collect::<Vec<_>>().join("-"));
            Dialog::new(Intent::MarkWrong(Box::new(check), origin), "What is the right answer?", "reflect", advice)
                .with_options(["The claim is true", "The claim is false"], opposite)
        }
        _ => Dialog::new(
            Intent::Export(Box::new(check), path),
            "Export",
            "save",
            "The format's ending is added to the name. No file is overwritten.",
        )
        .with_options(FORMATS.map(|(_, title)| title), Some(0))
        .with_field("Save as", 2, line(""), &name),
    })
}

/// `fate` is given for an experience that RoE has just proposed.
pub fn on_experience(old: Option<Entry>, entry: Entry, fate: Option<Fate>) -> Dialog {
    let advice = match fate {
        Some(Fate::Useful) => {
            "With this in front of it, the analyst got the claim right. Edit it if you like; esc rejects it."
        }
        Some(Fate::Useless) => {
            "Even with this in front of it, the analyst got the claim wrong. Rewrite it, or reject it with esc."
        }
        Some(Fate::Particular) => {
            "This speaks of one case, and will not help with others. Take out names and figures, or reject it with esc."
        }
        None => {
            "Name a kind of mistake and what to check, with no names. Learning never rewrites or drops what you save here."
        }
    };
    let (title, verb) = if fate.is_some() { ("A proposed experience", "accept") } else { ("Experience", "save") };
    Dialog::new(Intent::Experience { old, entry: entry.clone().into() }, title, verb, advice)
        .with_field("Keyword", 1, line("a few words"), &entry.keyword)
        .with_field("Lesson", 4, line("the mistake, and what to check"), &entry.explanation)
}

pub fn effect(dialog: &Dialog, settings: &Settings) -> Result<Effect> {
    let chosen = || dialog.chosen.context("choose a rating first, with ↑ and ↓");
    Ok(match &dialog.intent {
        Intent::Sign(path) => {
            let rating = &signing::scale(settings)[chosen()?].name;
            Effect::Sign(
                path.clone(),
                signing::signature(rating, Some(&dialog.text(1)), Some(&dialog.text(0)), settings)?,
            )
        }
        Intent::Revise(path) => {
            let struck =
                (1..).zip(dialog.ticks.iter().flatten()).filter(|(_, ticked)| **ticked).map(|(id, _)| id).collect();
            let (documents, files) = brought(&dialog.text(0));
            Effect::Amend(path.clone(), Amendment::Revise { struck, documents }, files)
        }
        Intent::Ask(path) => Effect::Amend(
            path.clone(),
            Amendment::Ask(Side::BOTH[chosen()?], typed("question", &dialog.text(0))?),
            Vec::new(),
        ),
        Intent::Note(path) => Effect::Amend(path.clone(), Amendment::Note(typed("note", &dialog.text(0))?), Vec::new()),
        Intent::Export(check, session) => {
            let (format, name) = (FORMATS[chosen()?].0, typed("file's name", &dialog.text(0))?);
            let target = expanded(&format!("{}{}", name.trim_end_matches(format.suffix()), format.suffix()));
            Effect::Export { check: check.clone(), session: session.clone(), format, target }
        }
        Intent::MarkWrong(check, origin) => {
            Effect::Propose(check.clone(), Label::from_truth(chosen()? == 0), origin.clone())
        }
        Intent::Experience { old, entry } => {
            let mut new = Entry {
                keyword: one_line(&dialog.text(0)),
                explanation: one_line(&dialog.text(1)),
                keep: true,
                ..(**entry).clone()
            };
            new.validate()?;
            if !new.is_same(entry) {
                // What was measured was the old wording.
                (new.advantage, new.trials) = (None, 0);
                new.origin = if entry.keyword.is_empty() || entry.origin.ends_with(", edited") {
                    new.origin
                } else {
                    format!("{}, edited", new.origin)
                };
            }
            Effect::ChangeBank(old.clone(), Some(new))
        }
    })
}
