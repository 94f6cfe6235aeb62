//! Whether the entailment model comes to the same conclusion as the reader.

use anyhow::Result;

use super::reason::fact_in;
use crate::base::text::sentences;
use crate::methods::analysis::together::joined;
use crate::models::Readers;
use crate::session::{Check, Finding, StanceOdds};

const SURE: f32 = 0.9;

/// It may do so from the passages as one text. Failing that, it may find the reader's key fact in them, and come to the
/// same from that, since it loses track of figures and corrections in a long text.
pub fn agrees(finding: &Finding, check: &Check, readers: &Readers) -> Result<bool> {
    let passages = joined(check.ledger.counting().map(|entry| &entry.passage).collect());
    by_reading(finding, &check.claim.text, &passages, |text, statement| Ok(readers.read(&[text], statement)?[0].odds))
}

fn by_reading(
    finding: &Finding,
    claim: &str,
    passages: &str,
    read: impl Fn(&str, &str) -> Result<StanceOdds>,
) -> Result<bool> {
    let Some(is_true) = finding.standing_label().truth() else { return Ok(false) };
    let settles = |text: &str| {
        let odds = read(text, claim)?;
        anyhow::Ok(if is_true { odds.supports } else { odds.refutes } >= SURE)
    };
    if settles(passages)? {
        return Ok(true);
    }
    let Some(first) = sentences(&finding.reasoning).into_iter().next() else { return Ok(false) };
    let key_fact = fact_in(&finding.reasoning[first]);
    Ok(settles(&key_fact)? && read(passages, &key_fact)?.supports >= SURE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Label, Stance};

    const CLAIM: &str = "400 jobs will go";
    const FACT: &str = "45 jobs will go";

    fn is_seconded(label: Label, on_the_claim: Stance, on_the_fact: Stance) -> bool {
        let finding = Finding::new(label, [0.25; 4], format!("The key fact is that {FACT}. So there."));
        let read = |text: &str, statement: &str| {
            Ok(StanceOdds::certain(match (text, statement) {
                (FACT, CLAIM) => Stance::Refutes,
                (_, CLAIM) => on_the_claim,
                _ => on_the_fact,
            }))
        };
        by_reading(&finding, CLAIM, "The article.", read).unwrap()
    }

    #[test]
    fn a_finding_is_seconded_by_the_text_or_by_a_key_fact_that_the_text_holds() {
        assert!(is_seconded(Label::False, Stance::Refutes, Stance::Neutral));
        assert!(is_seconded(Label::False, Stance::Supports, Stance::Supports));
        assert!(!is_seconded(Label::False, Stance::Neutral, Stance::Neutral));
        assert!(!is_seconded(Label::True, Stance::Refutes, Stance::Supports));
        assert!(!is_seconded(Label::Unproven, Stance::Refutes, Stance::Supports));
    }
}
