//! The one numbered list of evidence in a check. Any step may add to it, and nothing is ever taken out or renumbered.
//!
//! Prompts, the decoder, flags and the verdict all ask it what may be cited and what counts.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Corrected, Correction, Doubt, Grounds, Origin, Passage, Side, Stance, Step};
use crate::base::address::registrable_domain;
use crate::base::text::words;

/// Counts from 1, as turns cite it.
pub type PassageId = usize;

/// A passage as events hold it. Its number is stored, so that a damaged line shifts no other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Numbered {
    pub id: PassageId,
    #[serde(flatten)]
    pub passage: Passage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Counts,
    /// It is from well before the claimed event. It may be cited, and plays no part in the verdict.
    TooEarly,
    /// It too may be cited, and plays no part in the verdict.
    SetAside(Doubt),
    /// A person took it out. No model sees it.
    Struck,
}

impl Standing {
    fn unless_struck(passage: &Passage) -> Self {
        match passage.doubt {
            Some(doubt) => Self::SetAside(doubt),
            None if passage.predates => Self::TooEarly,
            None => Self::Counts,
        }
    }

    pub fn doubt(self) -> Option<Doubt> {
        match self {
            Self::SetAside(doubt) => Some(doubt),
            _ => None,
        }
    }

    /// As JSON has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Counts => "counts",
            Self::TooEarly => "too_early",
            Self::SetAside(doubt) => doubt.into(),
            Self::Struck => "struck",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub id: PassageId,
    pub passage: Passage,
    pub found_in: Step,
    pub standing: Standing,
    /// A sum on its figure, or the rest of its text, has shown that its stance was misread.
    pub is_misread: bool,
    /// What a person has set. `passage` holds those values already.
    pub correction: Correction,
    /// The passage before its first correction.
    gathered: Option<Box<Passage>>,
    /// The passage has it only while the one that it is from is not struck.
    lead: Option<String>,
}

impl Entry {
    pub fn new(id: PassageId, passage: Passage, found_in: Step) -> Self {
        Self {
            id,
            lead: passage.lead.clone(),
            passage,
            found_in,
            standing: Standing::Counts,
            is_misread: false,
            correction: Correction::default(),
            gathered: None,
        }
    }

    pub fn as_gathered(&self) -> &Passage {
        self.gathered.as_deref().unwrap_or(&self.passage)
    }

    /// The team whose search added it, if one did.
    pub fn found_by(&self) -> Option<Side> {
        if let Step::Search(_, side) = self.found_in { Some(side) } else { None }
    }

    pub fn is_struck(&self) -> bool {
        self.standing == Standing::Struck
    }

    pub(super) fn stance(&self) -> Stance {
        self.passage.odds.likeliest()
    }

    /// `None` for the user's own notes.
    pub(super) fn site(&self) -> Option<String> {
        registrable_domain(self.passage.source.url.as_deref()?)
    }

    /// Whether an `effect` on the odds of true runs against what the passage says. Of two passages that say the same,
    /// the weaker can have such an effect, as it draws attention from the stronger.
    pub fn belies(&self, effect: f32) -> bool {
        match self.stance() {
            Stance::Supports => effect < 0.0,
            Stance::Refutes => effect > 0.0,
            Stance::Neutral => false,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    /// In the order of their numbers.
    entries: Vec<Entry>,
}

impl Ledger {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn get(&self, id: PassageId) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    /// Those that no one has struck.
    pub fn citable(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_struck())
    }

    /// Those that the verdict rests on.
    pub fn counting(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.standing == Standing::Counts)
    }

    pub fn struck(&self) -> BTreeSet<PassageId> {
        self.entries.iter().filter(|entry| entry.is_struck()).map(|entry| entry.id).collect()
    }

    /// The entry with the same words as `text`, whatever its case and punctuation.
    pub fn worded_like(&self, text: &str) -> Option<&Entry> {
        let wording = words(text);
        self.entries.iter().find(|entry| words(&entry.passage.source.text) == wording)
    }

