//! Judges a passage afresh once a person has corrected it, by the rules that it first met.
//!
//! A person's stance overrules the doubts about what it says, and their trust those about who says it. Nothing
//! overrules the claim's date.

use std::collections::BTreeMap;
use std::slice;

use anyhow::{Context, Result, ensure};

use super::typed;
use crate::base::address::site;
use crate::base::day::Day;
use crate::base::language::Language;
use crate::check::run::Run;
use crate::evidence::reputation::Reputations;
use crate::evidence::roles::Read;
use crate::evidence::sift::Sieve;
use crate::evidence::{dating, names, roles, texts, timing};
use crate::methods::stance;
use crate::session::{
    Check, Claim, Corrected, Correction, Credit, Doubt, Entry, Ledger, Origin, Passage, PassageId, Stance, StanceOdds,
    Step,
};

const ABOUT_THE_WORDS: [Doubt; 4] = [Doubt::Orders, Doubt::Repeats, Doubt::Elsewhere, Doubt::Language];
const ABOUT_THE_SOURCE: [Doubt; 4] = [Doubt::Satire, Doubt::UnreliableSite, Doubt::Anonymous, Doubt::Retracted];

pub fn entry(ledger: &Ledger, id: PassageId) -> Result<&Entry> {
    ledger.get(id).with_context(|| format!("there is no passage {id}; this check has {}", ledger.len()))
}

/// Those of `corrections` that change anything. It fails if none does, or if one cannot be used.
pub fn changes(
    ledger: &Ledger,
    corrections: BTreeMap<PassageId, Correction>,
) -> Result<BTreeMap<PassageId, Correction>> {
    let mut changes = BTreeMap::new();
    for (id, mut correction) in corrections {
        correction.publisher = correction.publisher.map(|name| typed("source", &name)).transpose()?;
        if let Some(url) = &correction.url {
            ensure!(site(url).is_some(), "\"{url}\" is not a web address. Write it like https://example.com/story");
        }
        if entry(ledger, id)?.correction != correction {
            changes.insert(id, correction);
        }
    }
    ensure!(!changes.is_empty(), "the evidence is like that already, so the score would be the same");
    Ok(changes)
}

pub async fn judge(run: &Run, check: &Check, id: PassageId, correction: Correction) -> Result<Corrected> {
    let gathered = entry(&check.ledger, id)?.as_gathered();
    if correction.is_empty() {
        return Ok(Corrected { id, correction, passage: gathered.clone() });
    }

    let source = correction.applied_to(gathered.source.clone());
    let days = dating::days_meant(&source, &check.claim, Day::today());
    let subject = names::left_to_the_site(&check.claim.text, &source);
    let mut passage = Passage { source, days, subject, doubt: None, predates: false, ..gathered.clone() };
    // A passage that did not count has lost its stance.
    let must_be_read = gathered.doubt.is_some() || gathered.predates || passage.as_read() != gathered.as_read();
    match correction.stance {
        Some(stance) => passage.odds = StanceOdds::certain(stance),
        None if must_be_read && passage.source.origin != Origin::FactCheck => read(run, check, &mut passage).await?,
        None => {}
    }

    let analyst = &run.toolkit.analyst;
    let is_unlearned = analyst.knows(check.claim.language)
        && Language::of_passage(&passage.source.text).is_some_and(|language| !analyst.knows(language));
    let is_rating = passage.source.origin == Origin::FactCheck;
    let all_gathered: Vec<&Passage> = check.ledger.citable().map(Entry::as_gathered).collect();
    let from_around = [
        (is_unlearned && !is_rating).then_some(Doubt::Language),
        roles::Around::of(&check.claim.text, &all_gathered).doubt(gathered, passage.odds.likeliest()),
    ];
    let library = run.options.paths.library();
    let claim = check.claim.clone();
    run.compute(move |toolkit| {
        let reputations = Reputations::open(&library);
        let passage =
            with_standing(passage, &correction, &claim, &reputations, &from_around, toolkit.readers.as_ref())?;
        Ok(Corrected { id, correction, passage })
    })
    .await
}

async fn read(run: &Run, check: &Check, passage: &mut Passage) -> Result<()> {
    if !run.toolkit.reads_stances(check.claim.language) {
        return stance::read(run.prompts(), check, slice::from_mut(passage), &run.asker(Step::Amendment)).await;
    }
    let text = passage.as_judged();
    let claim = check.claim.text.clone();
    let odds = run.compute(move |toolkit| Ok(toolkit.readers.read(&[&text], &claim)?[0].odds)).await?;
    passage.odds = texts::tempered(odds, &check.claim.text, &passage.source);
    Ok(())
}

