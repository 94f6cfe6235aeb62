//! The verdict's step: the network scores the claim, the Synthesis Agent reads it, and the two are weighed.
//!
//! A compound claim goes through that once for each part. A reader that fails costs its reading, and not the check.

use anyhow::Result;

use super::reading::{Read, Readings, for_reader};
use super::run::Run;
use super::toolkit::Toolkit;
use super::weighing::{Weighed, score, seconded, weigh_all};
use crate::base::log::{Cause, Logged};
use crate::base::text::explain;
use crate::methods::Ask;
use crate::methods::analysis::pooling::{POOLED, Trust};
use crate::methods::analysis::{Depth, Ruling, ratings, shortfall};
use crate::methods::synthesis::reason::{self, Reasons};
use crate::methods::synthesis::{self, other_languages, parts, reservations};
use crate::session::{Caveat, Check, Grounds, Happening, Label, Node, Part, Reader, Verdict};

const REASON_SENTENCES: usize = 2;

/// The verdict on `check`, which is not recorded.
pub async fn decide(run: &Run, mut check: Check, readings: Readings, depth: Depth, ask: &dyn Ask) -> Result<Verdict> {
    let mut known = check.ledger.take_ratings();
    let judged = check.ledger.take_judged();
    let is_bare_accusation = reservations::is_bare_accusation(&check);
    let is_weakly_read = other_languages::are_involved(&check);
    let mut verdict = on_the_passages(run, check, readings, depth, ask).await?;
    if is_weakly_read && verdict.label != Label::Unproven {
        verdict.caveat = Some(Caveat::WeakLanguage);
    }
    if is_bare_accusation && verdict.label == Label::Unproven {
        verdict.lean_no_further_than_even();
    }
    if !judged.is_empty() && matches!(verdict.caveat, Some(Caveat::NoEvidence | Caveat::AllSetAside)) {
        verdict.caveat = Some(Caveat::Unsettled);
    }
    known.extend(judged);
    Ok(ratings::weigh(verdict, &known))
}

async fn on_the_passages(run: &Run, check: Check, readings: Readings, depth: Depth, ask: &dyn Ask) -> Result<Verdict> {
    let alone = score(run, check.clone(), depth).await?;
    let read = match readings {
        Readings::None => return Ok(alone),
        Readings::ToMeasure => return measure(run, &check, alone, ask).await,
        Readings::ToWeigh(all) => with_reading(run, all, alone.clone(), depth, ask).await,
        Readings::Failed(error) => Err(error),
    };
    Ok(read.unwrap_or_else(|error| {
        tracing::warn!(check = run.recorder.number, cause = %Cause(&error), "the reader failed");
        without_reading(alone, explain(&error))
    }))
}

/// Records the network's verdict on the evidence so far, which takes seconds. With no evidence there is none.
pub async fn first_reading(run: &Run) -> Result<()> {
    let check = run.recorder.check();
    if check.first_reading.is_none() && check.verdict().is_none() && run.toolkit.analyst.can_use_a_reading(&check) {
        let mut bare = for_reader(&check, &check.claim.text);
        let ratings = bare.ledger.take_ratings();
        let Verdict { label, p_true, .. } = ratings::weigh(score(run, bare, Depth::Label).await?, &ratings);
        run.recorder.record(Happening::FirstReading { label, p_true });
    }
    Ok(())
}

/// The network's own verdict, which says why it is no more than that.
pub fn without_reading(mut alone: Verdict, why: String) -> Verdict {
    alone.grounds.unread = Some(why);
    alone
}

/// The network's own verdict, with the reader's finding beside it.
async fn measure(run: &Run, check: &Check, mut alone: Verdict, ask: &dyn Ask) -> Result<Verdict> {
    let check = for_reader(check, &check.claim.text);
    let reading = synthesis::read(run.prompts(), &check, ask).await?;
    alone.grounds.findings.push(seconded(run, &check, reading.finding, None).await?);
    Ok(alone)
}

