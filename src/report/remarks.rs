//! Warnings, caveats and flags as sentences. A session holds them as values, so that no code goes by their words.

use super::{debate, grounds};
use crate::base::language::Language;
use crate::base::text::{count, shorten};
use crate::session::citations::bare_link;
use crate::session::{Caveat, Check, Fault, Flag, Sentence, Speech, Warning};

const QUOTED_CHARACTERS: usize = 60;
const DATE_CHARACTERS: usize = 40;
/// The most files or pages that one warning names.
const LISTED: usize = 40;

pub fn warnings(check: &Check) -> Vec<String> {
    check.warnings.iter().map(warning).chain(on_the_verdict(check)).collect()
}

/// The warnings that a new verdict replaces.
pub fn on_the_verdict(check: &Check) -> Vec<String> {
    check.verdict().map(|verdict| grounds::warnings(&verdict.grounds)).unwrap_or_default()
}

pub fn warning(warning: &Warning) -> String {
    match warning {
        Warning::NoOpinion { method, reason } => format!("{method} gave no opinion. {reason}"),
        Warning::SearchFailed { source, reason } => format!("The {source} search failed. {reason}"),
        Warning::Offline => "The web was not searched, because crossexam is set to work offline.".into(),
        Warning::UntrainedLanguage { language, on_builtin } => untrained_language(*language, *on_builtin),
        Warning::MediaUnseen { reason } => format!("The analysts did not see the media. {reason}"),
        Warning::UnclearDate { date } => format!(
            "Evidence dated \"{}\" was kept, as that date is unclear. Write it like 2026-05-04.",
            shorten(date, DATE_CHARACTERS)
        ),
        Warning::BroughtLeftOut { documents } => format!(
            "Left out of the evidence that you brought: {} from the claim's own page, or later than its date.",
            count(*documents, "document")
        ),
        Warning::FileLeftOut { file, reason } => format!("Left out {file}. {reason}"),
        Warning::FilesSkipped { folder, files } => {
            format!("Skipped in {folder}, as crossexam cannot read their kind: {}.", listed(files))
        }
        Warning::ReadInPart { file, reason } => format!("Some of {file} may be missing or misread. {reason}"),
        Warning::Scanned { file, pages, failure } => scanned(file, pages, failure.as_deref()),
        Warning::Archived { link, copy, day } => format!("{link} is gone, so its copy of {day} was read: {copy}"),
        Warning::BroughtLost => "The evidence that you brought did not reach the session, so this check goes on \
            without it. Add it again with `crossexam amend --evidence`."
            .into(),
        Warning::ResumedOnAnotherModel { began_on, resumed_on } => {
            format!("This check began on {began_on}, and was resumed on {resumed_on}.")
        }
        Warning::PromptsTrimmed { characters } => format!(
            "Some prompts were too long for the model, so it saw only the first {characters} characters of each \
            passage and turn. Give the model a longer context."
        ),
        Warning::PromptsReadInPart => {
            "The server read only a part of some prompts, even at their shortest. Give the model a longer context."
                .into()
        }
        Warning::NotSaved { folder, reason } => format!(
            "This session is not being saved in {folder}: {reason}. \
            Set CROSSEXAM_HOME to a folder that you can write to."
        ),
        Warning::SavedInPart { reason } => format!(
            "The rest of this session is not being saved: {reason}. Free some space on the disk, and resume it."
        ),
        Warning::DamagedLines { lines } => {
            format!("The session file has damaged lines ({lines}), which were left out.")
        }
        Warning::Legacy { text } => text.clone(),
    }
}

fn listed(names: &[impl ToString]) -> String {
    let shown: Vec<String> = names.iter().take(LISTED).map(ToString::to_string).collect();
    let more = names.len() - shown.len();
    if more == 0 { shown.join(", ") } else { format!("{} and {more} more", shown.join(", ")) }
}

fn scanned(file: &str, pages: &[u32], failure: Option<&str>) -> String {
    let which = if pages.len() == 1 { "Page" } else { "Pages" };
    let are = if pages.len() == 1 { "is a scan" } else { "are scans" };
    let outcome = failure.map_or("which tesseract read. Check its figures against the original.".into(), |failure| {
        format!("and could not be read. {failure}")
    });
    format!("{which} {} of {file} {are}, {outcome}", listed(pages))
}

fn untrained_language(language: Language, on_builtin: bool) -> String {
    let name = language.name().unwrap_or("a language that could not be told");
    let mut text =
        format!("This claim is in {name}. The score is not trained for that language, so do not rely on it.");
    if on_builtin {
        text += " The built-in model may not know it either; a server's model answers in the claim's language.";
    }
    text
}

