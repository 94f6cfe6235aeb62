//! Whether a sum or the entailment model comes to the same conclusion as the reader.

use anyhow::Result;

use super::comparison;
use super::reason::fact_in;
use crate::base::text::sentences;
use crate::evidence::names::{self, Name};
use crate::methods::analysis::together::joined;
use crate::models::Readers;
use crate::session::{Check, Document, Finding, Label, Passage, StanceOdds};

const SURE: f32 = 0.9;

/// `worked` is what code found. The two models make the same slips with figures and with namesakes, so there their
/// agreement shows nothing.
pub fn agrees(finding: &Finding, worked: Option<Label>, check: &Check, readers: &Readers) -> Result<bool> {
    let passages: Vec<&Passage> = check.ledger.counting().map(|entry| &entry.passage).collect();
    if !unmentioned_names(check).is_empty() {
        return Ok(false);
    }
    if comparison::needs_a_sum(check) {
        return Ok(worked == Some(finding.standing_label()));
    }
    let read = |text: &str, statement: &str| Ok(readers.read(&[text], statement)?[0].odds);
    by_reading(finding, &check.claim.text, passages, read)
}

pub(super) fn unmentioned_names(check: &Check) -> Vec<Name> {
    let sources: Vec<&Document> = check.ledger.counting().map(|entry| &entry.passage.source).collect();
    names::unmentioned(&check.claim.text, &sources)
}

/// The entailment model may agree from the passages as one text. It loses track of corrections in a long one, so it may
/// also agree from the reader's key fact, once it has found that in the passages.
fn by_reading(
    finding: &Finding,
    claim: &str,
    passages: Vec<&Passage>,
    read: impl Fn(&str, &str) -> Result<StanceOdds>,
) -> Result<bool> {
    let Some(is_true) = finding.standing_label().truth() else { return Ok(false) };
    let settles = |text: &str| {
        let odds = read(text, claim)?;
        let agreement = if is_true { odds.supports } else { odds.refutes };
        anyhow::Ok(agreement >= SURE)
    };
    let whole = joined(passages.clone());
    if settles(&whole)? {
        return Ok(true);
    }

    let Some(first) = sentences(&finding.reasoning).into_iter().next() else { return Ok(false) };
    let key_fact = fact_in(&finding.reasoning[first]);
    if !settles(&key_fact)? {
        return Ok(false);
    }
    for passage in passages.into_iter().map(Passage::as_judged) {
        if settles(&passage)? && read(&passage, &key_fact)?.supports >= SURE {
            return Ok(true);
        }
    }
    Ok(read(&whole, &key_fact)?.supports >= SURE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Stance;

    const CLAIM: &str = "400 jobs will go";
    const FACT: &str = "45 jobs will go";

    /// `readings` are the pairs of a text and a statement that are not neutral.
    fn is_seconded(label: Label, readings: &[(&str, &str, Stance)]) -> bool {
        let finding = Finding::new(label, [0.25; 4], format!("The key fact is that {FACT}. So there."));
        let passages = ["One.", "Two."].map(|text| Passage { source: Document::new(text), ..Passage::default() });
        let read = |text: &str, statement: &str| {
            let known = readings.iter().find(|(given, asked, _)| (*given, *asked) == (text, statement));
            Ok(StanceOdds::certain(known.map_or(Stance::Neutral, |(.., stance)| *stance)))
        };
        by_reading(&finding, CLAIM, passages.iter().collect(), read).unwrap()
    }

    #[test]
    fn a_finding_is_seconded_by_the_whole_text() {
        let refuted = [("One. Two.", CLAIM, Stance::Refutes)];
        assert!(is_seconded(Label::False, &refuted));
        assert!(!is_seconded(Label::True, &refuted));
        assert!(!is_seconded(Label::Unproven, &refuted));
    }

    #[test]
    fn a_key_fact_seconds_it_only_if_the_passages_hold_that_fact() {
        let settles = (FACT, CLAIM, Stance::Refutes);
        let against = ("Two.", CLAIM, Stance::Refutes);
        assert!(is_seconded(Label::False, &[settles, ("One. Two.", FACT, Stance::Supports)]));
        assert!(is_seconded(Label::False, &[settles, against, ("Two.", FACT, Stance::Supports)]));
        assert!(!is_seconded(Label::False, &[settles, against]));
        assert!(!is_seconded(Label::False, &[("One. Two.", FACT, Stance::Supports)]));
    }
}