    /// Those of `passages` that are not here yet, with the numbers that come next.
    pub fn number_new(&self, passages: Vec<Passage>) -> Vec<Numbered> {
        let mut last = self.entries.last().map_or(0, |entry| entry.id);
        let mut numbered = Vec::new();
        for passage in passages {
            if self.worded_like(&passage.source.text).is_none() {
                last = last.saturating_add(1);
                numbered.push(Numbered { id: last, passage });
            }
        }
        numbered
    }

    /// A number that is taken keeps its passage, since turns have cited it.
    pub(super) fn admit(&mut self, found_in: Step, passages: &[Numbered]) {
        for Numbered { id, passage } in passages {
            if let Err(place) = self.entries.binary_search_by_key(id, |entry| entry.id) {
                self.entries.insert(place, Entry::new(*id, passage.clone(), found_in));
            }
        }
        self.settle(&self.struck());
    }

    /// A person's change. Any passage that is not among `struck` is restored.
    pub fn revise(&mut self, added: &[Numbered], struck: &BTreeSet<PassageId>) {
        self.admit(Step::Amendment, added);
        self.settle(struck);
    }

    pub fn correct(&mut self, corrections: &[Corrected]) {
        for Corrected { id, correction, passage } in corrections {
            let Some(entry) = self.entries.iter_mut().find(|entry| entry.id == *id) else { continue };
            let before = std::mem::replace(&mut entry.passage, passage.clone());
            entry.gathered.get_or_insert(Box::new(before));
            entry.correction = correction.clone();
        }
        self.settle(&self.struck());
    }

    /// The entailment model cannot compare figures, and misreads paragraphs that it sees alone. So a ruling outranks
    /// the stances of the passages that gave its sums their figures, and those in a text that was read whole.
    pub(super) fn follow_ruling(&mut self, truth: Option<bool>, grounds: &Grounds) {
        let contrary = truth.map(|is_true| if is_true { Stance::Refutes } else { Stance::Supports });
        for entry in &mut self.entries {
            let gave_a_figure = grounds.workings.iter().any(|working| working.passages.contains(&entry.id));
            let is_outranked = gave_a_figure || (grounds.was_read_whole() && entry.passage.source.is_part_of_a_text());
            entry.is_misread = is_outranked && entry.correction.stance.is_none() && Some(entry.stance()) == contrary;
        }
    }

    /// The same passages under the same numbers, without those that do not count.
    pub fn only_counting(&self) -> Self {
        Self { entries: self.counting().cloned().collect() }
    }

    /// The same, without those that seem to be on another subject.
    pub fn only_on_the_point(&self) -> Self {
        Self { entries: self.entries.iter().filter(|entry| !entry.passage.is_off_the_point).cloned().collect() }
    }

    /// Takes out the earlier fact-checks' ratings, which no model should read, and gives those that count.
    pub fn take_ratings(&mut self) -> Vec<Entry> {
        let ratings = self.entries.extract_if(.., |entry| entry.passage.source.origin == Origin::FactCheck);
        ratings.filter(|entry| entry.standing == Standing::Counts).collect()
    }

    /// Takes out the passages that count and whose stance a person set, since the models would read them as before.
    pub fn take_judged(&mut self) -> Vec<Entry> {
        let is_judged = |entry: &mut Entry| entry.standing == Standing::Counts && entry.correction.stance.is_some();
        let judged: Vec<Entry> = self.entries.extract_if(.., is_judged).collect();
        // Where the person only confirms the models' reading, the passage still helps them with the rest.
        let confirms = |entry: &&Entry| entry.stance() == entry.as_gathered().odds.likeliest();
        self.entries.extend(judged.iter().filter(|entry| entry.stance() != Stance::Neutral).filter(confirms).cloned());
        self.entries.sort_by_key(|entry| entry.id);
        judged
    }

