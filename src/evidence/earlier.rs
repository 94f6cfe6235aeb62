//! Finds the earlier fact-checks that bear on a claim, and whether their ratings carry over to it.

use std::collections::HashSet;

use anyhow::Result;

use super::keywords::negations;
use crate::base::text::{shorten, words};
use crate::models::Readers;
use crate::session::{Document, EarlierCheck, FactCheck, Label, Origin, Relation, StanceOdds};

const SHOWN: usize = 3;
/// Claims less alike than this are about different things.
const RELATED: f32 = 0.6;
/// Claims this alike are one if either follows from the other.
const NEAR: f32 = 0.75;
const SURE: f32 = 0.7;

/// Checks of the same claim first, and among those the newest.
pub fn relate(claim: &str, mut checks: Vec<FactCheck>, readers: &Readers) -> Result<Vec<EarlierCheck>> {
    let mut seen = HashSet::new();
    checks.sort_by(|a, b| b.date.cmp(&a.date));
    checks.retain(|check| seen.insert((words(&check.claim), check.publisher.clone())));
    let likeness = readers.likeness(claim, &checks.iter().map(|check| check.claim.as_str()).collect::<Vec<_>>())?;
    let mut near: Vec<(FactCheck, f32)> =
        checks.into_iter().zip(likeness).filter(|(_, alike)| *alike >= RELATED).collect();
    near.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut earlier = Vec::new();
    for (check, alike) in near.into_iter().take(SHOWN + 1) {
        let [to_ours, to_theirs] =
            [readers.read(&[&check.claim], claim)?, readers.read(&[claim], &check.claim)?].map(|read| read[0].odds);
        earlier.push(EarlierCheck {
            relation: relation(claim, &check, alike, to_ours, to_theirs),
            check,
            passage: None,
        });
    }
    earlier.sort_by(|a, b| (a.relation, &b.check.date).cmp(&(b.relation, &a.check.date)));
    earlier.truncate(SHOWN);
    Ok(earlier)
}

/// `to_ours` reads the checked claim as evidence for ours, and `to_theirs` the other way round.
fn relation(claim: &str, check: &FactCheck, alike: f32, to_ours: StanceOdds, to_theirs: StanceOdds) -> Relation {
    let (ours_follows, theirs_follows) = (to_ours.supports >= SURE, to_theirs.supports >= SURE);
    // What follows from a truth is true, and what leads to a falsehood is false.
    let carries = check
        .label
        .and_then(|label| label.truth())
        .is_some_and(|is_true| if is_true { ours_follows } else { theirs_follows });
    let one_way = carries || alike >= NEAR && (ours_follows || theirs_follows);
    if words(claim) == words(&check.claim) {
        Relation::Same
    } else if to_ours.refutes.max(to_theirs.refutes) >= 0.5 {
        Relation::Conflicting
    } else if ours_follows && theirs_follows || one_way && negations(claim) == negations(&check.claim) {
        Relation::Same
    } else {
        Relation::Related
    }
}

/// The entailment model read this wording rightly where others misled it.
pub fn ruling(claim: &str, is_true: bool) -> String {
    let truth = if is_true { "true" } else { "not true" };
    format!("It is {truth} that “{}”, according to a fact-check.", shorten(claim, 400).trim_end_matches('.'))
}

/// A plain ruling on the same claim, as a passage. Any other would be read as evidence for the claim that it quotes.
pub fn passage(EarlierCheck { check, relation, .. }: &EarlierCheck) -> Option<Document> {
    let label = check.label.filter(|label| label.truth().is_some() && *relation == Relation::Same)?;
    Some(Document {
        text: ruling(&check.claim, label == Label::True),
        title: None,
        url: check.url.clone(),
        date: check.date.clone(),
        publisher: Some(check.publisher.clone()),
        origin: Origin::FactCheck,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rating_carries_to_a_paraphrase_and_never_to_a_negation() {
        let check = FactCheck { claim: "Buses are free".into(), label: Some(Label::False), ..FactCheck::default() };
        let [yes, no, maybe] = [(0.9, 0.0), (0.0, 0.9), (0.1, 0.1)].map(|(supports, refutes)| StanceOdds {
            supports,
            refutes,
            neutral: 0.1,
        });
        let cases = [
            ("Bus rides cost nothing", 0.65, yes, yes, Relation::Same),
            ("Buses and trams are free", 0.65, maybe, yes, Relation::Same),
            ("Some rides are free", 0.65, yes, maybe, Relation::Related),
            ("Buses are not free", 0.95, no, no, Relation::Conflicting),
            ("Buses aren't free", 0.95, yes, maybe, Relation::Related),
        ];
        for (claim, alike, to_ours, to_theirs, expected) in cases {
            let relation = relation(claim, &check, alike, to_ours, to_theirs);
            assert_eq!(relation, expected, "{claim}");
            let passage = passage(&EarlierCheck { check: check.clone(), relation, passage: None });
            assert_eq!(passage.is_some(), expected == Relation::Same);
        }
    }
}
