//! A check as a lesson: which slides it has, and what the teacher says at each.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{grounds, wording};
use crate::base::bundled;
use crate::base::text::{is_among, one_line};
use crate::session::citations::cited;
use crate::session::{
    Check, Document, Entry, Origin, Passage, PassageId, SecondOpinion, Side, Signature, Stage, Step, Verdict,
};

/// In a file's name, these may give the answer away.
const GIVEAWAYS: &str =
    "true false fake hoax myth myths debunk debunked lie lies wrong misleading satire answer answers";
const UNNAMED: &str = "no source is named";

/// What a stage is for, and a question for the class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cue {
    pub note: String,
    pub question: String,
    /// What a good answer does, for the worksheet's key.
    #[serde(default)]
    pub look_for: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Guide {
    pub(super) claim: Cue,
    pub(super) first_vote: Cue,
    pub(super) evidence: Cue,
    opening: Cue,
    cross_examination: Cue,
    rebuttal: Cue,
    closing: Cue,
    pub(super) second_vote: Cue,
    pub(super) reveal: Cue,
    pub(super) highlights: Cue,
    pub(super) opinions: Cue,
    pub(super) answer: Cue,
}

/// In the order of the lesson.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Slide {
    Claim,
    FirstVote,
    NoEvidence,
    Passage(PassageId),
    /// A passage that a team found, before the turns of this stage.
    Find(Stage, PassageId),
    Turn(Stage, Side),
    SecondVote,
    Reveal,
    Highlights,
    Opinions,
    Answer,
}

impl Guide {
    pub fn load(config_folder: &Path) -> Result<Self> {
        bundled::yaml(config_folder, "prompts/en/lesson.yaml", |_| Ok(()))
    }

    pub fn cue(&self, slide: Slide) -> &Cue {
        match slide {
            Slide::Claim => &self.claim,
            Slide::FirstVote => &self.first_vote,
            Slide::NoEvidence | Slide::Passage(_) | Slide::Find(..) => &self.evidence,
            Slide::Turn(Stage::Opening, _) => &self.opening,
            Slide::Turn(Stage::CrossExamination, _) => &self.cross_examination,
            Slide::Turn(Stage::Rebuttal, _) => &self.rebuttal,
            Slide::Turn(Stage::Closing, _) => &self.closing,
            Slide::SecondVote => &self.second_vote,
            Slide::Reveal => &self.reveal,
            Slide::Highlights => &self.highlights,
            Slide::Opinions => &self.opinions,
            Slide::Answer => &self.answer,
        }
    }
}

/// It names whoever signed the answer, who may be neither the teacher nor a person.
pub fn answer_title(check: &Check) -> String {
    match check.signatures.last() {
        Some(signature) if signature.is_by_a_model() => "The answer, written by a language model".into(),
        Some(Signature { by: Some(name), .. }) => format!("The answer, signed by {name}"),
        _ => "The answer".into(),
    }
}

/// An earlier fact-check's ruling is the answer, so it is kept back until the reveal.
pub fn is_for_class(entry: &Entry) -> bool {
    entry.passage.source.origin != Origin::FactCheck && !entry.is_struck()
}

/// Those that the class has before the debate.
pub fn first_evidence(check: &Check) -> impl Iterator<Item = &Entry> {
    check.ledger.entries().iter().filter(|entry| is_for_class(entry) && entry.found_by().is_none())
}

/// Those that the teams found for `stage`.
pub fn finds(check: &Check, stage: Stage) -> impl Iterator<Item = &Entry> {
    let is_found_then = move |entry: &Entry| matches!(entry.found_in, Step::Search(own, _) if own == stage);
    check.ledger.entries().iter().filter(move |entry| is_for_class(entry) && is_found_then(entry))
}

/// Who found a passage, and by what search. `None` unless a team did.
pub fn search(check: &Check, entry: &Entry) -> Option<String> {
    let Step::Search(stage, side) = entry.found_in else { return None };
    Some(match check.research(stage, side) {
        Some(research) => format!("The {side} found this by searching for “{}”.", one_line(&research.query)),
        None => format!("The {side} found this."),
    })
}

/// Why the class does not have a passage. `None` if it does.
pub fn absence(entry: &Entry) -> Option<String> {
    let why =
        if entry.is_struck() { "was struck out after the check, and no longer counts" } else { "is kept back for now" };
    (!is_for_class(entry)).then(|| format!("[{}] {why}.", entry.id))
}

/// The same for each passage that `text` cites.
pub fn absences_in(check: &Check, text: &str) -> String {
    let absences: Vec<String> = cited(text).into_iter().filter_map(|id| absence(check.ledger.get(id)?)).collect();
    absences.join(" ")
}

/// Whether it has a site, a publisher or a title.
pub fn is_named(Document { url, publisher, title, .. }: &Document) -> bool {
    url.is_some() || publisher.is_some() || title.is_some()
}

/// A file's name is the teacher's own, so it is given only for want of another, and if it tells no answer.
pub fn source(passage: &Passage) -> String {
    let mut source = Document { origin: Origin::Unknown, ..passage.source.clone() };
    if !is_named(&source) {
        let tells =
            |name: &str| name.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| is_among(word, GIVEAWAYS));
        let file = match &passage.source.origin {
            Origin::File(path) => path.rsplit(['/', '\\']).next().filter(|name| !tells(name)),
            _ => None,
        };
        source.title = Some(file.unwrap_or(UNNAMED).into());
    }
    wording::source(&source)
}

/// Why the machine suggests `verdict`: its reason, or else its sums, or else the sentence that it rests on.
pub fn reason(verdict: &Verdict) -> String {
    let sums: Vec<String> = verdict.grounds.workings.iter().map(grounds::working).collect();
    match (&verdict.grounds.reason, verdict.rests_on()) {
        (Some(reason), _) => reason.clone(),
        _ if !sums.is_empty() => format!("It worked out: {}.", sums.join("; ")),
        (_, Some(highlight)) => format!("It rests on {}: “{}”", highlight.node.title(), highlight.text),
        _ => String::new(),
    }
}

/// A quick check has none, and both methods may have failed.
pub fn has_opinions(check: &Check) -> bool {
    SecondOpinion::BOTH.iter().any(|method| check.opinion(method.step()).is_some())
}

pub fn slides(check: &Check) -> Result<Vec<Slide>> {
    ensure!(
        check.verdict().is_some(),
        "this check reached no verdict, so it makes no lesson. Resume it, or choose another"
    );
    let mut evidence: Vec<Slide> = first_evidence(check).map(|entry| Slide::Passage(entry.id)).collect();
    if evidence.is_empty() {
        evidence.push(Slide::NoEvidence);
    }

    let mut slides = vec![Slide::Claim, Slide::FirstVote];
    slides.extend(evidence);
    for stage in Stage::all() {
        slides.extend(finds(check, stage).map(|entry| Slide::Find(stage, entry.id)));
        slides.extend(check.turns().filter(|(own, ..)| *own == stage).map(|(_, side, _)| Slide::Turn(stage, side)));
    }
    slides.extend([Slide::SecondVote, Slide::Reveal, Slide::Highlights]);
    slides.extend(has_opinions(check).then_some(Slide::Opinions));
    slides.push(Slide::Answer);
    Ok(slides)
}
