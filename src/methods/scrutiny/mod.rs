//! Checks each sentence that a model writes against the passages that it cites.
//!
//! `split` finds the sentences, `statements` what each says of the world, and `premise` what that is read against. The
//! entailment model then judges the meaning, and code the figures, quotations and names.

mod arithmetic;
mod bearing;
mod clipping;
mod cues;
mod direction;
mod premise;
mod retelling;
mod split;
mod statements;
mod wording;

use anyhow::Result;

pub(super) use self::premise::premise;
use self::premise::{setting, with_years};
pub use self::split::{finished, unwrapped};
use self::statements::Statement;
pub use self::statements::is_question;
use super::synthesis::figures::values;
use crate::base::language::Language;
use crate::evidence::keywords::negations;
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
        let text = &statements::with_brackets(written);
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
                self.support_anywhere(&statement, last_cited)?
            } else {
                let sources = self.numbered(named);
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
        if check != Support::Contradicted && bearing::is_reversed(text, &self.numbered(&cites)) {
            (check, against) = (Support::Contradicted, cites.clone());
        }
        if check != Support::Contradicted
            && let Some(passage) =
                bearing::overlooked(text, self.check).or_else(|| wording::said_to_lack_its_own_words(text, self.check))
        {
            (check, against) = (Support::Contradicted, vec![passage]);
        }
        // Other languages write their figures and their capitals in other ways.
        let is_english = self.check.claim.language == Language::English;
        let miscounts = || !arithmetic::is_sound(text, self.check) || direction::is_reversed(text);
        let has_bad_figure = is_english && !is_question(text) && miscounts();
        let has_new_name = is_english && wording::has_a_new_name(text, self.check);
        if has_bad_figure || has_new_name || !flags(text, &self.check.claim, &self.check.ledger).is_empty() {
            check = check.max(Support::NotInPassage);
        }
        if !check.fails()
            && retelling::misstates_the_claim(text, &self.check.claim.text, |claim, it| self.odds(claim, it))?
        {
            (check, against) = (Support::NotInPassage, Vec::new());
        }
        if check == Support::BorneOut {
            // A question can take a falsehood for granted, but proves nothing.
            let asked = is_question(text).then_some(Support::NoClaim);
            check = asked.or_else(|| bearing::when_overstated(text, &self.numbered(&cites))).unwrap_or(check);
        }
        if check == Support::NoClaim {
            against.clear();
        }
        against.sort_unstable();
        against.dedup();
        Ok(Sentence { text: written.into(), cites, check, against })
    }

    fn numbered(&self, ids: &[PassageId]) -> Vec<&'a Entry> {
        self.check.ledger.citable().filter(|entry| ids.contains(&entry.id)).collect()
    }

    /// The passages that may be cited, with the likest first.
    pub fn ranked_by_likeness(&self, text: &str) -> Result<Vec<&'a Entry>> {
        let entries: Vec<&Entry> = self.check.ledger.citable().collect();
        let texts: Vec<String> = entries.iter().map(|entry| entry.passage.as_read()).collect();
        let mut ranked: Vec<(&Entry, f32)> = entries.into_iter().zip(self.readers.likeness(text, &texts)?).collect();
        ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        Ok(ranked.into_iter().map(|(entry, _)| entry).collect())
    }

    /// With the likest first. A debater may say what a rumour or a spoof says, but may not give it as a fact.
    fn possible_sources(&self, statement: &Statement) -> Result<Vec<&'a Entry>> {
        let claim = &self.check.claim.text;
        let mut ranked = self.ranked_by_likeness(statement.words(claim))?;
        let is_no_evidence = |entry: &&Entry| matches!(entry.passage.doubt, Some(Doubt::Repeats | Doubt::Satire));
        if let Statement::Fact(fact) = statement
            && ranked.iter().any(is_no_evidence)
            && (split::is_copied(claim, fact) || self.odds(fact, claim)?.supports >= SURE)
        {
            ranked.retain(|entry| !is_no_evidence(entry));
        }
        Ok(ranked)
    }

    fn odds(&self, text: &str, statement: &str) -> Result<StanceOdds> {
        Ok(self.readers.read(&[text], statement)?[0].odds)
    }

    /// For a statement that cites nothing. Most rest on one passage alone, which is also the quickest to read.
    fn support_anywhere(&self, statement: &Statement, last_cited: &[PassageId]) -> Result<(Support, Vec<&Entry>)> {
        let ranked = self.possible_sources(statement)?;
        for &alone in ranked.iter().take(LIKEST).filter(|_| matches!(statement, Statement::Fact(_))) {
            if self.support(statement, &[alone])? == Support::BorneOut {
                return Ok((Support::BorneOut, vec![alone]));
            }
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
        // The premise has dates in the place of a passage's own "today".
        let as_written = sources.iter().map(|entry| without_footnotes(&entry.passage.source.text));
        let is_copied = as_written.chain([premise.clone()]).any(|text| split::is_copied(words, &text));
        if matches!(statement, Statement::Fact(_)) && is_copied {
            return Ok(Support::BorneOut);
        }
        let setting = setting(&self.check.claim.text, sources, &premise, words);
        let words = &self.check.claim.date.map_or(words.into(), |today| with_years(words, today, &premise));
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
        if sources.iter().any(|entry| wording::takes_the_day_of_the_report(fact, &entry.passage.source)) {
            return false;
        }
        let mut known = arithmetic::however_written(premise);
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
    use crate::session::{Document, Passage};
    use crate::test_support::{check_on, readers};

    #[tokio::test]
    async fn a_rumour_bears_out_the_claim_only_in_a_sentence_that_cites_it() {
        let home = tempfile::tempdir().unwrap();
        let readers = readers(home.path()).await;
        let checked = |sentence: &str, doubt| {
            let passage = Passage { source: Document::new("The dam has burst."), doubt, ..Passage::default() };
            let check = check_on("The dam has burst", [passage]);
            Scrutineer { check: &check, readers: &readers }.sentences(sentence).unwrap()[0].check
        };
        assert_eq!(checked("The dam has burst.", None), Support::BorneOut);
        assert_eq!(checked("The dam has burst.", Some(Doubt::Repeats)), Support::NotInPassage);
        assert_eq!(checked("[1] says that the dam has burst.", Some(Doubt::Repeats)), Support::BorneOut);
    }
}
