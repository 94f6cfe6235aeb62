//! The flags of `amend` that say something of one passage, as in `--stance 2=refutes`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use crate::base::day::Day;
use crate::check::Amendment;
use crate::session::{Check, Correction, Credit, Ledger, PassageId, Quotation, Stance};

#[derive(Debug, clap::Args)]
pub struct Corrections {
    /// Say that a passage supports or refutes the claim, or is neutral, and score again
    #[arg(long, value_name = "N=STANCE", value_parser = stance)]
    stance: Vec<(PassageId, Stance)>,
    /// Say where a passage is from: a publisher's name, or a link
    #[arg(long, value_name = "N=SOURCE", value_parser = source)]
    source: Vec<(PassageId, String)>,
    /// Say when a passage was published, as in 2=2026-05-04
    #[arg(long, value_name = "N=DATE", value_parser = date)]
    date: Vec<(PassageId, Day)>,
    /// Count these passages, whatever is held against their sources
    #[arg(long, value_name = "N[,N]", value_delimiter = ',')]
    trust: Vec<PassageId>,
    /// Keep these passages on record, and give them no weight
    #[arg(long, value_name = "N[,N]", value_delimiter = ',')]
    distrust: Vec<PassageId>,
    /// Take back the stance, source, date and trust that were set on these passages
    #[arg(long, value_name = "N[,N]", value_delimiter = ',')]
    reset: Vec<PassageId>,
}

#[derive(Debug, clap::Args)]
pub struct Quotes {
    /// Choose a passage, or these words of it, as a key quotation
    #[arg(long, value_name = "N[=WORDS]", value_parser = quote)]
    quote: Vec<(PassageId, Option<String>)>,
    /// Drop the key quotations from these passages
    #[arg(long, value_name = "N[,N]", value_delimiter = ',')]
    unquote: Vec<PassageId>,
}

/// A passage's number, and the value after it. `example` is such a value.
fn numbered<'a>(argument: &'a str, example: &str) -> Result<(PassageId, &'a str)> {
    let read = || {
        let (number, value) = argument.split_once('=')?;
        let id = number.trim().trim_matches(['[', ']']).parse().ok()?;
        (!value.trim().is_empty()).then_some((id, value.trim()))
    };
    read().with_context(|| format!("give the passage's number and then the value, as in 2={example}"))
}

fn stance(argument: &str) -> Result<(PassageId, Stance)> {
    let (id, word) = numbered(argument, "refutes")?;
    let stance = match word.to_lowercase().as_str() {
        "supports" | "for" => Stance::Supports,
        "refutes" | "against" => Stance::Refutes,
        "neutral" | "neither" => Stance::Neutral,
        _ => bail!("a stance is supports, refutes or neutral"),
    };
    Ok((id, stance))
}

fn source(argument: &str) -> Result<(PassageId, String)> {
    let (id, source) = numbered(argument, "https://example.com/story")?;
    Ok((id, source.into()))
}

fn date(argument: &str) -> Result<(PassageId, Day)> {
    let (id, date) = numbered(argument, "2026-05-04")?;
    Ok((id, date.parse()?))
}

fn quote(argument: &str) -> Result<(PassageId, Option<String>)> {
    if let Ok(id) = argument.trim().parse() {
        return Ok((id, None));
    }
    let (id, words) = numbered(argument, "\"its words\"")?;
    Ok((id, Some(words.into())))
}

impl Corrections {
    pub fn check_agreement(&self) -> Result<()> {
        if let Some(id) = self.trust.iter().find(|id| self.distrust.contains(id)) {
            bail!("passage {id} cannot be both trusted and distrusted. Give one of the two");
        }
        Ok(())
    }

    /// Each is on top of what was set before, unless that is reset.
    pub fn amendment(self, ledger: &Ledger) -> Option<Amendment> {
        let mut all: BTreeMap<PassageId, Correction> =
            self.reset.iter().map(|&id| (id, Correction::default())).collect();
        let mut change = |id: PassageId, set: &dyn Fn(&mut Correction)| {
            let earlier = || ledger.get(id).map(|entry| entry.correction.clone()).unwrap_or_default();
            set(all.entry(id).or_insert_with(earlier));
        };
        for (id, stance) in self.stance {
            change(id, &|correction| correction.stance = Some(stance));
        }
        for (id, source) in self.source {
            change(id, &|correction| correction.set_source(&source));
        }
        for (id, date) in self.date {
            change(id, &|correction| correction.date = Some(date));
        }
        for id in self.trust {
            change(id, &|correction| correction.trust = Some(Credit::Trusted));
        }
        for id in self.distrust {
            change(id, &|correction| correction.trust = Some(Credit::Distrusted));
        }
        (!all.is_empty()).then_some(Amendment::Correct(all))
    }
}

impl Quotes {
    pub fn amendment(self, check: &Check) -> Result<Option<Amendment>> {
        if self.quote.is_empty() && self.unquote.is_empty() {
            return Ok(None);
        }
        let mut quotations: Vec<Quotation> = check.quotations().cloned().collect();
        for id in &self.unquote {
            let is_quoted = check.quotations().any(|quotation| quotation.passage == *id);
            ensure!(is_quoted, "no key quotation is from passage {id}, so there is none to drop");
            quotations.retain(|quotation| quotation.passage != *id);
        }
        for (passage, words) in self.quote {
            let whole = || check.ledger.get(passage).map(|entry| entry.passage.source.text.clone());
            quotations.push(Quotation { passage, text: words.or_else(whole).unwrap_or_default() });
        }
        Ok(Some(Amendment::Quote(quotations)))
    }
}
