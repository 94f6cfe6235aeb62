//! Checks each sentence that a model writes against the passages that it cites.
//!
//! `split` finds the sentences, and `statements` what each says of the world. The entailment model then judges the
//! meaning, and code the figures, quotations and names.

mod arithmetic;
mod clipping;
mod split;
mod statements;
mod wording;

use std::collections::BTreeSet;

use anyhow::Result;

pub use self::split::{finished, unwrapped};
use self::statements::Statement;
pub use self::statements::is_question;
use super::synthesis::comparison::amounts::in_digits;
use super::synthesis::figures::values;
use crate::base::day::{Dated, Day};
use crate::base::language::Language;
use crate::base::text::{capitalise, words};
use crate::evidence::keywords::{negations, stems};
use crate::evidence::names::{self, Name, is_in};
use crate::models::Readers;
use crate::session::citations::{cited, flags, without_footnotes};
use crate::session::{Check, Doubt, Entry, PassageId, Sentence, Stance, StanceOdds, Support};

/// The entailment model's odds from which a statement is borne out, or contradicted.
const SURE: f32 = 0.7;
/// A statement that cites nothing may rest on this many passages together.
const LIKEST: usize = 3;

pub struct Scrutineer<'a> {
    pub check: &'a Check,
    pub readers: &'a Readers,
}

impl<'a> Scrutineer<'a> {
    /// The readers remember what they have read, so a text that has grown costs only its new sentences.
    pub fn sentences(&self, text: &str) -> Result<Vec<Sentence>> {
        let mut checked: Vec<Sentence> = Vec::new();
        for range in split::sentences(text) {
            let last_cited = checked.iter().rfind(|earlier| !earlier.cites.is_empty());
            let sentence = self.sentence(&text[range], last_cited.map_or(&[], |earlier| &earlier.cites))?;
            checked.push(sentence);
        }
        Ok(checked)
    }

    fn sentence(&self, written: &str, last_cited: &[PassageId]) -> Result<Sentence> {
        let text = &*statements::with_brackets(written);
        let cites = cited(text);
        let statements = match self.check.claim.language {
            Language::English => statements::in_english(text, last_cited),
            _ => statements::in_any_language(text),
        };

        let mut check = Support::NoClaim;
        let mut against = Vec::new();
        for (statement, own_cites) in statements {
            let named = if own_cites.is_empty() { &cites } else { &own_cites };
            let (support, sources) = if named.is_empty() {
                self.support_unattributed(&statement, last_cited)?
            } else {
                let sources: Vec<&Entry> = self.check.ledger.citable().filter(|it| named.contains(&it.id)).collect();
                (self.support(&statement, &sources)?, sources)
            };
            if support > check {
                against.clear();
            }
            if support >= check {
                check = support;
                against.extend(sources.iter().map(|entry| entry.id));
            }
        }
        // Other languages write their figures and their capitals in other ways.
        let is_english = self.check.claim.language == Language::English;
        let has_bad_figure = is_english && !is_question(text) && !arithmetic::is_sound(text, self.check);
        let has_new_name = is_english && wording::has_a_new_name(text, self.check);
        if has_bad_figure || has_new_name || !flags(text, &self.check.claim, &self.check.ledger).is_empty() {
            check = check.max(Support::NotInPassage);
        }
        // A question can take a falsehood for granted, but proves nothing.
        if is_question(text) && check == Support::BorneOut {
            check = Support::NoClaim;
            against.clear();
        }
        against.sort_unstable();
        against.dedup();
        Ok(Sentence { text: written.into(), cites, check, against })
    }