    /// Finds every standing afresh, since one passage can replace another or bear it out.
    fn settle(&mut self, struck: &BTreeSet<PassageId>) {
        for entry in &mut self.entries {
            let is_struck = struck.contains(&entry.id);
            entry.standing = if is_struck { Standing::Struck } else { Standing::unless_struck(&entry.passage) };
        }
        self.lend_leads();
        // In this order, so that one unknown site's word replaces nothing.
        self.set_aside(Doubt::Uncorroborated, |ledger, entry| {
            let bears_it_out = |other: &Entry| other.stance() == entry.stance() && other.site() != entry.site();
            let is_outweighed = entry.correction.stance.is_none() && ledger.counting().any(|it| it.outweighs(entry));
            (entry.passage.needs_second_site || is_outweighed) && !ledger.counting().any(bears_it_out)
        });
        self.set_aside(Doubt::Replaced, |ledger, entry| {
            let is_credible = |later: &&Entry| matches!(later.standing, Standing::Counts | Standing::TooEarly);
            ledger.entries.iter().filter(is_credible).any(|later| later.replaces(entry))
        });
    }

    fn lend_leads(&mut self) {
        let struck = self.entries.iter().filter(|entry| entry.is_struck());
        let withdrawn: Vec<String> = struck.map(|entry| entry.as_gathered().as_continued()).collect();
        for entry in &mut self.entries {
            entry.passage.lead = entry.lead.clone().filter(|lead| !withdrawn.iter().any(|text| text.starts_with(lead)));
        }
    }

