//! The Synthesis Agent's reading of a claim or its parts, and the sums that they call for.
//!
//! None of it depends on what the teams say, so it can run beside their last turns.

use anyhow::Result;
use futures_util::future::try_join_all;

use super::plan::Reading;
use super::run::Run;
use crate::methods::Ask;
use crate::methods::synthesis::comparison::{self, Comparison, Footing};
use crate::methods::synthesis::{self, parts};
use crate::session::Check;

/// A claim or one of its parts.
pub struct Read {
    /// With that claim, and only the passages that count.
    pub check: Check,
    pub is_a_part: bool,
    pub reading: synthesis::Reading,
    pub comparison: Option<(Comparison, Footing)>,
}

pub enum Readings {
    /// The network rules alone.
    None,
    /// The same, but the reader is still to be asked, to measure it.
    ToMeasure,
    ToWeigh(Vec<Read>),
    Failed(anyhow::Error),
}

impl Readings {
    pub async fn of(run: &Run, mut check: Check, reading: Reading, ask: &dyn Ask) -> Self {
        // Earlier rulings are weighed apart.
        check.ledger.take_ratings();
        check.ledger.take_judged();
        let can_read =
            run.options.chat_model_reads(check.claim.language) && run.toolkit.analyst.can_use_a_reading(&check);
        let is_heard = || run.toolkit.trust().is_none_or(|trust| trust.hears_reader());
        match reading {
            Reading::Measured if can_read => Self::ToMeasure,
            Reading::Weighed if can_read && is_heard() => {
                read_all(run, &check, ask).await.map_or_else(Self::Failed, Self::ToWeigh)
            }
            _ => Self::None,
        }
    }

    /// Those whose figures the entailment model has confirmed.
    pub fn sums(&self) -> Vec<&Comparison> {
        let Self::ToWeigh(all) = self else { return Vec::new() };
        let sums = all.iter().filter_map(|read| read.comparison.as_ref());
        sums.filter(|(_, footing)| *footing == Footing::Confirmed).map(|(sum, _)| sum).collect()
    }
}

/// The claim itself, or else each of its parts.
async fn read_all(run: &Run, check: &Check, ask: &dyn Ask) -> Result<Vec<Read>> {
    let read = async |claim: &String, is_a_part| {
        let check = for_reader(check, claim);
        let (reading, comparison) =
            tokio::try_join!(synthesis::read(run.prompts(), &check, ask), compare(run, &check, ask))?;
        anyhow::Ok(Read { check, is_a_part, reading, comparison })
    };
    let parts = split(run, &for_reader(check, &check.claim.text), ask).await?;
    if parts.is_empty() {
        return Ok(vec![read(&check.claim.text, false).await?]);
    }
    try_join_all(parts.iter().map(|part| read(part, true))).await
}

/// Empty for a simple claim, and where the model's parts do not make up the claim.
async fn split(run: &Run, check: &Check, ask: &dyn Ask) -> Result<Vec<String>> {
    let proposed = parts::propose(run.prompts(), check, ask).await?;
    let claim = check.claim.text.clone();
    run.compute(move |toolkit| {
        let is_sound = !proposed.is_empty() && parts::make_up(&claim, &proposed, &toolkit.readers)?;
        Ok(if is_sound { proposed } else { Vec::new() })
    })
    .await
}

/// `None` also if the entailment model finds that a figure is not what it was taken for.
async fn compare(run: &Run, check: &Check, ask: &dyn Ask) -> Result<Option<(Comparison, Footing)>> {
    let Some(comparison) = comparison::find(run.prompts(), check, ask).await? else { return Ok(None) };
    let check = check.clone();
    run.compute(move |toolkit| {
        let footing = comparison.footing(&check, &toolkit.readers)?;
        Ok((footing != Footing::Unfounded).then_some((comparison, footing)))
    })
    .await
}

/// `claim` with the passages that count, and none of the debate.
pub fn for_reader(check: &Check, claim: &str) -> Check {
    let mut bare = Check { claim: check.claim.clone(), ledger: check.ledger.only_counting(), ..Check::default() };
    bare.claim.text = claim.into();
    bare
}