    /// The passages that may be cited, with the likest first.
    pub fn ranked_by_likeness(&self, text: &str) -> Result<Vec<&'a Entry>> {
        let entries: Vec<&Entry> = self.check.ledger.citable().collect();
        let texts: Vec<String> = entries.iter().map(|entry| entry.passage.as_read()).collect();
        let mut ranked: Vec<(&Entry, f32)> = entries.into_iter().zip(self.readers.likeness(text, &texts)?).collect();
        ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        Ok(ranked.into_iter().map(|(entry, _)| entry).collect())
    }

    /// A debater may say what a rumour or a spoof says, but may not give it as a fact.
    fn support_unattributed(&self, statement: &Statement, last_cited: &[PassageId]) -> Result<(Support, Vec<&Entry>)> {
        let (support, sources) = self.support_anywhere(statement, last_cited)?;
        let is_no_evidence = |entry: &&Entry| matches!(entry.passage.doubt, Some(Doubt::Repeats | Doubt::Satire));
        let (Statement::Fact(fact), Support::BorneOut) = (statement, support) else { return Ok((support, sources)) };
        if !sources.iter().any(is_no_evidence) || self.odds(fact, &self.check.claim.text)?.supports < SURE {
            return Ok((support, sources));
        }
        let mut sound = self.ranked_by_likeness(fact)?;
        sound.retain(|entry| !is_no_evidence(entry));
        sound.truncate(LIKEST);
        Ok((self.support(statement, &sound)?, sound))
    }

    fn odds(&self, text: &str, statement: &str) -> Result<StanceOdds> {
        Ok(self.readers.read(&[text], statement)?[0].odds)
    }

    /// For a statement that cites nothing. Most rest on the likest passage alone, which is also the quickest to read.
    fn support_anywhere(&self, statement: &Statement, last_cited: &[PassageId]) -> Result<(Support, Vec<&Entry>)> {
        let ranked = self.ranked_by_likeness(statement.words(&self.check.claim.text))?;
        if let (Statement::Fact(_), Some(&likest)) = (statement, ranked.first())
            && self.support(statement, &[likest])? == Support::BorneOut
        {
            return Ok((Support::BorneOut, vec![likest]));
        }
        let is_wanted = |(rank, entry): &(usize, &Entry)| *rank < LIKEST || last_cited.first() == Some(&entry.id);
        let sources: Vec<&Entry> = ranked.into_iter().enumerate().filter(is_wanted).map(|(_, entry)| entry).collect();
        Ok((self.support(statement, &sources)?, sources))
    }

    fn support(&self, statement: &Statement, sources: &[&Entry]) -> Result<Support> {
        if sources.is_empty() {
            let is_silence = matches!(statement, Statement::Unsaid(_));
            return Ok(if is_silence { Support::NoClaim } else { Support::NotInPassage });
        }
        let words = statement.words(&self.check.claim.text);
        let premise = premise(sources, words);
        if matches!(statement, Statement::Fact(_)) && split::is_copied(words, &premise) {
            return Ok(Support::BorneOut);
        }
        let setting = setting(&self.check.claim.text, sources, &premise, words);
        let odds = self.odds(&format!("{setting}{premise}"), words)?;
        Ok(match statement {
            Statement::Fact(fact) => match by_meaning(odds) {
                Support::BorneOut if !self.has_known_figures(fact, &premise, sources) => Support::NotInPassage,
                Support::BorneOut if wording::tells_a_plan_as_done(fact, &premise) => Support::NotInPassage,
                Support::BorneOut if clipping::turns_round(fact, &premise, |text, it| self.odds(text, it))? => {
                    Support::NotInPassage
                }
                support => support,
            },
            Statement::Unsaid(_) if odds.supports >= SURE => Support::Contradicted,
            Statement::Unsaid(_) => Support::BorneOut,
            Statement::Takes(Stance::Refutes) => {
                by_meaning(StanceOdds { supports: odds.refutes, refutes: odds.supports, ..odds })
            }
            Statement::Takes(_) => by_meaning(odds),
        })
    }

    /// The entailment model is careless with figures. One may also be worked out, or be in a source's date, of which
    /// the year comes first.
    pub fn has_known_figures(&self, fact: &str, premise: &str, sources: &[&Entry]) -> bool {
        let mut known = [values(premise), values(&in_digits(premise))].concat();
        known.extend(arithmetic::worked_out(fact, premise));
        for date in sources.iter().filter_map(|entry| entry.passage.source.date.as_ref()) {
            let mut of_the_date = values(&date.to_string());
            if !wording::may_give_the_day_of_writing(fact, premise) {
                of_the_date.truncate(1);
            }
            known.extend(of_the_date);
        }
        // As in "$2.50, and not $2".
        if negations(fact) > 0 || fact.contains(" than ") {
            known.extend(values(&self.check.claim.text));
        }
        values(fact).iter().all(|value| known.contains(value))
    }
}