    fn set_aside(&mut self, doubt: Doubt, applies: impl Fn(&Self, &Entry) -> bool) {
        let ids: Vec<PassageId> = self.counting().filter(|entry| applies(self, entry)).map(|entry| entry.id).collect();
        for entry in self.entries.iter_mut().filter(|entry| ids.contains(&entry.id)) {
            entry.standing = Standing::SetAside(doubt);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::day::Dated;
    use crate::session::{Backing, Document, Finding, Label, Locator, StanceOdds, Update, Working};
    use crate::test_support::check_on;

    fn passage(site: &str, day: &str, stance: Stance) -> Passage {
        let url = Some(format!("https://{site}.example/{day}"));
        let source = Document { url, date: Dated::read(day), ..Document::new(format!("{site} {day}")) };
        Passage { source, odds: StanceOdds::certain(stance), ..Passage::default() }
    }

    fn standings(passages: &[&Passage], struck: &[PassageId]) -> Vec<&'static str> {
        let mut ledger = Ledger::default();
        let numbered = ledger.number_new(passages.iter().copied().cloned().collect());
        ledger.revise(&numbered, &struck.iter().copied().collect());
        ledger.entries().iter().map(|entry| entry.standing.name()).collect()
    }

    #[test]
    fn a_sum_outranks_the_stance_of_a_passage_that_gave_it_a_figure_and_of_no_other() {
        let stances = [("a", Stance::Supports), ("b", Stance::Refutes), ("c", Stance::Supports)];
        let mut ledger = Ledger::default();
        let numbered = ledger.number_new(stances.map(|(site, stance)| passage(site, "2026-03-01", stance)).into());
        ledger.admit(Step::Evidence, &numbered);
        let workings = vec![Working { text: "4.1% is more than 3.4%".into(), passages: vec![1, 2] }];
        let grounds = Grounds { workings, ..Grounds::default() };
        for (truth, expected) in [(Some(false), [true, false, false]), (None, [false; 3])] {
            ledger.follow_ruling(truth, &grounds);
            assert_eq!(ledger.entries().iter().map(|entry| entry.is_misread).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn a_seconded_reading_of_a_whole_text_outranks_its_paragraphs_and_no_separate_passage() {
        let mut passages = ["a", "b"].map(|site| passage(site, "2026-03-01", Stance::Refutes));
        passages[0].source.locator = Locator::on_page(1);
        let mut ledger = Ledger::default();
        ledger.admit(Step::Evidence, &ledger.number_new(passages.into()));
        for is_seconded in [true, false] {
            let findings = vec![Finding { is_seconded, ..Finding::new(Label::True, [0.25; 4], String::new()) }];
            ledger.follow_ruling(Some(true), &Grounds { findings, ..Grounds::default() });
            assert_eq!(ledger.entries().iter().map(|entry| entry.is_misread).collect::<Vec<_>>(), [is_seconded, false]);
        }
    }

    #[test]
    fn a_struck_passage_lends_its_first_sentence_to_no_other_until_it_is_restored() {
        let first = Passage { source: Document::new("The pier was debated. It is old."), ..Passage::default() };
        let lead = Some("The pier was debated.".into());
        let later = Passage { source: Document::new("It was sold."), lead, ..Passage::default() };
        let mut ledger = check_on("The pier was sold", [first, later]).ledger;
        for (struck, expected) in [([1].into(), "It was sold."), ([].into(), "The pier was debated. It was sold.")] {
            ledger.revise(&[], &struck);
            assert_eq!(ledger.entries()[1].passage.as_judged(), expected);
        }
    }

    #[test]
    fn a_site_corrects_only_itself_and_striking_the_correction_restores_the_story() {
        let story = passage("post", "2026-03-01", Stance::Supports);
        let update = |site, day, update| Passage { update: Some(update), ..passage(site, day, Stance::Refutes) };
        let correction = update("post", "2026-03-02", Update::Correction);
        assert_eq!(standings(&[&story, &correction], &[]), ["replaced", "counts"]);
        assert_eq!(standings(&[&story, &correction], &[2]), ["counts", "struck"]);
        assert_eq!(standings(&[&story, &update("blog", "2026-03-02", Update::Correction)], &[]), ["counts"; 2]);
        assert_eq!(standings(&[&story, &update("blog", "2026-03-02", Update::LaterState)], &[])[0], "replaced");
        assert_eq!(standings(&[&story, &update("blog", "2026-02-02", Update::LaterState)], &[]), ["counts"; 2]);
    }

    #[test]
    fn an_old_story_is_replaced_even_by_news_that_is_too_old_to_refute_the_claim() {
        let shut = passage("post", "2021-03-01", Stance::Supports);
        let reopened = Passage {
            predates: true,
            update: Some(Update::LaterState),
            ..passage("roads", "2022-01-05", Stance::Neutral)
        };
        assert_eq!(standings(&[&shut, &reopened], &[]), ["replaced", "too_early"]);
    }

    #[test]
    fn a_known_site_outweighs_one_unknown_site_but_not_two_or_later_news() {
        let record = Passage { backing: Some(Backing::KnownSite), ..passage("survey", "2026-03-01", Stance::Supports) };
        let denial = |site, day| Passage { backing: Some(Backing::OwnWord), ..passage(site, day, Stance::Refutes) };
        let blog = denial("blog", "2026-03-03");
        assert_eq!(standings(&[&record, &blog], &[]), ["counts", "uncorroborated"]);
        assert_eq!(standings(&[&record, &blog], &[1]), ["struck", "counts"]);
        assert_eq!(standings(&[&record, &blog, &denial("post", "2026-03-03")], &[]), ["counts"; 3]);

        let unbowed = [
            denial("blog", "2026-09-01"),
            Passage { similarity: 0.5, ..blog.clone() },
            Passage { backing: None, ..blog.clone() },
            Passage { update: Some(Update::LaterState), ..blog },
        ];
        for other in unbowed {
            assert_eq!(standings(&[&record, &other], &[])[1], "counts", "{other:?}");
        }
    }

    #[test]
    fn a_grave_claim_needs_support_from_a_second_site() {
        let accuses = |site, day| Passage { needs_second_site: true, ..passage(site, day, Stance::Supports) };
        let [first, again] = ["2026-03-01", "2026-03-02"].map(|day| accuses("blog", day));
        let second = accuses("post", "2026-03-02");
        assert_eq!(standings(&[&first, &again], &[]), ["uncorroborated"; 2]);
        assert_eq!(standings(&[&first, &second], &[]), ["counts"; 2]);
        assert_eq!(standings(&[&first, &second], &[2]), ["uncorroborated", "struck"]);
    }
}