pub fn caveat(caveat: &Caveat) -> String {
    let fixed = match caveat {
        Caveat::ChineseLean => {
            "These weights cannot read Chinese evidence, so they give only a lean. The multilingual ones can."
        }
        Caveat::NotEnglish => "The Analysis Agent has not learned this claim's language, so it gives only a lean.",
        Caveat::TooEarly => {
            "The evidence against this claim is from well before the claimed event, so it cannot refute it."
        }
        Caveat::NoEvidence => "There was no evidence: the lean comes from wording and model memory only.",
        Caveat::AllSetAside => "Every passage was set aside, as its label says, so the lean comes from wording only.",
        Caveat::NeverRules => "These weights never learned to read evidence, so they give only a lean.",
        Caveat::Unsettled => "The evidence does not settle this claim.",
        Caveat::NoHistory => "No passage looks far enough back to show an all-time record. Add the earlier figures.",
        Caveat::AgainstSum => {
            "The Synthesis Agent disagrees with the working. Check that its figures are the right ones."
        }
        Caveat::Undecided => "A passage says that the matter was put off, withdrawn or lost. Check what became of it.",
        Caveat::Namesake => "The evidence never names the claim's place, so it may be about a namesake elsewhere.",
        Caveat::WeakLanguage => {
            "Outside English, a passage on the same subject is often taken for proof. Read it before you rely on this."
        }
        Caveat::NoPlainDenial => {
            "No passage plainly denies the claim. Outside English, one on the same subject is often taken for a denial."
        }
        Caveat::AgainstRating => "An earlier fact-check and the other evidence disagree. Read both yourself.",
        Caveat::AgainstPerson => {
            "A stance that a person set goes against other evidence. Correct or strike that, or sign your own verdict."
        }
        Caveat::NotSure { .. } => "Not sure enough to rule: the evidence leans one way, but too weakly.",
        Caveat::Legacy { text } => text,
        Caveat::Doubted { network, reader } => {
            let [network, reader] = [network, reader].map(|label| label.name());
            return format!(
                "The two readings disagree: the network finds the claim {network}, and the Synthesis Agent {reader}. \
                Read the passages yourself."
            );
        }
    };
    fixed.into()
}

/// The figures behind a verdict that was not sure enough, to follow its odds of true against false.
pub fn shortfall(caveat: &Caveat) -> Option<String> {
    let Caveat::NotSure { best, needed } = caveat else { return None };
    // Rounded down, so that the odds never look as high as those that they fell short of.
    let best = (best * 100.0).floor();
    let needed = needed * 100.0;
    Some(format!("Once mixed and unproven have their share, the likelier keeps {best}%. A ruling needs {needed:.0}%."))
}

/// All that a speech does wrong, to follow "it".
pub fn flags(speech: &Speech) -> Vec<String> {
    let mut worded = inventions(speech);
    for (place, sentence) in Sentence::places(&speech.sentences, &speech.text) {
        let is_explained = speech.flags.iter().any(|flag| place.contains(&flag.span.start));
        worded.extend(debate::fault(sentence).filter(|_| !is_explained));
    }
    worded
}

/// Its citations, quotations and links that lead nowhere, each said once. For where its sentences have their marks.
pub fn inventions(speech: &Speech) -> Vec<String> {
    let mut worded = Vec::new();
    for wording in speech.flags.iter().map(|found| flag(found, &speech.text)) {
        if !worded.contains(&wording) {
            worded.push(wording);
        }
    }
    worded
}

fn flag(flag: &Flag, speech: &str) -> String {
    const NOWHERE: &str = "which is in neither the evidence nor the claim";
    let words = speech.get(flag.span.clone()).unwrap_or_default();
    match &flag.fault {
        Fault::NoSuchPassage(id) => format!("cites [{id}], which does not exist"),
        Fault::Struck(id) => format!("relies on [{id}], which was struck"),
        Fault::Quotation => format!("quotes “{}”, {NOWHERE}", shorten(words, QUOTED_CHARACTERS)),
        Fault::Link => format!("links to {}, {NOWHERE}", shorten(&bare_link(words), QUOTED_CHARACTERS)),
        Fault::Cut => "was cut off at the limit on its length".into(),
        Fault::Legacy(text) => text.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_is_worded_once_and_a_span_from_a_damaged_file_is_harmless() {
        let flag = |span, fault| Flag { span, fault };
        let speech = Speech {
            text: "[9] says “fares are free” [9]".into(),
            flags: vec![
                flag(0..3, Fault::NoSuchPassage(9)),
                flag(12..26, Fault::Quotation),
                flag(30..33, Fault::NoSuchPassage(9)),
                flag(10..999, Fault::Link),
            ],
            sentences: Vec::new(),
        };
        assert_eq!(
            flags(&speech),
            [
                "cites [9], which does not exist",
                "quotes “fares are free”, which is in neither the evidence nor the claim",
                "links to , which is in neither the evidence nor the claim",
            ]
        );
    }
}