/// What `statement` is read against. A model is shown each passage's date and publisher, and often works them in.
pub(super) fn premise(sources: &[&Entry], statement: &str) -> String {
    let dated = |entry: &&Entry| {
        let mut text = without_footnotes(&entry.passage.as_read());
        let is_credited = |publisher: &&String| !stems(publisher).is_disjoint(&(&stems(statement) - &stems(&text)));
        if let Some(publisher) = entry.passage.source.publisher.as_ref().filter(is_credited) {
            text = format!("{publisher}: {text}");
        }
        let day = entry.passage.source.date.as_ref().and_then(Dated::day);
        let lends_its_year = |day: &Day| {
            let year = day.first().year().to_string();
            statement.contains(&year) && !text.contains(&year)
        };
        match day.filter(lends_its_year) {
            Some(day) => format!("{}: {text}", day.in_words()),
            None => text,
        }
    };
    sources.iter().map(dated).collect::<Vec<_>>().join(" ")
}

/// A hospital's own notice says "our unit", and a debater rightly puts in the name from the claim. The entailment model
/// would take that name for an invention.
fn setting(claim: &str, sources: &[&Entry], premise: &str, statement: &str) -> String {
    let is_elsewhere = sources.iter().any(|entry| entry.passage.doubt == Some(Doubt::Elsewhere));
    if is_elsewhere || names::is_in_title_case(claim) {
        return String::new();
    }
    let [claimed, stated, given] = [claim, statement, premise].map(words);
    let is_filled_in = |name: &Name| is_in(name, &claimed) && is_in(name, &stated) && !is_in(name, &given);
    let spelt = |name: Name| name.iter().map(|word| capitalise(word)).collect::<Vec<_>>().join(" ");
    let named = [claim, statement].into_iter().flat_map(names::certain_names);
    let filled_in: BTreeSet<String> = named.filter(is_filled_in).map(spelt).collect();
    filled_in.iter().fold(String::new(), |setting, name| setting + "About " + name + ". ")
}

fn by_meaning(odds: StanceOdds) -> Support {
    if odds.supports >= SURE {
        Support::BorneOut
    } else if odds.refutes >= SURE {
        Support::Contradicted
    } else {
        Support::NotInPassage
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Document, Passage, Step};

    #[test]
    fn a_passage_is_read_with_its_date_or_publisher_only_where_a_statement_draws_on_it() {
        let publisher = Some("Council minutes".into());
        let source =
            Document { date: Dated::read("2026-06-23"), publisher, ..Document::new("The pool was cancelled.") };
        let entry = Entry::new(1, Passage { source, ..Passage::default() }, Step::Evidence);
        assert_eq!(premise(&[&entry], "It was cancelled in June 2026"), "23 June 2026: The pool was cancelled.");
        assert_eq!(premise(&[&entry], "It was cancelled in 2024"), "The pool was cancelled.");
        assert_eq!(premise(&[&entry], "The minutes say so"), "Council minutes: The pool was cancelled.");
    }

    #[test]
    fn a_name_from_the_claim_may_be_filled_in_unless_the_passage_is_about_somewhere_else() {
        let setting_of = |statement, doubt| {
            let passage = Passage { source: Document::new("Our pool in Esk has shut."), doubt, ..Passage::default() };
            let sources = [&Entry::new(1, passage, Step::Evidence)];
            setting("Ada Quill shut the pool in Esk", &sources, &premise(&sources, statement), statement)
        };
        assert_eq!(setting_of("Ada Quill's pool in Esk has shut", None), "About Ada Quill. ");
        assert_eq!(setting_of("The pool in Esk has shut", None), "");
        assert_eq!(setting_of("Ada Quill's pool has shut", Some(Doubt::Elsewhere)), "");
    }
}
