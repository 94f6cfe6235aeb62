//! Finds the earlier fact-checks that bear on a claim, and whether their ratings carry over to it.

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::Result;
use jiff::ToSpan;
use regex::Regex;

use super::keywords::negations;
use super::speech::speaker_label;
use super::timing;
use crate::base::day::{Dated, Day};
use crate::base::text::{pattern, words};
use crate::models::Readers;
use crate::session::{Claim, Document, EarlierCheck, FactCheck, Label, Origin, Passage, Relation, Stance, StanceOdds};

const SHOWN: usize = 3;
/// Claims less alike than this are about different things.
const RELATED: f32 = 0.6;
/// Claims this alike are one if either follows from the other.
const NEAR: f32 = 0.75;
/// The odds at which one claim is taken to follow from another, and to conflict with it.
const SURE: f32 = 0.7;
const CONFLICTING: f32 = 0.5;

static SAYING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\S .*\b(?:said|says|claim(?:ed|s)|wrote|tweeted|stated|told|called|according to)\b|^\S+ (?:said|says|wrote)\b",
    )
});

/// Checks of the same claim first, and among those the newest.
pub fn relate(claim: &str, checks: Vec<FactCheck>, readers: &Readers) -> Result<Vec<EarlierCheck>> {
    let checks = newest_of_each(checks);
    let claims: Vec<&str> = checks.iter().map(|check| check.claim.as_str()).collect();
    let likeness = readers.likeness(claim, &claims)?;
    let mut near: Vec<(FactCheck, f32)> = checks.into_iter().zip(likeness).collect();
    near.retain(|(_, alike)| *alike >= RELATED);
    near.sort_by(|a, b| b.1.total_cmp(&a.1));

    let mut earlier = Vec::new();
    for (check, alike) in near.into_iter().take(SHOWN + 1) {
        let [ours, theirs] = [claim, &check.claim].map(as_a_sentence);
        let to_ours = readers.read(&[&theirs], &ours)?[0].odds;
        let to_theirs = readers.read(&[&ours], &theirs)?[0].odds;
        let relation = relation(claim, &check, alike, to_ours, to_theirs);
        earlier.push(EarlierCheck { check, relation, passage: None });
    }
    earlier.sort_by(|a, b| a.relation.cmp(&b.relation).then(b.check.date.cmp(&a.check.date)));
    earlier.truncate(SHOWN);
    Ok(earlier)
}

/// `Quill: "Pools are a waste"` is a claim about what Quill said.
fn as_a_sentence(claim: &str) -> String {
    match speaker_label(claim).filter(|(_, said)| said.starts_with(['"', '“', '\'', '‘'])) {
        Some((speaker, said)) => format!("{speaker} said {}", said.trim_matches(['"', '“', '”', '\'', '‘', '’'])),
        None => claim.into(),
    }
}

/// A publisher's last word on each claim.
fn newest_of_each(mut checks: Vec<FactCheck>) -> Vec<FactCheck> {
    let mut seen = HashSet::new();
    checks.sort_by(|a, b| b.date.cmp(&a.date));
    checks.retain(|check| seen.insert((words(&check.claim), check.publisher.clone())));
    checks
}

/// `to_ours` reads the checked claim as evidence for ours, and `to_theirs` the other way round.
fn relation(claim: &str, check: &FactCheck, alike: f32, to_ours: StanceOdds, to_theirs: StanceOdds) -> Relation {
    let [ours, theirs] = [claim, &check.claim].map(as_a_sentence);
    if words(&ours) == words(&theirs) {
        return Relation::Same;
    }
    // That a thing is false does not show that no one said it, nor the other way round.
    if SAYING.is_match(&ours) != SAYING.is_match(&theirs) {
        return Relation::Related;
    }
    if to_ours.refutes.max(to_theirs.refutes) >= CONFLICTING {
        return Relation::Conflicting;
    }

    let ours_follows = to_ours.supports >= SURE;
    let theirs_follows = to_theirs.supports >= SURE;
    // What follows from a truth is true, and what leads to a falsehood is false.
    let rating_carries = match check.label.and_then(Label::truth) {
        Some(true) => ours_follows,
        Some(false) => theirs_follows,
        None => false,
    };
    let is_near_paraphrase = alike >= NEAR && (ours_follows || theirs_follows);
    let holds_one_way = (rating_carries || is_near_paraphrase) && negations(claim) == negations(&check.claim);
    let holds_both_ways = ours_follows && theirs_follows;
    if holds_both_ways || holds_one_way { Relation::Same } else { Relation::Related }
}