async fn with_reading(run: &Run, all: Vec<Read>, mut verdict: Verdict, depth: Depth, ask: &dyn Ask) -> Result<Verdict> {
    let trust = run.toolkit.trust();
    let weighed = weigh_all(run, all, Ruling::of(&verdict), trust, ask).await?;
    let ruling = match weighed.as_slice() {
        [whole] => whole.ruling,
        several => match parts::join(&several.iter().map(|part| part.ruling).collect::<Vec<_>>()) {
            // Leans that are multiplied would make any long claim lean false.
            open @ Ruling { label: Label::Unproven, .. } => Ruling { p_true: verdict.p_true, ..open },
            ruled => ruled,
        },
    };
    verdict.caveat = caveat(&weighed, ruling, trust, verdict.caveat);
    Ruling { label: verdict.label, odds: verdict.odds, p_true: verdict.p_true } = ruling;
    if let (Some(trust), [_]) = (trust, weighed.as_slice()) {
        scale_effects(&mut verdict, trust.network);
    }
    if let [Weighed { is_worked_out: true, reading, .. }] = weighed.as_slice() {
        let sources: Vec<Node> =
            reading.workings.iter().flat_map(|working| &working.passages).map(|&id| Node::Passage(id)).collect();
        verdict.highlights.retain(|highlight| sources.contains(&highlight.node) && highlight.toward() == ruling.label);
    }

    let setup = run.toolkit.setup();
    let part = |part: &Weighed| Part {
        claim: part.check.claim.text.clone(),
        label: part.ruling.label,
        p_true: part.ruling.p_true,
    };
    *verdict.grounds = Grounds {
        reader: Some(Reader { model: setup.model, host: setup.host, is_calibrated: trust.is_some() }),
        findings: weighed.iter().map(|each| each.reading.finding.clone()).collect(),
        parts: if weighed.len() > 1 { weighed.iter().map(part).collect() } else { Vec::new() },
        workings: weighed.iter().flat_map(|each| each.reading.workings.clone()).collect(),
        ..Grounds::default()
    };
    if depth == Depth::Sentences {
        verdict.grounds.reason = give_reason(run, &weighed).await?;
        verdict.grounds.missing = name_what_is_missing(run, &weighed, ask).await;
    }
    Ok(verdict)
}

/// `own` is the network's.
fn caveat(weighed: &[Weighed], ruling: Ruling, trust: Option<Trust>, own: Option<Caveat>) -> Option<Caveat> {
    let reservation = weighed.iter().find_map(|each| each.reservation.clone());
    match weighed {
        _ if ruling.label != Label::Unproven => None,
        _ if reservation.is_some() => reservation,
        [Weighed { network, reading, .. }]
            if network.label.truth().is_some() && network.label != reading.finding.standing_label() =>
        {
            Some(Caveat::Doubted { network: network.label, reader: reading.finding.standing_label() })
        }
        [_] if trust.is_some() && own != Some(Caveat::TooEarly) => Some(shortfall(ruling, POOLED.threshold)),
        [_] => own.or(Some(Caveat::Unsettled)),
        _ => Some(Caveat::Unsettled),
    }
}

/// A node's effect is on the network's lean, which now counts for only `weight` of itself.
fn scale_effects(verdict: &mut Verdict, weight: f32) {
    verdict.attention.iter_mut().for_each(|attention| attention.effect *= weight);
    verdict.highlights.iter_mut().for_each(|highlight| highlight.effect *= weight);
}

/// Reasoning that led somewhere else is no reason for this verdict.
async fn give_reason(run: &Run, weighed: &[Weighed]) -> Result<Option<String>> {
    let most = (REASON_SENTENCES / weighed.len()).max(1);
    let mut sentences = Vec::new();
    for each in weighed {
        let reasoning = if each.reader_agrees() { each.reading.finding.reasoning.clone() } else { String::new() };
        let (check, ruled, workings) = (each.check.clone(), each.ruling.label, each.reading.workings.clone());
        let give = move |toolkit: &Toolkit| {
            Reasons { check: &check, ruled, workings: &workings, readers: &toolkit.readers }.give(&reasoning, most)
        };
        sentences.extend(run.compute(give).await?);
    }
    let sentences = reason::without_echoes(sentences);
    Ok((!sentences.is_empty()).then(|| sentences.join(" ")))
}

/// The verdict stands without it, so a failure is only logged.
async fn name_what_is_missing(run: &Run, weighed: &[Weighed], ask: &dyn Ask) -> Option<String> {
    let open = weighed.iter().find(|each| each.ruling.label == Label::Unproven && each.reader_agrees())?;
    synthesis::missing(run.prompts(), &open.check, ask).await.or_log("ask what is missing")?
}
