//! The dialog for each thing that a person can do to a check or to the bank.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::dialog::{Dialog, Marks};
use super::intent::{DECLINE, Intent, PRIVATE, RIGHT_ANSWERS, SIGNER_REASON};
use super::{correcting, exporting};
use crate::base::text::byte_size;
use crate::check::offers::Offer;
use crate::config::Settings;
use crate::methods::bank::Entry;
use crate::methods::bank::journal::Fate;
use crate::report::wording;
use crate::session::{Check, PassageId, Side};
use crate::tui::field::Field;
use crate::tui::keys::Command;

const STRIKING: Marks = Marks { verb: "strike", ticked: "✗ struck", unticked: "· kept  " };

fn line(placeholder: &str) -> Field {
    Field::new(placeholder, false)
}

/// The dialog that `command` opens on a check that has ended. `passage` is the one that is chosen on the screen.
pub fn on_check(
    command: Command,
    check: Check,
    passage: Option<PassageId>,
    session: Option<PathBuf>,
    settings: &Settings,
) -> Result<Dialog> {
    let needs_verdict = matches!(command, Command::Revise | Command::Correct | Command::Ask | Command::MarkWrong);
    ensure!(!needs_verdict || check.verdict().is_some(), "that needs a verdict, and this check has none");

    let writable = || {
        session.clone().context("a sample, or a check that was not saved, cannot be changed. r checks its claim afresh")
    };
    Ok(match command {
        Command::Sign => sign(writable()?, settings),
        Command::Revise => revise(writable()?, &check, passage),
        Command::Correct => {
            let session = writable()?;
            let entry = passage.and_then(|id| check.ledger.get(id));
            let entry = entry.context("choose a passage first, with ↑ and ↓ or by its number")?;
            correcting::correct(session, &check, entry)
        }
        Command::Quote => correcting::quote(writable()?, &check, passage)?,
        Command::Ask => ask(writable()?, settings),
        Command::Note => note(writable()?),
        Command::MarkWrong => mark_wrong(check, &session_id(session.as_deref())),
        _ => {
            let name = session_id(session.as_deref());
            exporting::export(check, session, &name)
        }
    })
}

fn session_id(session: Option<&Path>) -> String {
    match session.and_then(Path::file_stem) {
        Some(stem) => stem.to_string_lossy().into_owned(),
        None => "check".into(),
    }
}

fn sign(session: PathBuf, settings: &Settings) -> Dialog {
    let advice = "It is added to the session beside the machine's suggestion, and later checks of this claim will \
        find it. Sign again to correct it.";
    let ratings = settings.scale().into_iter().map(|grade| grade.name);
    let name = settings.file.name.as_deref().unwrap_or_default();

    // Nothing is chosen beforehand, so the machine's verdict is never signed by default.
    let mut dialog = Dialog::new(Intent::Sign(session), "Sign your verdict", "sign", advice)
        .with_options(ratings, None)
        .with_field("Name", 1, line("optional"), name)
        .with_field("Reason", 2, line("optional: why, in a sentence or two"), "");
    dialog.focus = SIGNER_REASON;
    dialog
}

/// The cursor starts on the passage `chosen`.
fn revise(session: PathBuf, check: &Check, chosen: Option<PassageId>) -> Dialog {
    let advice = "The Analysis Agent scores again; the debate stays as it was. The earlier verdict stays on record.";
    let entries = check.ledger.entries();
    let passages = entries.iter().map(|entry| entry.id).collect();
    let options = entries.iter().map(|entry| format!("[{}] {}", entry.id, entry.passage.source.text));
    let first = entries.iter().position(|entry| Some(entry.id) == chosen).or((!entries.is_empty()).then_some(0));

    Dialog::new(Intent::Revise { session, passages }, "Change the evidence", "score again", advice)
        .with_options(options, first)
        .with_ticks(entries.iter().map(|entry| entry.is_struck()).collect(), STRIKING)
        .with_field("Add", 3, Field::for_evidence("Paste a passage or a link, type a path, or drop a file"), "")
}

fn ask(session: PathBuf, settings: &Settings) -> Dialog {
    let model = settings.model.describe();
    let advice = format!("{model} answers for the team. The answer plays no part in the verdict.");
    Dialog::new(Intent::Ask(session), "Ask a team", "ask", advice)
        .with_options(Side::BOTH.map(wording::team), Some(0))
        .with_field("Question", 2, line(""), "")
}

fn note(session: PathBuf) -> Dialog {
    let advice = "Either is kept in the session's file, so hand on an export, and not that file.";
    Dialog::new(Intent::Note(session), "Add a note", "add", advice)
        .with_options(["Private: no export holds it", "Public: shown in exports of the whole record"], Some(PRIVATE))
        .with_field("Note", 3, line(""), "")
}

fn mark_wrong(check: Check, session_id: &str) -> Dialog {
    let advice = "RoE compares its right and wrong analyses, and proposes an experience. Nothing is kept until you \
        accept it.";
    // The answer that is offered first is the one that the machine did not lean to.
    let leans_true = check.verdict().map(|verdict| verdict.p_true >= 0.5);
    let opposite = leans_true.map(usize::from);
    // The start of an id finds the session, and holds no word of its claim.
    let day_and_time: Vec<&str> = session_id.split('-').take(2).collect();
    let origin = format!("a correction of session {}", day_and_time.join("-"));

    let intent = Intent::MarkWrong { check: Box::new(check), origin };
    Dialog::new(intent, "What is the right answer?", "reflect", advice)
        .with_options(RIGHT_ANSWERS.map(|(_, title)| title), opposite)
}

/// It opens unasked, so an enter that was meant for the form must decline it.
pub fn on_offer(offer: &Offer) -> Dialog {
    match offer {
        Offer::Calibrate { model, .. } => {
            let advice = format!(
                "Until {model} is measured, its reading can only cast doubt on a verdict. Measuring it takes about 60 \
                short calls, or 25,000 tokens, on invented cases; nothing of yours is sent. \
                `crossexam calibrate` does the same at any time."
            );
            Dialog::new(Intent::Calibrate, "Calibrate this model?", "choose", advice)
                .with_options(["Not now", "Calibrate it"], Some(DECLINE))
        }
        Offer::DeleteDownload { model, bytes } => {
            let advice = format!(
                "crossexam has its own smaller copy of {model}, and no longer needs the {} download. That is in the \
                Hugging Face cache, so keep it if another program of yours uses it.",
                byte_size(*bytes)
            );
            Dialog::new(Intent::DeleteDownload(model.clone()), "Delete the download?", "choose", advice)
                .with_options(["Keep it", "Delete it"], Some(DECLINE))
        }
    }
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
            "Name a kind of mistake and what to check, with no names. Learning never rewrites or drops what you \
            save here."
        }
    };
    let title = if fate.is_some() { "A proposed experience" } else { "Experience" };
    let verb = if fate.is_some() { "accept" } else { "save" };

    Dialog::new(Intent::Experience { old, entry: Box::new(entry.clone()) }, title, verb, advice)
        .with_field("Keyword", 1, line("a few words"), &entry.keyword)
        .with_field("Lesson", 4, line("the mistake, and what to check"), &entry.explanation)
}