/// A plain ruling on the same claim, as a passage that can be cited and struck. Its stance is the rating's, and is not
/// read from its words. Those leave the claim out, since a model takes a claim that is quoted for one that is made.
pub fn passage(EarlierCheck { check, relation, .. }: &EarlierCheck) -> Option<Passage> {
    let is_true = check.label.and_then(Label::truth).filter(|_| *relation == Relation::Same)?;
    let source = Document {
        url: check.url.clone(),
        date: check.date.clone(),
        publisher: Some(check.publisher.clone()),
        origin: Origin::FactCheck,
        ..Document::new(format!(
            "{} checked this claim and rated it “{}”.",
            check.publisher,
            check.rating.trim_end_matches('.')
        ))
    };
    let odds = StanceOdds::certain(if is_true { Stance::Supports } else { Stance::Refutes });
    Some(Passage { source, odds, similarity: 1.0, ..Passage::default() })
}

/// Whether `rating` is from over a year before the event that is claimed. The same words can then be true of a later
/// event, though a lasting fact is rated once for all.
pub fn is_outdated(rating: &Passage, claim: &Claim, today: Day) -> bool {
    let said = claim.date.unwrap_or(today);
    let rated = rating.source.date.as_ref().and_then(Dated::day);
    let is_old = rated.is_some_and(|rated| rated.last() < said.first().saturating_sub(1.year()));
    is_old && timing::predates(&rating.source, &Claim { date: Some(said), ..claim.clone() }, today)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rating_carries_to_a_paraphrase_and_never_to_a_negation() {
        let check = FactCheck { claim: "Buses are free".into(), label: Some(Label::False), ..FactCheck::default() };
        let yes = StanceOdds { supports: 0.9, refutes: 0.0, neutral: 0.1 };
        let no = StanceOdds { supports: 0.0, refutes: 0.9, neutral: 0.1 };
        let maybe = StanceOdds { supports: 0.1, refutes: 0.1, neutral: 0.8 };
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

    #[test]
    fn an_old_rating_settles_a_lasting_fact_and_no_later_event() {
        let rating =
            |day| Passage { source: Document { date: Dated::read(day), ..Document::new("") }, ..Passage::default() };
        let is_outdated = |claim, day| is_outdated(&rating(day), &Claim::new(claim), "2026-12-01".parse().unwrap());
        assert!(is_outdated("Rye library has closed", "2015-02-01"));
        assert!(!is_outdated("Rye library has closed", "2026-03-01"));
        assert!(!is_outdated("Rye library closed in 2014", "2015-02-01"));
        assert!(!is_outdated("Onions cure the flu", "2015-02-01"));
    }

    #[test]
    fn a_rating_of_what_was_said_is_no_rating_of_what_is_so() {
        let yes = StanceOdds::certain(Stance::Supports);
        let rated = |claim: &str| FactCheck { claim: claim.into(), label: Some(Label::False), ..FactCheck::default() };
        let quoted = rated("Ana Quill: “Pools are a waste”");
        assert_eq!(relation("Ana Quill said pools are a waste", &quoted, 0.9, yes, yes), Relation::Same);
        assert_eq!(relation("Pools are a waste", &quoted, 0.9, yes, yes), Relation::Related);
        assert_eq!(
            relation("Ana Quill said pools are a waste", &rated("Pools are a waste"), 0.9, yes, yes),
            Relation::Related
        );

        let ruling = passage(&EarlierCheck { check: quoted, relation: Relation::Same, passage: None }).unwrap();
        assert_eq!(ruling.odds.likeliest(), Stance::Refutes);
        assert!(!ruling.as_read().contains("waste"));
    }
}
