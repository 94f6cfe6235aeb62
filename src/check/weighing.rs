//! Weighs one statement: the network's score, the Synthesis Agent's reading, and any sum that it calls for.

use anyhow::Result;
use futures_util::future::try_join_all;

use super::reading::Read;
use super::run::Run;
use super::toolkit::Toolkit;
use crate::base::language::Language;
use crate::methods::Ask;
use crate::methods::analysis::pooling::{self, Trust};
use crate::methods::analysis::{Depth, Ruling};
use crate::methods::synthesis::comparison::{self, Comparison, Footing, dispute};
use crate::methods::synthesis::{self, other_languages, parts, proposals, reason, reservations, seconding};
use crate::session::{Caveat, Check, Finding, Label, Verdict};

/// A claim or one of its parts, once both have read it.
pub struct Weighed {
    /// With that claim, and only the passages that count.
    pub check: Check,
    pub network: Ruling,
    pub reading: synthesis::Reading,
    pub ruling: Ruling,
    /// Code compared its figures, and the ruling follows that and not the network.
    pub is_worked_out: bool,
    /// Why code withheld a ruling, or that the reader disputes a sum.
    pub reservation: Option<Caveat>,
}

impl Weighed {
    pub fn reader_agrees(&self) -> bool {
        let finding = &self.reading.finding;
        !finding.is_discarded && finding.label == self.ruling.label
    }
}

pub async fn score(run: &Run, check: Check, depth: Depth) -> Result<Verdict> {
    run.compute(move |toolkit| {
        let mut verdict = toolkit.analyst.verdict(&check, &toolkit.readers, depth)?;
        if let Some(reservation) = other_languages::reservation(verdict.label, &check, &toolkit.readers)? {
            Ruling { label: verdict.label, odds: verdict.odds, p_true: verdict.p_true } =
                pooling::withhold(Ruling::of(&verdict));
            verdict.caveat = Some(reservation);
        }
        Ok(verdict)
    })
    .await
}

/// `alone` is the network's ruling on the whole claim.
pub async fn weigh_all(
    run: &Run,
    all: Vec<Read>,
    alone: Ruling,
    trust: Option<Trust>,
    ask: &dyn Ask,
) -> Result<Vec<Weighed>> {
    let weigh_one = async |read: Read| {
        if !read.is_a_part {
            return weigh(run, read, alone, trust, ask).await;
        }
        let check = read.check.clone();
        let network = Ruling::of(&score(run, check.clone(), Depth::Label).await?);
        let mut weighed = weigh(run, read, network, trust, ask).await?;
        let rests_on_words = weighed.ruling.label == Label::False && weighed.reading.workings.is_empty();
        if rests_on_words && !run.compute(move |toolkit| parts::is_spoken_against(&check, &toolkit.readers)).await? {
            weighed.ruling = pooling::withhold(weighed.ruling);
        }
        Ok(weighed)
    };
    try_join_all(all.into_iter().map(weigh_one)).await
}

async fn weigh(run: &Run, read: Read, network: Ruling, trust: Option<Trust>, ask: &dyn Ask) -> Result<Weighed> {
    let Read { check, mut reading, comparison, .. } = read;
    let mut sum_stands_alone = false;
    if let Some((comparison, footing)) = &comparison {
        // Figures that the entailment model could not confirm only cast doubt, unless the network leans their way.
        let is_backed = *footing == Footing::Confirmed || comparison.label == Label::from_truth(network.p_true > 0.5);
        // Figures that agree with a claim do not prove the rest of it, so a reader's `unproven` then stands.
        let differs = (comparison.label == Label::False) != (reading.finding.label == Label::False);
        if is_backed && differs {
            reading = synthesis::read_again(run.prompts(), comparison, &check, ask).await?;
        }
        reading.workings = vec![comparison.working.clone()];

        let may_stand_alone = trust.is_some() && *footing == Footing::Confirmed;
        sum_stands_alone = may_stand_alone && has_misjudged(&reading.finding, comparison, &check);
        if sum_stands_alone {
            reading.finding = synthesis::discarded(reading.finding);
        }
    }

    let worked = comparison.map(|(comparison, _)| comparison.label);
    reading.finding = seconded(run, &check, reading.finding, worked).await?;
    let mut ruling = match worked {
        Some(label) if sum_stands_alone => pooling::on_a_sum_alone(label),
        Some(_) => pool(&check, network, &reading.finding, worked, trust),
        None => {
            let asked = check.clone();
            let stances = run.compute(move |toolkit| reason::stances(&asked, &toolkit.readers)).await?;
            let heard = proposals::as_heard(&reading.finding, &check, &stances);
            pooling::heed_objection(pool(&check, network, &heard, None, trust), heard.standing_label(), &stances)
        }
    };
    // The network cannot compare figures, so it does not overrule a reader whose sums are right.
    let has_right_sums = worked.is_none() && !reading.workings.is_empty() && comparison::is_called_for(&check);
    if has_right_sums || other_languages::are_involved(&check) || reservations::has_a_namesake_in_view(&check) {
        ruling = pooling::doubt(ruling, reading.finding.standing_label());
    }
    let mut reservation = reservation_about(run, ruling.label, check.clone()).await?;
    if reservation.is_some() {
        ruling = pooling::withhold(ruling);
    } else if worked.is_some_and(|label| ![label, Label::Unproven].contains(&reading.finding.standing_label())) {
        reservation = Some(Caveat::AgainstSum);
    }
    Ok(Weighed { check, network, reading, ruling, is_worked_out: worked == Some(ruling.label), reservation })
}

fn pool(check: &Check, network: Ruling, finding: &Finding, worked: Option<Label>, trust: Option<Trust>) -> Ruling {
    pooling::decide(network, finding, worked, trust, pooling::load(check, finding.is_seconded))
}

fn has_misjudged(finding: &Finding, comparison: &Comparison, check: &Check) -> bool {
    let is_opposed = finding.standing_label().truth().is_some() && finding.label != comparison.label;
    is_opposed && dispute::is_on_the_arithmetic(comparison, &finding.reasoning, check)
}

async fn reservation_about(run: &Run, label: Label, check: Check) -> Result<Option<Caveat>> {
    match reservations::about(label, &check) {
        None => run.compute(move |toolkit| other_languages::reservation(label, &check, &toolkit.readers)).await,
        found => Ok(found),
    }
}

/// With whether a sum or the entailment model comes to the same, where that would add to its weight.
pub async fn seconded(run: &Run, check: &Check, finding: Finding, worked: Option<Label>) -> Result<Finding> {
    let would_gain = pooling::load(check, true) < pooling::load(check, false);
    // Agreement between the two models has been measured only in English.
    if check.claim.language != Language::English || !would_gain {
        return Ok(finding);
    }
    let check = check.clone();
    let second = move |toolkit: &Toolkit| {
        Ok(Finding { is_seconded: seconding::agrees(&finding, worked, &check, &toolkit.readers)?, ..finding })
    };
    run.compute(second).await
}