/// `passage` comes with its stance and no doubt. `from_around` are those that its own words and site do not show.
fn with_standing(
    mut passage: Passage,
    correction: &Correction,
    claim: &Claim,
    reputations: &Reputations,
    from_around: &[Option<Doubt>],
    model: &impl Read,
) -> Result<Passage> {
    let is_trusted = correction.trust == Some(Credit::Trusted);
    let is_rating = passage.source.origin == Origin::FactCheck;
    let stance = passage.odds.likeliest();

    let mut by_site = passage.clone();
    reputations.weigh(&claim.text, slice::from_mut(&mut by_site));
    let mut by_role = passage.clone();
    let is_known = |address: &str| is_trusted || reputations.is_known(address);
    roles::weigh(claim, slice::from_mut(&mut by_role), is_known, model)?;
    passage.needs_second_site = by_role.needs_second_site;
    passage.backing = by_role.backing;
    passage.update = by_role.update;

    let stands = |doubt: &Doubt| {
        let is_reread = correction.stance.is_some() && ABOUT_THE_WORDS.contains(doubt);
        let is_vouched_for = is_trusted && ABOUT_THE_SOURCE.contains(doubt);
        !is_reread && !is_vouched_for
    };
    let doubt = [&[by_site.doubt], from_around, &[by_role.doubt]].concat().into_iter().flatten().find(stands);

    // An earlier fact-check counts however old it is.
    let is_timed = !correction.overrules_timing() && !is_rating;
    let is_stale = is_timed && stance == Stance::Supports && timing::is_stale(&passage.source, claim, Day::today());
    let is_early = is_timed && stance == Stance::Refutes && timing::predates(&passage.source, claim, Day::today());

    if let Some(doubt) = bar(&passage, correction, claim).or(doubt).or(is_stale.then_some(Doubt::Elsewhere)) {
        passage.set_aside(doubt);
    } else if is_early {
        passage.predates = true;
        passage.odds = StanceOdds::certain(Stance::Neutral);
    }
    Ok(passage)
}

/// What keeps a passage out whatever it says.
fn bar(passage: &Passage, correction: &Correction, claim: &Claim) -> Option<Doubt> {
    let mut sieve = Sieve::new(claim);
    if correction.trust == Some(Credit::Distrusted) {
        Some(Doubt::Distrusted)
    } else if !sieve.is_in_time(passage.source.date.as_ref()) {
        Some(Doubt::Later)
    } else if correction.url.is_some() && !sieve.passes(&passage.source) {
        Some(Doubt::OwnPage)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Document;

    struct FindsNothing;

    impl Read for FindsNothing {
        fn odds(&self, _: &str, _: &str) -> Result<StanceOdds> {
            Ok(StanceOdds::certain(Stance::Neutral))
        }
    }

    /// Of a passage that the machine reads as `read`, once a person has made `correction`.
    fn standing(claim: &str, text: &str, read: Stance, correction: &serde_json::Value) -> &'static str {
        let correction: Correction = serde_json::from_value(correction.clone()).unwrap();
        let day = "2026-05-04".parse().ok();
        let claim = Claim { date: day, until: day, url: Some("https://post.example/a".into()), ..Claim::new(claim) };
        let source = correction.applied_to(Document::new(text));
        let odds = StanceOdds::certain(correction.stance.unwrap_or(read));
        let passage = Passage { source, odds, ..Passage::default() };
        let reputations = Reputations::open("no library".as_ref());
        let passage = with_standing(passage, &correction, &claim, &reputations, &[], &FindsNothing).unwrap();

        let mut ledger = Ledger::default();
        ledger.revise(&ledger.number_new(vec![passage]), &[].into());
        ledger.entries()[0].standing.name()
    }

    #[test]
    fn a_persons_values_meet_the_rules_that_the_machines_did() {
        use serde_json::json;
        let satire = "https://theonion.com/mayor";
        let cases = [
            (json!({"date": "2026-05-04"}), "counts"),
            (json!({"date": "2026-05-05", "stance": "refutes", "trust": "trusted"}), "later"),
            (json!({"date": "2019"}), "too_early"),
            (json!({"date": "2019", "stance": "supports"}), "elsewhere"),
            (json!({"url": satire, "stance": "refutes"}), "satire"),
            (json!({"url": satire, "trust": "trusted"}), "counts"),
            (json!({"url": "https://m.post.example/a"}), "own_page"),
            (json!({"trust": "distrusted"}), "distrusted"),
        ];
        for (correction, expected) in cases {
            let found = standing("The mayor resigned today", "The mayor stays on.", Stance::Refutes, &correction);
            assert_eq!(found, expected, "{correction}");
        }

        let accusation = |correction| standing("Orde took bribes", "Orde was paid off.", Stance::Supports, &correction);
        assert_eq!(accusation(json!({"url": "https://blog.example/o"})), "uncorroborated");
        assert_eq!(accusation(json!({"url": "https://blog.example/o", "trust": "trusted"})), "counts");
    }
}
