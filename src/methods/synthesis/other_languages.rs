//! What a ruling needs where the multilingual entailment model reads the evidence.
//!
//! That model is far smaller than the English one. It takes sides on a passage that is far from the claim, and takes
//! one on the same subject for a denial. The chat model makes the second slip too, so their agreement is not enough.

use anyhow::Result;

use crate::methods::analysis::has_a_near_passage;
use crate::models::Readers;
use crate::session::{Caveat, Check, Label, StanceOdds};

/// The odds from which one text denies another.
const DENIES: f32 = 0.5;

pub fn are_involved(check: &Check) -> bool {
    check.languages(&[]).need_multilingual_readers()
}

/// Why a ruling of `label` must be withheld, if it must.
pub fn reservation(label: Label, check: &Check, readers: &Readers) -> Result<Option<Caveat>> {
    if label == Label::Unproven || !are_involved(check) {
        return Ok(None);
    }
    if !has_a_near_passage(check) {
        return Ok(Some(Caveat::Unsettled));
    }
    let read = |text: &str, statement: &str| Ok(readers.read(&[text], statement)?[0].odds);
    Ok((label == Label::False && !is_denied(check, read)?).then_some(Caveat::NoPlainDenial))
}

/// Two texts that cannot both be true deny each other, whichever is read first. A denial that the model has only
/// guessed at seldom holds the other way round.
fn is_denied(check: &Check, read: impl Fn(&str, &str) -> Result<StanceOdds>) -> Result<bool> {
    let claim = &check.claim.text;
    for passage in check.ledger.counting().map(|entry| entry.passage.as_judged()) {
        if read(&passage, claim)?.refutes >= DENIES && read(claim, &passage)?.refutes >= DENIES {
            return Ok(true);
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::methods::synthesis::tests::check;
    use crate::session::Stance;

    #[test]
    fn one_passage_and_the_claim_must_deny_each_other() {
        let is_denied_by = |denials: &[(&str, &str)]| {
            let read = |text: &str, statement: &str| {
                let denies = denials.contains(&(text, statement));
                Ok(StanceOdds::certain(if denies { Stance::Refutes } else { Stance::Neutral }))
            };
            is_denied(&check("Cierra", &["Uno.", "Dos."]), read).unwrap()
        };
        assert!(is_denied_by(&[("Dos.", "Cierra"), ("Cierra", "Dos.")]));
        assert!(!is_denied_by(&[("Dos.", "Cierra")]));
        assert!(!is_denied_by(&[("Dos.", "Cierra"), ("Cierra", "Uno.")]));
    }
}
